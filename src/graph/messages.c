/* The rules of messages. A receive depends on its sender, a probe on the sender of the message that
 * it finds, and a rendezvous send on its receiver. */
#include "base/parallel.h"
#include "graph/graph_internal.h"

#include <math.h>

/* A send that is over in less than this part of the quickest similar transfer did not wait for it.
 */
static const float least_of_transfer = 0.5F;

struct reading {
    struct graph_builder *builder;
    atomic_uint_fast64_t messages, unmatched, backward;
    atomic_bool has_lone_sends;
};

static struct span span_or(const struct trace *trace, struct state_ref call, time_ns otherwise)
{
    return state_exists(call) ? trace_state_span(trace, call) : (struct span){otherwise, otherwise};
}

/* A collective waits by its own rule, and not for the messages inside it. */
static struct message read_message(const struct graph_builder *b, uint32_t id,
                                   const struct link *link)
{
    struct request send = mpi_message_request(b->facts, id, SEND);
    struct request receive = mpi_message_request(b->facts, id, RECEIVE);
    struct message m = {
        .post = {graph_slot(b, send.post), graph_slot(b, receive.post)},
        .completion = {graph_slot(b, send.completion), graph_slot(b, receive.completion)},
        .size_class = graph_size_class(trace_label(b->trace, link->half[SEND].label)->bytes),
        .send_call = (uint8_t)trace_state_operation(b->trace, send.post),
        .is_guessed = send.guessed,
        .needs_receiver = send.needs_receiver,
        .protocol = send.unknown_protocol ? PROTOCOL_BY_SIZE
                    : send.needs_receiver ? PROTOCOL_RENDEZVOUS
                                          : PROTOCOL_EAGER,
        .is_paired = link_is_paired(link) && state_exists(receive.completion) &&
                     !operation_is_collective(trace_state_operation(b->trace, receive.completion))};
    if (!m.is_paired)
        return m;
    m.posted[SEND] = span_or(b->trace, send.post, link->half[SEND].at).from;
    m.posted[RECEIVE] = span_or(b->trace, receive.post, TIME_MIN).from;
    time_ns start = MAX(m.posted[SEND], m.posted[RECEIVE]);
    struct span completing = span_or(b->trace, send.completion, start);
    m.bound = (float)MAX(trace_state_span(b->trace, receive.completion).to - start, 0);
    m.sending = (float)(completing.to - start);
    m.sender_waits = m.posted[RECEIVE] > MAX(m.posted[SEND], completing.from) && m.sending >= 0;
    if (!state_exists(send.completion) || !state_exists(receive.post))
        m.protocol = PROTOCOL_EAGER;
    return m;
}

static void read_links(void *context, size_t first, size_t last)
{
    struct reading *r = context;
    struct graph_builder *b = r->builder;
    struct guesses counts = {0};
    for (uint32_t id = (uint32_t)first; id < last; id++) {
        struct link link = trace_link(b->trace, id);
        if (!link_is_message(b->trace, &link))
            continue;
        b->messages[id] = read_message(b, id, &link);
        b->messages[id].is_lone = !link_is_paired(&link);
        counts.messages++;
        counts.unmatched += !link_is_paired(&link);
        counts.backward += link.half[RECEIVE].at < link.half[SEND].at;
        if (!link_has(&link, RECEIVE))
            r->has_lone_sends = true;
    }
    r->messages += counts.messages;
    r->unmatched += counts.unmatched;
    r->backward += counts.backward;
}

void graph_read_messages(struct graph_builder *b)
{
    struct reading r = {.builder = b};
    parallel_ranges(&b->watch, trace_link_count(b->trace), read_links, &r);
    b->has_lone_sends = r.has_lone_sends;
    b->graph->guesses.messages = r.messages;
    b->graph->guesses.unmatched = r.unmatched;
    b->graph->guesses.backward = r.backward;
}

static struct edge edge_of(uint32_t id, const struct message *m, enum side waiting)
{
    enum side peer = side_opposite(waiting);
    return (struct edge){.target = m->completion[waiting],
                         .subject = id,
                         .source = {m->post[peer], m->posted[peer]},
                         .own = {m->post[waiting], m->posted[waiting]},
                         .kind = waiting == RECEIVE ? ON_SENDER : ON_RECEIVER};
}

/* A send that may need its receiver is taken to, if it waited for the receive or lasted until the
 * transfer can have been over. */
static void count_send(struct graph_builder *b, uint32_t id, float least_bound)
{
    struct message *m = &b->messages[id];
    bool saw_transfer =
        m->protocol == PROTOCOL_RENDEZVOUS && m->sending >= least_of_transfer * least_bound;
    graph_mark(b, m->completion[SEND], SLOT_SYNCHRONISES);
    if (saw_transfer)
        m->bound = MIN(m->bound, m->sending);
    else if (!m->sender_waits)
        m->protocol = PROTOCOL_EAGER;
    struct edge edge = edge_of(id, m, SEND);
    if (m->protocol == PROTOCOL_RENDEZVOUS)
        graph_count_edge(b, &edge);
}

static void add_probe(struct graph_builder *b, struct probe probe)
{
    struct state_ref send = mpi_message_request(b->facts, probe.link, SEND).post;
    struct point sent = {
        graph_slot(b, send),
        span_or(b->trace, send, trace_link(b->trace, probe.link).half[SEND].at).from};
    graph_add_edge(b,
                   (struct edge){graph_slot(b, probe.call), probe.link, sent, NO_POINT, ON_SENDER});
}

void graph_count_messages(struct graph_builder *b)
{
    uint32_t links = trace_link_count(b->trace);
    float least_bounds[SIZE_CLASSES];
    for (size_t i = 0; i < SIZE_CLASSES; i++)
        least_bounds[i] = INFINITY;
    for (const struct message *m = b->messages; m < b->messages + links; m++)
        if (m->is_paired && m->bound > 0)
            least_bounds[m->size_class] = MIN(least_bounds[m->size_class], m->bound);
    for (uint32_t id = 0; watch_loop(&b->watch, id, links); id++) {
        const struct message *m = &b->messages[id];
        struct edge edge = edge_of(id, m, RECEIVE);
        if (m->is_paired) {
            graph_count_edge(b, &edge);
            count_send(b, id, least_bounds[m->size_class]);
        }
        for (enum side side = SEND; side <= RECEIVE; side++)
            if (m->is_lone || (m->is_paired && m->post[SEND] == NO_ID))
                graph_mark(b, m->completion[side], SLOT_LACKS_PARTNER);
    }
    ARRAY_EACH (probe, b->facts->probes)
        add_probe(b, *probe);
}

void graph_fill_messages(struct graph_builder *b, struct index_range slots, struct watch *watch)
{
    for (uint32_t id = 0; watch_loop(watch, id, trace_link_count(b->trace)); id++) {
        const struct message *m = &b->messages[id];
        for (enum side side = RECEIVE; m->is_paired; side = SEND) {
            struct edge edge = edge_of(id, m, side);
            if (edge.target >= slots.first && edge.target < slots.last)
                graph_fill_edge(b, &edge);
            if (side == SEND || m->protocol != PROTOCOL_RENDEZVOUS)
                break;
        }
    }
}
