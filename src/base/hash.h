/* The one hash function behind every table. */
#pragma once

#include "base/slice.h"

#include <stdint.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

static inline uint32_t hash_bytes(struct slice bytes, uint64_t seed)
{
    return (uint32_t)XXH3_64bits_withSeed(bytes.at, bytes.length, seed);
}
