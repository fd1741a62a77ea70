/* Splits a line into its values. */
#pragma once

#include "base/array.h"
#include "base/slice.h"

typedef ARRAY(struct slice) token_list;

/* Blanks and tabs separate; a quoted value runs to the next quote, with no escapes; a # where a
 * value would start begins a comment. The tokens point into the line. */
void tokens_split(token_list *tokens, struct slice line);

/* The same in two steps, for two threads. The first gives a bit for each byte that is in a value,
 * or 0 for a line that is long or has quotes or comments. */
uint64_t tokens_mask(struct slice line);
void tokens_split_masked(token_list *tokens, struct slice line, uint64_t mask);

/* One value, counted from 0. Empty if there is no mask, or no such value. */
static inline struct slice tokens_at(struct slice line, uint64_t mask, size_t index)
{
    for (; index > 0; index--)
        mask &= mask + (mask & -mask); /* the carry clears the lowest run of bits */
    if (mask == 0)
        return (struct slice){line.at, 0};
    int start = __builtin_ctzll(mask);
    return (struct slice){line.at + start, (size_t)__builtin_ctzll(~(mask >> start))};
}
