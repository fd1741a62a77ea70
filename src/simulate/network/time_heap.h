/* A heap keyed by numbers that are not negative, whose bit patterns sort as they do. */
#pragma once

#include "base/heap.h"

#include <math.h>

static inline void time_heap_add(struct heap *heap, double key, uint32_t id)
{
    struct heap_item item = {.id = id};
    memcpy(&item.at, &key, sizeof key);
    heap_push(heap, item);
}

/* Infinite when it is empty. */
static inline double time_heap_first(const struct heap *heap)
{
    double key = INFINITY;
    if (heap->items.count > 0)
        memcpy(&key, &heap->items.at[0].at, sizeof key);
    return key;
}

static inline uint32_t time_heap_take(struct heap *heap)
{
    uint32_t id = heap->items.at[0].id;
    heap_pop(heap);
    return id;
}
