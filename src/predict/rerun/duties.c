#include "predict/rerun/duties.h"

#include "base/parallel.h"
#include "base/search.h"
#include "graph/pauses.h"
#include "predict/blocks.h"

#include <math.h>

struct placed_duty {
    uint32_t stage;
    struct duty duty;
};

struct finder {
    struct duties *duties;
    const struct retiming *retiming;
    const struct run_graph *graph;
    const struct trace *trace;
    size_t *first_slot; /* by level */
    uint32_t *stage_of; /* by state: its stage, or else the next; NO_ID outside the lanes */
    ARRAY(struct placed_duty) placed;
    bool has_sizes; /* of some collective, so one with a communicator and none moves no data */
    struct error *err;
};

static void place_calls(void *finder, size_t lane_id)
{
    const struct finder *f = finder;
    uint32_t container = (uint32_t)lane_id;
    struct index_range lane = graph_lane(f->graph, container);
    const struct stage *stages = f->graph->stages.at;
    size_t next = lane.first + 1;
    for (struct pause_walk walk = pause_walk_begin(f->graph->facts, container);
         pause_walk_next(&walk);) {
        while (next < lane.last && stages[next].kind == STAGE_COMPUTING &&
               stages[next].span.to <= walk.span.from)
            next++;
        if (state_exists(walk.state) && lane.first < lane.last)
            f->stage_of[f->first_slot[walk.state.level] + walk.state.index] = (uint32_t)next;
        next += next < lane.last && stages[next].kind != STAGE_COMPUTING &&
                state_equals(stages[next].call, walk.state) &&
                stages[next].span.from == walk.span.from;
    }
}

static uint32_t stage_of(const struct finder *f, struct state_ref call)
{
    return state_exists(call) ? f->stage_of[f->first_slot[call.level] + call.index] : NO_ID;
}

static uint32_t actor_of(const struct finder *f, struct state_ref call)
{
    return trace_level_container(f->trace, call.level);
}

static void add_duty(struct finder *f, uint32_t stage, enum duty_kind kind, uint32_t subject)
{
    ARRAY_PUSH(f->placed, (struct placed_duty){stage, {subject, kind}});
}

/* The simulation then decides how long the call takes. */
static void give_duty(struct finder *f, struct state_ref call, enum duty_kind kind,
                      uint32_t subject)
{
    uint32_t stage = stage_of(f, call);
    add_duty(f, stage, kind, subject);
    f->duties->is_replaced[stage] |= state_equals(f->graph->stages.at[stage].call, call);
}

static uint32_t add_change(struct finder *f, struct effect effect)
{
    if (effect.factor == 1 && effect.bandwidth == 1 && effect.delay == 0)
        return 0;
    ARRAY_PUSH(f->duties->changes,
               (struct transfer_change){(float)effect.factor,
                                        (float)(effect.factor / effect.bandwidth),
                                        (float)(effect.delay / 1e9)});
    return (uint32_t)f->duties->changes.count;
}

static bool lacks_size(const struct finder *f, struct state_ref call)
{
    return error_set(f->err, "it does not give the size of the data in %s, first on %s at %s",
                     trace_value(f->trace, trace_state_value(f->trace, call))->name,
                     trace_lane_label(f->trace, actor_of(f, call)),
                     trace_format_instant(f->trace, trace_state_span(f->trace, call).from).text);
}

/* A Wait that is only guessed for a send, and ended before the receive was posted, may be the wrong
 * one. Holding it up could make a deadlock that the program does not have. */
static bool is_send_awaited(const struct finder *f, struct request send, struct request receive)
{
    uint32_t stage = stage_of(f, send.completion);
    return stage != NO_ID &&
           !(operation_sends(f->graph->stages.at[stage].operation) &&
             retiming_effect(f->retiming, &f->graph->stages.at[stage], NULL).is_dropped) &&
           !(send.guessed && state_exists(receive.post) &&
             trace_state_span(f->trace, send.completion).to <
                 trace_state_span(f->trace, receive.post).from);
}

/* A receive that is posted early, or at no known time, is posted by its sender. */
static bool add_message(struct finder *f, uint32_t stage, const struct dependency *dependency)
{
    uint32_t id = dependency->subject;
    struct request send = mpi_message_request(f->graph->facts, id, SEND);
    struct request receive = mpi_message_request(f->graph->facts, id, RECEIVE);
    struct effect effect = retiming_effect(f->retiming, &f->graph->stages.at[stage], dependency);
    if (stage_of(f, receive.completion) != stage || stage_of(f, send.post) == NO_ID ||
        f->duties->transfers.at[id].is_simulated)
        return true;
    struct link link = trace_link(f->trace, id);
    struct transfer transfer = {.bytes = trace_link_label(f->trace, &link).bytes,
                                .actors = {actor_of(f, send.post), actor_of(f, receive.completion)},
                                .change = add_change(f, effect),
                                .call = (uint8_t)trace_state_operation(f->trace, send.post),
                                .is_simulated = true,
                                .is_send_awaited = is_send_awaited(f, send, receive)};
    f->duties->transfers.at[id] = transfer;
    bool is_early = effect.is_posted_early || stage_of(f, receive.post) == NO_ID;
    give_duty(f, is_early ? send.post : receive.post, DUTY_RECEIVE, id);
    give_duty(f, send.post, DUTY_SEND, id);
    give_duty(f, receive.completion, DUTY_AWAIT, request_of_end(id, RECEIVE));
    if (transfer.is_send_awaited)
        give_duty(f, send.completion, DUTY_AWAIT, request_of_end(id, SEND));
    return transfer.bytes >= 0 || lacks_size(f, send.post);
}

/* As in SMPI, Win_start waits for a notice from each Win_post, and Win_wait for one from each
 * Win_complete. The facts tie a Post to the Complete that follows that Start. */
static void add_notice(struct finder *f, uint32_t id)
{
    struct signal signal = f->graph->facts->signals.at[id];
    uint32_t from = stage_of(f, signal.from);
    uint32_t to = stage_of(f, signal.to);
    enum operation sender = trace_state_operation(f->trace, signal.from);
    uint32_t subject = trace_link_count(f->trace) + id;
    struct transfer *transfer = &f->duties->transfers.at[subject];
    if (from == NO_ID || to == NO_ID || (sender != OP_WIN_POST && sender != OP_WIN_COMPLETE) ||
        trace_state_operation(f->trace, signal.to) == OP_WIN_START)
        return;
    if (sender == OP_WIN_POST) {
        struct state_ref start = signal.to;
        while (start.index > 0 && trace_state_operation(f->trace, start) != OP_WIN_START)
            start.index--;
        signal.to =
            trace_state_operation(f->trace, start) == OP_WIN_START && stage_of(f, start) != NO_ID
                ? start
                : signal.to;
    }
    *transfer = (struct transfer){.actors = {actor_of(f, signal.from), actor_of(f, signal.to)},
                                  .call = OP_BSEND,
                                  .is_simulated = true};
    give_duty(f, signal.to, DUTY_RECEIVE, subject);
    give_duty(f, signal.from,
              f->graph->stages.at[from].operation == OP_WIN_COMPLETE && sender == OP_WIN_COMPLETE
                  ? DUTY_NOTIFY
                  : DUTY_SEND,
              subject);
    give_duty(f, signal.to, DUTY_AWAIT, request_of_end(subject, RECEIVE));
}

/* A put or a get starts in its call, and the call during which it was seen to end waits for it. */
static bool add_one_sided(struct finder *f, uint32_t id, const struct link *link)
{
    struct link_label label = trace_link_label(f->trace, link);
    enum side origin = label.role == LINK_PUT ? SEND : RECEIVE;
    uint32_t actor = link->half[origin].container;
    struct index_range lane = graph_lane(f->graph, actor);
    const struct stage *stages = f->graph->stages.at;
    uint32_t post = stage_of(f, link->half[origin].state);
    if (post == NO_ID)
        post = (uint32_t)(lane.first + LOWER_BOUND(i, lane.last - lane.first,
                                                   i == 0 || stages[lane.first + i].span.to <=
                                                                 link->half[SEND].at));
    if (lane.first == lane.last || post >= lane.last)
        return true;
    uint32_t closer =
        post + (uint32_t)LOWER_BOUND(i, lane.last - 1 - post,
                                     stages[post + i].span.to < link->half[RECEIVE].at);
    f->duties->transfers.at[id] =
        (struct transfer){.bytes = label.bytes,
                          .actors = {link->half[SEND].container, link->half[RECEIVE].container},
                          .call = OP_BSEND,
                          .is_simulated = true};
    add_duty(f, post, DUTY_RECEIVE, id);
    add_duty(f, post, DUTY_SEND, id);
    add_duty(f, closer, DUTY_AWAIT, request_of_end(id, RECEIVE));
    f->duties->is_replaced[post] |= state_equals(stages[post].call, link->half[origin].state);
    f->duties->is_replaced[closer] |= stages[closer].kind != STAGE_COMPUTING;
    return label.bytes >= 0 || error_set(f->err, "it does not give the sizes of its puts and gets");
}

static bool is_dropped(const struct finder *f, struct collective collective)
{
    for (uint32_t i = 0; collective.operation == OP_BARRIER && i < collective.member_count; i++) {
        uint32_t stage = stage_of(f, mpi_member(f->graph->facts, collective, i).post);
        if (stage != NO_ID && retiming_drops(f->retiming, &f->graph->stages.at[stage]))
            return true;
    }
    return false;
}

static bool can_be_simulated(const struct finder *f, struct collective collective)
{
    bool is_whole = collective.communicator == NO_ID
                        ? operations[collective.operation].family != FAMILY_MAY_SYNCHRONISE ||
                              collective.operation == OP_WIN_FENCE
                        : collective.member_count ==
                              trace_communicator(f->trace, collective.communicator).member_count;
    if (!is_whole || collective_kind(collective.operation) == ACTION_NOTHING ||
        collective.first_group > 0 || collective.member_count == 0 ||
        (operation_is_rooted(collective.operation) && collective.root == NO_ID))
        return false;
    for (uint32_t i = 0; i < collective.member_count; i++)
        if (stage_of(f, mpi_member(f->graph->facts, collective, i).post) == NO_ID)
            return false;
    return !is_dropped(f, collective);
}

/* A call that makes a communicator or a window has work of its own, and so takes no less than it
 * did. */
static void add_member(struct finder *f, uint32_t id, uint32_t member)
{
    struct request request = f->graph->facts->members.at[member];
    enum operation operation = f->graph->facts->collectives.at[id].operation;
    uint32_t post = stage_of(f, request.post);
    uint32_t completion = stage_of(f, request.completion);
    bool is_later =
        operations[operation].nonblocking && !state_equals(request.post, request.completion);
    f->duties->actor_of[member] = (int32_t)actor_of(f, request.post);
    f->duties->parts[member] = (struct member_part){
        id,
        add_change(f, retiming_effect(f->retiming,
                                      &f->graph->stages.at[completion != NO_ID ? completion : post],
                                      NULL)),
        is_later};
    if (operations[operation].family == FAMILY_MAY_SYNCHRONISE && operation != OP_WIN_FENCE)
        add_duty(f, post, DUTY_COLLECTIVE, member);
    else
        give_duty(f, request.post, DUTY_COLLECTIVE, member);
    if (is_later && completion != NO_ID)
        give_duty(f, request.completion, DUTY_AWAIT, request_of_member(f->duties, member));
    if (operation == OP_WIN_FENCE)
        add_duty(f, post, DUTY_CLOSE_FENCE, member);
}

static bool add_collective(struct finder *f, uint32_t id)
{
    const struct mpi_facts *facts = f->graph->facts;
    struct collective collective = facts->collectives.at[id];
    f->duties->is_simulated[id] = can_be_simulated(f, collective);
    for (uint32_t i = 0; f->duties->is_simulated[id] && i < collective.member_count; i++) {
        if (collective.member_count > 1 && (collective.communicator == NO_ID || !f->has_sizes) &&
            collective_total(facts, collective, i, SEND) < 0)
            return lacks_size(f, mpi_member(facts, collective, i).post);
        add_member(f, id, collective.first_member + i);
    }
    f->duties->kept_collectives +=
        !f->duties->is_simulated[id] && collective.member_count > 1 &&
        operations[collective.operation].family != FAMILY_MAY_SYNCHRONISE &&
        !is_dropped(f, collective);
    f->duties->estimates_counts |= f->duties->is_simulated[id] && collective.member_count > 1 &&
                                   collective_kind(collective.operation) == ACTION_ALLTOALLV;
    return true;
}

static bool add_all(struct finder *f)
{
    const struct run_graph *graph = f->graph;
    struct watch *watch = f->retiming->watch;
    bool is_sized = true;
    for (uint32_t id = 0; is_sized && watch_loop(watch, id, graph->first_meeting); id++)
        for (struct index_range each = graph_dependencies(graph, id);
             is_sized && each.first < each.last; each.first++)
            if (graph->dependencies.at[each.first].kind == ON_SENDER &&
                !graph->dependencies.at[each.first].is_cut)
                is_sized = add_message(f, id, &graph->dependencies.at[each.first]);
    for (uint32_t id = 0; id < graph->facts->signals.count; id++)
        add_notice(f, id);
    for (uint32_t id = 0; is_sized && watch_loop(watch, id, trace_link_count(f->trace)); id++) {
        if (f->duties->transfers.at[id].is_simulated)
            continue;
        struct link link = trace_link(f->trace, id);
        if (link_is_paired(&link) &&
            link_role_is_one_sided(trace_label(f->trace, link.half[SEND].label)->role))
            is_sized = add_one_sided(f, id, &link);
    }
    for (uint32_t id = 0; is_sized && watch_loop(watch, id, graph->facts->collectives.count); id++)
        is_sized = add_collective(f, id);
    return is_sized;
}

/* A counting sort by stage, in one pass for each kind. */
static void sort_duties(struct finder *f)
{
    struct duties *duties = f->duties;
    duties->first = NEW(uint32_t, (size_t)f->graph->first_meeting + 3);
    ARRAY_EACH (placed, f->placed)
        duties->first[placed->stage + 2]++;
    for (uint32_t stage = 0; stage <= f->graph->first_meeting; stage++)
        duties->first[stage + 2] += duties->first[stage + 1];
    duties->all.at = NEW(struct duty, f->placed.count);
    duties->all.count = duties->all.capacity = f->placed.count;
    for (enum duty_kind kind = DUTY_RECEIVE; kind <= DUTY_CLOSE_FENCE; kind++)
        ARRAY_EACH (placed, f->placed)
            if (placed->duty.kind == kind)
                duties->all.at[duties->first[placed->stage + 1]++] = placed->duty;
}

bool duties_find(struct duties *duties, const struct retiming *retiming, struct error *err)
{
    const struct run_graph *graph = retiming->graph;
    const struct mpi_facts *facts = graph->facts;
    struct finder f = {.duties = duties,
                       .retiming = retiming,
                       .graph = graph,
                       .trace = graph->trace,
                       .first_slot = trace_number_states(graph->trace),
                       .stage_of = memory_no_ids(graph->trace->state_count),
                       .err = err};
    size_t transfers = trace_link_count(f.trace) + facts->signals.count;
    *duties = (struct duties){.is_replaced = NEW(bool, (size_t)graph->first_meeting + 1),
                              .transfers = {NEW(struct transfer, transfers), transfers, transfers},
                              .parts = NEW(struct member_part, facts->members.count),
                              .actor_of = NEW(int32_t, facts->members.count),
                              .is_simulated = NEW(bool, facts->collectives.count)};
    parallel_each(trace_container_count(f.trace), f.trace->state_count, place_calls, &f);
    for (size_t i = 0; i < facts->members.count && !f.has_sizes; i++)
        f.has_sizes = state_exists(facts->members.at[i].post) &&
                      trace_call_details(f.trace, facts->members.at[i].post).has_sizes;
    bool is_found = add_all(&f);
    sort_duties(&f);
    memory_free(f.first_slot);
    memory_free(f.stage_of);
    ARRAY_FREE(f.placed);
    return is_found;
}

void duties_free(struct duties *duties)
{
    ARRAY_FREE(duties->all);
    ARRAY_FREE(duties->transfers);
    ARRAY_FREE(duties->changes);
    memory_free(duties->first);
    memory_free(duties->is_replaced);
    memory_free(duties->parts);
    memory_free(duties->actor_of);
    memory_free(duties->is_simulated);
}
