/* What a selection's waits add up to: efficiency, the critical path, and findings in words. */
#pragma once

#include "analysis/critical_path.h"
#include "analysis/findings/findings.h"
#include "analysis/network_bound.h"
#include "model/query/selection.h"

/* The POP metrics. */
enum factor { PARALLEL, LOAD_BALANCE, COMMUNICATION, SERIALISATION, TRANSFER, FACTORS };

struct factor_name {
    const char *key, *title; /* the title is indented under the factor that it is part of */
    const char *meaning;
};

extern const struct factor_name factor_names[FACTORS];

enum health { HEALTHY, HAS_FAULTS, UNSURE };

static inline const char *health_name(enum health health)
{
    return (const char *const[]){"healthy", "faults", "unsure"}[health];
}

struct rank_time {
    uint32_t container;
    time_ns time;
};

typedef ARRAY(struct rank_time) rank_times;

/* Longest first. */
void rank_times_sort(rank_times *times);

struct diagnosis {
    const struct waits *waits;
    const struct selection *selection;
    struct span span; /* the selection's window, which the account adds up to */
    struct account account;
    bool has_account;
    struct network_bound network;
    rank_times computing;          /* of each selected rank in the focus, longest first */
    double efficiency[FACTORS];    /* from 0 to 1, or NAN */
    time_ns instant_elapsed;       /* of the whole run on an instant network, or -1 */
    double waited[MPI_WAIT_KINDS]; /* by all selected lanes together */
    double waited_for_tracer; /* the part of that which the tracer's flushes and gaps explain */
    double tracer;            /* the time of flushes and gaps, on all selected ranks together */
    struct critical_path path;
    rank_times on_path;    /* one for each rank on it, longest first */
    finding_list findings; /* by gain */
    bool blames_others;    /* some findings are left out, since they name no selected rank */
    enum health health;
    bool is_doubted;        /* the trace may hide a fault, or show one that the run did not have */
    struct buffer standing; /* of an unfinished run that is not stuck: how it stood at its end */
    struct buffer verdict;  /* what to say beside the findings, or in their place */
    ARRAY(char *) assumptions;
};

static inline bool diagnosis_is_stuck(const struct diagnosis *diagnosis)
{
    return diagnosis->findings.count > 0 && diagnosis->findings.at[0].kind == FINDING_STUCK;
}

/* Turns a sum of time over all selected ranks into a share of the focus. */
static inline double diagnosis_share(const struct diagnosis *diagnosis, double time)
{
    double whole = (double)diagnosis->computing.count * account_focus_length(&diagnosis->account);
    return whole > 0 ? time / whole : 0;
}

/* Of the focus. What lies after the focus is a share of both. */
static inline double diagnosis_gain_share(const struct diagnosis *diagnosis,
                                          const struct finding *finding, double gain)
{
    return gain / (double)span_length(span_union(diagnosis->account.focus, finding->span));
}

/* NAN if none was found, and the trace hides such waits. */
double diagnosis_waited(const struct diagnosis *diagnosis, enum wait_kind kind);

/* The waits and the selection must outlive the result. NULL if it is stopped. */
struct diagnosis *diagnosis_new(const struct waits *waits, const struct selection *selection,
                                struct progress progress);
void diagnosis_free(struct diagnosis *diagnosis);

/* The part of a wait that the selection keeps, ignoring its filter on containers. */
static inline time_ns selection_wait_time(const struct selection *selection,
                                          const struct wait *wait)
{
    return selection_has_state(selection, trace_level(selection->trace, wait->call.level),
                               wait->call.index)
               ? span_length(selection_clip(selection, wait->span))
               : 0;
}
