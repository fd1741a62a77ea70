/* The one hash function behind every table. */
#pragma once

#include "base/slice.h"

#include <stdint.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

static inline uint32_t hash_bytes(struct slice bytes, uint64_t seed)
{
    if (bytes.length <= SHORT_SLICE) { /* as good for these, and short enough to be inlined */
        uint64_t mixed = (slice_packed(bytes) + bytes.length + seed) * UINT64_C(0x9e3779b97f4a7c15);
        return (uint32_t)((mixed ^ mixed >> 32) * UINT64_C(0xd6e8feb86659fd93) >> 32);
    }
    return (uint32_t)XXH3_64bits_withSeed(bytes.at, bytes.length, seed);
}
