/* Requests: posted, paired by the model's matcher, transferred and completed. */
#include "simulate/engine_internal.h"

#include "base/numeric.h"

#include <assert.h>

#include <inttypes.h>

/* What SMPI adds to the size of every message. */
enum { ENVELOPE_BYTES = 16 };

static int32_t owner_of(const struct posted_end *request)
{
    return request->side == SEND ? request->message.source : request->message.destination;
}

static const struct size_table *overheads_of(const struct engine *e, int32_t rank,
                                             enum overhead kind)
{
    const struct platform *platform = e->setup.platform;
    const struct node *host = &platform->nodes.at[e->setup.starts[rank].host];
    const struct own_overheads *own = &platform->overheads.at[host->overheads];
    return own->has[kind] ? &own->tables[kind] : &e->setup.config->overheads[kind];
}

static double overhead(const struct engine *e, int32_t rank, enum overhead kind, int64_t payload)
{
    return config_overhead(e->setup.config, overheads_of(e, rank, kind), (double)payload);
}

static void release(struct engine *e, uint32_t id)
{
    assert(e->requests.at[id].holders > 0);
    if (--e->requests.at[id].holders == 0)
        ARRAY_PUSH(e->spare_requests, id);
}

static void complete(struct engine *e, struct posted_end *request)
{
    bool awaited = request->awaited && !request->done;
    request->done = true;
    request->ended = e->now;
    pending_mark_done(&e->pending, (uint32_t)(request - e->requests.at));
    int32_t waiter = request->awaited ? request->awaiter : owner_of(request);
    struct rank *rank = &e->ranks[waiter];
    if (rank->choosing || (awaited && --rank->missing == 0 && rank->blocked)) {
        rank->choosing = false;
        rank->blocked = false;
        engine_wake(e, waiter);
    }
}

void messages_await(struct engine *e, int32_t rank, uint32_t id)
{
    struct posted_end *request = &e->requests.at[id];
    request->awaited = true;
    request->awaiter = rank;
    ARRAY_PUSH(e->ranks[rank].awaited, id);
    e->ranks[rank].missing += !request->done;
}

void messages_await_held(struct engine *e, int32_t rank, uint32_t request)
{
    for (uint32_t end = e->held[request]; end > 0; end = e->requests.at[end - 1].next_held)
        messages_await(e, rank, end - 1);
    e->held[request] = 0;
}

static int compare_endings(const void *left, const void *right, void *engine)
{
    const struct posted_end *requests = ((const struct engine *)engine)->requests.at;
    return COMPARE(requests[*(const uint32_t *)left].ended,
                   requests[*(const uint32_t *)right].ended);
}

double messages_paid_at(struct engine *e, int32_t rank, bool in_order)
{
    id_list *awaited = &e->ranks[rank].awaited;
    double time = e->ranks[rank].waiting_since;
    if (overheads_of(e, rank, OVERHEAD_RECEIVE)->count == 0)
        return time;
    if (!in_order && awaited->count > 1)
        qsort_r(awaited->at, awaited->count, sizeof *awaited->at, compare_endings, e);
    ARRAY_EACH (id, *awaited)
        if (e->requests.at[*id].side == RECEIVE)
            time = fmax(time, e->requests.at[*id].ended) + e->requests.at[*id].overhead;
    return time;
}

void messages_collect(struct engine *e, int32_t rank)
{
    ARRAY_EACH (id, e->ranks[rank].awaited) {
        const struct posted_end *request = &e->requests.at[*id];
        struct completed_end end = {.message = request->message,
                                    .side = request->side,
                                    .link = request->link,
                                    .post = request->call,
                                    .nonblocking = request->pending,
                                    .needs_receiver = request->side == SEND && !request->detached};
        if (request->link != NO_ID)
            e->setup.observer.complete(e->setup.observer.context, e->now, &end);
        release(e, *id);
    }
    e->ranks[rank].awaited.count = 0;
}

static void deliver_if_due(struct engine *e, uint32_t id)
{
    struct posted_end *send = &e->requests.at[id];
    if (send->arrived && send->partner != NO_ID) {
        complete(e, &e->requests.at[send->partner]);
        release(e, id);
    }
}

void messages_arrive(struct engine *e, uint32_t send)
{
    e->requests.at[send].arrived = true;
    complete(e, &e->requests.at[send]);
    deliver_if_due(e, send);
}

void messages_end_latency(struct engine *e, uint32_t send)
{
    const struct posted_end *request = &e->requests.at[send];
    double bytes = (double)request->message.bytes + ENVELOPE_BYTES;
    double work = request->change ? bytes * request->change->size_factor : bytes;
    if (request->channel->demand.use_count == 0 || work == 0)
        messages_arrive(e, send);
    else
        engine_start_flow(e, &request->channel->demand, work,
                          config_bandwidth_factor(e->setup.config, bytes), send | FOR_SEND);
}

static void start_transfer(struct engine *e, uint32_t id)
{
    struct posted_end *send = &e->requests.at[id];
    const struct rank_start *assigned = e->setup.starts;
    send->channel = network_channel(&e->network, assigned[send->message.source].host,
                                    assigned[send->message.destination].host, e->err);
    if (!send->channel) {
        engine_fail(e, send->origin);
        return;
    }
    double latency =
        send->channel->latency *
        config_latency_factor(e->setup.config, (double)send->message.bytes + ENVELOPE_BYTES);
    if (send->change)
        latency = fmax(latency * send->change->latency_factor + send->change->delay, 0);
    engine_set_timer(e, latency, id | FOR_SEND);
}

static void report_overflow(struct engine *e, const struct posted_end *send,
                            const struct posted_end *receive)
{
    struct buffer text = {0};
    buffer_printf(&text,
                  "this receive has room for %" PRId64 " bytes, but rank %d sends %" PRId64
                  "; all are transferred",
                  receive->message.bytes, send->message.source, send->message.bytes);
    observe_problem(e, owner_of(receive), e->now,
                    (struct problem){.kind = ANOMALY_RECEIVE_TOO_SMALL,
                                     .origin = receive->origin,
                                     .text = text.at});
    buffer_free(&text);
}

static void pair(struct engine *e, uint32_t send_id, uint32_t receive_id)
{
    struct posted_end *send = &e->requests.at[send_id];
    struct posted_end *receive = &e->requests.at[receive_id];
    if (receive->message.bytes != UNKNOWN_SIZE && receive->message.bytes < send->message.bytes)
        report_overflow(e, send, receive);
    send->partner = receive_id;
    receive->partner = send_id;
    receive->message = send->message;
    receive->link = send->link;
    if (send->detached)
        receive->overhead = overhead(e, owner_of(receive), OVERHEAD_RECEIVE, send->message.bytes);
    if (send->channel)
        deliver_if_due(e, send_id);
    else
        start_transfer(e, send_id);
}

static struct envelope envelope_of(const struct engine *e, struct message message, enum side side)
{
    int32_t tag = e->setup.program.matching_tag(e->setup.program.context, message);
    return (struct envelope){message.source < 0 ? ANY : message.source, message.destination,
                             side == RECEIVE && tag == ANY_TAG ? ANY : tag, 0};
}

/* Returns the other end, if that has come. A collective's messages meet no wildcard, so an exact
 * key serves. */
static uint32_t offer(struct engine *e, uint32_t id, uint32_t identity)
{
    const struct posted_end *request = &e->requests.at[id];
    const int32_t key[] = {request->message.source, request->message.destination,
                           request->message.tag, (int32_t)identity};
    if (identity > 0 && !request->internal) {
        uint32_t other = e->unmatched[identity];
        e->unmatched[identity] = id + 1;
        return other > 0 ? other - 1 : NO_ID;
    }
    if (request->internal)
        return matcher_offer_key(e->matcher, 0, (struct slice){(const char *)key, sizeof key},
                                 request->side, id);
    return matcher_offer_envelope(e->matcher, envelope_of(e, request->message, request->side),
                                  request->side, id);
}

bool messages_probe(struct engine *e, int32_t rank)
{
    const struct action *action = &e->ranks[rank].action;
    return matcher_peek_send(e->matcher,
                             envelope_of(e, (struct message){action->source, rank, action->tag, 0},
                                         RECEIVE)) != NO_ID;
}

static bool is_detached(const struct engine *e, int32_t rank, const struct step_plan *step)
{
    return config_detaches(e->setup.config, e->ranks[rank].action.call, step->bytes);
}

double messages_send_overhead(const struct engine *e, int32_t rank, const struct step_plan *step)
{
    if (!step->blocking)
        return overhead(e, rank, OVERHEAD_ISEND, step->bytes);
    return is_detached(e, rank, step) ? overhead(e, rank, OVERHEAD_SEND, step->bytes) : 0;
}

static struct message message_of(const struct action *action, int32_t rank,
                                 const struct step_plan *step)
{
    bool sends = step->kind == STEP_SEND;
    if (action->identity > 0 && !step->internal)
        return (struct message){action->source, action->destination, step->tag, step->bytes};
    return (struct message){sends ? rank : step->peer, sends ? step->peer : rank, step->tag,
                            step->bytes};
}

static uint32_t new_request(struct engine *e, int32_t rank, const struct step_plan *step)
{
    if (e->spare_requests.count == 0) {
        ARRAY_PUSH(e->spare_requests, (uint32_t)e->requests.count);
        ARRAY_PUSH(e->requests, (struct posted_end){0});
    }
    uint32_t id = e->spare_requests.at[--e->spare_requests.count];
    bool sends = step->kind == STEP_SEND;
    struct posted_end *request = &e->requests.at[id];
    *request = (struct posted_end){.message = message_of(&e->ranks[rank].action, rank, step),
                                   .change = e->ranks[rank].action.change,
                                   .side = sends ? SEND : RECEIVE,
                                   .origin = e->ranks[rank].action.origin,
                                   .posted = e->now,
                                   .call = e->ranks[rank].call,
                                   .partner = NO_ID,
                                   .link = NO_ID,
                                   .internal = step->internal,
                                   .pending = step->pending,
                                   .holders = sends ? 2 : 1};
    request->done = request->detached = sends && is_detached(e, rank, step);
    if (sends && e->setup.observer.send && (!step->internal || e->setup.internals))
        request->link = e->setup.observer.send(e->setup.observer.context, e->now, request->message);
    return id;
}

void messages_post(struct engine *e, int32_t rank, const struct step_plan *step)
{
    uint32_t id = new_request(e, rank, step);
    struct message message = e->requests.at[id].message;
    const struct action *action = &e->ranks[rank].action;
    bool sends = step->kind == STEP_SEND;
    if (step->pending) {
        pending_add(&e->pending,
                    (struct pending_request){id, calls_request_name(action, rank, message)},
                    sends && e->setup.program.waits_take_receives_first);
    } else if (action->request == OWN_REQUEST) {
        messages_await(e, rank, id);
    } else if (action->request != UNAWAITED_REQUEST) {
        e->requests.at[id].next_held = e->held[action->request];
        e->held[action->request] = id + 1;
    } else if (sends) { /* a receive must stay for its transfer to find it */
        release(e, id);
    }
    if (e->requests.at[id].done)
        pending_mark_done(&e->pending, id);
    uint32_t partner = offer(e, id, action->identity);
    if (partner != NO_ID)
        pair(e, sends ? id : partner, sends ? partner : id);
    else if (e->requests.at[id].detached && (double)message.bytes < e->setup.config->async_below)
        start_transfer(e, id);
}
