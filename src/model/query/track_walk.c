#include "model/query/track_walk.h"

static const struct level *level_at(const struct track_walk *walk, size_t depth)
{
    return &walk->selection->trace->levels.at[walk->track->levels.at[depth]];
}

struct track_walk track_walk_begin(const struct selection *selection, uint32_t track)
{
    struct track_walk walk = {.selection = selection, .track = &selection->trace->tracks.at[track]};
    walk.left = NEW(struct index_range, walk.track->levels.count);
    for (size_t depth = 0; depth < walk.track->levels.count; depth++)
        walk.left[depth] = level_touching(level_at(&walk, depth), selection->window);
    return walk;
}

static bool can_go_deeper(const struct track_walk *walk)
{
    size_t depth = walk->open;
    if (depth == walk->track->levels.count || walk->left[depth].first == walk->left[depth].last)
        return false;
    return depth == 0 || level_parent(level_at(walk, depth), walk->left[depth].first) <
                             walk->left[depth - 1].first;
}

bool track_walk_next(struct track_walk *walk)
{
    for (;;) {
        walk->opens = can_go_deeper(walk);
        if (!walk->opens && walk->open == 0)
            return false;
        size_t depth = walk->opens ? walk->open++ : --walk->open;
        walk->left[depth].first += walk->opens;
        size_t index = walk->left[depth].first - 1;
        walk->state = (struct state_ref){walk->track->levels.at[depth], (uint32_t)index};
        if (selection_has_state(walk->selection, level_at(walk, depth), index))
            return true;
    }
}

void track_walk_free(struct track_walk *walk)
{
    memory_free(walk->left);
    walk->left = NULL;
}
