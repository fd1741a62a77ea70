#include "predict/retime.h"

#include "predict/stretch.h"
#include "predict/turns.h"

#include <math.h>

/* What the changes to messages make of one dependency. */
struct effect {
    double network; /* a factor */
    bool is_posted_early;
};

static bool picks_messages(const struct filter *filter)
{
    return filter_has(filter, TERM_PEER) || filter_has(filter, TERM_TAG) ||
           filter_has(filter, TERM_SIZE);
}

static bool has_call(const struct selection *selection, struct state_ref call)
{
    return !picks_messages(&selection->filter) &&
           selection_has_container(selection,
                                   trace_level_container(selection->trace, call.level)) &&
           selection_has_state(selection, trace_level(selection->trace, call.level), call.index);
}

/* A rank's network carries its messages in both directions, but only its own receives can be posted
 * early. */
static bool applies(const struct run_change *change, const struct stage *stage,
                    const struct dependency *dependency)
{
    const struct selection *selection = change->selection;
    bool is_message = dependency && dependency_is_on_message(dependency);
    if (change_is_to_computing(change) || (change->kind == CHANGE_OVERLAP && !is_message))
        return false;
    if (change->filter.terms.count == 0)
        return true;
    if (!is_message)
        return has_call(selection, stage->call);
    struct link link = trace_link(selection->trace, dependency->subject);
    return selection_touches_link(selection, &link) &&
           (change->kind == CHANGE_NETWORK ||
            selection_has_container(selection, link.half[RECEIVE].container));
}

/* `dependency` is NULL for the call's own time. One on a message needs no stage. */
static struct effect effect_on(const struct retiming *r, const struct stage *stage,
                               const struct dependency *dependency)
{
    struct effect effect = {.network = 1};
    for (size_t i = 0; i < r->change_count; i++) {
        if (!applies(r->changes[i], stage, dependency))
            continue;
        effect.network *= r->changes[i]->kind == CHANGE_NETWORK ? r->changes[i]->factor : 1;
        effect.is_posted_early |= r->changes[i]->kind == CHANGE_OVERLAP;
    }
    return effect;
}

bool retiming_frees_send(const struct retiming *retiming, const struct dependency *dependency)
{
    return dependency->kind == ON_RECEIVER && effect_on(retiming, NULL, dependency).is_posted_early;
}

static double shift_for(const struct retiming *r, const struct dependency *dependency,
                        struct effect effect)
{
    bool needs_source = !effect.is_posted_early || dependency->kind != ON_RECEIVER;
    bool needs_own = dependency->own_source != NO_ID &&
                     (!effect.is_posted_early || dependency->kind != ON_SENDER);
    double by_source = needs_source ? r->shifts[dependency->source] - dependency->slack : -INFINITY;
    double by_own =
        needs_own ? r->shifts[dependency->own_source] - dependency->own_slack : -INFINITY;
    return MAX(by_source, by_own) + (effect.network - 1) * dependency->transfer;
}

static double shift_of_call(const struct retiming *r, uint32_t id)
{
    const struct stage *stage = &r->graph->stages.at[id];
    const struct effect none = {.network = 1};
    double length = (double)span_length(stage->span);
    bool is_changed = r->changes_messages && !stage->is_thread_wait;
    double own_part = stage->kind == STAGE_HELD_CALL ? 0
                      : is_changed                   ? effect_on(r, stage, NULL).network
                                                     : 1;
    double shift = r->shifts[id - 1] + (own_part - 1) * length;
    struct index_range range = graph_dependencies(r->graph, id);
    for (const struct dependency *each = r->graph->dependencies.at + range.first;
         each < r->graph->dependencies.at + range.last; each++) {
        struct dependency dependency = r->taken ? turns_redirect(r, each) : *each;
        if (!dependency.is_cut)
            shift = fmax(shift,
                         shift_for(r, &dependency, is_changed ? effect_on(r, stage, each) : none));
    }
    return shift;
}

/* A start or a meeting. One that has lost a source to a cycle stays where it was, or comes later.
 */
static double shift_of_instant(const struct retiming *r, uint32_t id)
{
    double shift = -INFINITY;
    struct index_range range = graph_dependencies(r->graph, id);
    for (const struct dependency *each = r->graph->dependencies.at + range.first;
         each < r->graph->dependencies.at + range.last; each++)
        shift = MAX(shift, (each->is_cut ? 0 : r->shifts[each->source]) - each->slack);
    return range.first < range.last ? shift : 0;
}

/* Until a stage is settled, its shift says how much longer it is. */
static void stretch_stages(struct retiming *r)
{
    memset(r->shifts, 0, graph_stage_count(r->graph) * sizeof *r->shifts);
    for (size_t i = 0; i < r->change_count; i++)
        if (change_is_to_computing(r->changes[i]))
            stretch_computing(r->graph, r->changes[i], r->shifts);
}

static void settle(struct retiming *r, uint32_t id)
{
    enum stage_kind kind = r->graph->stages.at[id].kind;
    if (kind == STAGE_COMPUTING)
        r->shifts[id] += r->shifts[id - 1];
    else if (kind == STAGE_CALL || kind == STAGE_HELD_CALL)
        r->shifts[id] = shift_of_call(r, id);
    else
        r->shifts[id] = shift_of_instant(r, id);
}

static void forget_turns(struct retiming *r)
{
    memory_free(r->taken);
    memory_free(r->taken_by);
    r->taken = r->taken_by = NULL;
}

void retiming_run(struct retiming *retiming, const struct run_change *const *changes, size_t count)
{
    const struct run_graph *graph = retiming->graph;
    retiming->changes = changes;
    retiming->change_count = count;
    retiming->changes_messages = false;
    for (size_t i = 0; i < count; i++)
        retiming->changes_messages |= !change_is_to_computing(changes[i]);
    if (!retiming->shifts)
        retiming->shifts = NEW(double, graph_stage_count(graph));
    if (retiming->watch->is_stopped)
        return;
    if (graph->turns.count > 0) {
        forget_turns(retiming);
        stretch_stages(retiming);
        if (turns_retime(retiming, settle))
            return;
        forget_turns(retiming);
    }
    stretch_stages(retiming);
    for (uint32_t place = 0; watch_loop(retiming->watch, place, graph_stage_count(graph)); place++)
        settle(retiming, graph->order[place]);
}

void retiming_free(struct retiming *retiming)
{
    forget_turns(retiming);
    memory_free(retiming->shifts);
    retiming->shifts = NULL;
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
