#include "analysis/diagnosis.h"

#include "analysis/findings.h"
#include "base/pair_map.h"
#include "base/quantity.h"
#include "base/text.h"

#include <math.h>

/* Below this share, time in MPI that is no waiting is the ordinary price of communicating. */
static const double most_of_the_time = 0.5;

const struct factor_name factor_names[FACTORS] = {
    [PARALLEL] = {.key = "parallel",
                  .title = "Efficiency",
                  .meaning = "of the time is spent computing"},
    [LOAD_BALANCE] = {.key = "load_balance",
                      .title = "  load balance",
                      .meaning = "the mean rank's computing, of the longest's"},
    [COMMUNICATION] = {.key = "communication",
                       .title = "  communication",
                       .meaning = "the longest computing, of the run"},
    [SERIALISATION] = {.key = "serialisation",
                       .title = "    serialisation",
                       .meaning = "the same on an instant network"},
    [TRANSFER] = {.key = "transfer",
                  .title = "    transfer",
                  .meaning = "the run on an instant network, of this one"},
};

static int compare_times(const void *left, const void *right)
{
    const struct rank_time *a = left;
    const struct rank_time *b = right;
    return a->time != b->time ? COMPARE(b->time, a->time) : COMPARE(a->container, b->container);
}

void rank_times_sort(rank_times *times)
{
    ARRAY_SORT(*times, compare_times);
}

static void measure_computing(struct diagnosis *d)
{
    ARRAY_EACH (rank, d->waits->ranks)
        if (selection_has_container(d->selection, *rank))
            ARRAY_PUSH(
                d->computing,
                (struct rank_time){
                    *rank, interval_set_time(&d->waits->timelines[*rank].computing, d->span)});
    rank_times_sort(&d->computing);
    ARRAY_EACH (rank, d->computing)
        d->tracer +=
            (double)interval_set_time(&d->waits->timelines[rank->container].tracer, d->span);
}

static void measure_efficiency(struct diagnosis *d)
{
    double *e = d->efficiency;
    double elapsed = (double)span_length(d->span);
    for (enum factor factor = 0; factor < FACTORS; factor++)
        e[factor] = NAN;
    if (d->computing.count == 0 || elapsed <= 0)
        return;
    double most = (double)d->computing.at[0].time;
    double mean = 0;
    ARRAY_EACH (rank, d->computing)
        mean += (double)rank->time / (double)d->computing.count;
    e[LOAD_BALANCE] = most > 0 ? mean / most : 1;
    e[COMMUNICATION] = most / elapsed;
    e[PARALLEL] = mean / elapsed;
    if (d->instant_elapsed >= 0) {
        e[SERIALISATION] = d->instant_elapsed > 0 ? most / (double)d->instant_elapsed : 1;
        e[TRANSFER] = (double)d->instant_elapsed / elapsed;
    }
}

/* A rank's threads count as one. */
static void measure_path(struct diagnosis *d)
{
    struct pair_map place_of = {0};
    d->path = critical_path_find(d->waits, d->span);
    for (uint32_t id = 0; id < d->path.containers; id++) {
        int32_t rank = trace_container(d->waits->trace, id)->rank;
        if (d->path.on_path[id].count == 0)
            continue;
        uint32_t *place =
            pair_map_at(&place_of, rank != NO_RANK, rank != NO_RANK ? (uint32_t)rank : id);
        if (*place == NO_ID) {
            *place = (uint32_t)d->on_path.count;
            ARRAY_PUSH(d->on_path, (struct rank_time){id, 0});
        }
        d->on_path.at[*place].time += interval_set_time(&d->path.on_path[id], d->span);
    }
    pair_map_free(&place_of);
    rank_times_sort(&d->on_path);
}

static void give_verdict(struct diagnosis *d)
{
    const struct trace *trace = d->waits->trace;
    double waited =
        d->waited[WAIT_LATE_SENDER] + d->waited[WAIT_LATE_RECEIVER] + d->waited[WAIT_COLLECTIVE];
    double working = 1 - d->efficiency[PARALLEL] - diagnosis_share(d, waited + d->tracer);
    if (d->waits->ranks.count == 0)
        buffer_add_text(&d->verdict, "This trace has no MPI calls, so it cannot tell who waited "
                                     "for whom. The profile shows where its time went.");
    else if (d->computing.count == 0 || span_length(d->span) == 0)
        buffer_add_text(&d->verdict, "The selection holds no rank's time.");
    else if (trace->anomalies[ANOMALY_DEADLOCK].count > 0)
        buffer_printf(&d->verdict, "The run never ends: %s",
                      trace->anomalies[ANOMALY_DEADLOCK].first.text);
    else if (trace_doubt(trace) && d->findings.count == 0)
        buffer_printf(
            &d->verdict,
            "Cannot tell whether the run is healthy: %s. What the trace holds shows no fault.",
            trace_doubt(trace));
    else if (trace->subset && d->findings.count == 0)
        buffer_add_text(&d->verdict,
                        "This subset shows no fault, but the rest of the run may have one.");
    else if (working >= most_of_the_time && d->findings.count == 0)
        buffer_printf(&d->verdict,
                      "No rank is to blame, but %s of the time goes to MPI calls that the trace "
                      "shows no late partner for: transfers, most likely.",
                      decimal_format_percent(working).text);
    else if (d->findings.count == 0)
        buffer_add_text(&d->verdict, "A healthy run: no rank computes much longer than the others "
                                     "or keeps them waiting long.");
}

static void assume(struct diagnosis *d, bool applies, const char *text)
{
    if (applies)
        ARRAY_PUSH(d->assumptions, memory_string(text));
}

/* As in "Left out 3 calls that did not line up.", if there are any. */
static void assume_of(struct diagnosis *d, const char *before, uint64_t count, const char *noun,
                      const char *after)
{
    if (count > 0)
        ARRAY_PUSH(d->assumptions,
                   text_printf("%s %s%s", before, decimal_format_amount(count, noun).text, after));
}

static void list_assumptions(struct diagnosis *d)
{
    const struct trace *trace = d->waits->trace;
    const struct guesses *g = &d->waits->guesses;
    if (trace->platform)
        ARRAY_PUSH(d->assumptions,
                   text_printf("The times are a model's, simulated on %s.", trace->platform));
    assume(d, trace->anomalies[ANOMALY_DAMAGED].count > 0,
           "The file is damaged, so any of these figures may be wrong.");
    assume(d, trace->partial, "Only the first part of the trace was read.");
    assume(d, trace->subset,
           "This is a subset. Waits for ranks and messages that it lacks are not seen.");
    if (d->tracer > 0)
        ARRAY_PUSH(d->assumptions,
                   text_printf("The tracer was flushing its buffer or switched off for %s of the "
                               "time. That explains %s of waiting, which no rank is blamed for.",
                               decimal_format_percent(diagnosis_share(d, d->tracer)).text,
                               quantity_format(QUANTITY_TIME, d->waited_for_tracer).text));
    assume(d, g->collectives > 0,
           "One communicator: a collective is the k-th call of its kind on every rank.");
    assume_of(d, "Left out", g->unaligned, "collective call", " that did not line up.");
    assume_of(d, "The root of", g->roots, "collective", " is inferred from when the ranks left.");
    assume_of(d, "For", g->posts, "late receiver",
              ", receives are taken to end in the order of their Irecvs.");
    assume_of(
        d, "For", g->completions, "wait",
        ", Isends and non-blocking collectives are taken to end in the order of their calls.");
    assume_of(d, "For", g->probes, "wait",
              ", a Probe is taken to find the message of the next receive.");
    assume(d, g->has_unclear_sends,
           "The late receiver of an Isend is seen only where a Wait can have had no other cause.");
    ARRAY_EACH (caveat, d->waits->facts->caveats)
        assume(d, true, *caveat);
    assume_of(d, "No wait is known for", g->unmatched, "message", " with only one end.");
    assume_of(d, "The clocks disagree: the trace has", g->backward, "message",
              " received before being sent. A wait never counts past its call's end.");
    assume(d, g->messages == 0 && g->has_blocking_sends,
           "The trace records no messages, so late senders and receivers cannot be seen.");
}

struct diagnosis *diagnosis_new(const struct waits *waits, const struct selection *selection,
                                time_ns instant)
{
    struct diagnosis *d = NEW(struct diagnosis, 1);
    struct span span = selection_clip(selection, waits->trace->span);
    bool whole_run = span_length(span) == span_length(waits->trace->span);
    *d = (struct diagnosis){.waits = waits,
                            .selection = selection,
                            .span = span,
                            .instant_elapsed = whole_run ? instant : -1};
    measure_computing(d);
    measure_efficiency(d);
    measure_path(d);
    if (d->computing.count > 0 && span_length(span) > 0)
        findings_make(d);
    give_verdict(d);
    if (waits->ranks.count > 0)
        list_assumptions(d);
    return d;
}

void diagnosis_free(struct diagnosis *diagnosis)
{
    if (!diagnosis)
        return;
    ARRAY_EACH (finding, diagnosis->findings)
        free(finding->text);
    ARRAY_EACH (assumption, diagnosis->assumptions)
        free(*assumption);
    ARRAY_FREE(diagnosis->findings);
    ARRAY_FREE(diagnosis->assumptions);
    ARRAY_FREE(diagnosis->computing);
    ARRAY_FREE(diagnosis->on_path);
    critical_path_free(&diagnosis->path);
    buffer_free(&diagnosis->verdict);
    free(diagnosis);
}
