/* A heap keyed by numbers that are not negative, whose bit patterns sort as they do. */
#pragma once

#include "base/heap.h"

#include <math.h>

static inline void agenda_add(struct heap *agenda, double key, uint32_t id)
{
    struct heap_item item = {.id = id};
    memcpy(&item.at, &key, sizeof key);
    heap_push(agenda, item);
}

/* Infinite when it is empty. */
static inline double agenda_first(const struct heap *agenda)
{
    double key = INFINITY;
    if (agenda->items.count > 0)
        memcpy(&key, &agenda->items.at[0].at, sizeof key);
    return key;
}

static inline uint32_t agenda_take(struct heap *agenda)
{
    uint32_t id = agenda->items.at[0].id;
    heap_pop(agenda);
    return id;
}
