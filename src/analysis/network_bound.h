/* Whether latency or bandwidth bounds a run that loses time in transfer. */
#pragma once

#include "analysis/account.h"

enum network_part { PART_LATENCY, PART_BANDWIDTH, NETWORK_PARTS };

struct network_bound {
    struct transfer_line line;   /* that was fitted to the trace */
    double gains[NETWORK_PARTS]; /* of no latency, and of unlimited bandwidth; or NAN */
    const char *bound;           /* "latency", "bandwidth", "both" or "neither"; NULL if unknown */
};

#define NO_NETWORK_BOUND ((struct network_bound){{NAN, NAN, 0}, {NAN, NAN}, NULL})

/* It is unknown if the loss is small, or if the trace cannot tell the two apart. */
struct network_bound network_bound_find(const struct account *account, struct retiming *retiming);

/* Appends a sentence on a bound that is known. */
void network_bound_add_text(struct buffer *out, const struct network_bound *bound,
                            const struct account *account);

/* A sentence on the fit, which the caller frees. */
char *network_bound_assumption(const struct network_bound *bound);
