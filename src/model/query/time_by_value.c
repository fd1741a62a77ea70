#include "model/query/time_by_value.h"

#include "base/parallel.h"
#include "base/search.h"
#include "model/query/state_classes.h"

/* Up to this many levels, looking at each is cheaper than finding those that matter. */
enum { SHALLOW = 2 };

/* A stretch in which a track shows one value, or none. With thousands of short lanes, most cells
 * lie in the same stretch as the cell before. */
struct steady {
    struct span span;
    uint32_t value;
};

struct time_by_value {
    const struct selection *selection;
    struct state_classes *levels;
    struct steady *tracks;
    uint32_t *slot_of; /* for each value, its place in `sums` or NO_ID */
    ARRAY(struct share) sums;
    ARRAY(time_ns) spent; /* by class, for one level and span */
};

static void classify_track(void *context, size_t id)
{
    struct time_by_value *times = context;
    const struct trace *trace = times->selection->trace;
    const struct state_classes *above = NULL;
    if (!selection_has_container(times->selection, trace->tracks.at[id].container))
        return;
    ARRAY_EACH (level, trace->tracks.at[id].levels) {
        state_classes_make(&times->levels[*level], times->selection, &trace->levels.at[*level],
                           above);
        above = &times->levels[*level];
    }
}

struct time_by_value *time_by_value_new(const struct selection *selection)
{
    const struct trace *trace = selection->trace;
    struct time_by_value *times = NEW(struct time_by_value, 1);
    times->selection = selection;
    times->levels = NEW(struct state_classes, trace->levels.count);
    times->tracks = NEW(struct steady, trace->tracks.count);
    times->slot_of = memory_no_ids(trace->values.count);
    parallel_each(trace->tracks.count,
                  selection_keeps_everything(selection) ? 0 : trace->state_count, classify_track,
                  times);
    return times;
}

void time_by_value_free(struct time_by_value *times)
{
    if (!times)
        return;
    for (size_t i = 0; i < times->selection->trace->levels.count; i++)
        state_classes_free(&times->levels[i], times->selection);
    free(times->levels);
    free(times->tracks);
    free(times->slot_of);
    ARRAY_FREE(times->sums);
    ARRAY_FREE(times->spent);
    free(times);
}

static void credit(struct time_by_value *times, uint32_t value, time_ns time)
{
    if (times->slot_of[value] == NO_ID) {
        times->slot_of[value] = (uint32_t)times->sums.count;
        ARRAY_PUSH(times->sums, (struct share){value, 0});
    }
    times->sums.at[times->slot_of[value]].time += (double)time;
}

static void apply(struct time_by_value *times, struct effect effect, time_ns time, bool nested)
{
    if (effect.gains == NO_ID || time == 0)
        return;
    credit(times, effect.gains, time);
    if (nested && effect.loses != NO_ID)
        credit(times, effect.loses, -time);
}

static void walk(struct time_by_value *times, uint32_t level_id, struct index_range range,
                 struct span span, bool nested)
{
    const struct level *level = &times->selection->trace->levels.at[level_id];
    const struct state_classes *classes = &times->levels[level_id];
    for (size_t i = range.first; i < range.last; i++)
        apply(times, classes->effects.at[class_of(classes, times->selection, level, i)],
              MIN(level->end[i], span.to) - MAX(level->start[i], span.from), nested);
}

/* Adds `sign` times the totals of the states before `index`, starting from the nearest row. */
static void add_totals(struct time_by_value *times, uint32_t level_id, size_t index, time_ns sign)
{
    const struct level *level = &times->selection->trace->levels.at[level_id];
    const struct state_classes *classes = &times->levels[level_id];
    const struct totals *totals = &classes->totals;
    size_t row = MIN(index + totals->stride / 2, level->count) / totals->stride;
    size_t mark = row * totals->stride;
    time_ns *spent = times->spent.at;
    for (size_t id = 0; id < totals->width; id++)
        spent[id] += sign * totals->rows[row * totals->width + id];
    sign = mark < index ? sign : -sign;
    for (size_t i = MIN(mark, index); i < MAX(mark, index); i++)
        spent[class_of(classes, times->selection, level, i)] +=
            sign * (level->end[i] - level->start[i]);
}

static void add_level(struct time_by_value *times, uint32_t level_id, struct span span, bool nested)
{
    const struct level *level = &times->selection->trace->levels.at[level_id];
    struct state_classes *classes = &times->levels[level_id];
    if (!classes->shows || span.from >= span.to)
        return;
    size_t first = search_column_near(level->end, level->count, span.from + 1, classes->hint);
    size_t last = search_column_near(level->start, level->count, span.to, first + classes->pace);
    classes->hint = last > 0 ? last - 1 : 0;
    classes->pace = last - first;

    const struct totals *totals = &classes->totals;
    if (!totals->rows || last - first <= totals->stride / 2) {
        walk(times, level_id, (struct index_range){first, last}, span, nested);
        return;
    }
    /* The totals serve between the first and last states, which may be cut. */
    walk(times, level_id, (struct index_range){first, first + 1}, span, nested);
    walk(times, level_id, (struct index_range){last - 1, last}, span, nested);
    memset(ARRAY_RESERVE(times->spent, totals->width), 0, totals->width * sizeof(time_ns));
    add_totals(times, level_id, first + 1, -1);
    add_totals(times, level_id, last - 1, 1);
    for (size_t id = 0; id < totals->width; id++)
        apply(times, classes->effects.at[id], times->spent.at[id], nested);
}

/* Narrows the stretch to the level's state, or gap, where the last span ended. */
static void narrow(struct steady *steady, const struct time_by_value *times, uint32_t level_id)
{
    const struct level *level = &times->selection->trace->levels.at[level_id];
    const struct state_classes *classes = &times->levels[level_id];
    size_t i = classes->hint + (level->end[classes->hint] <= steady->span.from);
    if (!classes->shows || i == level->count)
        return;
    bool inside = level->start[i] <= steady->span.from;
    uint32_t value = classes->effects.at[class_of(classes, times->selection, level, i)].gains;
    steady->span.to = MIN(steady->span.to, inside ? level->end[i] : level->start[i]);
    steady->value = inside && value != NO_ID ? value : steady->value;
}

/* Of the levels that have one state around the whole span, only the innermost counts. Returns how
 * many there are. */
static size_t add_enclosing(struct time_by_value *times, const struct track *track,
                            struct span span, struct steady *steady)
{
    const struct level *levels = times->selection->trace->levels.at;
    struct state_ref inner = NO_STATE;
    size_t depth = 0;
    for (size_t end = track->levels.count; depth < end;) {
        size_t middle = (depth + end) / 2;
        const struct level *level = &levels[track->levels.at[middle]];
        size_t i = search_column(level->end, level->count, span.to + 1);
        if (i < level->count && level->start[i] <= span.from) {
            inner = (struct state_ref){track->levels.at[middle], (uint32_t)i};
            depth = middle + 1;
        } else {
            end = middle;
        }
    }
    if (depth == 0)
        return 0;
    const struct state_classes *classes = &times->levels[inner.level];
    struct effect effect =
        classes->effects.at[class_of(classes, times->selection, &levels[inner.level], inner.index)];
    steady->value = effect.gains != NO_ID ? effect.gains : effect.loses;
    steady->span.to = MIN(steady->span.to, levels[inner.level].end[inner.index]);
    if (steady->value != NO_ID)
        credit(times, steady->value, span.to - span.from);
    return depth;
}

/* Whether the level has nothing in the span, so that the deeper ones have nothing either. */
static bool ends_stack(const struct level *level, struct span span, struct steady *steady)
{
    struct index_range range = level_touching(level, span);
    if (range.first == range.last && range.last < level->count)
        steady->span.to = MIN(steady->span.to, level->start[range.last]);
    return range.first == range.last;
}

void time_by_value_add_track(struct time_by_value *times, uint32_t track_id, struct span span)
{
    struct steady *steady = &times->tracks[track_id];
    if (steady->span.from <= span.from && span.to <= steady->span.to) {
        if (steady->value != NO_ID)
            credit(times, steady->value, span.to - span.from);
        return;
    }
    span = selection_clip(times->selection, span);
    if (span.from >= span.to)
        return;
    *steady = (struct steady){{span.to, times->selection->window.to}, NO_ID};
    const struct trace *trace = times->selection->trace;
    const struct track *track = &trace->tracks.at[track_id];
    bool deep = track->levels.count > SHALLOW;
    for (size_t depth = deep ? add_enclosing(times, track, span, steady) : 0;
         depth < track->levels.count; depth++) {
        uint32_t level = track->levels.at[depth];
        if (deep && ends_stack(&trace->levels.at[level], span, steady))
            break;
        add_level(times, level, span, true);
        narrow(steady, times, level);
    }
}

void time_by_value_add_level(struct time_by_value *times, uint32_t level, struct span span)
{
    add_level(times, level, selection_clip(times->selection, span), false);
}

struct shares time_by_value_take(struct time_by_value *times)
{
    struct shares shares = {times->sums.at, 0};
    ARRAY_EACH (sum, times->sums) {
        times->slot_of[sum->value] = NO_ID;
        if (sum->time > 0)
            shares.at[shares.count++] = *sum;
    }
    times->sums.count = 0;
    return shares;
}

uint64_t time_by_value_state_count(const struct time_by_value *times)
{
    uint64_t count = 0;
    for (size_t level = 0; level < times->selection->trace->levels.count; level++)
        count += times->levels[level].states;
    return count;
}

bool time_by_value_level_shows(const struct time_by_value *times, uint32_t level)
{
    return times->levels[level].shows;
}

bool time_by_value_level_has_instants(const struct time_by_value *times, uint32_t level)
{
    return times->levels[level].shows && times->levels[level].has_instants;
}

int share_compare(const void *left, const void *right)
{
    const struct share *a = left;
    const struct share *b = right;
    return a->time != b->time ? COMPARE(b->time, a->time) : COMPARE(a->value, b->value);
}

uint32_t time_by_value_lane_track(const struct time_by_value *times, uint32_t container)
{
    const struct trace *trace = times->selection->trace;
    const struct container *lane = &trace->containers.at[container];
    if (!selection_has_container(times->selection, container) || lane->tracks.count == 0)
        return NO_ID;
    ARRAY_EACH (track, lane->tracks)
        ARRAY_EACH (level, trace->tracks.at[*track].levels)
            if (time_by_value_level_shows(times, *level))
                return *track;
    return lane->tracks.at[0];
}
