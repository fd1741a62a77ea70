/* Works out when a run's stages would have ended under some changes. Contention is not modelled,
 * and each rank keeps the order of its calls. Only a master changes their partners. */
#pragma once

#include "graph/graph.h"
#include "model/derive/time_map.h"
#include "predict/change.h"

/* Set the graph and the watch, and leave the rest zeroed. It can be run again with other changes.
 */
struct retiming {
    const struct run_graph *graph;
    struct watch *watch; /* once that is stopped, the shifts mean nothing */
    const struct run_change *const *changes;
    size_t change_count;
    bool changes_messages;
    double *shifts; /* by stage: how much later it ends */
    /* By a master's turn: whose request it now takes, and which turn now takes its own. Both are
     * NULL if all stay as they were. */
    uint32_t *taken, *taken_by;
};

/* The changes must last as long as the result is read. */
void retiming_run(struct retiming *retiming, const struct run_change *const *changes, size_t count);
void retiming_free(struct retiming *retiming);

/* How much sooner the last of these containers ends. `chosen` is by container, or NULL for all. */
double retiming_gain(const struct retiming *retiming, const bool *chosen);

/* Whether all its times stay within the range of time_ns. */
bool retiming_fits(const struct retiming *retiming);

/* Whether a change has freed the send from this dependency on its receiver. */
bool retiming_frees_send(const struct retiming *retiming, const struct dependency *dependency);

/* For trace_derive. */
struct time_maps retiming_time_maps(const struct retiming *retiming);
