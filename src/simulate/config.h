/* The settings of the timing model. */
#pragma once

#include "model/operation.h"

#include <stddef.h>
#include <stdint.h>

struct table_row {
    double threshold, value, per_byte;
};

/* Borrowed rows, by falling threshold. */
struct size_table {
    const struct table_row *rows;
    size_t count;
};

/* Whose timing rules apply. A config always has one of the two versions. */
enum simgrid_version { SIMGRID_AUTO, SIMGRID_3_32, SIMGRID_4 };

enum network_model { MODEL_SMPI, MODEL_CM02, MODEL_LV08, MODEL_RAW };

/* The time that a call itself takes. */
enum overhead { OVERHEAD_SEND, OVERHEAD_ISEND, OVERHEAD_RECEIVE, OVERHEAD_KINDS };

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
    enum simgrid_version version;
    int model; /* each int is one of the enums above */
    int bcast, reduce, allreduce, allgather, alltoall;
    double tcp_gamma, weight_s;
    double loopback_bandwidth, loopback_latency;
    double detached_below, async_below;
    double init_seconds, test_seconds, probe_seconds;
    double host_speed; /* of the hosts that a run was recorded on, in flop/s; 0 if unknown */
    bool cross_traffic, final_barrier;
    bool computes;  /* compute actions take their time */
    bool backs_off; /* each test or probe that fails makes the next one longer */

    struct size_table latency_factors, bandwidth_factors;
    struct size_table overheads[OVERHEAD_KINDS];
};

struct config config_default(enum network_model model, enum simgrid_version version);

/* For a flow of this many bytes, envelope included. */
double config_latency_factor(const struct config *config, double bytes);
double config_bandwidth_factor(const struct config *config, double bytes);

/* Whether the call returns without waiting for its message to be received. */
bool config_detaches(const struct config *config, enum operation call, int64_t bytes);

/* In seconds. The table is one of the config's, or a host's own. */
double config_overhead(const struct config *config, const struct size_table *table, double payload);
