#include "analysis/heat/activity.h"

#include "base/id_list.h"
#include "model/query/site.h"

/* A frame has the time to measure so many. */
enum { MOST_LANES = 64 };

/* A thinner band would not be seen. */
static const double least_band = 0.02;

struct stacking {
    const struct selection *selection;
    id_list lanes;
    struct activity *activity;
    const struct span *columns;
    float *times; /* by lane, column and band */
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

/* Returns the time that the lane exists for, and leaves its states to be taken. */
static double add_lane(const struct stacking *s, struct time_by_value *times, uint32_t lane,
                       struct span span)
{
    const struct container *container = trace_container(s->selection->trace, lane);
    span = selection_clip(s->selection, span);
    time_by_value_add_track(times, container->tracks.at[0], span);
    return (double)span_length(span_clip(container->life, span));
}

static bool is_call(const struct stacking *s, uint32_t value)
{
    return trace_value(s->selection->trace, value)->role == VALUE_CALL;
}

static void choose_bands(const struct stacking *s, struct shares shares, double life)
{
    struct activity *activity = s->activity;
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
static void add_to_bands(const struct stacking *s, struct shares shares, double life, float *bands)
{
    ARRAY_EACH (share, shares) {
        bands[band_of(s->activity, share->value, is_call(s, share->value))] += (float)share->time;
        life -= share->time;
    }
    bands[band_of(s->activity, NO_ID, false)] += life > 0 ? (float)life : 0;
}

static void turn_into_shares(float *bands)
{
    float sum = 0;
    for (size_t band = 0; band < MOST_BANDS; band++)
        sum += bands[band];
    for (size_t band = 0; sum > 0 && band < MOST_BANDS; band++)
        bands[band] /= sum;
}

static void measure_window(const struct stacking *s, struct time_by_value *times,
                           struct span window)
{
    float whole[MOST_BANDS] = {0};
    double life = 0;
    ARRAY_EACH (lane, s->lanes)
        life += add_lane(s, times, *lane, window);
    struct shares shares = time_by_value_take(times);
    choose_bands(s, shares, life);
    add_to_bands(s, shares, life, whole);
    turn_into_shares(whole);
    for (size_t band = 0; band < s->activity->band_count; band++)
        s->activity->bands[band].share = whole[band];
}

static void measure_lane(void *context, struct time_by_value *times, size_t place)
{
    const struct stacking *s = context;
    for (size_t x = 0; x < s->activity->width; x++) {
        double life = add_lane(s, times, s->lanes.at[place], s->columns[x]);
        add_to_bands(s, time_by_value_take(times), life,
                     s->times + (place * s->activity->width + x) * MOST_BANDS);
    }
}

struct activity activity_make(const struct selection *selection, struct time_by_value *times,
                              const struct span *columns, size_t width)
{
    size_t cells = width * MOST_BANDS;
    struct activity activity = {.width = width, .shares = NEW(float, cells)};
    struct stacking s = {.selection = selection, .activity = &activity, .columns = columns};
    activity.lanes = choose_lanes(&s);
    activity.measured = s.lanes.count;
    s.times = NEW(float, s.lanes.count *cells);
    measure_window(&s, times, (struct span){columns[0].from, columns[width - 1].to});
    time_by_value_each(times, s.lanes.count, s.lanes.count * width, measure_lane, &s);
    for (size_t place = 0; place < s.lanes.count; place++)
        for (size_t cell = 0; cell < cells; cell++)
            activity.shares[cell] += s.times[place * cells + cell];
    for (size_t x = 0; x < width; x++)
        turn_into_shares(activity.shares + x * MOST_BANDS);
    memory_free(s.times);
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
