/* Numbered texts in a table. A row says where its text ends in the block's extra bytes. */
#pragma once

#include "base/buffer.h"
#include "model/table/table.h"

struct text_table {
    struct table ends;
    struct buffer open_texts; /* of the last block */
};

struct text_table text_table_new(struct store *store);
struct text_table text_table_copy(const struct text_table *texts, struct store *store);
void text_table_free(struct text_table *texts);

/* Returns the text's number. It gets a terminator. */
uint32_t text_table_add(struct text_table *texts, struct slice text);

/* Nothing can be added after this. Before it, a text lasts only until the next one is added. */
void text_table_seal(struct text_table *texts);
struct slice text_table_get(const struct text_table *texts, uint32_t number);

/* Whether every text of a block from a file lies within it, and has its terminator. */
bool text_block_is_sound(const struct block *block);
struct slice text_in_block(const struct block *block, size_t row);
