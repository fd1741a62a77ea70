#include "model/query/call_walk.h"

struct call_walk call_walk_begin(const struct trace *trace, uint32_t container)
{
    struct call_walk walk = {.trace = trace, .call = NO_STATE};
    const struct container *lane = trace_container(trace, container);
    if (container_has_calls(trace, lane)) {
        walk.track = trace_track(trace, lane->tracks.at[0]);
        walk.cursors = NEW(struct level_cursor, walk.track->levels.count);
        for (size_t depth = 0; depth < walk.track->levels.count; depth++)
            walk.cursors[depth].level = trace_level(trace, walk.track->levels.at[depth]);
    }
    return walk;
}

static bool enter_block(struct level_cursor *c)
{
    if (c->next >= level_count(c->level))
        return false;
    const struct block *block = table_block(&c->level->states, c->next / BLOCK_ROWS);
    c->block_end = MIN(c->next + BLOCK_ROWS, level_count(c->level));
    c->start = block_column(block, STATE_START);
    c->length = block_column(block, STATE_LENGTH);
    c->path = block_column(block, STATE_PATH);
    c->parent = block_column(block, STATE_PARENT);
    return true;
}

/* Skips the states that lie in earlier calls. False if the enclosing state holds no more. */
static bool find_sibling(struct level_cursor *c, size_t parent)
{
    for (; c->next < c->block_end || enter_block(c); c->next++) {
        size_t own = (uint32_t)column_get(c->parent, c->next % BLOCK_ROWS);
        if (own >= parent)
            return own == parent;
    }
    return false;
}

bool call_walk_next(struct call_walk *walk)
{
    while (walk->track) {
        struct level_cursor *c = &walk->cursors[walk->depth];
        if (walk->depth == 0 ? c->next >= c->block_end && !enter_block(c)
                             : !find_sibling(c, c[-1].next - 1)) {
            if (walk->depth == 0)
                break;
            walk->depth--;
            continue;
        }
        size_t row = c->next++ % BLOCK_ROWS;
        uint32_t value = c->level->paths.at[(uint32_t)column_get(c->path, row)].value;
        enum operation operation = trace_value(walk->trace, value)->operation;
        if (operation != OP_NONE) {
            time_ns start = column_get(c->start, row);
            walk->call = (struct state_ref){c->level->id, (uint32_t)c->next - 1};
            walk->operation = operation;
            walk->span = (struct span){start, start + column_get(c->length, row)};
            return true;
        }
        walk->depth += walk->depth + 1 < walk->track->levels.count;
    }
    return false;
}

void call_walk_free(struct call_walk *walk)
{
    memory_free(walk->cursors);
    walk->cursors = NULL;
}
