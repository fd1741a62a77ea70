/* Works out when a run's stages would have ended under some changes. Contention is not modelled,
 * and each rank keeps the order of its calls. Only a master changes their partners. */
#pragma once

#include "model/derive/time_map.h"
#include "predict/change.h"
#include "predict/network_fit.h"
#include "predict/phases.h"

/* Set the graph and the watch, and leave the rest zeroed. It can be run again with other changes.
 */
struct retiming {
    const struct run_graph *graph;
    struct watch *watch; /* once that is stopped, the shifts mean nothing */
    unsigned omitted;    /* a bit for each purpose whose time within `window` is left out */
    struct span window;
    bool is_pessimistic; /* hidden transfers take as long as the trace allows */
    double contention;   /* if it is not 0, large messages take so many times as long */

    struct phases *phases;   /* NULL until they are needed */
    struct network_fit *fit; /* likewise */
    const struct run_change *changes;
    size_t change_count;
    bool changes_calls,
        picks_messages; /* the latter if a call's messages may fare unlike the call */
    uint64_t runs;      /* counts the times that the shifts were set */
    double *shifts;     /* by stage: how much later the lane goes on after it */
    double *growth;     /* by stage: the computing that changes add; kept only by a simulation */
    /* By a master's turn: whose request it now takes, and which turn now takes its own. Both are
     * NULL if all stay as they were. */
    uint32_t *taken, *taken_by;
};

/* The changes must last as long as the result is read. */
void retiming_run(struct retiming *retiming, const struct run_change *changes, size_t count);
void retiming_free(struct retiming *retiming);

/* Finds the phases and the fit, side by side. */
void retiming_prepare(struct retiming *retiming);

struct scenario {
    const struct run_change *changes;
    size_t change_count;
    unsigned omitted;
    double gain; /* the result */
};

/* Re-times the run for each, side by side. The retiming lends them its window, and keeps its
 * shifts. */
void retiming_try_all(struct retiming *retiming, struct scenario *scenarios, size_t count);

const struct phases *retiming_phases(struct retiming *retiming);
const struct network_fit *retiming_fit(struct retiming *retiming);

/* What the changes to calls make of one dependency, or of a call's own time. */
struct effect {
    double factor, bandwidth, delay;
    bool is_posted_early, is_dropped;
};

/* `dependency` is NULL for the call's own time. */
struct effect retiming_effect(const struct retiming *r, const struct stage *stage,
                              const struct dependency *dependency);

/* How much later a dependency lets its stage end, once its sources have their shifts. */
double retiming_shift_for(const struct retiming *r, const struct dependency *dependency,
                          struct effect effect);

/* The same for all those of a start or a meeting. */
double retiming_shift_of_instant(const struct retiming *r, uint32_t id);

/* How much later a call ends. Computing that a change has put after it is left out. */
double retiming_shift_of_call(const struct retiming *retiming, uint32_t id);

/* When a message is now under way, if no transfer took longer than it did. */
struct span retiming_flight(const struct retiming *retiming, const struct stage *stage,
                            const struct dependency *dependency);

/* How much sooner the last of these containers ends. `chosen` is by container, or NULL for all. */
double retiming_gain(const struct retiming *retiming, const bool *chosen);

/* Whether all its times stay within the range of time_ns. */
bool retiming_fits(const struct retiming *retiming);

/* Whether a change has freed the send from this dependency on its receiver. */
bool retiming_frees_send(const struct retiming *retiming, const struct stage *stage,
                         const struct dependency *dependency);

/* By which the changes multiply a call's transfer time. */
double retiming_factor_of(const struct retiming *retiming, uint32_t stage);

/* Whether a change has left the barrier out. */
bool retiming_drops(const struct retiming *retiming, const struct stage *stage);

/* For trace_derive. */
struct time_maps retiming_time_maps(const struct retiming *retiming);
