#include "import/text/tokens.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { VECTOR = 16, LONGEST_MASKED = 63 };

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

static uint64_t mask_bytewise(struct slice line)
{
    uint64_t mask = 0;
    for (size_t i = 0; i < line.length; i++) {
        if (line.at[i] == '"' || line.at[i] == '#')
            return 0;
        mask |= (uint64_t)!is_blank(line.at[i]) << i;
    }
    return mask;
}

#ifdef __SSE2__
static uint64_t places_of(__m128i bytes, char one, char other)
{
    return (uint64_t)_mm_movemask_epi8(_mm_or_si128(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(one)),
                                                    _mm_cmpeq_epi8(bytes, _mm_set1_epi8(other))));
}

static uint64_t mask_by_vectors(struct slice line)
{
    uint64_t blanks = UINT64_MAX << line.length;
    uint64_t special = 0;
    for (size_t next = 0; next < line.length; next += VECTOR) {
        size_t offset = next + VECTOR <= line.length ? next : line.length - VECTOR;
        __m128i bytes = _mm_loadu_si128((const void *)(line.at + offset));
        blanks |= places_of(bytes, ' ', '\t') << offset;
        special |= places_of(bytes, '"', '#');
    }
    return special != 0 ? 0 : ~blanks;
}
#endif

uint64_t tokens_mask(struct slice line)
{
    if (line.length > LONGEST_MASKED)
        return 0;
#ifdef __SSE2__
    if (line.length >= VECTOR)
        return mask_by_vectors(line);
#endif
    return mask_bytewise(line);
}

void tokens_split_masked(token_list *tokens, struct slice line, uint64_t mask)
{
    if (mask == 0) {
        split_bytewise(tokens, line);
        return;
    }
    ARRAY_RESERVE(*tokens, LONGEST_MASKED);
    struct slice *token = tokens->at;
    for (; mask != 0; mask &= mask + (mask & -mask))
        *token++ = tokens_at(line, mask, 0);
    tokens->count = (size_t)(token - tokens->at);
}

void tokens_split(token_list *tokens, struct slice line)
{
    tokens_split_masked(tokens, line, tokens_mask(line));
}
