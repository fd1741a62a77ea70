#include "model/tally.h"

#include "base/parallel.h"
#include "base/search.h"
#include "model/classes.h"

/* Up to this many levels, looking at each is cheaper than finding those that matter. */
enum { SHALLOW = 2 };

/* A stretch in which a track shows one value, or none. With thousands of short lanes, most cells
 * lie in the same stretch as the cell before. */
struct steady {
    struct span span;
    uint32_t value;
};

struct tally {
    const struct selection *selection;
    struct classes *levels;
    struct steady *tracks;
    uint32_t *slot_of; /* for each value, its place in `sums` plus one */
    ARRAY(struct share) sums;
    ARRAY(time_ns) spent; /* by class, for one level and span */
};

static void classify_track(void *context, size_t id)
{
    struct tally *tally = context;
    const struct trace *trace = tally->selection->trace;
    const struct classes *above = NULL;
    if (!selection_has_container(tally->selection, trace->tracks.at[id].container))
        return;
    ARRAY_EACH (level, trace->tracks.at[id].levels) {
        classes_make(&tally->levels[*level], tally->selection, &trace->levels.at[*level], above);
        above = &tally->levels[*level];
    }
}

struct tally *tally_new(const struct selection *selection)
{
    const struct trace *trace = selection->trace;
    struct tally *tally = NEW(struct tally, 1);
    tally->selection = selection;
    tally->levels = NEW(struct classes, trace->levels.count);
    tally->tracks = NEW(struct steady, trace->tracks.count);
    tally->slot_of = NEW(uint32_t, trace->values.count);
    parallel_each(trace->tracks.count, selection->filter.terms.count > 0 ? trace->state_count : 0,
                  classify_track, tally);
    return tally;
}

void tally_free(struct tally *tally)
{
    if (!tally)
        return;
    for (size_t i = 0; i < tally->selection->trace->levels.count; i++)
        classes_free(&tally->levels[i], tally->selection);
    free(tally->levels);
    free(tally->tracks);
    free(tally->slot_of);
    ARRAY_FREE(tally->sums);
    ARRAY_FREE(tally->spent);
    free(tally);
}

static void credit(struct tally *tally, uint32_t value, time_ns time)
{
    if (tally->slot_of[value] == 0) {
        ARRAY_PUSH(tally->sums, (struct share){value, 0});
        tally->slot_of[value] = (uint32_t)tally->sums.count;
    }
    tally->sums.at[tally->slot_of[value] - 1].time += (double)time;
}

static void apply(struct tally *tally, struct effect effect, time_ns time, bool nested)
{
    if (effect.gains == NO_ID || time == 0)
        return;
    credit(tally, effect.gains, time);
    if (nested && effect.loses != NO_ID)
        credit(tally, effect.loses, -time);
}

static void walk(struct tally *tally, uint32_t level_id, struct index_range range, struct span span,
                 bool nested)
{
    const struct level *level = &tally->selection->trace->levels.at[level_id];
    const struct classes *classes = &tally->levels[level_id];
    for (size_t i = range.first; i < range.last; i++)
        apply(tally, classes->effects.at[class_of(classes, tally->selection, level, i)],
              MIN(level->end[i], span.to) - MAX(level->start[i], span.from), nested);
}

/* Adds `sign` times the totals of the states before `index`, starting from the nearest row. */
static void add_totals(struct tally *tally, uint32_t level_id, size_t index, time_ns sign)
{
    const struct level *level = &tally->selection->trace->levels.at[level_id];
    const struct classes *classes = &tally->levels[level_id];
    const struct totals *totals = &classes->totals;
    size_t row = MIN(index + totals->stride / 2, level->count) / totals->stride;
    size_t mark = row * totals->stride;
    time_ns *spent = tally->spent.at;
    for (size_t id = 0; id < totals->width; id++)
        spent[id] += sign * totals->rows[row * totals->width + id];
    sign = mark < index ? sign : -sign;
    for (size_t i = MIN(mark, index); i < MAX(mark, index); i++)
        spent[class_of(classes, tally->selection, level, i)] +=
            sign * (level->end[i] - level->start[i]);
}

static void add_level(struct tally *tally, uint32_t level_id, struct span span, bool nested)
{
    const struct level *level = &tally->selection->trace->levels.at[level_id];
    struct classes *classes = &tally->levels[level_id];
    if (!classes->shows || span.from >= span.to)
        return;
    size_t first = search_column_near(level->end, level->count, span.from + 1, classes->hint);
    size_t last = search_column_near(level->start, level->count, span.to, first + classes->pace);
    classes->hint = last > 0 ? last - 1 : 0;
    classes->pace = last - first;

    const struct totals *totals = &classes->totals;
    if (!totals->rows || last - first <= totals->stride / 2) {
        walk(tally, level_id, (struct index_range){first, last}, span, nested);
        return;
    }
    /* The totals serve between the first and last states, which may be cut. */
    walk(tally, level_id, (struct index_range){first, first + 1}, span, nested);
    walk(tally, level_id, (struct index_range){last - 1, last}, span, nested);
    memset(ARRAY_RESERVE(tally->spent, totals->width), 0, totals->width * sizeof(time_ns));
    add_totals(tally, level_id, first + 1, -1);
    add_totals(tally, level_id, last - 1, 1);
    for (size_t id = 0; id < totals->width; id++)
        apply(tally, classes->effects.at[id], tally->spent.at[id], nested);
}

/* Narrows the stretch to the level's state, or gap, where the last span ended. */
static void narrow(struct steady *steady, const struct tally *tally, uint32_t level_id)
{
    const struct level *level = &tally->selection->trace->levels.at[level_id];
    const struct classes *classes = &tally->levels[level_id];
    size_t i = classes->hint + (level->end[classes->hint] <= steady->span.from);
    if (!classes->shows || i == level->count)
        return;
    bool inside = level->start[i] <= steady->span.from;
    uint32_t value = classes->effects.at[class_of(classes, tally->selection, level, i)].gains;
    steady->span.to = MIN(steady->span.to, inside ? level->end[i] : level->start[i]);
    steady->value = inside && value != NO_ID ? value : steady->value;
}

/* Of the levels that have one state around the whole span, only the innermost counts. Returns how
 * many there are. */
static size_t add_enclosing(struct tally *tally, const struct track *track, struct span span,
                            struct steady *steady)
{
    const struct level *levels = tally->selection->trace->levels.at;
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
    const struct classes *classes = &tally->levels[inner.level];
    struct effect effect =
        classes->effects.at[class_of(classes, tally->selection, &levels[inner.level], inner.index)];
    steady->value = effect.gains != NO_ID ? effect.gains : effect.loses;
    steady->span.to = MIN(steady->span.to, levels[inner.level].end[inner.index]);
    if (steady->value != NO_ID)
        credit(tally, steady->value, span.to - span.from);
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

void tally_add_track(struct tally *tally, uint32_t track_id, struct span span)
{
    struct steady *steady = &tally->tracks[track_id];
    if (steady->span.from <= span.from && span.to <= steady->span.to) {
        if (steady->value != NO_ID)
            credit(tally, steady->value, span.to - span.from);
        return;
    }
    span = selection_clip(tally->selection, span);
    if (span.from >= span.to)
        return;
    *steady = (struct steady){{span.to, tally->selection->window.to}, NO_ID};
    const struct trace *trace = tally->selection->trace;
    const struct track *track = &trace->tracks.at[track_id];
    bool deep = track->levels.count > SHALLOW;
    for (size_t depth = deep ? add_enclosing(tally, track, span, steady) : 0;
         depth < track->levels.count; depth++) {
        uint32_t level = track->levels.at[depth];
        if (deep && ends_stack(&trace->levels.at[level], span, steady))
            break;
        add_level(tally, level, span, true);
        narrow(steady, tally, level);
    }
}

void tally_add_level(struct tally *tally, uint32_t level, struct span span)
{
    add_level(tally, level, selection_clip(tally->selection, span), false);
}

struct shares tally_take(struct tally *tally)
{
    struct shares shares = {tally->sums.at, 0};
    ARRAY_EACH (sum, tally->sums) {
        tally->slot_of[sum->value] = 0;
        if (sum->time > 0)
            shares.at[shares.count++] = *sum;
    }
    tally->sums.count = 0;
    return shares;
}

uint64_t tally_state_count(const struct tally *tally)
{
    uint64_t count = 0;
    for (size_t level = 0; level < tally->selection->trace->levels.count; level++)
        count += tally->levels[level].states;
    return count;
}

bool tally_level_shows(const struct tally *tally, uint32_t level)
{
    return tally->levels[level].shows;
}

bool tally_level_has_instants(const struct tally *tally, uint32_t level)
{
    return tally->levels[level].shows && tally->levels[level].has_instants;
}

int share_compare(const void *left, const void *right)
{
    const struct share *a = left;
    const struct share *b = right;
    return a->time != b->time ? COMPARE(b->time, a->time) : COMPARE(a->value, b->value);
}

uint32_t tally_lane_track(const struct tally *tally, uint32_t container)
{
    const struct trace *trace = tally->selection->trace;
    const struct container *lane = &trace->containers.at[container];
    if (!selection_has_container(tally->selection, container) || lane->tracks.count == 0)
        return NO_ID;
    ARRAY_EACH (track, lane->tracks)
        ARRAY_EACH (level, trace->tracks.at[*track].levels)
            if (tally_level_shows(tally, *level))
                return *track;
    return lane->tracks.at[0];
}
