#include "simulate/network/indexed_heap.h"

#include <assert.h>

static void put(struct indexed_heap *heap, size_t index, struct indexed_item item)
{
    heap->items.at[index] = item;
    item.place->number = (uint32_t)index + 1;
}

/* Equal keys never pass each other, so a heap that is full of ties costs constant time. */
static void fill_hole(struct indexed_heap *heap, size_t hole, struct indexed_item item)
{
    const struct indexed_item *items = heap->items.at;
    for (; hole > 0 && item.key < items[(hole - 1) / 2].key; hole = (hole - 1) / 2)
        put(heap, hole, items[(hole - 1) / 2]);
    for (size_t child; (child = 2 * hole + 1) < heap->items.count; hole = child) {
        child += child + 1 < heap->items.count && items[child + 1].key < items[child].key;
        if (items[child].key >= item.key)
            break;
        put(heap, hole, items[child]);
    }
    put(heap, hole, item);
}

void indexed_heap_set(struct indexed_heap *heap, struct heap_place *place, double key)
{
    struct indexed_item item = {.key = key, .place = place};
    if (!indexed_heap_holds(*place)) {
        ARRAY_PUSH(heap->items, item);
        place->number = (uint32_t)heap->items.count;
    }
    fill_hole(heap, place->number - 1, item);
}

void indexed_heap_remove(struct indexed_heap *heap, struct heap_place *place)
{
    assert(indexed_heap_holds(*place) && heap->items.at[place->number - 1].place == place);
    struct indexed_item last = heap->items.at[--heap->items.count];
    if (last.place != place)
        fill_hole(heap, place->number - 1, last);
    place->number = 0;
}
