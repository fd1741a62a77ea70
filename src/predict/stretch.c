#include "predict/stretch.h"

#include "predict/balance.h"

#include <math.h>

double cover_time(const struct cover *cover, uint32_t container, size_t stage)
{
    const struct stage *own = &cover->graph->stages.at[stage];
    double length = (double)span_length(own->span);
    if (own->kind != STAGE_COMPUTING) {
        struct span next = {own->span.to, own->span.to + 1};
        return cover->growth[stage] > 0 &&
                       (cover->spans ? interval_set_time(&cover->spans[container], next) > 0
                                     : spans_meet(next, cover->window))
                   ? cover->growth[stage]
                   : 0;
    }
    if (cover->spans &&
        !filter_accepts(&cover->change->filter, TERM_DURATION, span_length(own->span)))
        return 0;
    double part = (double)(cover->spans ? interval_set_time(&cover->spans[container], own->span)
                                        : span_length(span_clip(own->span, cover->window)));
    return part == length ? length + cover->growth[stage]
                          : part * (1 + cover->growth[stage] / length);
}

static void scale(const struct cover *cover)
{
    for (uint32_t id = 0; id < trace_container_count(cover->graph->trace); id++) {
        struct index_range lane = graph_lane(cover->graph, id);
        for (size_t stage = lane.first; stage < lane.last; stage++)
            cover->growth[stage] += cover_time(cover, id, stage) * (cover->change->factor - 1);
    }
}

/* Time in which k of a rank's n threads compute shrinks to k/n of its length. */
static void share_among_threads(const struct cover *cover, uint32_t lane)
{
    const struct run_graph *graph = cover->graph;
    id_list threads = graph_working_threads(graph, lane);
    ARRAY_EACH (thread, threads) {
        struct index_range own = graph_lane(graph, *thread);
        for (size_t stage = own.first; stage < own.last; stage++) {
            struct span span = graph->stages.at[stage].span;
            double busy = 0;
            if (graph->stages.at[stage].kind != STAGE_COMPUTING)
                continue;
            ARRAY_EACH (other, threads)
                busy += (double)interval_set_time(&graph->timelines[*other].working, span);
            cover->growth[stage] += cover_time(cover, *thread, stage) *
                                    (busy / (double)threads.count / (double)span_length(span) - 1);
        }
    }
    ARRAY_FREE(threads);
}

static bool receives(const struct run_graph *graph, size_t stage)
{
    struct index_range range = graph_dependencies(graph, stage);
    while (range.first < range.last && graph->dependencies.at[range.first].kind == ON_RECEIVER)
        range.first++;
    return range.first < range.last;
}

/* Between two calls that receive, the computing moves behind the last send. If the second call
 * follows that send at once, it moves behind that call too. */
static void send_first_on(const struct cover *cover, uint32_t container, const bool *precedes_send)
{
    struct index_range lane = graph_lane(cover->graph, container);
    size_t first = lane.first;
    size_t last_send = SIZE_MAX;
    double carried = 0;
    for (size_t stage = lane.first; stage < lane.last; stage++) {
        last_send = precedes_send[stage] ? stage : last_send;
        if (stage + 1 < lane.last && !receives(cover->graph, stage + 1))
            continue;
        double moved = 0;
        for (size_t each = first; last_send != SIZE_MAX && each <= last_send; each++) {
            double time = cover_time(cover, container, each);
            cover->growth[each] -= time;
            moved += time;
        }
        bool is_carried = last_send == stage && stage + 1 < lane.last;
        cover->growth[stage] += carried + (is_carried ? 0 : moved);
        carried = is_carried ? moved : 0;
        first = stage + 1;
        last_send = SIZE_MAX;
    }
}

static void send_first(const struct cover *cover)
{
    bool *precedes_send = NEW(bool, graph_stage_count(cover->graph));
    ARRAY_EACH (dependency, cover->graph->dependencies)
        precedes_send[dependency->source] |= dependency->kind == ON_SENDER && !dependency->is_cut;
    for (uint32_t id = 0; id < trace_container_count(cover->graph->trace); id++)
        send_first_on(cover, id, precedes_send);
    memory_free(precedes_send);
}

/* By rank: its time in the phases that end with a call which the change names. */
static void narrow_to_phases(const struct cover *cover, const struct phases *phases)
{
    const struct mpi_facts *facts = cover->graph->facts;
    span_list *spans = NEW(span_list, facts->rank_lanes.count);
    bool *is_named = NEW(bool, phases->kinds.count);
    for (size_t kind = 0; kind < phases->kinds.count; kind++)
        is_named[kind] = change_names_call(cover->change, phases->kinds.at[kind].closer);
    for (size_t phase = 0; phase < phase_count(phases); phase++) {
        struct index_range range = phase_stints(phases, phase);
        for (size_t i = range.first; is_named[phases->list.at[phase].kind] && i < range.last; i++)
            ARRAY_PUSH(spans[phases->stints.at[i].rank],
                       stint_span(cover->graph, phases->stints.at[i]));
    }
    for (size_t rank = 0; rank < facts->rank_lanes.count; rank++) {
        interval_set own = interval_set_of(&spans[rank]);
        struct index_range threads = graph_threads_of(facts->trace, facts->rank_lanes.at[rank]);
        for (; threads.first < threads.last; threads.first++) {
            interval_set copy = own;
            ARRAY_UNSHARE(copy);
            interval_set_narrow(&cover->spans[trace_container_at(facts->trace, threads.first)],
                                copy, true);
        }
        ARRAY_FREE(own);
    }
    memory_free(is_named);
    memory_free(spans);
}

static bool names_only_times(const struct filter *filter)
{
    ARRAY_EACH (term, filter->terms)
        if (term->kind != TERM_FROM && term->kind != TERM_TO)
            return false;
    return true;
}

static void apply(struct retiming *r, const struct run_change *change)
{
    uint32_t containers = trace_container_count(r->graph->trace);
    struct cover cover = {r->graph, change, filter_window(&change->filter), NULL, r->shifts};
    cover.spans = names_only_times(&change->filter) ? NULL : NEW(interval_set, containers);
    for (uint32_t id = 0; cover.spans && id < containers; id++)
        cover.spans[id] = change_spans(change, id);
    if (change->names_calls)
        narrow_to_phases(&cover, retiming_phases(r));
    if (change->kind == CHANGE_SCALE)
        scale(&cover);
    else if (change->kind == CHANGE_SEND_FIRST)
        send_first(&cover);
    else if (change->kind != CHANGE_THREADS)
        balance_phases(&cover, retiming_phases(r));
    else
        ARRAY_EACH (lane, r->graph->facts->rank_lanes)
            share_among_threads(&cover, *lane);
    for (uint32_t id = 0; cover.spans && id < containers; id++)
        ARRAY_FREE(cover.spans[id]);
    memory_free(cover.spans);
}

static void omit_tracer(struct retiming *r)
{
    for (uint32_t id = 0; id < trace_container_count(r->graph->trace); id++) {
        const struct timeline *line = &r->graph->timelines[id];
        const struct stage *stages = r->graph->stages.at;
        for (size_t at = line->stages.first + 1; line->tracer.count > 0 && at < line->stages.last;
             at++) {
            struct span gap = {MIN(stages[at - 1].span.to, stages[at].span.from),
                               stages[at].span.from};
            r->shifts[at - 1] -=
                (double)interval_set_time(&line->tracer, span_clip(gap, r->window));
        }
    }
}

void retiming_stretch(struct retiming *retiming, const struct run_change *changes, size_t count)
{
    size_t stages = graph_stage_count(retiming->graph);
    retiming->changes = changes;
    retiming->change_count = count;
    retiming->shifts = retiming->shifts ? memset(retiming->shifts, 0, stages * sizeof(double))
                                        : memory_cleared(stages, sizeof(double));
    retiming->changes_calls = retiming->picks_messages = false;
    retiming->runs++;
    for (size_t i = 0; i < count && !retiming->watch->is_stopped; i++) {
        if (change_is_to_computing(&changes[i]))
            apply(retiming, &changes[i]);
        else
            retiming->changes_calls = true;
        retiming->picks_messages |=
            changes[i].kind == CHANGE_OVERLAP ||
            (!change_is_to_computing(&changes[i]) && changes[i].filter.terms.count > 0);
        if (changes[i].kind == CHANGE_LATENCY || changes[i].kind == CHANGE_BANDWIDTH)
            retiming_fit(retiming);
    }
    if (retiming->omitted & 1U << FOR_TRACER)
        omit_tracer(retiming);
}
