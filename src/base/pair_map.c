#include "base/pair_map.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

static size_t home_of(const struct pair_map *map, uint32_t first, uint32_t second)
{
    uint64_t mixed = (first * UINT64_C(0x9e3779b97f4a7c15) + second) * UINT64_C(0xd6e8feb86659fd93);
    return (mixed >> 32) & (map->slot_count - 1);
}

static struct pair_slot *probe(const struct pair_map *map, uint32_t first, uint32_t second)
{
    for (size_t i = home_of(map, first, second);; i = (i + 1) & (map->slot_count - 1)) {
        struct pair_slot *slot = &map->slots[i];
        if (slot->value == NO_ID || (slot->first == first && slot->second == second))
            return slot;
    }
}

static void grow(struct pair_map *map)
{
    struct pair_map old = *map;
    map->slot_count = old.slot_count ? old.slot_count * 2 : 16;
    map->slots = memory_resized(NULL, map->slot_count, sizeof *map->slots);
    memset(map->slots, 0xff, map->slot_count * sizeof *map->slots);
    for (size_t i = 0; i < old.slot_count; i++)
        if (old.slots[i].value != NO_ID)
            *probe(map, old.slots[i].first, old.slots[i].second) = old.slots[i];
    memory_free(old.slots);
}

uint32_t *pair_map_at(struct pair_map *map, uint32_t first, uint32_t second)
{
    if (map->used * 2 >= map->slot_count)
        grow(map);
    struct pair_slot *slot = probe(map, first, second);
    if (slot->value == NO_ID) {
        slot->first = first;
        slot->second = second;
        map->used++;
    }
    return &slot->value;
}

uint32_t pair_map_get(const struct pair_map *map, uint32_t first, uint32_t second)
{
    return map->slot_count ? probe(map, first, second)->value : NO_ID;
}

uint32_t pair_map_take(struct pair_map *map, uint32_t first, uint32_t second)
{
    struct pair_slot *found = map->slot_count ? probe(map, first, second) : NULL;
    if (!found || found->value == NO_ID)
        return NO_ID;
    uint32_t value = found->value;
    size_t mask = map->slot_count - 1;
    size_t hole = (size_t)(found - map->slots);
    /* A later pair that the hole would cut off from its home moves up into it. */
    for (size_t i = (hole + 1) & mask; map->slots[i].value != NO_ID; i = (i + 1) & mask) {
        size_t home = home_of(map, map->slots[i].first, map->slots[i].second);
        if (((i - home) & mask) >= ((i - hole) & mask)) {
            map->slots[hole] = map->slots[i];
            hole = i;
        }
    }
    map->slots[hole].value = NO_ID;
    map->used--;
    return value;
}

struct pair_map pair_map_copy(const struct pair_map *map)
{
    struct pair_map copy = *map;
    copy.slots = map->slots ? memory_copy(map->slots, map->slot_count, sizeof *map->slots) : NULL;
    return copy;
}

void pair_map_free(struct pair_map *map)
{
    memory_free(map->slots);
    *map = (struct pair_map){0};
}
