#include "model/table/text_table.h"

static const struct row_layout end_layout = {
    .columns = 1, .row_size = sizeof(uint32_t), .offsets = {0, sizeof(uint32_t)}};

struct text_table text_table_new(struct store *store)
{
    return (struct text_table){.ends = table_new(&end_layout, store)};
}

struct text_table text_table_copy(const struct text_table *texts, struct store *store)
{
    struct text_table copy = {.ends = table_copy(&texts->ends, store)};
    buffer_add(&copy.open_texts, buffer_slice(&texts->open_texts));
    return copy;
}

void text_table_free(struct text_table *texts)
{
    table_clear(&texts->ends);
    buffer_free(&texts->open_texts);
}

void text_table_seal(struct text_table *texts)
{
    if (texts->open_texts.length > 0)
        table_seal_block(&texts->ends, table_block_count(&texts->ends) - 1,
                         buffer_slice(&texts->open_texts));
    buffer_clear(&texts->open_texts);
}

uint32_t text_table_add(struct text_table *texts, struct slice text)
{
    if (texts->ends.count % BLOCK_ROWS == 0)
        text_table_seal(texts);
    *(char *)mempcpy(buffer_extend(&texts->open_texts, text.length + 1), text.at, text.length) = 0;
    *TABLE_APPEND(&texts->ends, uint32_t) = (uint32_t)texts->open_texts.length;
    return (uint32_t)texts->ends.count - 1;
}

static struct slice text_among(const char *texts, const struct block *block, size_t row)
{
    uint32_t start = row > 0 ? (uint32_t)block_get(block, row - 1, 0) : 0;
    return (struct slice){texts + start, (uint32_t)block_get(block, row, 0) - start - 1};
}

struct slice text_in_block(const struct block *block, size_t row)
{
    return text_among(block_extra(block).at, block, row);
}

struct slice text_table_get(const struct text_table *texts, uint32_t number)
{
    const struct block *block = table_block(&texts->ends, number / BLOCK_ROWS);
    return block->state == BLOCK_SEALED
               ? text_in_block(block, number % BLOCK_ROWS)
               : text_among(texts->open_texts.at, block, number % BLOCK_ROWS);
}

bool text_block_is_sound(const struct block *block)
{
    struct slice extra = block_extra(block);
    uint64_t start = 0;
    for (size_t row = 0; row < block->rows; row++) {
        uint64_t end = (uint64_t)block_get(block, row, 0);
        if (end <= start || end > extra.length || extra.at[end - 1] != '\0')
            return false;
        start = end;
    }
    return true;
}
