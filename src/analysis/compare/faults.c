/* Finds each fault of one run again in the other. */
#include "analysis/compare/comparison_internal.h"

#include "base/quantile.h"
#include "predict/retime.h"

#include <math.h>

/* A fault has gone once less than this share of it is left. */
static const double least_left = 0.5;

const char *fate_name(enum fate fate)
{
    return (const char *const[]){[FAULT_GONE] = "gone",
                                 [FAULT_NEW] = "new",
                                 [FAULT_STAYS] = "stays",
                                 [FAULT_UNKNOWN] = "unknown"}[fate];
}

static bool share_a_rank(const struct comparison *comparison, const struct finding *a,
                         const struct finding *b)
{
    struct pair_map ranks = {0};
    bool is_shared = a->culprits.count + b->culprits.count == 0;
    ARRAY_EACH (lane, a->culprits)
        *pair_map_at(&ranks, (uint32_t)comparison_rank_of(comparison, RUN_A, *lane), 0) = 1;
    ARRAY_EACH (lane, b->culprits)
        is_shared |= pair_map_get(&ranks, (uint32_t)comparison_rank_of(comparison, RUN_B, *lane),
                                  0) != NO_ID;
    pair_map_free(&ranks);
    return is_shared;
}

/* A rank that is made less slow can pass from one of these kinds to the other. */
static enum finding_kind family_of(enum finding_kind kind)
{
    return kind == FINDING_BOTTLENECK ? FINDING_SLOW_RANKS
           : kind == FINDING_STALL    ? FINDING_SLOW_PHASE
                                      : kind;
}

static const struct finding *counterpart(const struct comparison *comparison,
                                         const struct finding *finding, bool *is_taken)
{
    const finding_list *others = &comparison->runs[RUN_B]->findings;
    for (size_t i = 0; i < others->count; i++) {
        if (!is_taken[i] && family_of(others->at[i].kind) == family_of(finding->kind) &&
            share_a_rank(comparison, finding, &others->at[i])) {
            is_taken[i] = true;
            return &others->at[i];
        }
    }
    return NULL;
}

static int compare_fates(const void *left, const void *right)
{
    const struct fault_change *a = left;
    const struct fault_change *b = right;
    double first = fmax(a->gains[fault_change_run(a)], 0);
    double second = fmax(b->gains[fault_change_run(b)], 0);
    return a->fate != b->fate ? COMPARE(a->fate, b->fate) : COMPARE(second, first);
}

/* What the fix for one run's fault would gain in the other. NAN if that cannot be told. */
static double gain_elsewhere(const struct finding *finding, const struct diagnosis *other,
                             struct watch *watch)
{
    const struct run_graph *graph = other->computing.count > 0 ? other->waits->graph : NULL;
    if (isnan(finding->gain) || !graph || graph_is_unreliable(graph) ||
        span_length(other->span) != span_length(other->waits->trace->span))
        return NAN;
    change_list changes = {0};
    struct retiming retiming = {.graph = graph, .watch = watch};
    double gain = NAN;
    if (changes_add(&changes, graph->facts, (const char *const *)finding->what_ifs.at,
                    finding->what_ifs.count, &(struct error){0})) {
        retiming_run(&retiming, changes.at, changes.count);
        gain = retiming_gain(&retiming, NULL);
    }
    retiming_free(&retiming);
    changes_keep(&changes, 0);
    return gain;
}

/* Whether the worst rank of a finding in `run` has lost most of its excess computing in the other
 * run, compared with the median rank. This works even where waits are unknown. */
static bool excess_is_gone(const struct comparison *c, const struct finding *finding, int run)
{
    enum finding_kind family = family_of(finding->kind);
    if ((family != FINDING_SLOW_RANKS && family != FINDING_SLOW_PHASE) ||
        finding->culprits.count == 0)
        return false;
    int32_t culprit = comparison_rank_of(c, run, finding->culprits.at[0]);
    double *losses = NEW(double, c->ranks.count);
    double own = NAN;
    size_t count = 0;
    ARRAY_EACH (rank, c->ranks) {
        double loss = rank->computing[run] - rank->computing[RUN_B - run];
        if (rank->rank == culprit)
            own = loss;
        else if (!isnan(loss))
            losses[count++] = loss;
    }
    double usual = quantile(losses, count, 0.5);
    memory_free(losses);
    return own - usual >= (1 - least_left) * finding->excess;
}

/* A prediction from a sound trace may be in doubt about its length, but hides no fault. */
static bool may_hide_faults(const struct diagnosis *run, const struct diagnosis *beside)
{
    return run->is_doubted && (!run->waits->trace->predicted || beside->is_doubted);
}

/* A fault can fall just below what is reported, so its fix is tried on the run that does not show
 * it. */
static struct fault_change judge_lone(const struct comparison *c, const struct finding *finding,
                                      int run, struct watch *watch)
{
    const struct diagnosis *other = c->runs[RUN_B - run];
    struct fault_change fault = {.fate = run == RUN_A ? FAULT_GONE : FAULT_NEW,
                                 .gains = {NAN, NAN}};
    double left = gain_elsewhere(finding, other, watch);
    fault.findings[run] = finding;
    fault.gains[run] = finding->gain;
    bool is_whole = !trace_length_doubt(other->waits->trace) && !other->waits->trace->subset;
    bool is_left = left > 0 && left >= least_left * finding->gain;
    if (is_whole && finding->kind == FINDING_STUCK)
        return fault;
    /* A rank's total says little about one phase, so for a phase the predicted gain decides. */
    if (is_whole && excess_is_gone(c, finding, run) &&
        !(is_left && family_of(finding->kind) == FINDING_SLOW_PHASE))
        return fault;
    if (is_whole && is_left) {
        fault.fate = FAULT_STAYS;
        fault.gains[RUN_B - run] = left;
    } else if (!is_whole || may_hide_faults(other, c->runs[run])) {
        fault.fate = FAULT_UNKNOWN;
    }
    return fault;
}

void compare_faults(struct comparison *comparison, struct watch *watch)
{
    const finding_list *later = &comparison->runs[RUN_B]->findings;
    bool *is_taken = NEW(bool, later->count);
    ARRAY_EACH (finding, comparison->runs[RUN_A]->findings) {
        const struct finding *other = counterpart(comparison, finding, is_taken);
        ARRAY_PUSH(comparison->faults, other ? (struct fault_change){FAULT_STAYS,
                                                                     {finding, other},
                                                                     {finding->gain, other->gain}}
                                             : judge_lone(comparison, finding, RUN_A, watch));
    }
    for (size_t i = 0; i < later->count; i++)
        if (!is_taken[i])
            ARRAY_PUSH(comparison->faults, judge_lone(comparison, &later->at[i], RUN_B, watch));
    ARRAY_SORT(comparison->faults, compare_fates);
    memory_free(is_taken);
}
