#include "model/query/call_walk.h"

struct call_walk call_walk_begin(const struct trace *trace, uint32_t container)
{
    struct call_walk walk = {.trace = trace, .call = NO_STATE};
    const struct container *lane = trace_container(trace, container);
    if (container_has_calls(trace, lane)) {
        walk.track = trace_track(trace, lane->tracks.at[0]);
        walk.next = NEW(size_t, walk.track->levels.count);
    }
    return walk;
}

/* Skips the states that lie in earlier calls. False if the enclosing state holds no more. */
static bool find_sibling(struct call_walk *walk, const struct level *level)
{
    size_t *next = &walk->next[walk->depth];
    if (walk->depth == 0)
        return *next < level_count(level);
    size_t parent = walk->next[walk->depth - 1] - 1;
    while (*next < level_count(level) && level_parent(level, *next) < parent)
        ++*next;
    return *next < level_count(level) && level_parent(level, *next) == parent;
}

bool call_walk_next(struct call_walk *walk)
{
    while (walk->track) {
        uint32_t level_id = walk->track->levels.at[walk->depth];
        const struct level *level = trace_level(walk->trace, level_id);
        if (!find_sibling(walk, level)) {
            if (walk->depth == 0)
                break;
            walk->depth--;
            continue;
        }
        size_t index = walk->next[walk->depth]++;
        enum operation operation = trace_value(walk->trace, level_value(level, index))->operation;
        if (operation != OP_NONE) {
            walk->call = (struct state_ref){level_id, (uint32_t)index};
            walk->operation = operation;
            walk->span = level_span(level, index);
            return true;
        }
        walk->depth += walk->depth + 1 < walk->track->levels.count;
    }
    return false;
}

void call_walk_free(struct call_walk *walk)
{
    memory_free(walk->next);
    walk->next = NULL;
}
