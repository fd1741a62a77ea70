#include "predict/retime.h"

#include "base/parallel.h"
#include "predict/stretch.h"
#include "predict/turns.h"

#include <math.h>

static bool picks_messages(const struct filter *filter)
{
    return filter_has(filter, TERM_PEER) || filter_has(filter, TERM_TAG) ||
           filter_has(filter, TERM_SIZE);
}

static bool is_of_its_sort(const struct run_change *change, const struct stage *stage,
                           bool is_message)
{
    switch (change->kind) {
    case CHANGE_OVERLAP:
        return is_message;
    case CHANGE_ISEND:
        return operations[stage->operation].family == FAMILY_SEND;
    case CHANGE_NETWORK:
    case CHANGE_LATENCY:
    case CHANGE_BANDWIDTH:
        return stage->purpose == FOR_TRANSFER;
    case CHANGE_IO:
        return stage->purpose == FOR_FILE;
    case CHANGE_NO_BARRIER:
        return stage->operation == OP_BARRIER;
    default:
        return false;
    }
}

/* A rank's network carries its messages in both directions, but only its own receives can be posted
 * early. */
static bool applies(const struct run_change *change, const struct stage *stage,
                    const struct dependency *dependency)
{
    const struct selection *selection = change->selection;
    bool is_message = dependency && dependency_is_on_message(dependency);
    if (!is_of_its_sort(change, stage, is_message))
        return false;
    if (change->filter.terms.count == 0)
        return true;
    if (!is_message || change->kind == CHANGE_ISEND)
        return !picks_messages(&selection->filter) && selection_has_call(selection, stage->call);
    if (!selection_has_value(selection, trace_state_value(selection->trace, stage->call)))
        return false;
    struct link link = trace_link(selection->trace, dependency->subject);
    return selection_touches_link(selection, &link) &&
           (change->kind != CHANGE_OVERLAP ||
            selection_has_container(selection, link.half[RECEIVE].container));
}

struct effect retiming_effect(const struct retiming *r, const struct stage *stage,
                              const struct dependency *dependency)
{
    bool is_omitted =
        r->omitted & 1U << stage->purpose && span_length(span_clip(stage->span, r->window)) > 0;
    struct effect effect = {.factor = !is_omitted, .bandwidth = 1};
    for (size_t i = 0; r->changes_calls && i < r->change_count; i++) {
        const struct run_change *change = &r->changes[i];
        if (!applies(change, stage, dependency))
            continue;
        if (change->kind == CHANGE_BANDWIDTH)
            effect.bandwidth *= change->factor;
        else if (change->kind != CHANGE_OVERLAP && change->kind != CHANGE_LATENCY)
            effect.factor *= change->factor;
        effect.delay += change->delay;
        effect.is_posted_early |= change->kind == CHANGE_OVERLAP;
        effect.is_dropped |= change->kind == CHANGE_NO_BARRIER || change->kind == CHANGE_ISEND;
    }
    if (r->contention > 0 && dependency && graph_bytes(r->graph, dependency) > SMALL_BYTES)
        effect.factor *= r->contention;
    return effect;
}

bool retiming_frees_send(const struct retiming *retiming, const struct stage *stage,
                         const struct dependency *dependency)
{
    struct effect effect = retiming_effect(retiming, stage, dependency);
    return effect.is_posted_early || effect.is_dropped;
}

double retiming_factor_of(const struct retiming *retiming, uint32_t stage)
{
    struct index_range range = graph_dependencies(retiming->graph, stage);
    return retiming_effect(retiming, &retiming->graph->stages.at[stage],
                           range.first < range.last ? &retiming->graph->dependencies.at[range.first]
                                                    : NULL)
        .factor;
}

bool retiming_drops(const struct retiming *retiming, const struct stage *stage)
{
    return stage->operation == OP_BARRIER && retiming_effect(retiming, stage, NULL).is_dropped;
}

/* The source's side is delayed by `ahead`, which the own side is spared. */
static double shift_of_start(const struct retiming *r, const struct dependency *dependency,
                             struct effect effect, double ahead)
{
    bool needs_source = !effect.is_posted_early || dependency->kind != ON_RECEIVER;
    bool needs_own = dependency->own_source != NO_ID &&
                     (!effect.is_posted_early || dependency->kind != ON_SENDER);
    double by_source =
        needs_source ? r->shifts[dependency->source] - dependency->slack + ahead : -INFINITY;
    double by_own =
        needs_own ? r->shifts[dependency->own_source] - dependency->own_slack : -INFINITY;
    return MAX(by_source, by_own);
}

struct span retiming_flight(const struct retiming *retiming, const struct stage *stage,
                            const struct dependency *dependency)
{
    struct effect effect = retiming_effect(retiming, stage, dependency);
    double start = shift_of_start(retiming, dependency, effect, 0) - dependency->transfer;
    time_ns from = stage->span.to + llround(CLAMP(start, -1e18, 1e18));
    return (struct span){from, from + llround(dependency->transfer * MIN(effect.factor, 1))};
}

/* Few changes need a transfer to be split, so the others are spared that. */
static inline double shift_for(const struct retiming *r, const struct dependency *dependency,
                               struct effect effect)
{
    double spare = r->is_pessimistic && dependency->is_hidden
                       ? MIN(dependency->slack, dependency->own_slack)
                       : 0;
    double factor = effect.factor;
    double delay = 0;
    double ahead = 0;
    if (effect.bandwidth != 1 || effect.delay != 0) {
        struct transfer_parts parts = network_fit_split(r->fit, r->graph, dependency);
        factor *= 1 + parts.bytes_share * (1 / effect.bandwidth - 1);
        delay = MAX(parts.hops * effect.delay,
                    -effect.factor * (1 - parts.bytes_share) * dependency->transfer);
        ahead = parts.is_sent_ahead ? delay : 0;
    }
    return shift_of_start(r, dependency, effect, ahead) + delay - ahead +
           (factor - 1) * dependency->transfer + factor * spare;
}

double retiming_shift_for(const struct retiming *r, const struct dependency *dependency,
                          struct effect effect)
{
    return shift_for(r, dependency, effect);
}

/* Only a message can have an effect of its own. */
double retiming_shift_of_call(const struct retiming *r, uint32_t id)
{
    const struct stage *stage = &r->graph->stages.at[id];
    struct effect of_call = retiming_effect(r, stage, NULL);
    double own_part = stage->kind == STAGE_HELD_CALL ? 0 : of_call.factor;
    double shift = r->shifts[id - 1] + (own_part - 1) * (double)span_length(stage->span);
    bool tells_apart = r->picks_messages || r->contention > 0;
    struct index_range range = graph_dependencies(r->graph, id);
    for (const struct dependency *each = r->graph->dependencies.at + range.first;
         each < r->graph->dependencies.at + range.last; each++) {
        struct dependency redirected;
        const struct dependency *own =
            r->taken ? (redirected = turns_redirect(r, each), &redirected) : each;
        struct effect effect = tells_apart && dependency_is_on_message(each)
                                   ? retiming_effect(r, stage, each)
                                   : of_call;
        double least = own->is_cut || effect.is_dropped ? shift : shift_for(r, own, effect);
        shift = MAX(shift, least);
    }
    return shift;
}

/* One that has lost a source to a cycle stays where it was, or comes later. */
double retiming_shift_of_instant(const struct retiming *r, uint32_t id)
{
    double shift = -INFINITY;
    struct index_range range = graph_dependencies(r->graph, id);
    for (const struct dependency *each = r->graph->dependencies.at + range.first;
         each < r->graph->dependencies.at + range.last; each++)
        shift = MAX(shift, (each->is_cut ? 0 : r->shifts[each->source]) - each->slack);
    return range.first < range.last ? shift : 0;
}

static void settle(struct retiming *r, uint32_t id)
{
    enum stage_kind kind = r->graph->stages.at[id].kind;
    if (kind == STAGE_COMPUTING)
        r->shifts[id] += r->shifts[id - 1];
    else if (kind == STAGE_CALL || kind == STAGE_HELD_CALL)
        r->shifts[id] += retiming_shift_of_call(r, id);
    else
        r->shifts[id] += retiming_shift_of_instant(r, id);
}

static void forget_turns(struct retiming *r)
{
    memory_free(r->taken);
    memory_free(r->taken_by);
    r->taken = r->taken_by = NULL;
}

const struct phases *retiming_phases(struct retiming *retiming)
{
    if (!retiming->phases)
        retiming->phases = phases_find(retiming->graph, retiming->watch);
    return retiming->phases;
}

const struct network_fit *retiming_fit(struct retiming *retiming)
{
    if (!retiming->fit) {
        retiming->fit = NEW(struct network_fit, 1);
        *retiming->fit = network_fit_of(retiming->graph);
    }
    return retiming->fit;
}

void retiming_run(struct retiming *retiming, const struct run_change *changes, size_t count)
{
    const struct run_graph *graph = retiming->graph;
    retiming_stretch(retiming, changes, count);
    if (retiming->watch->is_stopped)
        return;
    if (graph->turns.count > 0) {
        forget_turns(retiming);
        if (turns_retime(retiming, settle))
            return;
        forget_turns(retiming);
        retiming_stretch(retiming, changes, count);
    }
    /* The order jumps between lanes, so what comes soon is fetched meanwhile. */
    enum { AHEAD = 8 };
    uint32_t stages = graph_stage_count(graph);
    for (uint32_t place = 0; watch_loop(retiming->watch, place, stages); place++) {
        if (place + 2 * AHEAD < stages) {
            const struct stage *soon = &graph->stages.at[graph->order[place + AHEAD]];
            memory_prefetch(&graph->stages.at[graph->order[place + 2 * AHEAD] + 1]);
            memory_prefetch(&retiming->shifts[graph->order[place + 2 * AHEAD]]);
            memory_prefetch(graph->dependencies.at + soon->first_dependency + 1);
            memory_prefetch(graph->dependencies.at + soon[1].first_dependency);
        }
        settle(retiming, graph->order[place]);
    }
}

struct scenarios {
    const struct retiming *shared;
    struct scenario *all;
};

static void run_scenario(void *context, size_t number, size_t count, struct watch *watch)
{
    const struct scenarios *s = context;
    struct scenario *scenario = &s->all[number];
    struct retiming own = {.graph = s->shared->graph,
                           .watch = watch,
                           .omitted = scenario->omitted,
                           .window = s->shared->window,
                           .phases = s->shared->phases,
                           .fit = s->shared->fit};
    (void)count;
    retiming_run(&own, scenario->changes, scenario->change_count);
    scenario->gain = retiming_gain(&own, NULL);
    own.phases = NULL;
    own.fit = NULL;
    retiming_free(&own);
}

static void need_phases(void *retiming)
{
    retiming_phases(retiming);
}

static void need_fit(void *retiming)
{
    retiming_fit(retiming);
}

void retiming_prepare(struct retiming *retiming)
{
    parallel_both(retiming->phases && retiming->fit ? 0 : retiming->graph->stages.count,
                  need_phases, need_fit, retiming);
}

void retiming_try_all(struct retiming *retiming, struct scenario *scenarios, size_t count)
{
    retiming_prepare(retiming);
    parallel_parts(retiming->watch, count, count * retiming->graph->stages.count, run_scenario,
                   &(struct scenarios){retiming, scenarios});
}

void retiming_free(struct retiming *retiming)
{
    forget_turns(retiming);
    phases_free(retiming->phases);
    memory_free(retiming->fit);
    memory_free(retiming->shifts);
    memory_free(retiming->growth);
    retiming->phases = NULL;
    retiming->fit = NULL;
    retiming->shifts = retiming->growth = NULL;
}

/* A thread that makes no calls ends with its rank. */
static bool decides_end(const struct run_graph *graph, uint32_t id)
{
    return graph->facts->containers[id].rank_lane == id ||
           container_has_calls(graph->trace, trace_container(graph->trace, id));
}

double retiming_gain(const struct retiming *retiming, const bool *chosen)
{
    const struct run_graph *graph = retiming->graph;
    time_ns last = TIME_MIN;
    double gain = INFINITY;
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t id = 0; id < trace_container_count(graph->trace); id++) {
            struct index_range lane = graph_lane(graph, id);
            if (!decides_end(graph, id) || (chosen && !chosen[id]))
                continue;
            time_ns end = graph->timelines[id].life.to;
            last = MAX(last, end);
            gain = pass == 0 ? gain
                             : fmin(gain, (double)(last - end) - retiming->shifts[lane.last - 1]);
        }
    }
    return isinf(gain) ? 0 : gain;
}

bool retiming_fits(const struct retiming *retiming)
{
    const struct run_graph *graph = retiming->graph;
    for (uint32_t id = 0; id < graph_stage_count(graph); id++)
        if (!((double)graph->trace->span.to + retiming->shifts[id] < (double)TIME_MAX))
            return false;
    return true;
}
