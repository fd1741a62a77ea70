/* What the files that look for faults share. Each adds suspects, and findings.c tries their fixes.
 */
#pragma once

#include "analysis/findings/finding.h"
#include "base/quantity.h"
#include "predict/retime.h"

struct fault_search {
    const struct waits *waits;
    const struct trace *trace;
    const struct run_graph *graph;
    const struct iterations *iterations;
    struct span window;
    double elapsed;
    struct buffer window_terms; /* empty for the whole run, or else with a blank before them */
    finding_list suspects;
};

/* A fault that gains less of the run is not worth the reader's time. It lies a little under 2%, so
 * that a fault which truly gains that much is not lost to the prediction's error. */
#define LEAST_GAIN 0.015

static inline struct span whole_run(const struct fault_search *s, uint32_t lane)
{
    const struct timeline *line = &s->graph->timelines[lane];
    return span_clip((struct span){line->started, MAX(line->started, line->life.to)}, s->window);
}

/* One lane's computing in each of some iterations. */
struct workload {
    id_list lanes; /* ranks that exchange data with each other, and with no others */
    uint32_t first_iteration, count;
    double *times;     /* by lane and iteration */
    double *reference; /* by iteration: the lower median of the lanes */
};

static inline struct trace_location workload_cell(const struct fault_search *s,
                                                  const struct workload *w, size_t lane, uint32_t k)
{
    return (struct trace_location){
        w->lanes.at[lane], iteration_span(s->iterations, w->lanes.at[lane], w->first_iteration + k),
        NO_STATE};
}

/* wording.c */

/* The new suspect, which is valid until the next. It starts with the whole window as its place. */
struct finding *suspect_add(struct fault_search *s, enum finding_kind kind);

/* Appends "rank-5" or "ranks 8-15". */
void add_culprits(struct buffer *out, const struct fault_search *s, const struct finding *finding);

/* Appends a blank and a filter term that picks the containers, or with "!" all others. */
void add_lane_term(struct buffer *out, const struct fault_search *s, const char *sign,
                   const uint32_t *lanes, size_t count);

/* Appends a blank and a term such as "dur>1.25ms". */
void add_duration_term(struct buffer *out, const char *comparison, double time);

/* Takes the text of a change out of the buffer. */
void suspect_add_what_if(struct finding *finding, struct buffer *text);

/* Sets the worst instance to the longest computing in the span, and the site to the function that
 * takes the most longer there than on a usual lane, or else to the call that follows. */
void suspect_place_computing(const struct fault_search *s, struct finding *finding,
                             struct trace_location slow, struct trace_location usual);

/* Appends " in solve (cg.c:57)" or " before Allreduce at cg.c:57", if that much is known. */
void add_computing_place(struct buffer *out, const struct fault_search *s,
                         const struct finding *finding);

void suspect_place_call(const struct fault_search *s, struct finding *finding,
                        struct state_ref call);

static inline struct number_text duration_text(double time)
{
    return quantity_format(QUANTITY_TIME, time);
}

/* imbalance.c, slow_parts.c, episodes.c, serial_work.c and workers.c: faults in computing. */

void find_imbalance(struct fault_search *s, const id_list *lanes);

/* Gives the finding its narrower changes if its first culprit, which computes `factor` times as
 * long as the other lanes in all, seems slow in only some parts of a step. */
void suspect_add_slow_parts(struct fault_search *s, struct finding *finding, const id_list *others,
                            double factor);

/* By lane, `factors` says how long it computes all the time, against the reference. `excused` is a
 * lane to leave out, or NO_ID. Returns a lane whose fault recurs and is fixed outside the
 * iterations too, or NO_ID. */
uint32_t find_episodes(struct fault_search *s, const struct workload *w, const double *factors,
                       double noise, uint32_t excused);

/* The rank that the others wait for most, if they do so for long, and during at least that share of
 * its computing. `only` is the one rank to try, or NO_ID. Returns NO_ID if there is none. */
uint32_t find_bottleneck(struct fault_search *s, const id_list *lanes, double least_alone,
                         uint32_t only);

/* A part of the run that has no iterations. */
struct run_part {
    struct span (*span_of)(const struct fault_search *s, uint32_t lane);
    const char *when;    /* " in the set-up", or "" for the whole run */
    double least_excess; /* that counts */
};

/* `excused` is a lane to leave out, or NO_ID. */
void find_uneven_work(struct fault_search *s, const id_list *lanes, struct run_part part,
                      uint32_t excused);

void find_lone_stalls(struct fault_search *s, const id_list *lanes);

/* False, doing nothing, unless the lanes are a master and workers that take tasks as they come. */
bool find_worker_faults(struct fault_search *s, const id_list *lanes);

/* late_receives.c and slow_network.c: faults in communication. `fixed` is the run without the
 * others. */
void find_late_receives(struct fault_search *s, const struct retiming *fixed);
void find_slow_links(struct fault_search *s);
void suspect_transfer(struct fault_search *s);
