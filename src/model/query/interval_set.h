/* Disjoint spans in time order, which can say at once how much of any span they cover. */
#pragma once

#include "base/array.h"
#include "base/time.h"
#include "model/level.h"

struct interval {
    time_ns at, until;
    time_ns before; /* the length of all earlier ones */
};

/* Zeroed, there are none. */
typedef ARRAY(struct interval) interval_set;

/* After all the others. An empty span is ignored. */
void interval_set_add(interval_set *list, struct span span);

typedef ARRAY(struct span) span_list;

/* The time that spans cover, which may overlap and come in any order. It consumes them. */
interval_set interval_set_of(span_list *spans);

/* Keeps only what lies inside the other set, or outside it. It consumes the other. */
void interval_set_narrow(interval_set *list, interval_set other, bool inside);

time_ns interval_set_time(const interval_set *list, struct span span);

/* Those that share some time with the span. */
struct index_range interval_set_within(const interval_set *list, struct span span);

/* The longest piece of the span that one of them covers. It is empty if there is none. */
struct span interval_set_longest(const interval_set *list, struct span span);

static inline struct span interval_span(const struct interval *interval)
{
    return (struct span){interval->at, interval->until};
}
