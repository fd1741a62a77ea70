/* An amount that builds up over spans which may overlap. */
#pragma once

#include "base/array.h"
#include "base/time.h"

struct ramp_knot {
    time_ns at;
    double total; /* the sum up to this time */
    double rate;  /* the slope from this time on */
};

typedef ARRAY(struct ramp_knot) ramp;

/* Add all spans, in any order, and then finish it. */
void ramp_add(ramp *list, struct span span, double rate);
void ramp_finish(ramp *list);

double ramp_amount(const ramp *list, struct span span);
