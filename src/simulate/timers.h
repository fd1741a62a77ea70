/* Timers that go off in order of time. Those of transfers that are set one after the other for the
 * same time, as in a collective, take one place in the heap and go off in the order of setting. */
#pragma once

#include "base/heap.h"

/* What a timer or a flow is for: a rank to resume, or with this bit a send. */
enum { FOR_SEND = 1 << 30 };

/* A zeroed one is empty. An owner has one timer at most. */
struct timers {
    struct heap heap;          /* by the bit pattern of the time, which sorts as the time does */
    ARRAY(uint32_t) followers; /* by send: the owner that goes off right after it, or NO_ID */
    uint32_t latest_send;      /* the owner that a timer for latest_time can follow, or 0 */
    double latest_time;
};

/* The time must not be negative. */
void timers_set(struct timers *timers, double time, uint32_t owner);

/* Infinite when there is none. */
double timers_first(const struct timers *timers);

/* Removes the first, and returns its owner. */
uint32_t timers_take(struct timers *timers);

void timers_free(struct timers *timers);
