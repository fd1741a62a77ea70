#include "model/tally.h"

#include "base/pair_map.h"
#include "base/search.h"

/* A selected state gains its time from the nearest selected state around it. */
struct effect {
    uint32_t gains; /* NO_ID for a state that is not selected */
    uint32_t loses; /* NO_ID if no selected state encloses it */
};

/* A level as the selection sees it. Unless that depends on durations, its classes are the level's
 * own paths, and the columns are borrowed. */
struct classes {
    uint32_t *of_state;
    struct totals totals;
    ARRAY(struct effect) effects;
    size_t hint; /* where the last span ended */
    bool shows, has_instants;
};

struct tally {
    const struct selection *selection;
    struct classes *levels;
    uint32_t *slot_of; /* for each value, its place in `sums` plus one */
    ARRAY(struct share) sums;
};

static struct effect effect_of(const struct trace *trace, uint32_t value, bool selected,
                               const struct classes *above, uint32_t parent_class)
{
    struct effect effect = {selected ? trace->values.at[value].look : NO_ID, NO_ID};
    if (above) {
        struct effect outer = above->effects.at[parent_class];
        effect.loses = outer.gains != NO_ID ? outer.gains : outer.loses;
    }
    return effect;
}

static void classify_paths(struct classes *classes, const struct selection *s,
                           const struct level *level, const struct classes *above)
{
    classes->of_state = level->path;
    classes->totals = level->totals;
    ARRAY_EACH (path, level->paths)
        ARRAY_PUSH(classes->effects,
                   effect_of(s->trace, path->value, selection_has_value(s, path->value), above,
                             path->parent));
}

static void classify_states(struct classes *classes, const struct selection *s,
                            const struct level *level, const struct classes *above)
{
    struct pair_map known = {0};
    classes->of_state = NEW(uint32_t, level->count);
    for (size_t i = 0; i < level->count; i++) {
        struct effect effect = effect_of(s->trace, level->paths.at[level->path[i]].value,
                                         selection_has_state(s, level, i), above,
                                         above ? above->of_state[level->parent[i]] : NO_ID);
        uint32_t *class = pair_map_at(&known, effect.gains, effect.loses);
        if (*class == NO_ID) {
            *class = (uint32_t)classes->effects.count;
            ARRAY_PUSH(classes->effects, effect);
        }
        classes->of_state[i] = *class;
    }
    classes->totals = level_totals(level, classes->of_state, classes->effects.count);
    pair_map_free(&known);
}

struct tally *tally_new(const struct selection *selection)
{
    const struct trace *trace = selection->trace;
    struct tally *tally = NEW(struct tally, 1);
    tally->selection = selection;
    tally->levels = NEW(struct classes, trace->levels.count);
    tally->slot_of = NEW(uint32_t, trace->values.count);
    ARRAY_EACH (track, trace->tracks) {
        const struct classes *above = NULL;
        if (!selection_has_container(selection, track->container))
            continue;
        ARRAY_EACH (level, track->levels) {
            struct classes *classes = &tally->levels[*level];
            (selection->by_duration ? classify_states : classify_paths)(
                classes, selection, &trace->levels.at[*level], above);
            ARRAY_EACH (effect, classes->effects)
                classes->shows |= effect->gains != NO_ID;
            ARRAY_EACH (path, trace->levels.at[*level].paths)
                classes->has_instants |=
                    path->has_instants && selection_has_value(selection, path->value);
            above = classes;
        }
    }
    return tally;
}

void tally_free(struct tally *tally)
{
    if (!tally)
        return;
    for (size_t i = 0; i < tally->selection->trace->levels.count; i++) {
        ARRAY_FREE(tally->levels[i].effects);
        if (tally->selection->by_duration) {
            free(tally->levels[i].of_state);
            free(tally->levels[i].totals.rows);
        }
    }
    free(tally->levels);
    free(tally->slot_of);
    ARRAY_FREE(tally->sums);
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
        apply(tally, classes->effects.at[classes->of_state[i]],
              MIN(level->end[i], span.to) - MAX(level->start[i], span.from), nested);
}

static void add_level(struct tally *tally, uint32_t level_id, struct span span, bool nested)
{
    const struct level *level = &tally->selection->trace->levels.at[level_id];
    struct classes *classes = &tally->levels[level_id];
    if (!classes->shows || span.from >= span.to)
        return;
    size_t first = search_column_after(level->end, level->count, span.from + 1, classes->hint);
    size_t last = search_column_after(level->start, level->count, span.to, first);
    classes->hint = last > 0 ? last - 1 : 0;

    /* The totals serve for whole blocks between the first and last states, which may be cut. */
    const struct totals *totals = &classes->totals;
    if (last - first <= totals->stride) {
        walk(tally, level_id, (struct index_range){first, last}, span, nested);
        return;
    }
    size_t low = first / totals->stride + 1;
    size_t high = (last - 1) / totals->stride;
    walk(tally, level_id, (struct index_range){first, low * totals->stride}, span, nested);
    for (size_t id = 0; id < totals->width; id++)
        apply(tally, classes->effects.at[id],
              totals->rows[high * totals->width + id] - totals->rows[low * totals->width + id],
              nested);
    walk(tally, level_id, (struct index_range){high * totals->stride, last}, span, nested);
}

void tally_add_track(struct tally *tally, uint32_t track, struct span span)
{
    span = selection_clip(tally->selection, span);
    ARRAY_EACH (level, tally->selection->trace->tracks.at[track].levels)
        add_level(tally, *level, span, true);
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
