#include "model/table/table.h"

#include "base/memory.h"

#include <assert.h>

/* Most tables of a short trace hold only a few rows. */
enum { FIRST_ROOM = 4, GROWTH = 2 };

struct block *table_fetch(const struct table *table, size_t number)
{
    assert(table->source && number < table_block_count(table));
    struct block *block = table->source->fetch(table, number);
    __atomic_store_n(&table->blocks[number], block, __ATOMIC_RELAXED);
    return block;
}

/* A mapped table borrows its summaries from the file. */
static void leave_file(struct table *table)
{
    size_t count = table_block_count(table);
    for (size_t number = 0; number < count; number++)
        table_block(table, number);
    table->summaries = memory_copy(table->summaries, count, sizeof *table->summaries);
    table->is_open = NEW(bool, count);
    table->capacity = count;
    table->source = NULL;
}

static void open_block(struct table *table, size_t number, size_t room)
{
    if (table->source)
        leave_file(table);
    struct block *old = table->blocks[number];
    size_t rows = table_rows_in(table, number);
    table->blocks[number] = block_open(table->store, table->layout, room, old, rows);
    table->is_open[number] = true;
    block_release(table->store, old);
    if ((number + 1) * BLOCK_ROWS >= table->count) {
        table->last = block_rows(table->blocks[number]) + rows * table->layout->row_size;
        table->last -= table->layout->row_size;
        table->room = room - rows;
    }
}

struct table table_copy(const struct table *table, struct store *store)
{
    size_t count = table_block_count(table);
    struct table copy = table_new(table->layout, store);
    if (count == 0)
        return copy;
    copy.count = table->count;
    copy.capacity = count;
    copy.blocks = NEW(struct block *, count);
    copy.summaries = memory_copy(table->summaries, count, sizeof *copy.summaries);
    copy.is_open = NEW(bool, count);
    for (size_t number = 0; number < count; number++) {
        size_t rows = table_rows_in(table, number);
        copy.is_open[number] = table_block_is_open(table, number);
        if (!copy.is_open[number]) {
            copy.blocks[number] = (struct block *)table_block(table, number);
            continue;
        }
        copy.blocks[number] = block_open(store, table->layout, rows, table->blocks[number], rows);
        if (number + 1 == count)
            copy.last = block_rows(copy.blocks[number]) + (rows - 1) * table->layout->row_size;
    }
    return copy;
}

void table_clear(struct table *table)
{
    for (size_t number = 0; number < table_block_count(table); number++)
        if (table_block_is_open(table, number))
            block_release(table->store, table->blocks[number]);
    memory_free(table->is_open);
    memory_free(table->blocks);
    if (!table->source)
        memory_free(table->summaries);
    *table = table_new(table->layout, table->store);
}

static void add_block(struct table *table, size_t number)
{
    if (table->source)
        leave_file(table);
    if (number > 0 && !table->layout->is_sealed_by_owner && table_block_is_open(table, number - 1))
        table_seal_block(table, number - 1, (struct slice){0});
    if (number >= table->capacity) {
        table->capacity = number + number / 2 + 1;
        table->blocks = memory_resized(table->blocks, table->capacity, sizeof(struct block *));
        table->summaries =
            memory_resized(table->summaries, table->capacity, sizeof *table->summaries);
        table->is_open = memory_resized(table->is_open, table->capacity, sizeof *table->is_open);
    }
    table->blocks[number] = NULL;
    table->summaries[number] = (struct block_summary){0};
}

void table_make_room(struct table *table)
{
    size_t number = table->count / BLOCK_ROWS;
    size_t rows = table->count % BLOCK_ROWS;
    if (rows == 0)
        add_block(table, number);
    open_block(table, number, CLAMP(table->count * GROWTH, (size_t)FIRST_ROOM, (size_t)BLOCK_ROWS));
}

void *table_edit(struct table *table, size_t row)
{
    size_t number = row / BLOCK_ROWS;
    assert(row < table->count);
    if (!table_block_is_open(table, number))
        open_block(table, number, table_rows_in(table, number));
    return table_open_row(table, row);
}

void table_seal_block(struct table *table, size_t number, struct slice extra)
{
    struct block *open = table->blocks[number];
    size_t rows = table_rows_in(table, number);
    table->summaries[number] = block_summarize(open, table->layout, rows);
    table->blocks[number] =
        block_seal(table->store, open, rows, extra.length > 0 ? extra : block_extra(open));
    table->is_open[number] = false;
    block_release(table->store, open);
    if (number + 1 == table_block_count(table)) {
        table->last = NULL;
        table->room = 0;
    }
}

void table_seal(struct table *table)
{
    for (size_t number = 0; number < table_block_count(table); number++)
        if (table_block_is_open(table, number))
            table_seal_block(table, number, (struct slice){0});
}

static int compare_rows(const void *left, const void *right, void *firsts)
{
    uint32_t a = *(const uint32_t *)left;
    uint32_t b = *(const uint32_t *)right;
    int order = COMPARE(((const time_ns *)firsts)[a], ((const time_ns *)firsts)[b]);
    return order != 0 ? order : COMPARE(a, b);
}

uint32_t *table_sorted_rows(const struct table *table)
{
    uint32_t *rows = NEW(uint32_t, table->count);
    time_ns *firsts = NEW(time_ns, table->count);
    for (uint32_t row = 0; row < table->count; row++) {
        rows[row] = row;
        firsts[row] = table_get(table, row, 0);
    }
    qsort_r(rows, table->count, sizeof *rows, compare_rows, firsts);
    memory_free(firsts);
    return rows;
}
