/* Maps a pair of ids to an id. A zeroed map is empty. */
#pragma once

#include "base/id.h"

#include <stddef.h>

struct pair_slot {
    uint32_t first, second, value;
};

struct pair_map {
    struct pair_slot *slots;
    size_t slot_count, used;
};

/* Where the pair's value is kept, until the next call. It holds NO_ID for a new pair, and the
 * caller then stores another value. */
uint32_t *pair_map_at(struct pair_map *map, uint32_t first, uint32_t second);

/* NO_ID when the pair is absent. */
uint32_t pair_map_get(const struct pair_map *map, uint32_t first, uint32_t second);

/* The same, and removes the pair. */
uint32_t pair_map_take(struct pair_map *map, uint32_t first, uint32_t second);

/* The same three for one key of 64 bits, such as a handle, whose halves are the pair. */
static inline uint32_t *pair_map_at_wide(struct pair_map *map, uint64_t key)
{
    return pair_map_at(map, (uint32_t)(key >> 32), (uint32_t)key);
}

static inline uint32_t pair_map_get_wide(const struct pair_map *map, uint64_t key)
{
    return pair_map_get(map, (uint32_t)(key >> 32), (uint32_t)key);
}

static inline uint32_t pair_map_take_wide(struct pair_map *map, uint64_t key)
{
    return pair_map_take(map, (uint32_t)(key >> 32), (uint32_t)key);
}

struct pair_map pair_map_copy(const struct pair_map *map);
void pair_map_free(struct pair_map *map);
