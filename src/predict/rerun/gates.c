#include "predict/rerun/gates.h"

#include <math.h>

enum gate { NO_GATE, GATE_AS_RECORDED, GATE_WITHOUT_TRANSFER };

/* A probe returns once its message is posted. SMPI's Ibarrier does not wait for all members, but a
 * real program relies on it. */
static enum gate gate_of(const struct gates *gates, uint32_t id,
                         const struct dependency *dependency)
{
    const struct run_graph *graph = gates->retiming->graph;
    const struct duties *duties = gates->duties;
    if (dependency->is_cut)
        return NO_GATE;
    if (dependency_is_on_message(dependency) &&
        duties->transfers.at[dependency->subject].is_simulated)
        return operations[graph->stages.at[id].operation].family == FAMILY_PROBE
                   ? GATE_WITHOUT_TRANSFER
                   : NO_GATE;
    if (dependency->kind == ON_COLLECTIVE && duties->is_simulated[dependency->subject] &&
        duties->is_replaced[id])
        return graph->facts->collectives.at[dependency->subject].operation == OP_IBARRIER
                   ? GATE_WITHOUT_TRANSFER
                   : NO_GATE;
    if (dependency->kind == ON_SIGNAL &&
        (graph->stages.at[id].operation == OP_WIN_START
             ? duties->is_replaced[id]
             : duties->transfers.at[trace_link_count(graph->trace) + dependency->subject]
                   .is_simulated))
        return NO_GATE;
    return retiming_effect(gates->retiming, &graph->stages.at[id], dependency).is_dropped
               ? NO_GATE
               : GATE_AS_RECORDED;
}

/* Whether the source has its shift. If not, the stage is woken when it gets it. */
static bool has_come(struct gates *gates, uint32_t stage, uint32_t source)
{
    if (source == NO_ID || gates->is_settled[source])
        return true;
    gates->next_waiter[stage] = gates->first_waiter[source];
    gates->first_waiter[source] = stage;
    return false;
}

static void settle_one(struct gates *gates, uint32_t stage, double shift)
{
    gates->retiming->shifts[stage] = shift;
    gates->is_settled[stage] = true;
    for (uint32_t each = gates->first_waiter[stage]; each != NO_ID; each = gates->next_waiter[each])
        ARRAY_PUSH(gates->woken, each);
}

static void advance_meeting(struct gates *gates, uint32_t id)
{
    const struct run_graph *graph = gates->retiming->graph;
    struct index_range range = graph_dependencies(graph, id);
    uint32_t *passed = &gates->passed[id - graph->first_meeting];
    for (; range.first + *passed < range.last; ++*passed) {
        const struct dependency *each = &graph->dependencies.at[range.first + *passed];
        if (!each->is_cut && !has_come(gates, id, each->source))
            return;
    }
    settle_one(gates, id, retiming_shift_of_instant(gates->retiming, id));
}

static void wake_all(struct gates *gates)
{
    const struct run_graph *graph = gates->retiming->graph;
    while (gates->woken.count > 0) {
        uint32_t id = gates->woken.at[--gates->woken.count];
        if (id >= graph->first_meeting)
            advance_meeting(gates, id);
        else
            ARRAY_PUSH(gates->resumed, graph_container_of(graph, id));
    }
}

void gates_settle(struct gates *gates, uint32_t stage, double shift)
{
    settle_one(gates, stage, shift);
    wake_all(gates);
}

bool gates_are_open(struct gates *gates, uint32_t stage)
{
    const struct run_graph *graph = gates->retiming->graph;
    for (struct index_range at = graph_dependencies(graph, stage); at.first < at.last; at.first++) {
        const struct dependency *each = &graph->dependencies.at[at.first];
        if (gate_of(gates, stage, each) != NO_GATE &&
            !(has_come(gates, stage, each->source) && has_come(gates, stage, each->own_source)))
            return false;
    }
    return true;
}

double gates_shift(const struct gates *gates, uint32_t stage)
{
    const struct retiming *r = gates->retiming;
    const struct stage *own = &r->graph->stages.at[stage];
    double shift = own->kind == STAGE_START ? retiming_shift_of_instant(r, stage) : -INFINITY;
    for (size_t i = own->first_dependency; own->kind != STAGE_START && i < own[1].first_dependency;
         i++) {
        const struct dependency *each = &r->graph->dependencies.at[i];
        enum gate gate = gate_of(gates, stage, each);
        if (gate != NO_GATE)
            shift = fmax(shift, retiming_shift_for(r, each,
                                                   gate == GATE_AS_RECORDED
                                                       ? retiming_effect(r, own, each)
                                                       : (struct effect){.bandwidth = 1}));
    }
    return shift;
}

struct gates gates_new(struct retiming *retiming, const struct duties *duties)
{
    const struct run_graph *graph = retiming->graph;
    uint32_t stages = graph_stage_count(graph);
    struct gates gates = {.retiming = retiming,
                          .duties = duties,
                          .is_settled = NEW(bool, stages),
                          .first_waiter = memory_no_ids(stages),
                          .next_waiter = NEW(uint32_t, stages),
                          .passed = NEW(uint32_t, stages - graph->first_meeting)};
    for (uint32_t id = graph->first_meeting; id < stages; id++)
        ARRAY_PUSH(gates.woken, id);
    wake_all(&gates);
    return gates;
}

void gates_free(struct gates *gates)
{
    memory_free(gates->is_settled);
    memory_free(gates->first_waiter);
    memory_free(gates->next_waiter);
    memory_free(gates->passed);
    ARRAY_FREE(gates->woken);
    ARRAY_FREE(gates->resumed);
}
