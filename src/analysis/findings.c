#include "analysis/findings.h"

#include "analysis/wait_totals.h"
#include "base/quantity.h"

#include <math.h>

/* Shares of the run below which something is not worth a finding. The less the analysis can say
 * about a cause, the more it must cost to be worth the reader's time. */
static const double least_imbalance = 0.01; /* of the time that is not spent waiting */
static const double least_symptom = 0.02;   /* of a rank that is known to be slow */
static const double least_long_chain = 0.01;
static const double least_short_chain = 0.05; /* a few sends can take turns by chance */
static const double least_unexplained = 0.2;

/* Ranks that compute in n equal steps may differ by noise_floor + noise_of_one_step / sqrt(n)
 * without blame. That covers steps which vary by a tenth either way. */
static const double noise_floor = 0.07;
static const double noise_of_one_step = 0.16;

/* Beyond this ratio the other ranks hardly compute, and the ratio says nothing. */
static const double largest_useful_ratio = 100;

enum {
    MOST_OF_A_KIND = 3, /* further ranks with the same fault would push other faults out of view */
    LONG_CHAIN = 3,     /* sends in the way, which makes five ranks */
    WIDEST_SURROUNDINGS = 8, /* times the worst instance; zoomed out further, that is hard to see */
};

struct findings_context {
    struct diagnosis *d;
    const struct trace *trace;
    struct wait_totals totals;
    double elapsed, ranks;
    double noise;  /* the share of the run by which ranks may differ by chance */
    bool *is_slow; /* by container */
    double explained[WAIT_KINDS];
    bool has_chain;
};

static struct number_text duration(double time)
{
    return quantity_format(QUANTITY_TIME, time);
}

static const char *name_of(const struct findings_context *q, uint32_t container)
{
    return trace_container(q->trace, container)->label;
}

static void report(struct findings_context *q, struct finding finding, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

static void report(struct findings_context *q, struct finding finding, const char *format, ...)
{
    struct buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    finding.text = text.at;
    finding.worst.span = span_clip(finding.worst.span, q->d->span);
    finding.surroundings = span_clip(finding.surroundings, q->d->span);
    ARRAY_PUSH(q->d->findings, finding);
}

static struct finding finding_at(const struct findings_context *q, const struct wait *wait,
                                 uint32_t container, double total)
{
    return (struct finding){.kind = FINDING_WAITING,
                            .wait_kind = wait->kind,
                            .container = container,
                            .cost = total / q->ranks,
                            .worst = wait_location(q->trace, wait),
                            .surroundings = trace_state_span(q->trace, wait->call)};
}

/* The root of the summed squares, over the sum, is 1 / sqrt(n) for n equal steps. */
static double estimate_noise(const struct diagnosis *d)
{
    const interval_set *steps = &d->waits->timelines[d->computing.at[0].container].computing;
    struct index_range range = interval_set_within(steps, d->span);
    double squares = 0;
    for (size_t i = range.first; i < range.last; i++)
        squares += pow((double)span_length(span_clip(interval_span(&steps->at[i]), d->span)), 2);
    return noise_floor +
           noise_of_one_step * (squares > 0 ? sqrt(squares) / (double)d->computing.at[0].time : 1);
}

static double median_without(const rank_times *sorted, size_t left_out)
{
    size_t low = (sorted->count - 2) / 2;
    size_t high = (sorted->count - 1) / 2;
    return ((double)sorted->at[low + (low >= left_out)].time +
            (double)sorted->at[high + (high >= left_out)].time) /
           2;
}

/* Its cost is at least that of the waits which it causes. */
static struct finding slow_rank_finding(const struct findings_context *q, uint32_t rank,
                                        double excess)
{
    const struct wait_sum *worst = q->totals.charges[rank].computing;
    double caused = 0;
    for (enum wait_kind kind = 0; kind < WAIT_KINDS; kind++) {
        const struct wait_sum *sum = &q->totals.charges[rank].computing[kind];
        worst = sum->worst_time > worst->worst_time ? sum : worst;
        caused += sum->time / q->ranks;
    }
    const struct wait *wait = worst->worst;
    while (wait && wait->peer != rank)
        wait = wait_upstream(q->d->waits, wait);
    struct trace_location location =
        waits_longest_computing(q->d->waits, rank, wait ? wait->span : q->d->span);
    struct span surroundings =
        state_exists(location.state) ? trace_state_span(q->trace, location.state) : location.span;
    bool dwarfs_it = span_length(surroundings) / WIDEST_SURROUNDINGS > span_length(location.span);
    return (struct finding){.kind = FINDING_IMBALANCE,
                            .container = rank,
                            .cost = fmax(excess, caused),
                            .worst = location,
                            .surroundings = dwarfs_it ? location.span : surroundings};
}

static void report_slow_rank(struct findings_context *q, size_t place, size_t slow_ranks)
{
    struct rank_time rank = q->d->computing.at[place];
    double usual = median_without(&q->d->computing, place);
    size_t unlisted = place + 1 == MOST_OF_A_KIND ? slow_ranks - MOST_OF_A_KIND : 0;
    struct buffer more = {0};
    if ((double)rank.time < largest_useful_ratio * usual)
        buffer_printf(&more, " (%.2f times as long)", (double)rank.time / usual);
    if (unlisted > 0)
        buffer_printf(&more, ", and the same goes for %s",
                      decimal_format_amount(unlisted, "more rank").text);
    report(q, slow_rank_finding(q, rank.container, (double)rank.time - usual),
           "%s computes longer than the others: %s against their %s%s.", name_of(q, rank.container),
           time_format(rank.time).text, duration(usual).text, buffer_text(&more));
    buffer_free(&more);
}

static void find_slow_ranks(struct findings_context *q)
{
    const rank_times *ranks = &q->d->computing;
    double active = q->elapsed;
    for (enum wait_kind kind = 0; kind < WAIT_KINDS; kind++)
        active -= q->totals.all[kind].time / q->ranks;

    size_t slow = 0;
    for (; slow + 1 < ranks->count; slow++) {
        double usual = median_without(ranks, slow);
        double excess = (double)ranks->at[slow].time - usual;
        if (excess <= q->noise * usual || excess < least_imbalance * active)
            break;
        q->is_slow[ranks->at[slow].container] = true;
    }
    for (size_t place = 0; place < MIN(slow, (size_t)MOST_OF_A_KIND); place++)
        report_slow_rank(q, place, slow);
}

static void find_chain(struct findings_context *q)
{
    const struct wait *wait = q->totals.longest_chain;
    double total = 0;
    for (enum wait_kind kind = 0; kind < WAIT_KINDS; kind++)
        total += q->totals.serial[kind];
    q->has_chain =
        wait && total / q->ranks >=
                    q->elapsed * (wait->chain >= LONG_CHAIN ? least_long_chain : least_short_chain);
    if (!q->has_chain)
        return;
    for (enum wait_kind kind = 0; kind < WAIT_KINDS; kind++)
        q->explained[kind] += q->totals.serial[kind];
    report(q, finding_at(q, wait, NO_ID, total),
           "Blocking sends take turns, in a chain of late receivers up to %d ranks long: each rank "
           "receives only after its own %s has ended. Post the receives first, or use Sendrecv.",
           wait->chain + 2, call_name(q->trace, wait->call));
}

static void report_late_rank(struct findings_context *q, uint32_t rank, enum wait_kind kind)
{
    static const char *const faults[WAIT_KINDS] = {"sends late", "receives late",
                                                   "holds up the collectives"};
    const struct wait_sum *sum = &q->totals.charges[rank].computing[kind];
    report(q, finding_at(q, sum->worst, rank, sum->time),
           "%s %s because it is still computing: it keeps %s waiting for %s in all, longest in %s.",
           name_of(q, rank), faults[kind], decimal_format_amount(sum->victims, "rank").text,
           duration(sum->time).text, call_name(q->trace, sum->worst->call));
}

static bool is_late(const struct findings_context *q, uint32_t rank, enum wait_kind kind)
{
    const struct wait_sum *sum = &q->totals.charges[rank].computing[kind];
    return q->is_slow[rank] ? sum->time / q->ranks >= least_symptom * q->elapsed
                            : sum->most_of_one > q->noise * q->elapsed;
}

static void find_late_ranks(struct findings_context *q, enum wait_kind kind)
{
    rank_times late = {0};
    for (uint32_t id = 0; id < trace_container_count(q->trace); id++) {
        double time = q->totals.charges[id].computing[kind].time;
        q->explained[kind] += q->is_slow[id] || is_late(q, id, kind) ? time : 0;
        if (is_late(q, id, kind))
            ARRAY_PUSH(late, (struct rank_time){id, llround(fmin(time, (double)TIME_MAX))});
    }
    rank_times_sort(&late);
    for (size_t i = 0; i < MIN(late.count, (size_t)MOST_OF_A_KIND); i++)
        report_late_rank(q, late.at[i].container, kind);
    ARRAY_FREE(late);
}

static uint32_t busiest(const struct findings_context *q, enum wait_kind kind)
{
    uint32_t busiest = 0;
    for (uint32_t id = 0; id < trace_container_count(q->trace); id++)
        busiest =
            q->totals.charges[id].busy[kind] > q->totals.charges[busiest].busy[kind] ? id : busiest;
    return busiest;
}

static void find_unexplained(struct findings_context *q, enum wait_kind kind)
{

    const struct wait_sum *all = &q->totals.all[kind];
    double rest = all->time - q->explained[kind];
    if (rest / q->ranks < least_unexplained * q->elapsed)
        return;
    uint32_t rank = busiest(q, kind);
    bool is_bottleneck = !q->has_chain && 2 * q->totals.charges[rank].busy[kind] > rest;
    report(q, finding_at(q, all->worst, is_bottleneck ? rank : NO_ID, rest),
           "Waiting for %s takes %s of the time, on %s, longest in %s. %s%s", wait_kind_title(kind),
           decimal_format_percent(rest / q->ranks / q->elapsed).text,
           decimal_format_amount(all->victims, "rank").text, call_name(q->trace, all->worst->call),
           is_bottleneck ? name_of(q, rank) : "",
           is_bottleneck ? " is mostly the one waited for: it is held in other MPI calls."
                         : "No one rank is at fault: they take turns being late.");
}

/* A slow rank comes before its symptoms. */
static int compare_findings(const void *left, const void *right)
{
    const struct finding *a = left;
    const struct finding *b = right;
    if (llround(a->cost) != llround(b->cost))
        return COMPARE(b->cost, a->cost);
    return COMPARE(a->kind, b->kind);
}

void findings_make(struct diagnosis *diagnosis)
{
    const struct trace *trace = diagnosis->waits->trace;
    struct findings_context q = {.d = diagnosis,
                                 .trace = trace,
                                 .totals = wait_totals_make(diagnosis->waits, diagnosis->selection),
                                 .elapsed = (double)span_length(diagnosis->span),
                                 .ranks = (double)diagnosis->computing.count,
                                 .noise = estimate_noise(diagnosis),
                                 .is_slow = NEW(bool, trace_container_count(trace))};
    find_slow_ranks(&q);
    find_chain(&q);
    for (enum wait_kind kind = 0; kind < WAIT_KINDS; kind++) {
        diagnosis->waited[kind] = q.totals.all[kind].time;
        diagnosis->waited_for_tracer += q.totals.tracer[kind];
        q.explained[kind] += q.totals.tracer[kind];
        find_late_ranks(&q, kind);
        find_unexplained(&q, kind);
    }
    ARRAY_SORT(diagnosis->findings, compare_findings);
    wait_totals_free(&q.totals);
    free(q.is_slow);
}
