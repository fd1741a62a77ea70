/* Finds each fault of one run again in the other. */
#include "analysis/compare/comparison_internal.h"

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
        *pair_map_at(&ranks,
                     (uint32_t)trace_container(comparison_trace(comparison, RUN_A), *lane)->rank,
                     0) = 1;
    ARRAY_EACH (lane, b->culprits)
        is_shared |=
            pair_map_get(
                &ranks, (uint32_t)trace_container(comparison_trace(comparison, RUN_B), *lane)->rank,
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
    return a->fate != b->fate ? COMPARE(a->fate, b->fate)
                              : COMPARE(b->findings[fault_change_run(b)]->cost,
                                        a->findings[fault_change_run(a)]->cost);
}

void compare_faults(struct comparison *comparison)
{
    const struct diagnosis *a = comparison->runs[RUN_A];
    const struct diagnosis *b = comparison->runs[RUN_B];
    bool *is_taken = NEW(bool, b->findings.count);
    bool is_blind[RUNS];
    for (int run = RUN_A; run < RUNS; run++)
        is_blind[run] = comparison->runs[run]->health == UNSURE ||
                        run_unfinished(comparison_trace(comparison, run));
    ARRAY_EACH (finding, a->findings) {
        const struct finding *other = counterpart(comparison, finding, is_taken);
        ARRAY_PUSH(comparison->faults, (struct fault_change){other             ? FAULT_STAYS
                                                             : is_blind[RUN_B] ? FAULT_UNKNOWN
                                                                               : FAULT_GONE,
                                                             {finding, other}});
    }
    for (size_t i = 0; i < b->findings.count; i++)
        if (!is_taken[i])
            ARRAY_PUSH(comparison->faults,
                       (struct fault_change){is_blind[RUN_A] ? FAULT_UNKNOWN : FAULT_NEW,
                                             {NULL, &b->findings.at[i]}});
    ARRAY_SORT(comparison->faults, compare_fates);
    free(is_taken);
}
