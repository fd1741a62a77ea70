/* Sorts the numbers below a count into sets. The caller frees the parents. */
#pragma once

#include "base/memory.h"

#include <stdbool.h>

static inline uint32_t *union_find_new(size_t count)
{
    uint32_t *parents = NEW(uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        parents[i] = i;
    return parents;
}

/* The lowest number of its set. */
static inline uint32_t union_find_root(uint32_t *parents, uint32_t number)
{
    while (parents[number] != number) {
        parents[number] = parents[parents[number]];
        number = parents[number];
    }
    return number;
}

/* False if they were in one set already. */
static inline bool union_find_join(uint32_t *parents, uint32_t a, uint32_t b)
{
    a = union_find_root(parents, a);
    b = union_find_root(parents, b);
    parents[a > b ? a : b] = a > b ? b : a;
    return a != b;
}
