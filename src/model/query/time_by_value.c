#include "model/query/time_by_value.h"

#include "base/parallel.h"
#include "model/query/state_classes.h"
#include "model/table/table_search.h"

/* Up to this many levels, looking at each is cheaper than finding those that matter. */
enum { SHALLOW = 2 };

/* Up to this many states, applying each is cheaper than going through totals. */
enum { FEW_STATES = 8 };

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
    bool calls_are_whole;
    uint32_t *slot_of; /* for each value, its place in `sums` or NO_ID */
    ARRAY(struct share) sums;
    ARRAY(time_ns) before; /* by class, for one level and span */
};

static void classify_track(void *context, size_t id)
{
    struct time_by_value *times = context;
    const struct trace *trace = times->selection->trace;
    const struct state_classes *above = NULL;
    if (!selection_has_container(times->selection, trace->tracks.at[id].container))
        return;
    ARRAY_EACH (level, trace->tracks.at[id].levels) {
        times->levels[*level].calls_are_whole = times->calls_are_whole;
        state_classes_make(&times->levels[*level], times->selection, &trace->levels.at[*level],
                           above);
        above = &times->levels[*level];
    }
}

static struct time_by_value *make(const struct selection *selection, bool calls_are_whole)
{
    const struct trace *trace = selection->trace;
    struct time_by_value *times = NEW(struct time_by_value, 1);
    times->selection = selection;
    times->calls_are_whole = calls_are_whole;
    times->levels = NEW(struct state_classes, trace->levels.count);
    times->tracks = NEW(struct steady, trace->tracks.count);
    times->slot_of = memory_no_ids(trace->values.count);
    parallel_each(trace->tracks.count,
                  selection_keeps_everything(selection) ? 0 : trace->state_count, classify_track,
                  times);
    return times;
}

struct time_by_value *time_by_value_new(const struct selection *selection)
{
    return make(selection, false);
}

/* Deeper states lie in one that lies right inside a call, so only those are looked for. */
static bool has_state_in_call(const struct trace *trace)
{
    ARRAY_EACH (level, trace->levels) {
        if (level->depth == 0)
            continue;
        const struct level *outer =
            &trace->levels.at[trace->tracks.at[level->track].levels.at[level->depth - 1]];
        ARRAY_EACH (path, level->paths)
            if (trace->values.at[path->value].role != VALUE_CALL &&
                trace->values.at[outer->paths.at[path->parent].value].role == VALUE_CALL)
                return true;
    }
    return false;
}

struct time_by_value *time_by_value_of_whole_calls(const struct selection *selection)
{
    return has_state_in_call(selection->trace) ? make(selection, true) : NULL;
}

static void free_sums(struct time_by_value *times)
{
    memory_free(times->slot_of);
    ARRAY_FREE(times->sums);
    ARRAY_FREE(times->before);
}

void time_by_value_free(struct time_by_value *times)
{
    if (!times)
        return;
    for (size_t i = 0; i < times->selection->trace->levels.count; i++)
        state_classes_free(&times->levels[i]);
    memory_free(times->levels);
    memory_free(times->tracks);
    free_sums(times);
    memory_free(times);
}

struct team {
    const struct time_by_value *times;
    size_t count, parts;
    time_by_value_work *work;
    void *context;
};

static void work_on_part(void *context, size_t part)
{
    const struct team *team = context;
    const struct selection *selection = team->times->selection;
    struct time_by_value own = {.selection = selection,
                                .levels = team->times->levels,
                                .tracks = team->times->tracks,
                                .slot_of = memory_no_ids(selection->trace->values.count)};
    for (size_t number = team->count * part / team->parts;
         number < team->count * (part + 1) / team->parts; number++)
        team->work(team->context, &own, number);
    free_sums(&own);
}

void time_by_value_each(const struct time_by_value *times, size_t count, size_t spans,
                        time_by_value_work *work, void *context)
{
    enum { PARTS_PER_THREAD = 4 };
    enum { STATES_PER_SPAN = 16 }; /* about what a span costs, unless there are fewer */
    struct team team = {times, count, MIN(count, PARTS_PER_THREAD * parallel_threads()), work,
                        context};
    parallel_each(team.parts, MIN(spans * STATES_PER_SPAN, times->selection->trace->state_count),
                  work_on_part, &team);
}

void time_by_value_add_share(struct time_by_value *times, struct share share)
{
    if (times->slot_of[share.value] == NO_ID) {
        times->slot_of[share.value] = (uint32_t)times->sums.count;
        ARRAY_PUSH(times->sums, (struct share){share.value, 0});
    }
    times->sums.at[times->slot_of[share.value]].time += share.time;
}

static void credit(struct time_by_value *times, uint32_t value, time_ns time)
{
    time_by_value_add_share(times, (struct share){value, (double)time});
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
              MIN(level_span(level, i).to, span.to) - MAX(level_span(level, i).from, span.from),
              nested);
}

/* Adds `sign` times the length of each state in the range to its class. */
static void add_lengths(const struct time_by_value *times, uint32_t level_id,
                        struct index_range range, time_ns sign, time_ns *restrict totals)
{
    const struct level *level = &times->selection->trace->levels.at[level_id];
    for (size_t i = range.first; i < range.last;) {
        const struct block *block = table_block(&level->states, i / BLOCK_ROWS);
        struct block_column lengths = block_column(block, STATE_LENGTH);
        struct block_column paths = block_column(block, STATE_PATH);
        size_t end = MIN(range.last, (i / BLOCK_ROWS + 1) * BLOCK_ROWS);
        for (; times->selection->by_state && i < end; i++)
            totals[class_of(&times->levels[level_id], times->selection, level, i)] +=
                sign * column_get(lengths, i % BLOCK_ROWS);
        for (; i < end; i++)
            totals[(uint32_t)column_get(paths, i % BLOCK_ROWS)] +=
                sign * column_get(lengths, i % BLOCK_ROWS);
    }
}

/* Brings the level's edge totals to `edge`: from where they are, or from the nearest row. */
static void move_edge(struct time_by_value *times, uint32_t level_id, size_t edge)
{
    const struct level *level = &times->selection->trace->levels.at[level_id];
    struct state_classes *classes = &times->levels[level_id];
    size_t width = classes->effects.count;
    size_t number = MIN(edge + classes->stride / 2, level_count(level)) / classes->stride;
    size_t mark = number * classes->stride;
    if (!classes->edge_totals)
        classes->edge_totals = NEW(time_ns, width);
    if (labs((long)(mark - edge)) < labs((long)(classes->edge - edge))) {
        struct totals_row row = classes->totals
                                    ? (struct totals_row){classes->totals + number * width, width}
                                    : level_totals(level, number);
        for (size_t id = 0; id < width; id++)
            classes->edge_totals[id] = id < row.count ? row.at[id] : 0;
        classes->edge = mark;
    }
    add_lengths(times, level_id,
                (struct index_range){MIN(classes->edge, edge), MAX(classes->edge, edge)},
                classes->edge < edge ? 1 : -1, classes->edge_totals);
    classes->edge = edge;
}

static void add_level(struct time_by_value *times, uint32_t level_id, struct span span, bool nested)
{
    const struct level *level = &times->selection->trace->levels.at[level_id];
    struct state_classes *classes = &times->levels[level_id];
    size_t width = classes->effects.count;
    if (!classes->shows || span.from >= span.to)
        return;
    size_t first = level_first_ending(level, span.from + 1, classes->hint);
    size_t last = level_first_starting(level, span.to, first + classes->pace);
    classes->hint = last > 0 ? last - 1 : 0;
    classes->pace = last - first > FEW_STATES ? last - first : 0;
    if (classes->pace > BLOCK_ROWS) /* the next cell ends in another block */
        table_prefetch_search(&level->states, last + classes->pace);
    if (last - first <= MAX((size_t)FEW_STATES, width)) {
        walk(times, level_id, (struct index_range){first, last}, span, nested);
        return;
    }
    /* The totals serve between the first and last states, which may be cut. */
    walk(times, level_id, (struct index_range){first, first + 1}, span, nested);
    walk(times, level_id, (struct index_range){last - 1, last}, span, nested);
    move_edge(times, level_id, first + 1);
    time_ns *before =
        memcpy(ARRAY_RESERVE(times->before, width), classes->edge_totals, width * sizeof *before);
    move_edge(times, level_id, last - 1);
    for (size_t id = 0; id < width; id++)
        apply(times, classes->effects.at[id], classes->edge_totals[id] - before[id], nested);
}

/* Narrows the stretch to the level's state, or gap, where the last span ended. */
static void narrow(struct steady *steady, const struct time_by_value *times, uint32_t level_id)
{
    const struct level *level = &times->selection->trace->levels.at[level_id];
    const struct state_classes *classes = &times->levels[level_id];
    size_t i = classes->hint + (level_span(level, classes->hint).to <= steady->span.from);
    if (!classes->shows || i == level_count(level))
        return;
    bool inside = level_span(level, i).from <= steady->span.from;
    uint32_t value = classes->effects.at[class_of(classes, times->selection, level, i)].gains;
    steady->span.to =
        MIN(steady->span.to, inside ? level_span(level, i).to : level_span(level, i).from);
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
        size_t i = level_first_ending(level, span.to + 1, 0);
        if (i < level_count(level) && level_span(level, i).from <= span.from) {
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
    steady->span.to = MIN(steady->span.to, level_span(&levels[inner.level], inner.index).to);
    if (steady->value != NO_ID)
        credit(times, steady->value, span.to - span.from);
    return depth;
}

/* Whether the level has nothing in the span, so that the deeper ones have nothing either. */
static bool ends_stack(const struct level *level, struct span span, struct steady *steady)
{
    struct index_range range = level_touching(level, span);
    if (range.first == range.last && range.last < level_count(level))
        steady->span.to = MIN(steady->span.to, level_span(level, range.last).from);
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

bool time_by_value_sweep(const struct time_by_value *times, uint32_t track_id, const bool *counts,
                         const time_ns *edges, size_t count, time_ns *totals)
{
    enum { MOST_STATES_PER_EDGE = 64 };
    const struct trace *trace = times->selection->trace;
    size_t states = 0;
    ARRAY_EACH (id, trace->tracks.at[track_id].levels)
        states += level_count(&trace->levels.at[*id]);
    if (states > MOST_STATES_PER_EDGE * count)
        return false;
    ARRAY_EACH (id, trace->tracks.at[track_id].levels)
        state_classes_sweep(&times->levels[*id], times->selection, &trace->levels.at[*id], counts,
                            edges, count, totals);
    return true;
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
