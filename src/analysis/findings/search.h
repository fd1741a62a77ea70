/* What the explainers share. Each describes at most one fault, and findings.c tries its fix. */
#pragma once

#include "analysis/account.h"
#include "analysis/findings/finding.h"
#include "analysis/findings/thresholds.h"
#include "base/quantity.h"

#include <math.h>

struct search {
    const struct waits *waits;
    const struct trace *trace;
    const struct run_graph *graph;
    const struct account *account;
    double length; /* of the focus */
    struct retiming *retiming;
    change_list fixes; /* of the findings so far, which an explainer takes as made */
    double fixed_gain;
    finding_list found;
    struct buffer tried; /* the changes that were tried last, which the re-timing may still hold */
    uint64_t tried_run;
    struct unevenness *unevenness; /* see loads.h; NULL until it is needed */
};

/* False if it sees no such fault. The finding comes new, and the caller frees it either way. */
typedef bool explainer(struct search *s, struct finding *finding);

explainer explain_missing_cores, explain_slow_ranks, explain_steady_ranks, explain_turns,
    explain_slow_links, explain_small_messages, explain_late_receives, explain_barriers,
    explain_threads, explain_moving_load, explain_files, explain_missing_overlap,
    explain_coupled_codes, explain_serialisation, explain_shut_down, explain_transfer;

/* unexplained.c: adds a finding for a line of the account that needs one. */
void add_unexplained(struct search *s);

/* gains.c: what the changes gain on top of the fixes so far. */
double search_try(struct search *s, const change_texts *changes);

/* Sets the range, and appends a sentence on it. */
void add_range(const struct search *s, struct finding *finding, double one, double other,
               const char *reason);

/* Of the finding that was made last, whose fix gained `further` on top of the others. */
void measure_gains(struct search *s, struct finding *finding, double further);

static inline uint32_t search_lane(const struct search *s, size_t rank)
{
    return s->waits->ranks.at[rank];
}

static inline double per_rank(const struct search *s, double sum)
{
    return sum / (double)s->waits->ranks.count;
}

static inline struct number_text duration_text(double time)
{
    return quantity_format(QUANTITY_TIME, time);
}

/* evidence.c: for a finding that is kept, before its fix is made. */
void complete_evidence(const struct search *s, struct finding *finding);

/* Measures it at once, for a weight that reads the re-timing, which the next try replaces. */
void show_calls(const struct search *s, struct finding *finding, stage_weight *weigh);

/* wording.c */

/* A longer list of numbers would bury the rest of the sentence. */
enum { LONGEST_LIST = 40 };

/* Appends "rank-5" or "ranks 8-15", with a capital at the start of a text. */
void add_lanes(struct buffer *out, const struct search *s, const id_list *lanes);

/* Appends a blank and a filter term that picks the containers, or with "!" all others. */
void add_lane_term(struct buffer *out, const struct search *s, const char *sign,
                   const id_list *lanes);

/* Appends a blank and the terms that pick such calls. */
void add_call_terms(struct buffer *out, const struct search *s, struct state_ref call);

/* Appends "Allreduce" or "Allreduce at sum (cg.c:57), called from solve (cg.c:90)". */
void add_call(struct buffer *out, const struct search *s, struct state_ref call);

/* Appends the change, which it confines to the user's window. */
void add_change(change_texts *changes, const struct search *s, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Sets the worst instance, and the site if it is a state's. */
void place_finding(const struct search *s, struct finding *finding, struct trace_location worst);

/* calls.c */

static inline bool is_call_in_focus(const struct search *s, const struct stage *stage)
{
    return stage->operation != OP_NONE &&
           span_length(span_clip(stage->span, s->account->focus)) > 0;
}

/* Goes through the calls in the focus that weigh anything, in the order of the stages, and always
 * to the end. Several threads weigh them. */
struct weighed_calls {
    const struct search *search;
    stage_weight *weigh;
    double *times;
    uint32_t stage; /* the current one */
    double time;
};

struct weighed_calls weighed_calls_begin(const struct search *s, stage_weight *weigh);
bool weighed_calls_next(struct weighed_calls *calls);

/* Some time in the calls of one operation at one site. */
struct call_sum {
    double time, longest;
    uint64_t count;
    uint32_t stage; /* that has the longest */
};

typedef ARRAY(struct call_sum) call_sums;

/* The map starts empty, and goes with the sums until those are finished: the largest comes first.
 */
void call_sums_add(call_sums *sums, struct pair_map *index_of, const struct search *s,
                   uint32_t stage, double time);
void call_sums_finish(call_sums *sums, struct pair_map *index_of);

/* Of the calls in the focus that weigh anything, the largest first. */
call_sums sum_calls(const struct search *s, stage_weight *weigh);

/* Places the finding at the largest of those, and returns that. Its time is 0 if there is none. */
struct call_sum place_at_calls(const struct search *s, struct finding *finding,
                               stage_weight *weigh);

void place_at_stage(const struct search *s, struct finding *finding, uint32_t stage);

/* Its transfer time, if that is what its time goes to. */
double transfer_of(const struct search *s, size_t stage);

/* The rest of its time. */
double waiting_of(const struct search *s, size_t stage);

/* The largest message that it waits for, or what it gives a collective. -1 if that is unknown. */
int64_t bytes_of(const struct search *s, size_t stage);

/* functions.c */

/* Adds up how much longer some computing takes than other computing, function by function. */
struct function_sums {
    struct selection *everything;
    struct time_by_value *times;
    double *by_value;
};

struct function_sums function_sums_begin(const struct search *s);
void function_sums_add(struct function_sums *sums, uint32_t container, struct span span,
                       double weight);
void function_sums_free(struct function_sums *sums);

/* Frees the sums. Where a function has a part of the excess, it appends ", mostly in solve
 * (cg.c:57)", and makes that the site unless `next_call` is more exact. */
void name_function(const struct search *s, struct finding *finding, struct function_sums *sums,
                   struct state_ref next_call);
