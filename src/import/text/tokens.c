#include "import/text/tokens.h"

#include "import/text/byte_mask.h"

enum { LONGEST_MASKED = 63 };

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static void split_bytewise(token_list *tokens, struct slice line)
{
    const char *at = line.at;
    const char *end = at + line.length;
    for (tokens->count = 0;;) {
        while (at < end && is_blank(*at))
            at++;
        if (at == end || *at == '#')
            return;
        bool quoted = *at == '"';
        const char *start = at += quoted;
        while (at < end && (quoted ? *at != '"' : !is_blank(*at)))
            at++;
        ARRAY_PUSH(*tokens, (struct slice){start, (size_t)(at - start)});
        at += at < end;
    }
}

/* A bit for each byte that is in a value, or 0 for a line that has quotes or comments. */
static uint64_t mask_of_values(struct slice line)
{
    uint64_t blanks = UINT64_MAX << line.length;
    uint64_t special = 0;
    for (size_t next = 0; next < line.length; next += MASKED_BYTES) {
        size_t offset = next + MASKED_BYTES <= line.length ? next : line.length - MASKED_BYTES;
        blanks |= byte_mask(line.at + offset, ' ', '\t') << offset;
        special |= byte_mask(line.at + offset, '"', '#');
    }
    return special != 0 ? 0 : ~blanks;
}

void tokens_split(token_list *tokens, struct slice line)
{
    uint64_t mask =
        line.length >= MASKED_BYTES && line.length <= LONGEST_MASKED ? mask_of_values(line) : 0;
    if (mask == 0) {
        split_bytewise(tokens, line);
        return;
    }
    struct slice *token = ARRAY_RESERVE(*tokens, LONGEST_MASKED);
    for (; mask != 0; mask &= mask + (mask & -mask)) { /* the carry clears the lowest run of bits */
        int start = __builtin_ctzll(mask);
        *token++ = (struct slice){line.at + start, (size_t)__builtin_ctzll(~(mask >> start))};
    }
    tokens->count = (size_t)(token - tokens->at);
}
