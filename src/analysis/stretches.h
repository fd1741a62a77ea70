/* Disjoint spans in time order, which can say at once how much of any span they cover. */
#pragma once

#include "base/array.h"
#include "base/time.h"
#include "model/level.h"

struct stretch {
    time_ns at, until;
    time_ns before; /* the length of all earlier ones */
};

/* Zeroed, there are none. */
typedef ARRAY(struct stretch) stretches;

/* After all the others. An empty span is ignored. */
void stretches_add(stretches *list, struct span span);

time_ns stretches_time(const stretches *list, struct span span);

/* Those that share some time with the span. */
struct index_range stretches_within(const stretches *list, struct span span);

/* The longest piece of the span that one of them covers. It is empty if there is none. */
struct span stretches_longest(const stretches *list, struct span span);

static inline struct span stretch_span(const struct stretch *stretch)
{
    return (struct span){stretch->at, stretch->until};
}
