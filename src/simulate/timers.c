#include "simulate/timers.h"

#include "base/id.h"

#include <math.h>
#include <string.h>

static uint32_t *follower_of(struct timers *timers, uint32_t owner)
{
    while (timers->followers.count <= owner - FOR_SEND)
        ARRAY_PUSH(timers->followers, NO_ID);
    return &timers->followers.at[owner - FOR_SEND];
}

void timers_set(struct timers *timers, double time, uint32_t owner)
{
    if (owner & FOR_SEND && timers->latest_send && time == timers->latest_time) {
        *follower_of(timers, timers->latest_send) = owner;
    } else {
        struct heap_item item = {.id = owner};
        memcpy(&item.at, &time, sizeof time);
        heap_push(&timers->heap, item);
    }
    if (owner & FOR_SEND) {
        *follower_of(timers, owner) = NO_ID;
        timers->latest_send = owner;
        timers->latest_time = time;
    }
}

double timers_first(const struct timers *timers)
{
    double time = INFINITY;
    if (timers->heap.items.count > 0)
        memcpy(&time, &timers->heap.items.at[0].at, sizeof time);
    return time;
}

uint32_t timers_take(struct timers *timers)
{
    struct heap_item first = timers->heap.items.at[0];
    uint32_t follower = first.id & FOR_SEND ? *follower_of(timers, first.id) : NO_ID;
    if (follower == NO_ID)
        heap_pop(&timers->heap);
    else
        heap_replace_first(&timers->heap, (struct heap_item){.at = first.at, .id = follower});
    if (first.id == timers->latest_send)
        timers->latest_send = 0;
    return first.id;
}

void timers_free(struct timers *timers)
{
    ARRAY_FREE(timers->heap.items);
    ARRAY_FREE(timers->followers);
}
