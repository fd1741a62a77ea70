#include "model/query/seek.h"

struct state_ref seek_state_at(const struct selection *selection, struct level_set levels,
                               time_ns at)
{
    struct state_ref innermost = NO_STATE;
    if (at < selection->window.from || at >= selection->window.to)
        return innermost;
    for (size_t depth = 0; depth < levels.count; depth++) {
        const struct level *level = &selection->trace->levels.at[levels.at[depth]];
        size_t index = level_first_ending(level, at + 1, 0);
        if (index == level_count(level) || level_span(level, index).from > at)
            break;
        if (selection_has_state(selection, level, index))
            innermost = (struct state_ref){levels.at[depth], (uint32_t)index};
    }
    return innermost;
}

static int bookmark_compare(struct bookmark a, struct bookmark b)
{
    if (a.at != b.at)
        return COMPARE(a.at, b.at);
    if (a.state.level != b.state.level) /* adding one wraps NO_ID round to the lowest */
        return COMPARE(a.state.level + 1, b.state.level + 1);
    return COMPARE(a.state.index, b.state.index);
}

static bool has_candidates(const struct selection *s, const struct level *level, const bool *values)
{
    ARRAY_EACH (path, level->paths)
        if (selection_has_value(s, path->value) && (!values || values[path->value]))
            return true;
    return false;
}

/* The index of the level's first state past the bookmark; -1 or the count if there is none. */
static int64_t first_past(const struct level *level, uint32_t level_id, struct bookmark from,
                          int direction)
{
    if (from.state.level == level_id)
        return (int64_t)from.state.index + direction;
    bool ties_come_before = state_exists(from.state) && level_id < from.state.level;
    size_t after = level_first_starting(level, from.at + ties_come_before, 0);
    return (int64_t)after - (direction < 0);
}

struct bookmark seek_next_state(const struct selection *selection, struct level_set levels,
                                struct bookmark from, int direction, const bool *values)
{
    struct bookmark best = {from.at, NO_STATE};
    for (size_t n = 0; n < levels.count; n++) {
        const struct level *level = &selection->trace->levels.at[levels.at[n]];
        if (!has_candidates(selection, level, values))
            continue;
        for (int64_t i = first_past(level, levels.at[n], from, direction);
             i >= 0 && i < (int64_t)level_count(level); i += direction) {
            struct bookmark here = {level_span(level, (size_t)i).from, {levels.at[n], (uint32_t)i}};
            if (state_exists(best.state) && bookmark_compare(here, best) == direction)
                break;
            if (selection_has_state(selection, level, (size_t)i) &&
                (!values || values[level_value(level, (size_t)i)])) {
                best = here;
                break;
            }
        }
    }
    return best;
}
