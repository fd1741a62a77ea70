/* The settings of the timing model. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Calibrations have about ten. */
enum { MOST_ROWS = 32 };

/* Rows by falling threshold. */
struct table {
    struct table_row {
        double threshold, value, per_byte;
    } rows[MOST_ROWS];
    size_t count;
};

enum network_model { MODEL_SMPI, MODEL_CM02, MODEL_LV08 };

enum bcast_algorithm { BCAST_DEFAULT, BCAST_BINOMIAL_TREE, BCAST_FLATTREE, BCAST_SCATTER_RDB };
enum reduce_algorithm { REDUCE_DEFAULT, REDUCE_BINOMIAL, REDUCE_FLAT_TREE };
enum allreduce_algorithm { ALLREDUCE_DEFAULT, ALLREDUCE_REDBCAST, ALLREDUCE_RDB, ALLREDUCE_LR };
enum allgather_algorithm { ALLGATHER_DEFAULT, ALLGATHER_RING, ALLGATHER_RDB, ALLGATHER_BRUCK };
enum alltoall_algorithm {
    ALLTOALL_DEFAULT,
    ALLTOALL_LINEAR,
    ALLTOALL_RING,
    ALLTOALL_PAIR,
    ALLTOALL_BRUCK
};

struct config {
    int model; /* each int is one of the enums above */
    int bcast, reduce, allreduce, allgather, alltoall;
    double tcp_gamma, weight_s; /* the weight is negative while it is the model's own */
    double loopback_bandwidth, loopback_latency;
    double detached_below, async_below;
    double test_seconds, probe_seconds;
    bool cross_traffic, final_barrier;
    bool instant;
    struct table latency_factors, bandwidth_factors;
    struct table send_overhead, isend_overhead, receive_overhead;
};

struct config config_default(void);

/* Messages then cost nothing, whatever the platform and the other settings say. */
void config_make_instant(struct config *config);

/* For a flow of this many bytes, envelope included. */
double config_latency_factor(const struct config *config, double bytes);
double config_bandwidth_factor(const struct config *config, double bytes);

double config_weight_s(const struct config *config);

/* In seconds. */
double config_overhead(const struct table *table, double payload);
