#include "analysis/compare/comparison_internal.h"

#include "model/query/counts.h"

#include <math.h>

static int compare_ranks(const void *left, const void *right)
{
    return COMPARE(((const struct rank_change *)left)->rank,
                   ((const struct rank_change *)right)->rank);
}

static struct rank_change *row_of_rank(struct comparison *comparison, struct pair_map *indexes,
                                       int32_t rank)
{
    uint32_t *index = pair_map_at(indexes, (uint32_t)rank, 0);
    if (*index == NO_ID) {
        *index = (uint32_t)comparison->ranks.count;
        ARRAY_PUSH(comparison->ranks, (struct rank_change){rank, {NAN, NAN}, {NAN, NAN}});
    }
    return &comparison->ranks.at[*index];
}

static void add_ranks(struct comparison *comparison, struct pair_map *indexes, int run)
{
    const struct diagnosis *d = comparison->runs[run];
    ARRAY_EACH (lane, d->computing) {
        int32_t rank = trace_container(d->waits->trace, lane->container)->rank;
        if (rank == NO_RANK)
            continue;
        struct rank_change *row = row_of_rank(comparison, indexes, rank);
        row->computing[run] = (double)lane->time;
        row->waiting[run] = 0;
        ARRAY_EACH (wait, d->waits->lanes[lane->container].waits)
            row->waiting[run] +=
                wait->kind == WAIT_THREAD ? 0 : (double)selection_wait_time(d->selection, wait);
    }
}

/* A window of time is as long in both runs, however far each gets in it. */
static bool share_their_end(const struct diagnosis *a, const struct diagnosis *b)
{
    return a->selection->window.to == b->selection->window.to &&
           !filter_has(&a->selection->filter, TERM_ITERATION) &&
           a->selection->window.to < MAX(a->waits->trace->span.to, b->waits->trace->span.to);
}

static void find_doubt(struct comparison *c)
{
    static const char *const ordinals[RUNS] = {"first", "second"};
    for (int run = RUN_B; run >= RUN_A && c->doubt.length == 0; run--) {
        const struct trace *trace = comparison_trace(c, run);
        if (trace_length_doubt(trace))
            buffer_printf(&c->doubt, "in the %s %s", ordinals[run], trace_length_doubt(trace));
        else if (c->elapsed[run] == 0)
            buffer_printf(&c->doubt, "the window holds nothing of the %s", ordinals[run]);
        else if (trace->subset && !comparison_trace(c, RUN_B - run)->subset)
            buffer_printf(&c->doubt, "the %s is only a subset of its run", ordinals[run]);
    }
    if (c->doubt.length == 0 && share_their_end(c->runs[RUN_A], c->runs[RUN_B]))
        buffer_add_text(&c->doubt, "both are cut to one window of time");
    else if (c->doubt.length == 0 && comparison_trace(c, RUN_A)->subset)
        buffer_add_text(&c->doubt, "both are only subsets of their runs");
}

struct comparison *comparison_new(const struct diagnosis *a, const struct diagnosis *b,
                                  struct progress progress)
{
    struct watch watch = watch_start(progress, "Comparing", RUNS + 1);
    struct comparison *comparison = NEW(struct comparison, 1);
    struct pair_map indexes = {0};
    *comparison = (struct comparison){.runs = {a, b},
                                      .elapsed = {span_length(a->span), span_length(b->span)}};
    for (int run = RUN_A; run < RUNS; run++)
        add_ranks(comparison, &indexes, run);
    pair_map_free(&indexes);
    ARRAY_SORT(comparison->ranks, compare_ranks);
    find_doubt(comparison);
    compare_operations(comparison, &watch);
    compare_faults(comparison, &watch);
    if (watch.is_stopped) {
        comparison_free(comparison);
        return NULL;
    }
    explain_change(comparison);
    return comparison;
}

void comparison_free(struct comparison *comparison)
{
    if (!comparison)
        return;
    ARRAY_FREE(comparison->operations);
    ARRAY_FREE(comparison->ranks);
    ARRAY_FREE(comparison->faults);
    buffer_free(&comparison->doubt);
    buffer_free(&comparison->headline);
    buffer_free(&comparison->in_focus);
    buffer_free(&comparison->reason);
    memory_free(comparison);
}

double comparison_slowdown(const struct comparison *comparison)
{
    const time_ns *elapsed = comparison->elapsed;
    return elapsed[RUN_A] == elapsed[RUN_B] ? 0
           : elapsed[RUN_A] == 0
               ? INFINITY
               : (double)(elapsed[RUN_B] - elapsed[RUN_A]) / (double)elapsed[RUN_A];
}

double comparison_speedup(const struct comparison *comparison)
{
    const time_ns *elapsed = comparison->elapsed;
    return elapsed[RUN_B] > 0 && comparison->doubt.length == 0
               ? (double)elapsed[RUN_A] / (double)elapsed[RUN_B]
               : NAN;
}

void run_add_title(struct buffer *out, const struct trace *trace, const char *name, time_ns elapsed)
{
    uint64_t ranks = count_ranks(trace, NULL);
    buffer_printf(out, "%s: %s%s%s", name,
                  ranks > 0 ? decimal_format_amount(ranks, "rank").text : "",
                  ranks > 0 ? " in " : "", time_format(elapsed).text);
    if (trace->predicted)
        buffer_printf(out, ", predicted for %s", trace->predicted);
    else if (trace->platform)
        buffer_printf(out, ", simulated on %s", trace->platform);
}
