/* Counts the rules' edges, and turns them into dependencies once the stages are known. Until
 * transfers.c has run, `transfer` is all the time from the later source to the end of the stage. */
#include "base/parallel.h"
#include "graph/graph_internal.h"

void graph_count_edge(struct graph_builder *b, const struct edge *edge)
{
    if (edge->target == NO_ID)
        return;
    graph_mark(b, edge->target,
               SLOT_SYNCHRONISES | (edge->kind == ON_SENDER ? SLOT_HAS_SENDER : 0));
    b->slots.at[edge->target]++;
}

void graph_add_edge(struct graph_builder *b, struct edge edge)
{
    graph_count_edge(b, &edge);
    ARRAY_PUSH(b->edges, edge);
}

struct point graph_add_meeting(struct graph_builder *b, struct meeting meeting)
{
    ARRAY_PUSH(b->meetings, meeting);
    ARRAY_PUSH(b->slots, 0);
    return (struct point){(uint32_t)b->slots.count - 1, meeting.at};
}

/* An odd file can tie a message to a state that is on no lane's stack of calls. */
static uint32_t stage_before(const struct graph_builder *b, uint32_t slot)
{
    return slot != NO_ID && b->slots.at[slot] & SLOT_IS_LAID_OUT
               ? b->slots.at[slot] & ~SLOT_IS_LAID_OUT
               : NO_ID;
}

struct posting graph_posting(const struct graph_builder *b, struct point point)
{
    bool is_meeting = point.slot != NO_ID && point.slot >= b->first_meeting_slot;
    return (struct posting){stage_before(b, point.slot) + is_meeting, point.at};
}

void graph_fill_dependency(struct graph_builder *b, uint32_t stage, struct dependency dependency,
                           struct posting source, struct posting own)
{
    const struct stage *target = &b->graph->stages.at[stage];
    time_ns start = MAX(source.at, own.at);
    dependency.is_cut = source.stage == NO_ID;
    dependency.source = dependency.is_cut ? stage - 1 : source.stage;
    dependency.own_source = own.stage;
    dependency.slack = (float)(start - source.at);
    dependency.own_slack = own.stage == NO_ID ? 0 : (float)(start - own.at);
    dependency.transfer = (float)MAX(target->span.to - start, 0);
    b->graph->dependencies.at[target->first_dependency + b->filled[stage]++] = dependency;
}

void graph_fill_edge(struct graph_builder *b, const struct edge *edge)
{
    uint32_t before = stage_before(b, edge->target);
    if (before != NO_ID)
        graph_fill_dependency(
            b, before + 1,
            (struct dependency){.kind = (uint8_t)edge->kind, .subject = edge->subject},
            graph_posting(b, edge->source), graph_posting(b, edge->own));
}

/* Each part has the calls of some slots, so that a stage's dependencies always have one order. */
static void fill_part(void *context, size_t part, size_t parts, struct watch *watch)
{
    struct graph_builder *b = context;
    struct index_range slots = {b->slots.count * part / parts, b->slots.count * (part + 1) / parts};
    graph_fill_messages(b, slots, watch);
    for (size_t i = 0; watch_loop(watch, i, b->edges.count); i++)
        if (b->edges.at[i].target >= slots.first && b->edges.at[i].target < slots.last)
            graph_fill_edge(b, &b->edges.at[i]);
}

void graph_fill_edges(struct graph_builder *b)
{
    parallel_parts(&b->watch, 0, b->graph->dependencies.count, fill_part, b);
    ARRAY_FREE(b->edges);
}
