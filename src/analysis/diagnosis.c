#include "analysis/diagnosis.h"

#include "analysis/stuck/standstill.h"
#include "analysis/verdict.h"
#include "base/pair_map.h"

#include <math.h>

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
                    *rank, interval_set_time(&d->waits->graph->timelines[*rank].rank_computing,
                                             d->account.focus)});
    rank_times_sort(&d->computing);
    ARRAY_EACH (rank, d->computing)
        d->tracer +=
            (double)interval_set_time(&d->waits->graph->timelines[rank->container].tracer, d->span);
}

static void measure_efficiency(struct diagnosis *d)
{
    double *e = d->efficiency;
    double elapsed = account_focus_length(&d->account);
    for (enum factor factor = 0; factor < FACTORS; factor++)
        e[factor] = NAN;
    if (d->computing.count == 0 || elapsed <= 0)
        return;
    double longest = (double)d->computing.at[0].time;
    double mean = 0;
    ARRAY_EACH (rank, d->computing)
        mean += (double)rank->time / (double)d->computing.count;
    e[LOAD_BALANCE] = longest > 0 ? mean / longest : 1;
    e[COMMUNICATION] = longest / elapsed;
    e[PARALLEL] = mean / elapsed;
    if (d->has_account && !graph_is_unreliable(d->waits->graph)) {
        double instant = fmax(elapsed - d->account.lines[LINE_TRANSFER], longest);
        e[SERIALISATION] = instant > 0 ? longest / instant : 1;
        e[TRANSFER] = instant / elapsed;
        if (span_length(d->span) == span_length(d->waits->trace->span))
            d->instant_elapsed = span_length(d->span) - llround(elapsed - instant);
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

static void add_up_waits(struct diagnosis *d)
{
    for (uint32_t id = 0; id < trace_container_count(d->waits->trace); id++) {
        if (!selection_has_container(d->selection, id))
            continue;
        ARRAY_EACH (wait, d->waits->lanes[id].waits) {
            if (wait->kind == WAIT_THREAD)
                continue;
            double time = (double)selection_wait_time(d->selection, wait);
            d->waited[wait->kind] += time;
            d->waited_for_tracer += time * wait->tracer;
        }
    }
}

static bool hides_waits_of_kind(const struct waits *waits, enum wait_kind kind)
{
    for (enum operation operation = 0; operation < OPERATION_COUNT; operation++)
        if (operation_is_collective(operation) == (kind == WAIT_COLLECTIVE) &&
            waits_are_hidden_in(waits, operation))
            return true;
    return false;
}

double diagnosis_waited(const struct diagnosis *diagnosis, enum wait_kind kind)
{
    return diagnosis->waited[kind] == 0 && hides_waits_of_kind(diagnosis->waits, kind)
               ? NAN
               : diagnosis->waited[kind];
}

/* A run that is not stuck may still have stood for a while, which `standing` then tells. */
static void find_standstill(struct diagnosis *d)
{
    if (d->span.to != d->waits->trace->span.to)
        return;
    struct standstill standstill = standstill_find(d->waits->facts);
    time_ns silence = standstill.ranks.count > 0 ? TIME_MAX : 0;
    ARRAY_EACH (rank, standstill.ranks)
        silence = MIN(silence, span_length(rank->silence));
    if (standstill.culprits.count > 0)
        ARRAY_PUSH(d->findings, standstill_finding(&standstill));
    else if (silence >= LEAST_PATIENCE_NS)
        standstill_describe(&d->standing, &standstill);
    else if (standstill.ranks.count > 0)
        buffer_add_text(&d->standing, "It was not stuck, and made progress up to its end.");
    standstill_free(&standstill);
}

static bool concerns(const struct selection *selection, const struct finding *finding)
{
    ARRAY_EACH (culprit, finding->culprits)
        if (selection_has_container(selection, *culprit))
            return true;
    return finding->culprits.count == 0;
}

/* A stuck run gets no other findings, since that is its fault. Nor does a damaged trace,
 * whose wrong times would blame the wrong rank. */
static void find_faults(struct diagnosis *d, struct watch *watch)
{
    const struct trace *trace = d->waits->trace;
    struct retiming retiming = {.graph = d->waits->graph, .watch = watch};
    find_standstill(d);
    d->has_account = d->computing.count > 0 && span_length(d->span) > 0;
    if (d->has_account)
        account_add_up(&d->account, &retiming);
    if (d->has_account && d->findings.count == 0 && !trace_note(trace, NOTE_DEADLOCK) &&
        !trace_note(trace, NOTE_DISTORTED)) {
        d->network = network_bound_find(&d->account, &retiming);
        finding_list all = findings_make(d->waits, &d->account, &retiming);
        ARRAY_EACH (finding, all) {
            if (concerns(d->selection, finding))
                ARRAY_PUSH(d->findings, *finding);
            else
                finding_free(finding);
        }
        d->blames_others = d->findings.count < all.count;
        ARRAY_FREE(all);
    }
    retiming_free(&retiming);
}

struct diagnosis *diagnosis_new(const struct waits *waits, const struct selection *selection,
                                struct progress progress)
{
    struct watch watch = {progress, "Looking for faults", .parts = 1};
    struct diagnosis *d = NEW(struct diagnosis, 1);
    *d = (struct diagnosis){.waits = waits,
                            .selection = selection,
                            .span = selection_clip(selection, waits->trace->span),
                            .account = account_begin(waits->graph, selection->window),
                            .network = NO_NETWORK_BOUND,
                            .instant_elapsed = -1};
    measure_computing(d);
    add_up_waits(d);
    find_faults(d, &watch);
    if (watch.is_stopped) {
        diagnosis_free(d);
        return NULL;
    }
    measure_efficiency(d);
    measure_path(d);
    verdict_give(d);
    if (d->network.bound && !d->is_doubted) {
        buffer_add_byte(&d->verdict, ' ');
        network_bound_add_text(&d->verdict, &d->network, &d->account);
        ARRAY_PUSH(d->assumptions, network_bound_assumption(&d->network));
    }
    return d;
}

void diagnosis_free(struct diagnosis *diagnosis)
{
    if (!diagnosis)
        return;
    ARRAY_EACH (finding, diagnosis->findings)
        finding_free(finding);
    ARRAY_EACH (assumption, diagnosis->assumptions)
        memory_free(*assumption);
    ARRAY_FREE(diagnosis->findings);
    ARRAY_FREE(diagnosis->assumptions);
    ARRAY_FREE(diagnosis->computing);
    ARRAY_FREE(diagnosis->on_path);
    critical_path_free(&diagnosis->path);
    buffer_free(&diagnosis->account.window_terms);
    buffer_free(&diagnosis->verdict);
    buffer_free(&diagnosis->standing);
    memory_free(diagnosis);
}
