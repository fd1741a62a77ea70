#include "model/level.h"

#include "model/table/table_search.h"

static struct span reach_of_states(const void *rows, size_t count)
{
    const struct state_row *states = rows;
    return (struct span){states[0].start, states[count - 1].start + states[count - 1].length};
}

static const struct row_layout state_layout = {.columns = STATE_COLUMNS,
                                               .row_size = sizeof(struct state_row),
                                               .offsets = {0, 8, 16, 20, 24, 28, 32, 36, 40},
                                               .reach = reach_of_states,
                                               .is_sealed_by_owner = true};

struct level level_new(uint32_t id, uint32_t track, uint32_t depth, struct store *store)
{
    return (struct level){.states = table_new(&state_layout, store),
                          .id = id,
                          .track = track,
                          .depth = depth,
                          .is_outside_calls = depth == 0};
}

/* It doubles, so the rows that were kept for fewer paths include all that more paths need. */
size_t totals_stride(size_t width)
{
    size_t stride = BLOCK_ROWS;
    while (stride < 2 * width)
        stride *= 2;
    return stride;
}

void level_seal_last(struct level *level)
{
    size_t number = table_block_count(&level->states) - 1;
    if (level->counted == level->states.count)
        return;
    const struct state_row *state = table_edit(&level->states, level->counted);
    for (; level->counted < level->states.count; level->counted++, state++) {
        struct path *path = &level->paths.at[state->path];
        path->count++;
        path->time += state->length;
        path->has_instants |= state->length == 0;
    }
    size_t width =
        level->states.count % totals_stride(level->paths.count) == 0 ? level->paths.count : 0;
    time_ns *totals = memory_resized(NULL, width, sizeof *totals);
    for (size_t path = 0; path < width; path++)
        totals[path] = level->paths.at[path].time;
    table_seal_block(&level->states, number,
                     (struct slice){(char *)totals, width * sizeof *totals});
    memory_free(totals);
}

struct totals_row level_totals(const struct level *level, size_t row)
{
    if (row == 0)
        return (struct totals_row){0};
    struct slice extra = block_extra(
        table_block(&level->states, row * totals_stride(level->paths.count) / BLOCK_ROWS - 1));
    return (struct totals_row){(const void *)extra.at, extra.length / sizeof(time_ns)};
}

size_t level_first_starting(const struct level *level, time_ns at, size_t guess)
{
    return table_first_from(&level->states, at, guess);
}

size_t level_first_ending(const struct level *level, time_ns at, size_t guess)
{
    return table_first_ending_from(&level->states, at, guess);
}

struct index_range level_touching(const struct level *level, struct span span)
{
    size_t first = level_first_ending(level, span.from, 0);
    size_t last = level_first_starting(level, span.to + 1, first);
    return (struct index_range){first, MAX(first, last)};
}

void level_free(struct level *level)
{
    table_clear(&level->states);
    ARRAY_FREE(level->paths);
}
