#include "model/level.h"

#include "base/numeric.h"
#include "base/search.h"

#include <assert.h>

/* States between two rows of running totals: few enough to add up by hand for each cell. */
enum { SHORTEST_STRIDE = 64 };

static void resize_ids(uint32_t **column, size_t capacity)
{
    *column = memory_resized(*column, capacity, sizeof **column);
}

static void grow(struct level *level)
{
    level->capacity += level->capacity / 2 + 4;
    level->start = memory_resized(level->start, level->capacity, sizeof *level->start);
    level->end = memory_resized(level->end, level->capacity, sizeof *level->end);
    resize_ids(&level->path, level->capacity);
    if (level->depth > 0)
        resize_ids(&level->parent, level->capacity);
    if (level->opening)
        resize_ids(&level->opening, level->capacity);
    if (level->closing)
        resize_ids(&level->closing, level->capacity);
    if (level->details)
        resize_ids(&level->details, level->capacity);
    if (level->line)
        resize_ids(&level->line, level->capacity);
}

void level_append(struct level *level, time_ns at, uint32_t path, uint32_t parent)
{
    assert(level->count == 0 ||
           level->end[level->count - 1] <= at); /* searches rely on the order */
    if (level->count == level->capacity)
        grow(level);
    size_t i = level->count++;
    level->start[i] = level->end[i] = at;
    level->path[i] = path;
    level->paths.at[path].count++;
    if (level->parent)
        level->parent[i] = parent;
    if (level->opening)
        level->opening[i] = NO_ID;
    if (level->closing)
        level->closing[i] = NO_ID;
    if (level->details)
        level->details[i] = NO_ID;
    if (level->line)
        level->line[i] = NO_ID;
}

void level_set(struct level *level, uint32_t **column, size_t index, uint32_t id)
{
    if (id == NO_ID && !*column)
        return;
    if (!*column) {
        resize_ids(column, level->capacity);
        memset(*column, 0xff, level->count * sizeof **column);
    }
    (*column)[index] = id;
}

struct totals totals_new(size_t states, size_t width)
{
    /* A stride that grows with the width keeps the index within four bytes a state. */
    size_t stride = MAX((size_t)SHORTEST_STRIDE, 2 * width);
    return (struct totals){stride, width,
                           states < stride ? NULL : NEW(time_ns, (states / stride + 1) * width)};
}

time_ns *totals_next_row(struct totals *totals, size_t block)
{
    time_ns *row = totals->rows + (block + 1) * totals->width;
    return memcpy(row, row - totals->width, totals->width * sizeof *row);
}

void level_add_up(struct level *level)
{
    level->totals = totals_new(level->count, level->paths.count);
    size_t stride = level->totals.stride;
    for (size_t block = 0; level->totals.rows && block < level->count / stride; block++) {
        time_ns *row = totals_next_row(&level->totals, block);
        for (size_t i = block * stride; i < (block + 1) * stride; i++)
            row[level->path[i]] += level->end[i] - level->start[i];
    }
}

struct index_range level_touching(const struct level *level, struct span span)
{
    size_t first = search_column(level->end, level->count, span.from);
    return (struct index_range){
        first, MAX(first, search_column_near(level->start, level->count, span.to + 1, first))};
}

void level_free(struct level *level)
{
    free(level->start);
    free(level->end);
    free(level->path);
    free(level->parent);
    free(level->opening);
    free(level->closing);
    free(level->details);
    free(level->line);
    free(level->totals.rows);
    ARRAY_FREE(level->paths);
}
