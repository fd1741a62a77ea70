#include "model/table/block.h"

#include "base/memory.h"

#include <assert.h>

static size_t width_of(const uint8_t *offsets, int column)
{
    return (size_t)(offsets[column + 1] - offsets[column]);
}

void block_read_row(const struct block *block, const struct row_layout *layout, size_t row,
                    void *out)
{
    for (int column = 0; column < layout->columns; column++) {
        int64_t value = block_get(block, row, column);
        char *place = (char *)out + layout->offsets[column];
        if (width_of(layout->offsets, column) == sizeof value)
            memcpy(place, &value, sizeof value);
        else
            memcpy(place, &value, sizeof(int32_t));
    }
}

static size_t size_for(const struct block *header)
{
    return sizeof *header + header->columns * sizeof *header->bases +
           ((size_t)header->rows * header->row_size + 7) / 8 * 8 + BLOCK_PADDING +
           header->extra_size;
}

static void copy_extra(struct block *block, struct slice extra)
{
    if (extra.length > 0)
        memcpy((char *)block_extra(block).at, extra.at, extra.length);
}

struct block *block_open(struct store *store, const struct row_layout *layout, size_t room,
                         const struct block *from, size_t rows)
{
    struct block header = {.columns = layout->columns,
                           .row_size = layout->row_size,
                           .rows = (uint8_t)room,
                           .extra_size = from ? from->extra_size : 0};
    size_t size = size_for(&header);
    bool on_heap = store_allows_heap(store, (ptrdiff_t)size);
    struct block *block = on_heap ? memory_resized(NULL, size, 1) : store_take(store, size);
    header.state = on_heap ? BLOCK_OPEN_ON_HEAP : BLOCK_OPEN_IN_STORE;
    memcpy(header.offsets, layout->offsets, sizeof header.offsets);
    *block = header;
    memset(block->bases, 0, header.columns * sizeof *block->bases);
    if (!from)
        return block;
    if (from->state != BLOCK_SEALED)
        memcpy(block_rows(block), block_rows(from), rows * header.row_size);
    for (size_t row = 0; from->state == BLOCK_SEALED && row < rows; row++)
        block_read_row(from, layout, row, block_rows(block) + row * header.row_size);
    copy_extra(block, block_extra(from));
    return block;
}

void block_release(struct store *store, struct block *block)
{
    if (block && block->state == BLOCK_OPEN_ON_HEAP) {
        store_allows_heap(store, -(ptrdiff_t)size_for(block));
        memory_free(block);
    }
}

static inline int64_t read_wide(const unsigned char *at)
{
    int64_t value;
    memcpy(&value, at, sizeof value);
    return value;
}

/* From the least number of a column of eight bytes to its largest. */
static struct span wide_range(const unsigned char *at, size_t step, size_t rows)
{
    struct span range = {read_wide(at), read_wide(at)};
#pragma GCC unroll 4
    for (size_t row = 1; row < rows; row++) {
        int64_t value = read_wide(at + row * step);
        range = (struct span){MIN(range.from, value), MAX(range.to, value)};
    }
    return range;
}

/* Ids are read as signed, so that NO_ID lies next to the small ones. */
typedef int32_t four_ids __attribute__((vector_size(16)));

/* The same for up to four columns of four bytes that lie side by side, which costs no more than
 * one. Only the last row has too little after it to be read as four. */
static void narrow_ranges(struct span *ranges, size_t count, const unsigned char *at, size_t step,
                          size_t rows)
{
    four_ids least = {0};
    memcpy(&least, at + (rows - 1) * step, count * sizeof(int32_t));
    four_ids most = least;
    for (size_t row = 0; row + 1 < rows; row++) {
        four_ids ids;
        memcpy(&ids, at + row * step, sizeof ids);
        least ^= (least ^ ids) & (ids < least);
        most ^= (most ^ ids) & (ids > most);
    }
    for (size_t i = 0; i < count; i++)
        ranges[i] = (struct span){least[i], most[i]};
}

static void find_ranges(struct span *ranges, const struct block *open, size_t rows)
{
    for (int column = 0, narrow; column < open->columns; column += MAX(narrow, 1)) {
        const unsigned char *at = block_rows(open) + open->offsets[column];
        narrow = 0;
        while (narrow < 4 && column + narrow < open->columns &&
               width_of(open->offsets, column + narrow) == sizeof(int32_t))
            narrow++;
        if (narrow > 0)
            narrow_ranges(&ranges[column], (size_t)narrow, at, open->row_size, rows);
        else
            ranges[column] = wide_range(at, open->row_size, rows);
    }
}

/* Sets the header's offsets, and the bases. */
static void choose_widths(struct block *header, uint64_t *bases, const struct block *open)
{
    struct span ranges[MOST_BLOCK_COLUMNS] = {{0}};
    find_ranges(ranges, open, header->rows);
    for (int column = 0; column < open->columns; column++) {
        uint64_t distance = (uint64_t)ranges[column].to - (uint64_t)ranges[column].from;
        bases[column] = (uint64_t)ranges[column].from;
        int width = distance == 0 ? 0 : 8 - __builtin_clzll(distance) / 8;
        header->row_size = (uint8_t)(header->row_size + width);
        header->offsets[column + 1] = header->row_size;
    }
}

/* Each number is written as eight bytes, of which the next one replaces those that are too many. */
static void pack_rows(struct block *block, const struct block *open)
{
    struct packing {
        size_t from, to;
        uint64_t base;
    } packings[MOST_BLOCK_COLUMNS];
    size_t count = 0;
    for (int column = 0; column < open->columns; column++)
        if (width_of(block->offsets, column) > 0)
            packings[count++] = (struct packing){open->offsets[column], block->offsets[column],
                                                 block->bases[column]};
    const size_t in_step = open->row_size;
    const size_t out_step = block->row_size;
    const unsigned char *in = block_rows(open);
    unsigned char *out = block_rows(block);
    for (size_t left = block->rows; left > 0; left--, in += in_step, out += out_step) {
        for (size_t i = 0; i < count; i++) {
            uint64_t value = (uint64_t)read_wide(in + packings[i].from);
            value -= packings[i].base;
            memcpy(out + packings[i].to, &value, sizeof value);
        }
    }
    memset(out, 0, (size_t)((const unsigned char *)block_extra(block).at - out));
}

struct block *block_seal(struct store *store, const struct block *open, size_t rows,
                         struct slice extra)
{
    assert(open->state != BLOCK_SEALED && rows > 0 && rows <= open->rows);
    struct block header = {
        .columns = open->columns, .rows = (uint8_t)rows, .extra_size = extra.length};
    uint64_t bases[MOST_BLOCK_COLUMNS];
    choose_widths(&header, bases, open);
    struct block *block = store_take(store, size_for(&header));
    *block = header;
    memcpy(block->bases, bases, header.columns * sizeof *bases);
    pack_rows(block, open);
    copy_extra(block, extra);
    return block;
}

struct block_summary block_summarize(const struct block *open, const struct row_layout *layout,
                                     size_t rows)
{
    return (struct block_summary){block_get(open, 0, 0), layout->reach
                                                             ? layout->reach(block_rows(open), rows)
                                                             : (struct span){0}};
}

bool block_is_sound(const struct block *block, size_t size, const struct row_layout *layout,
                    size_t rows)
{
    if (size < sizeof *block || block->state != BLOCK_SEALED || block->rows != rows ||
        block->columns != layout->columns || block->extra_size > size || size_for(block) > size ||
        block->offsets[block->columns] != block->row_size)
        return false;
    for (int column = 0; column < block->columns; column++)
        if (width_of(block->offsets, column) > width_of(layout->offsets, column))
            return false;
    return true;
}
