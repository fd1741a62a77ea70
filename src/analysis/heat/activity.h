/* What all ranks do over time: the shares of their main functions and calls, for a stacked chart.
 */
#pragma once

#include "model/query/time_by_value.h"

enum { MOST_BANDS_OF_WORK = 4, MOST_BANDS_OF_CALLS = 3 };
enum { MOST_BANDS = MOST_BANDS_OF_WORK + MOST_BANDS_OF_CALLS + 2 };

struct band {
    uint32_t value; /* a display id, or NO_ID for all the other computing or all the other calls */
    bool is_call;
    bool is_rest; /* it has no value, and other bands of its sort do */
    double share; /* of the whole window */
};

/* Zeroed, it holds nothing. */
struct activity {
    struct band bands[MOST_BANDS]; /* from the bottom up: computing, and then calls */
    size_t band_count;
    size_t lanes, measured; /* those that it stands for, and the sample of them that it shows */
    size_t width;
    float *shares; /* by column and band */
};

struct activity activity_make(const struct selection *selection, struct time_by_value *times,
                              const struct span *columns, size_t width);
void activity_free(struct activity *activity);

/* The band at a height from 0 to 1, or NULL where no lane exists. */
const struct band *activity_band_at(const struct activity *activity, size_t column, double height);

/* Appends "Pair::compute", "Send", "other calls" or the like. */
void activity_add_name(struct buffer *out, const struct band *band,
                       const struct selection *selection);
