/* How far off a prediction can be, where it rests on what the trace never showed. */
#pragma once

#include "predict/retime.h"

struct gain_range {
    double low, high;
    const char *reason; /* a clause; NULL if the range is too narrow to speak of */
};

/* Of the changes that were run last, in a run of that length. It overwrites the shifts. */
struct gain_range retiming_gain_range(struct retiming *retiming, double elapsed);
