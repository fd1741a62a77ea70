#include "analysis/heat/activity.h"

#include "base/id_list.h"
#include "model/query/site.h"

/* A frame has the time to measure so many. */
enum { MOST_LANES = 64 };

/* A thinner band would not be seen. */
static const double least_band = 0.02;

struct stacking {
    const struct selection *selection;
    struct time_by_value *times;
    id_list lanes;
};

/* It takes a lane from each part of the list, and not always the first, since ranks lie in grids.
 */
static size_t choose_lanes(struct stacking *s)
{
    const struct trace *trace = s->selection->trace;
    id_list all = {0};
    for (uint32_t id = 0; id < trace_container_count(trace); id++)
        if (container_has_calls(trace, trace_container(trace, id)) &&
            selection_has_container(s->selection, id))
            ARRAY_PUSH(all, id);
    size_t count = all.count;
    for (size_t i = 0; i < MIN(count, (size_t)MOST_LANES); i++) {
        size_t part = (i + 1) * count / MOST_LANES - i * count / MOST_LANES;
        size_t place = i * count / MOST_LANES + (uint32_t)(i * 0x9e3779b9U) * part / UINT32_MAX;
        ARRAY_PUSH(s->lanes, all.at[count <= MOST_LANES ? i : place]);
    }
    ARRAY_FREE(all);
    return count;
}

/* Returns the time that the lanes exist for, and leaves their states to be taken. */
static double add_lanes(const struct stacking *s, struct span span)
{
    double life = 0;
    span = selection_clip(s->selection, span);
    ARRAY_EACH (lane, s->lanes) {
        const struct container *container = trace_container(s->selection->trace, *lane);
        time_by_value_add_track(s->times, container->tracks.at[0], span);
        life += (double)span_length(span_clip(container->life, span));
    }
    return life;
}

static bool is_call(const struct stacking *s, uint32_t value)
{
    return trace_value(s->selection->trace, value)->role == VALUE_CALL;
}

static void choose_bands(struct activity *activity, const struct stacking *s, struct span window)
{
    double life = add_lanes(s, window);
    struct shares shares = time_by_value_take(s->times);
    ARRAY_SORT(shares, share_compare);
    for (int of_calls = 0; of_calls <= 1; of_calls++) {
        size_t first = activity->band_count;
        size_t end = first + (of_calls ? MOST_BANDS_OF_CALLS : MOST_BANDS_OF_WORK);
        ARRAY_EACH (share, shares)
            if (activity->band_count < end && share->time >= least_band * life &&
                is_call(s, share->value) == of_calls)
                activity->bands[activity->band_count++] =
                    (struct band){share->value, of_calls, false, 0};
        activity->bands[activity->band_count] =
            (struct band){NO_ID, of_calls, activity->band_count > first, 0};
        activity->band_count++;
    }
}

static size_t band_of(const struct activity *activity, uint32_t value, bool of_calls)
{
    size_t band = 0;
    while (activity->bands[band].value != value &&
           (activity->bands[band].value != NO_ID || activity->bands[band].is_call != of_calls))
        band++;
    return band;
}

/* Time outside any state is computing. */
static void measure(const struct activity *activity, const struct stacking *s, struct span span,
                    float *shares)
{
    double life = add_lanes(s, span);
    double gap = life;
    struct shares times = time_by_value_take(s->times);
    ARRAY_EACH (share, times) {
        shares[band_of(activity, share->value, is_call(s, share->value))] +=
            (float)(share->time / life);
        gap -= share->time;
    }
    shares[band_of(activity, NO_ID, false)] += gap > 0 ? (float)(gap / life) : 0;
}

struct activity activity_make(const struct selection *selection, struct time_by_value *times,
                              const struct span *columns, size_t width)
{
    struct stacking s = {.selection = selection, .times = times};
    struct activity activity = {.lanes = choose_lanes(&s), .width = width};
    struct span window = {columns[0].from, columns[width - 1].to};
    float whole[MOST_BANDS] = {0};
    activity.measured = s.lanes.count;
    activity.shares = NEW(float, width *MOST_BANDS);
    choose_bands(&activity, &s, window);
    measure(&activity, &s, window, whole);
    for (size_t band = 0; band < activity.band_count; band++)
        activity.bands[band].share = whole[band];
    for (size_t x = 0; x < width; x++)
        measure(&activity, &s, columns[x], activity.shares + x * MOST_BANDS);
    ARRAY_FREE(s.lanes);
    return activity;
}

void activity_free(struct activity *activity)
{
    memory_free(activity->shares);
    *activity = (struct activity){0};
}

const struct band *activity_band_at(const struct activity *activity, size_t column, double height)
{
    for (size_t band = 0; band < activity->band_count; band++)
        if ((height -= activity->shares[column * MOST_BANDS + band]) < 0)
            return &activity->bands[band];
    return NULL;
}

void activity_add_name(struct buffer *out, const struct band *band,
                       const struct selection *selection)
{
    if (band->value != NO_ID)
        add_brief_name(out, trace_value(selection->trace, band->value)->short_name);
    else if (band->is_call)
        buffer_add_text(out, band->is_rest ? "other MPI" : "MPI");
    else
        buffer_add_text(
            out, band->is_rest || filter_has(&selection->filter, TERM_OP) ? "other" : "computing");
}
