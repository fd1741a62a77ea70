/* A change to a run, as --what-if takes it: "scale:0.5 rank:7". */
#pragma once

#include "infer/facts.h"
#include "model/query/interval_set.h"
#include "model/query/selection.h"

enum change_kind {
    /* These change the computing. */
    CHANGE_SCALE,
    CHANGE_BALANCE,
    CHANGE_TRIM,
    CHANGE_THREADS,
    CHANGE_SEND_FIRST,
    /* These change the calls. */
    CHANGE_OVERLAP,
    CHANGE_ISEND,
    CHANGE_NETWORK,
    CHANGE_LATENCY,
    CHANGE_BANDWIDTH,
    CHANGE_IO,
    CHANGE_NO_BARRIER,
};

/* For messages and the help. */
#define CHANGE_NAMES                                                                               \
    "scale:F, balance, trim, threads, send-first, overlap, isend, network:F, latency:+TIME, "      \
    "bandwidth:F, io:F or no-barrier"

struct run_change {
    enum change_kind kind;
    double factor; /* of balance and trim, the share by which a rank may still differ */
    double delay;  /* that latency adds, in nanoseconds; it may be negative */
    struct filter filter;
    /* Of a change to computing, it holds only the terms that choose ranks. Otherwise it holds all.
     */
    struct selection *selection;
    uint8_t *functions; /* by value: bits of enum site_match. NULL without op and site terms. */
    bool names_calls; /* those terms find no function, and pick phases by the call that ends them */
};

typedef ARRAY(struct run_change) change_list;

static inline bool change_is_to_computing(const struct run_change *change)
{
    return change->kind < CHANGE_OVERLAP;
}

/* Says what is wrong with the text, as far as that shows without a trace. */
bool change_check(const char *text, struct error *err);

/* Appends a change for each text, up to the first that does not fit the trace. The facts must
 * outlive them. */
bool changes_add(change_list *changes, const struct mpi_facts *facts, const char *const *texts,
                 size_t count, struct error *err);

/* Frees all but the first `count`, and the list itself if that is 0. */
void changes_keep(change_list *changes, size_t count);

/* Whether its op and site terms find the call. */
bool change_names_call(const struct run_change *change, struct state_ref call);

/* The time of a container that a change to computing applies to. The caller frees it. */
interval_set change_spans(const struct run_change *change, uint32_t container);
