/* The latency and the bandwidth that a trace's own measured transfers show. */
#pragma once

#include "graph/graph.h"

enum route_kind { WITHIN_HOST, BETWEEN_HOSTS, ROUTE_KINDS };

/* A transfer takes latency + bytes * per_byte, in nanoseconds. Both are NAN if the measured sizes
 * are too much alike to tell the two apart. */
struct transfer_line {
    double latency, per_byte;
    double time; /* of the transfers that it was fitted to */
};

struct network_fit {
    struct transfer_line lines[ROUTE_KINDS];
    bool sends_ahead; /* a small message travels before its receive is posted */
};

struct network_fit network_fit_of(const struct run_graph *graph);

/* The line that most of the measured time lies on. */
struct transfer_line network_fit_main_line(const struct network_fit *fit);

/* What the transfer time of a dependency consists of. */
struct transfer_parts {
    double hops;        /* messages that follow one another */
    double bytes_share; /* the rest is latency */
    bool is_sent_ahead; /* so the latency does not count from the receive */
};

struct transfer_parts network_fit_split(const struct network_fit *fit,
                                        const struct run_graph *graph,
                                        const struct dependency *dependency);
