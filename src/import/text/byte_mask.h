/* Tells which of 16 bytes have some value, with vector instructions where there are any. */
#pragma once

#include <stdint.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { MASKED_BYTES = 16 };

/* A bit for each of the bytes at `at` that is `one` or `other`. */
static inline uint64_t byte_mask(const char *at, char one, char other)
{
#ifdef __SSE2__
    __m128i bytes = _mm_loadu_si128((const void *)at);
    return (uint64_t)_mm_movemask_epi8(_mm_or_si128(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(one)),
                                                    _mm_cmpeq_epi8(bytes, _mm_set1_epi8(other))));
#else
    uint64_t mask = 0;
    for (int i = 0; i < MASKED_BYTES; i++)
        mask |= (uint64_t)(at[i] == one || at[i] == other) << i;
    return mask;
#endif
}
