#include "model/table/table_search.h"

#include "base/memory.h"
#include "base/search.h"

/* Rows this near the guess share its cache lines, so they are tried in turn. */
enum { NEAR_ROWS = 3, CACHE_LINE = 64 };

struct block_search {
    struct block_column start, length;
    size_t rows;
};

static inline time_ns time_of(const struct block_search *search, size_t row)
{
    return column_get(search->start, row) + column_get(search->length, row);
}

static inline size_t search_block(struct block_search search, time_ns at, size_t guess)
{
    size_t low = 0;
    size_t count = search.rows;
    if (guess < search.rows && (guess == 0 || time_of(&search, guess - 1) < at)) {
        for (low = guess; low < MIN(guess + NEAR_ROWS, search.rows); low++)
            if (time_of(&search, low) >= at)
                return low;
        count -= low;
    }
    /* A far block is not in the cache. Asked for together, its lines come in the time of one. */
    for (size_t at_byte = 0; guess >= search.rows && at_byte < count * search.start.step;
         at_byte += CACHE_LINE)
        memory_prefetch(search.start.first + at_byte);
    for (; count > 1; count -= count / 2) /* without a branch that could be mispredicted */
        low += time_of(&search, low + count / 2 - 1) < at ? count / 2 : 0;
    return low + (count > 0 && time_of(&search, low) < at);
}

size_t table_first_from(const struct table *table, time_ns at, size_t guess)
{
    const struct block_summary *summaries = table->summaries;
    size_t count = table_block_count(table);
    size_t after = count == 0 ? 0
                              : search_time_near(&summaries->first, sizeof *summaries, count, at,
                                                 guess / BLOCK_ROWS + 1);
    if (after == 0)
        return 0;
    size_t first = (after - 1) * BLOCK_ROWS;
    struct block_column start = block_column(table_block(table, after - 1), 0);
    struct block_search search = {start, {.first = start.first}, table_rows_in(table, after - 1)};
    return first + search_block(search, at, guess - first);
}

size_t table_first_ending_from(const struct table *table, time_ns at, size_t guess)
{
    const struct block_summary *summaries = table->summaries;
    size_t count = table_block_count(table);
    size_t number = count == 0 ? 0
                               : search_time_near(&summaries->reach.to, sizeof *summaries, count,
                                                  at, guess / BLOCK_ROWS);
    if (number == count)
        return table->count;
    const struct block *block = table_block(table, number);
    struct block_search search = {block_column(block, 0), block_column(block, 1),
                                  table_rows_in(table, number)};
    return number * BLOCK_ROWS + search_block(search, at, guess - number * BLOCK_ROWS);
}

/* A mapped block that is yet unread is left alone. */
void table_prefetch_search(const struct table *table, size_t guess)
{
    enum { USUAL_BLOCK_BYTES = 1024 };
    if (guess >= table->count)
        return;
    const char *block =
        (const char *)__atomic_load_n(&table->blocks[guess / BLOCK_ROWS], __ATOMIC_RELAXED);
    memory_prefetch(&table->summaries[guess / BLOCK_ROWS]);
    for (size_t at_byte = 0; block && at_byte < USUAL_BLOCK_BYTES; at_byte += CACHE_LINE)
        memory_prefetch(block + at_byte);
}
