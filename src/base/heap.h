/* A queue that gives the earliest time first, and among equal times the lowest id. */
#pragma once

#include "base/array.h"
#include "base/time.h"

struct heap_item {
    time_ns at;
    uint32_t id;
};

/* A zeroed heap is empty. The first item is items.at[0]. */
struct heap {
    ARRAY(struct heap_item) items;
};

void heap_push(struct heap *heap, struct heap_item item);
void heap_pop(struct heap *heap);

/* A pop and a push in one. */
void heap_replace_first(struct heap *heap, struct heap_item item);
