#include "import/tokens.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static void split_bytewise(token_list *tokens, struct slice line)
{
    const char *at = line.at;
    const char *end = at + line.length;
    for (;;) {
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

#ifdef __SSE2__
enum { VECTOR = 16, LONGEST_MASKED = 63 };

static uint64_t places_of(__m128i bytes, char one, char other)
{
    return (uint64_t)_mm_movemask_epi8(_mm_or_si128(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(one)),
                                                    _mm_cmpeq_epi8(bytes, _mm_set1_epi8(other))));
}

/* A short line without quotes or comments is split by a bit mask, with no branch for each byte. */
static bool split_by_mask(token_list *tokens, struct slice line)
{
    if (line.length < VECTOR || line.length > LONGEST_MASKED)
        return false;
    uint64_t blanks = UINT64_MAX << line.length;
    uint64_t special = 0;
    for (size_t next = 0; next < line.length; next += VECTOR) {
        size_t offset = next + VECTOR <= line.length ? next : line.length - VECTOR;
        __m128i bytes = _mm_loadu_si128((const void *)(line.at + offset));
        blanks |= places_of(bytes, ' ', '\t') << offset;
        special |= places_of(bytes, '"', '#');
    }
    if (special != 0)
        return false;
    ARRAY_RESERVE(*tokens, LONGEST_MASKED);
    uint64_t starts = ~blanks & (blanks << 1 | 1);
    uint64_t ends = blanks & ~blanks << 1;
    size_t count = 0;
    for (; starts != 0; starts &= starts - 1, ends &= ends - 1) {
        int start = __builtin_ctzll(starts);
        tokens->at[count++] =
            (struct slice){line.at + start, (size_t)(__builtin_ctzll(ends) - start)};
    }
    tokens->count = count;
    return true;
}
#endif

void tokens_split(token_list *tokens, struct slice line)
{
    tokens->count = 0;
#ifdef __SSE2__
    if (split_by_mask(tokens, line))
        return;
#endif
    split_bytewise(tokens, line);
}
