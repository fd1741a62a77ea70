/* Rows of numbers in blocks. Everything that a trace has by the million lies in a table. Any row
 * can be read in constant time, wherever its block is: open, sealed, or in a mapped file. */
#pragma once

#include "model/table/block.h"

struct table;

/* Where the blocks of a mapped table come from. */
struct block_source {
    /* Checks the block, and returns it. If it is damaged, this does not return. */
    struct block *(*fetch)(const struct table *table, size_t number);
};

struct table {
    struct block **blocks; /* in a mapped table, NULL until they are first read */
    size_t count;          /* of rows */
    unsigned char *last;   /* the last row, while its block is open */
    size_t room;           /* for further rows in that block */
    const struct row_layout *layout;
    struct store *store;
    struct block_summary *summaries; /* of the sealed blocks */
    bool *is_open;                   /* by block; asking the block itself would page it in */
    size_t capacity;                 /* for blocks */
    const struct block_source *source;
};

static inline struct table table_new(const struct row_layout *layout, struct store *store)
{
    return (struct table){.layout = layout, .store = store};
}

/* The copy shares the sealed blocks, and seals its own into `store`. */
struct table table_copy(const struct table *table, struct store *store);

/* It is then empty, and can be used again. */
void table_clear(struct table *table);

static inline size_t table_block_count(const struct table *table)
{
    return (table->count + BLOCK_ROWS - 1) / BLOCK_ROWS;
}

static inline size_t table_rows_in(const struct table *table, size_t number)
{
    return MIN(table->count - number * BLOCK_ROWS, (size_t)BLOCK_ROWS);
}

struct block *table_fetch(const struct table *table, size_t number) __attribute__((cold));

/* Several threads may fetch one block at once, and all get the same. */
static inline const struct block *table_block(const struct table *table, size_t number)
{
    const struct block *block = __atomic_load_n(&table->blocks[number], __ATOMIC_RELAXED);
    return block ? block : table_fetch(table, number);
}

static inline int64_t table_get(const struct table *table, size_t row, int column)
{
    return block_get(table_block(table, row / BLOCK_ROWS), row % BLOCK_ROWS, column);
}

/* Fills the structure that the layout describes. */
static inline void table_read(const struct table *table, size_t row, void *out)
{
    block_read_row(table_block(table, row / BLOCK_ROWS), table->layout, row % BLOCK_ROWS, out);
}

void table_make_room(struct table *table);

/* The new row, for the caller to fill. A block is sealed only when the row after it is added. */
static inline void *table_append(struct table *table, size_t row_size)
{
    if (table->room == 0)
        table_make_room(table);
    __builtin_prefetch(table->last + 3 * row_size, 1);
    table->room--;
    table->count++;
    return table->last += row_size;
}

#define TABLE_APPEND(table, type) ((type *)table_append(table, sizeof(type)))

/* The row, to be changed. Its block stays open until it is sealed again, and the old one is waste.
 */
void *table_edit(struct table *table, size_t row);

static inline bool table_block_is_open(const struct table *table, size_t number)
{
    return !table->source && table->is_open[number];
}

/* Where a row lies, if its block is open. */
static inline void *table_open_row(const struct table *table, size_t row)
{
    return block_rows(table->blocks[row / BLOCK_ROWS]) + row % BLOCK_ROWS * table->layout->row_size;
}

/* Seals an open block with those extra bytes; if there are none, with any that it had. */
void table_seal_block(struct table *table, size_t number, struct slice extra);
void table_seal(struct table *table);

/* The rows in the order of their first numbers, and of their places where those are equal. The
 * caller frees the list. */
uint32_t *table_sorted_rows(const struct table *table);
