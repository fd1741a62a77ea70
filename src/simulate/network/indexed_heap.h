/* A heap that gives the least key first, and in which any item can be changed or removed. Each
 * item embeds a heap_place, and must not move while it is in the heap. */
#pragma once

#include "base/array.h"

#include <math.h>

/* A zeroed one is in no heap. */
struct heap_place {
    uint32_t number; /* the index plus 1 */
};

struct indexed_item {
    double key;
    struct heap_place *place;
};

/* A zeroed one is empty. */
struct indexed_heap {
    ARRAY(struct indexed_item) items;
};

/* Adds the item, or changes its key. */
void indexed_heap_set(struct indexed_heap *heap, struct heap_place *place, double key);

void indexed_heap_remove(struct indexed_heap *heap, struct heap_place *place);

static inline bool indexed_heap_holds(struct heap_place place)
{
    return place.number > 0;
}

static inline double indexed_heap_key(const struct indexed_heap *heap, struct heap_place place)
{
    return heap->items.at[place.number - 1].key;
}

/* Infinite when it is empty. */
static inline double indexed_heap_least(const struct indexed_heap *heap)
{
    return heap->items.count > 0 ? heap->items.at[0].key : INFINITY;
}

/* An item, which is a `type` with its place in `member`. The first has the least key. */
#define INDEXED_HEAP_AT(heap, index, type, member)                                                 \
    ((type *)((char *)(heap).items.at[index].place - offsetof(type, member)))
#define INDEXED_HEAP_FIRST(heap, type, member) INDEXED_HEAP_AT(heap, 0, type, member)
