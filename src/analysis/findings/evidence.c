/* Measures a fault for each rank and over time, so that a picture can show it. */
#include "analysis/findings/loads.h"

static struct evidence *begin_evidence(const struct search *s, struct finding *finding,
                                       struct span span)
{
    size_t count = s->waits->ranks.count;
    ARRAY_FREE(finding->evidence.ranks);
    finding->evidence = (struct evidence){
        .span = span,
        .ranks = {.at = NEW(struct rank_evidence, count), .count = count, .capacity = count}};
    for (size_t i = 0; i < count; i++) {
        uint32_t lane = s->waits->ranks.at[i];
        finding->evidence.ranks.at[i] =
            (struct rank_evidence){lane, trace_container(s->trace, lane)->rank, 0};
    }
    return &finding->evidence;
}

/* The time is spread evenly over the span. */
static void add_to_course(const struct search *s, struct evidence *evidence, struct span span,
                          double time)
{
    span = iterations_widen(&s->graph->facts->iterations, span);
    double part = (double)MAX(span_length(evidence->span), 1) / COURSE_PARTS;
    double from = (double)(span.from - evidence->span.from) / part;
    double to = fmax((double)(span.to - evidence->span.from) / part, from + 1e-6);
    for (int i = (int)CLAMP(from, 0, COURSE_PARTS); i < COURSE_PARTS && i < to; i++)
        evidence->course[i] +=
            (float)(time / part * (fmin(to, i + 1) - fmax(from, i)) / (to - from));
}

void show_excess(const struct search *s, struct finding *finding, struct excess excess)
{
    const struct unevenness *u = s->unevenness;
    struct evidence *evidence = begin_evidence(s, finding, s->account->focus);
    double least = excess_by_chance(u, excess);
    evidence->is_of_work = true;
    for (size_t rank = 0; rank < s->waits->ranks.count; rank++)
        evidence->ranks.at[rank].time = NAN;
    for (size_t id = 0; id < phase_count(u->phases); id++) {
        struct index_range range = phase_stints(u->phases, id);
        if (excess_in(u, excess, id) <= least)
            continue;
        add_to_course(s, evidence,
                      stint_span(s->graph, u->phases->stints.at[u->figures[id].leader]),
                      excess_in(u, excess, id));
        for (size_t i = range.first; i < range.last; i++) {
            double *sum = &evidence->ranks.at[u->phases->stints.at[i].rank].time;
            *sum = isnan(u->loads[i]) ? *sum : fmax(*sum, 0) + u->loads[i];
        }
    }
}

void show_calls(const struct search *s, struct finding *finding, stage_weight *weigh)
{
    const uint32_t *index_of = retiming_phases(s->retiming)->teams.index_of;
    struct evidence *evidence = begin_evidence(s, finding, s->account->focus);
    for (struct weighed_calls call = weighed_calls_begin(s, weigh); weighed_calls_next(&call);) {
        const struct stage *stage = &s->graph->stages.at[call.stage];
        uint32_t rank = index_of[trace_level_container(s->trace, stage->call.level)];
        if (rank == NO_ID)
            continue;
        evidence->ranks.at[rank].time += call.time;
        add_to_course(s, evidence, stage->span, per_rank(s, call.time));
    }
}

static double time_without_core(const struct search *s, uint32_t lane, struct span span)
{
    return fmax(trace_variable_time(s->trace, lane, WITHOUT_CORE_TYPE, span), 0);
}

static double time_computing(const struct search *s, uint32_t lane, struct span span)
{
    return (double)interval_set_time(&s->graph->timelines[lane].rank_computing, span);
}

static double time_of_idle_threads(const struct search *s, uint32_t lane, struct span span)
{
    return fmax(time_computing(s, lane, span) - mean_thread_computing(s->graph, lane, span), 0);
}

static void show_lanes(const struct search *s, struct finding *finding, struct span span,
                       double (*measure)(const struct search *s, uint32_t lane, struct span span))
{
    struct evidence *evidence = begin_evidence(s, finding, span);
    for (size_t rank = 0; rank < s->waits->ranks.count; rank++) {
        for (size_t i = 0; i < COURSE_PARTS; i++) {
            struct span part = span_parts(span, i, i + 1, COURSE_PARTS);
            double time = measure(s, search_lane(s, rank), part);
            evidence->ranks.at[rank].time += time;
            evidence->course[i] += (float)(per_rank(s, time) / (double)MAX(span_length(part), 1));
        }
    }
}

static void show_by_kind(const struct search *s, struct finding *finding)
{
    if (finding->kind == FINDING_THREADS)
        show_lanes(s, finding, s->account->focus, time_of_idle_threads);
    else if (finding->kind == FINDING_SHUT_DOWN)
        show_lanes(s, finding, finding->span, time_computing);
    else if (finding->kind == FINDING_NO_CORE && !finding->weigh)
        show_lanes(s, finding, s->account->focus, time_without_core);
    else
        show_calls(s, finding, finding->weigh ? finding->weigh : transfer_of);
}

static int compare_ranks(const void *left, const void *right)
{
    const struct rank_evidence *a = left;
    const struct rank_evidence *b = right;
    return a->rank != b->rank ? COMPARE(a->rank, b->rank) : COMPARE(a->container, b->container);
}

void complete_evidence(const struct search *s, struct finding *finding)
{
    struct evidence *evidence = &finding->evidence;
    double taking_part = 0;
    if (evidence->ranks.count == 0)
        show_by_kind(s, finding);
    ARRAY_SORT(evidence->ranks, compare_ranks);
    ARRAY_EACH (rank, evidence->ranks) {
        evidence->mean += fmax(rank->time, 0);
        taking_part += !isnan(rank->time);
    }
    evidence->mean /= fmax(taking_part, 1);
}
