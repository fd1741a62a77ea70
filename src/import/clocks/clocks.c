#include "import/clocks/clocks.h"

#include "base/text.h"
#include "import/clocks/fit.h"
#include "model/derive/derive.h"
#include "model/query/call_walk.h"

#include <assert.h>
#include <stdlib.h>

struct alignment {
    const struct trace *trace;
    struct clock_evidence evidence;
    uint32_t *clock_of;    /* by container, or NO_ID */
    ARRAY(uint32_t) lanes; /* by clock: the rank's first container */
    time_ns origin;        /* it is taken off all times, which then fit a double */
    struct time_maps maps;
};

static void list_clocks(struct alignment *a)
{
    struct pair_map clock_of_rank = {0};
    for (size_t position = 0; position < trace_container_count(a->trace); position++) {
        uint32_t id = trace_container_at(a->trace, position);
        const struct container *container = trace_container(a->trace, id);
        if (container->rank == NO_RANK)
            continue;
        uint32_t *clock = pair_map_at(&clock_of_rank, (uint32_t)container->rank, 0);
        if (*clock == NO_ID) {
            *clock = (uint32_t)a->lanes.count;
            ARRAY_PUSH(a->lanes, id);
            ARRAY_PUSH(a->evidence.clocks,
                       (struct clock_readings){.life = {container->life.from - a->origin,
                                                        container->life.to - a->origin},
                                               .started = TIME_MIN});
        }
        a->clock_of[id] = *clock;
    }
    pair_map_free(&clock_of_rank);
}

/* In a trace that names no communicators, any such call may be one. */
static bool is_meeting(const struct alignment *a, const struct call_walk *walk)
{
    struct call_details details = trace_call_details(a->trace, walk->call);
    if (!operation_holds_up_all(walk->operation) || details.peer.role >= PEER_UNKNOWN ||
        (details.has_sizes && details.bytes[RECEIVE] == 0))
        return false;
    struct communicator on = details.communicator == NO_ID
                                 ? (struct communicator){0}
                                 : trace_communicator(a->trace, details.communicator);
    return !a->evidence.meetings_bind || (on.member_count >= a->lanes.count && on.first_group == 0);
}

static void read_calls(struct alignment *a, uint32_t container)
{
    assert(a->evidence.clocks.at);
    struct clock_readings *own = &a->evidence.clocks.at[a->clock_of[container]];
    struct call_walk walk = call_walk_begin(a->trace, container);
    bool has_meetings =
        own->meetings.count > 0; /* those of another thread would come in another order */
    while (call_walk_next(&walk)) {
        struct span span = {walk.span.from - a->origin, walk.span.to - a->origin};
        if (walk.operation == OP_INIT || walk.operation == OP_INIT_THREAD)
            own->started = span.to;
        else if (!has_meetings && is_meeting(a, &walk))
            ARRAY_PUSH(own->meetings, span);
    }
    call_walk_free(&walk);
}

static void gather_evidence(struct alignment *a)
{
    struct clock_evidence *e = &a->evidence;
    list_clocks(a);
    e->meetings_bind = trace_communicator_count(a->trace) > 0;
    for (uint32_t id = 0; id < trace_container_count(a->trace); id++)
        if (a->clock_of[id] != NO_ID)
            read_calls(a, id);
    e->meeting_count =
        e->clocks.count > 0 && !trace_has_gaps(a->trace) && !a->trace->subset ? SIZE_MAX : 0;
    ARRAY_EACH (clock, e->clocks)
        e->meeting_count = MIN(e->meeting_count, clock->meetings.count);
    for (uint32_t id = 0; id < trace_link_count(a->trace); id++) {
        struct link link = trace_link(a->trace, id);
        if (!link_is_paired(&link) || !link_is_message(a->trace, &link))
            continue;
        struct timed_message m = {
            {a->clock_of[link.half[SEND].container], a->clock_of[link.half[RECEIVE].container]},
            {link.half[SEND].at - a->origin, link.half[RECEIVE].at - a->origin}};
        if (m.clocks[SEND] != NO_ID && m.clocks[RECEIVE] != NO_ID &&
            m.clocks[SEND] != m.clocks[RECEIVE])
            ARRAY_PUSH(e->messages, m);
    }
}

static struct span moved_life(const struct alignment *a, uint32_t id)
{
    struct span life = trace_container(a->trace, id)->life;
    return (struct span){time_maps_move(&a->maps, id, life.from),
                         time_maps_move(&a->maps, id, life.to)};
}

/* No time becomes negative. What belongs to no rank is spread over the corrected run.
 */
static void make_maps(struct alignment *a, const struct clock_fit *fit)
{
    struct time_maps *maps = &a->maps;
    uint32_t containers = trace_container_count(a->trace);
    maps->knots_of = NEW(struct index_range, containers);
    for (uint32_t clock = 0; clock < a->lanes.count; clock++) {
        for (size_t i = 0; i < fit->knot_count; i++) {
            struct span knot = clock_fit_knot(fit, clock, i);
            ARRAY_PUSH(maps->knots,
                       (struct knot){knot.from + a->origin, knot.to + a->origin, NO_STATE});
        }
    }
    struct span run = {TIME_MAX, TIME_MIN};
    for (uint32_t id = 0; id < containers; id++) {
        size_t first =
            a->clock_of[id] == NO_ID ? maps->knots.count : a->clock_of[id] * fit->knot_count;
        maps->knots_of[id] =
            (struct index_range){first, first + (a->clock_of[id] == NO_ID ? 2 : fit->knot_count)};
        if (a->clock_of[id] != NO_ID)
            run = span_union(run, moved_life(a, id));
    }
    time_ns lift = MAX(MIN(a->origin, 0) - run.from, 0);
    ARRAY_EACH (knot, maps->knots)
        knot->moved_to += lift;
    ARRAY_PUSH(maps->knots, (struct knot){a->trace->span.from, run.from + lift, NO_STATE});
    ARRAY_PUSH(maps->knots, (struct knot){a->trace->span.to, run.to + lift, NO_STATE});
}

static char *describe_shift(const struct alignment *a, uint32_t lane)
{
    struct span before = trace_container(a->trace, lane)->life;
    struct span after = moved_life(a, lane);
    time_ns shifts[] = {after.from - before.from, after.to - before.to};
    if (labs(shifts[0]) <= 1 && labs(shifts[1]) <= 1)
        return NULL;
    struct buffer text = {0};
    buffer_printf(&text, "the clocks disagree, so the times of rank %d were moved %s %s",
                  trace_container(a->trace, lane)->rank, time_format(labs(shifts[0])).text,
                  shifts[0] < 0 ? "earlier" : "later");
    if (labs(shifts[1] - shifts[0]) > 2)
        buffer_printf(&text, " at its start, and %s %s at its end",
                      time_format(labs(shifts[1])).text, shifts[1] < 0 ? "earlier" : "later");
    return text.at;
}

static struct trace *derive(struct trace *trace, struct derivation how,
                            const struct import_options *options)
{
    struct selection *everything = selection_new(trace, NULL, "", &(struct filter_error){0});
    how.selection = everything;
    how.spills_early = options->is_copied_out;
    how.skips_link_order = options->skips_link_order;
    struct trace *derived = trace_derive(&how);
    selection_free(everything);
    trace_bequeath(trace, derived);
    return derived;
}

static struct trace *correct(struct alignment *a, struct trace *trace, const struct clock_fit *fit,
                             const struct import_options *options)
{
    ARRAY(struct problem) shifts = {0};
    make_maps(a, fit);
    ARRAY_EACH (lane, a->lanes) {
        struct problem shift = {.kind = ANOMALY_SHIFTED_CLOCK,
                                .origin = {.kind = ORIGIN_FILE},
                                .text = describe_shift(a, *lane),
                                .container = *lane,
                                .at = trace_container(trace, *lane)->life.from};
        if (shift.text)
            ARRAY_PUSH(shifts, shift);
    }
    trace =
        derive(trace,
               (struct derivation){.times = &a->maps,
                                   .clock_shifts = shifts.at,
                                   .clock_shift_count = shifts.count,
                                   .caveat = "The ranks' clocks were aligned by their collectives "
                                             "and messages, so short waits may be wrong."},
               options);
    ARRAY_EACH (shift, shifts)
        memory_free((char *)shift->text);
    ARRAY_FREE(shifts);
    time_maps_free(&a->maps);
    return trace;
}

/* A few messages that arrive before they are sent may as well be paired wrongly, and enough freedom
 * would explain them away. So a correction must remove more conflicts than it has parameters,
 * unless the clocks are known to be separate. */
struct trace *clocks_align(struct trace *trace, struct finish_hints hints)
{
    bool are_local = hints.producer->has_local_clocks;
    bool is_suspect = hints.doubts_clocks || trace->anomalies[ANOMALY_BACKWARD_LINK].count > 0;
    if (trace->partial || hints.producer->is_simulated || hints.producer->is_ranklane ||
        trace->platform || trace_note(trace, NOTE_DISTORTED) ||
        !(are_local || (is_suspect && !hints.options->no_repair)))
        return trace;
    struct alignment a = {.trace = trace,
                          .clock_of = memory_no_ids(trace_container_count(trace)),
                          .origin = trace->span.from};
    gather_evidence(&a);
    size_t clocks = a.lanes.count;
    size_t conflicts = clock_evidence_conflicts(&a.evidence);
    bool disagrees = conflicts > 0;
    if (disagrees && !hints.options->no_repair) {
        struct clock_fit fit = clock_fit_make(&a.evidence);
        if (are_local ||
            (fit.explains_all && (hints.has_separate_clocks || conflicts > fit.parameters)))
            trace = correct(&a, trace, &fit, hints.options);
        clock_fit_free(&fit, clocks);
    }
    if (are_local && clocks > 1 &&
        (a.evidence.meeting_count == 0 || (disagrees && hints.options->no_repair)))
        trace = derive(trace, (struct derivation){.doubt = "the ranks' clocks are not aligned"},
                       hints.options);
    ARRAY_EACH (clock, a.evidence.clocks)
        ARRAY_FREE(clock->meetings);
    ARRAY_FREE(a.evidence.clocks);
    ARRAY_FREE(a.evidence.messages);
    ARRAY_FREE(a.lanes);
    memory_free(a.clock_of);
    return trace;
}
