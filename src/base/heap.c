#include "base/heap.h"

#include <assert.h>

static bool precedes(struct heap_item a, struct heap_item b)
{
    return a.at != b.at ? a.at < b.at : a.id < b.id;
}

void heap_push(struct heap *heap, struct heap_item item)
{
    size_t hole = heap->items.count;
    ARRAY_PUSH(heap->items, item);
    struct heap_item *items = heap->items.at;
    for (; hole > 0 && precedes(item, items[(hole - 1) / 2]); hole = (hole - 1) / 2)
        items[hole] = items[(hole - 1) / 2];
    items[hole] = item;
}

void heap_pop(struct heap *heap)
{
    assert(heap->items.count > 0);
    heap_replace_first(heap, heap->items.at[--heap->items.count]);
}

void heap_replace_first(struct heap *heap, struct heap_item item)
{
    struct heap_item *items = heap->items.at;
    size_t hole = 0;
    for (size_t child; (child = 2 * hole + 1) < heap->items.count; hole = child) {
        child += child + 1 < heap->items.count && precedes(items[child + 1], items[child]);
        if (!precedes(items[child], item))
            break;
        items[hole] = items[child];
    }
    items[hole] = item;
}
