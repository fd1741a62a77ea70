/* Up to 128 rows of numbers. A sealed block keeps each number as its distance from the least of its
 * column, in as few bytes as the largest distance needs. An open block has the same header, but its
 * rows are plain structures, which can be changed. docs/lanes.md has the layout. */
#pragma once

#include "base/slice.h"
#include "base/time.h"
#include "model/table/store.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "blocks are read as little-endian");

enum { BLOCK_ROWS = 128, MOST_BLOCK_COLUMNS = 11 };

/* Every number is read as eight bytes, so that many follow the last row. */
enum { BLOCK_PADDING = 8 };

enum block_state { BLOCK_SEALED, BLOCK_OPEN_ON_HEAP, BLOCK_OPEN_IN_STORE };

/* After the bases come the rows, the padding, and bytes that only the table's owner understands. */
struct block {
    uint8_t offsets[MOST_BLOCK_COLUMNS + 1]; /* in a row. A column ends where the next one starts */
    uint8_t columns, row_size;
    uint8_t rows;  /* that there is room for. A sealed block is full */
    uint8_t state; /* an enum block_state */
    uint64_t extra_size;
    uint64_t bases[];
};

/* The structure that is a row of an open block. Its columns are its first members, each a signed
 * number of four or eight bytes. Any further members are lost in sealing. */
struct row_layout {
    uint8_t columns, row_size;
    uint8_t offsets[MOST_BLOCK_COLUMNS + 1];
    struct span (*reach)(const void *rows, size_t count); /* the time that they cover; or NULL */
    bool is_sealed_by_owner;                              /* and not as soon as a block is full */
};

/* What a search needs to know of a block without reading it. */
struct block_summary {
    time_ns first; /* the first number of the first row */
    struct span reach;
};

static inline unsigned char *block_rows(const struct block *block)
{
    return (unsigned char *)(block->bases + block->columns);
}

static inline struct slice block_extra(const struct block *block)
{
    size_t rows = ((size_t)block->rows * block->row_size + 7) / 8 * 8;
    return (struct slice){(const char *)block_rows(block) + rows + BLOCK_PADDING,
                          block->extra_size};
}

static inline size_t block_size(const struct block *block)
{
    return (size_t)(block_extra(block).at - (const char *)block) + block->extra_size;
}

/* One column of a block, for reading many of its rows. */
struct block_column {
    const unsigned char *first;
    size_t step;
    uint64_t base, mask;
};

static inline struct block_column block_column(const struct block *block, int column)
{
    return (struct block_column){
        block_rows(block) + block->offsets[column], block->row_size, block->bases[column],
        low_bytes_mask((size_t)block->offsets[column + 1] - block->offsets[column])};
}

/* A column of four bytes is to be cast to that size. */
static inline int64_t column_get(struct block_column column, size_t row)
{
    uint64_t bytes;
    memcpy(&bytes, column.first + row * column.step, sizeof bytes);
    return (int64_t)(column.base + (bytes & column.mask));
}

static inline int64_t block_get(const struct block *block, size_t row, int column)
{
    return column_get(block_column(block, column), row);
}

/* Fills the structure that the layout describes. */
void block_read_row(const struct block *block, const struct row_layout *layout, size_t row,
                    void *out);

/* An open block with room for `room` rows. It starts with the first `rows` rows and the extra bytes
 * of `from`, which may be NULL. */
struct block *block_open(struct store *store, const struct row_layout *layout, size_t room,
                         const struct block *from, size_t rows);

/* A sealed copy of the first rows of an open block. */
struct block *block_seal(struct store *store, const struct block *open, size_t rows,
                         struct slice extra);

struct block_summary block_summarize(const struct block *open, const struct row_layout *layout,
                                     size_t rows);

/* A sealed block belongs to its store, and is left alone. */
void block_release(struct store *store, struct block *block);

/* Whether `size` bytes from a file are a sealed block of so many rows, which is safe to read. */
bool block_is_sound(const struct block *block, size_t size, const struct row_layout *layout,
                    size_t rows);
