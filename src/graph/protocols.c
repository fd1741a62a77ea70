/* Judges whether a non-blocking send was eager or needed its receiver, where the trace does not
 * say. Its own times count first. Then come the other messages between the same two hosts: a
 * library sends eagerly up to some size, and a send that was complete before its receive was posted
 * shows that its size is one of those. */
#include "graph/graph_internal.h"

#include <assert.h>

/* The largest sizes that were seen to go eagerly, or -1. */
struct eager_limits {
    struct pair_map index_of; /* by the two hosts */
    ARRAY(int64_t) by_hosts;
    int64_t by_distance[2]; /* within a host, and between two */
};

static enum send_mode mode_of(const struct trace *trace, struct state_ref post)
{
    return operations[trace_state_operation(trace, post)].send_mode;
}

/* By how much the clocks are seen to disagree. */
static float largest_skew(const struct graph_builder *b)
{
    time_ns skew = 0;
    for (uint32_t id = 0; b->graph->guesses.backward > 0 && id < trace_link_count(b->trace); id++) {
        struct link link = trace_link(b->trace, id);
        skew = MAX(skew, link.half[SEND].at - link.half[RECEIVE].at);
    }
    return (float)skew;
}

/* A persistent send does not show its mode, so it may be a buffered one. */
static void note_eager_send(struct eager_limits *limits, const struct graph_builder *b, uint32_t id)
{
    struct link link = trace_link(b->trace, id);
    struct state_ref post = mpi_message_request(b->facts, id, SEND).post;
    if (!operation_sends(trace_state_operation(b->trace, post)) ||
        mode_of(b->trace, post) != SEND_STANDARD)
        return;
    int64_t bytes = trace_label(b->trace, link.half[SEND].label)->bytes;
    uint32_t from = graph_host_of(b->trace, link.half[SEND].container);
    uint32_t to = graph_host_of(b->trace, link.half[RECEIVE].container);
    uint32_t *index = pair_map_at(&limits->index_of, MIN(from, to), MAX(from, to));
    if (*index == NO_ID) {
        *index = (uint32_t)limits->by_hosts.count;
        ARRAY_PUSH(limits->by_hosts, -1);
    }
    limits->by_hosts.at[*index] = MAX(limits->by_hosts.at[*index], bytes);
    limits->by_distance[from != to] = MAX(limits->by_distance[from != to], bytes);
}

static int64_t eager_limit(const struct eager_limits *limits, const struct trace *trace,
                           const struct link *link)
{
    uint32_t from = graph_host_of(trace, link->half[SEND].container);
    uint32_t to = graph_host_of(trace, link->half[RECEIVE].container);
    uint32_t index = pair_map_get(&limits->index_of, MIN(from, to), MAX(from, to));
    assert(index == NO_ID || limits->by_hosts.at);
    return index != NO_ID ? limits->by_hosts.at[index] : limits->by_distance[from != to];
}

/* Where the Wait of a send is a guess too, a small one is left as it was guessed. */
static enum protocol judge_by_size(const struct eager_limits *limits, const struct graph_builder *b,
                                   uint32_t id)
{
    struct link link = trace_link(b->trace, id);
    struct request send = mpi_message_request(b->facts, id, SEND);
    int64_t bytes = trace_label(b->trace, link.half[SEND].label)->bytes;
    enum send_mode mode = mode_of(b->trace, send.post);
    if (mode != SEND_STANDARD)
        return mode == SEND_SYNCHRONOUS ? PROTOCOL_RENDEZVOUS : PROTOCOL_EAGER;
    if (send.guessed && bytes <= SMALL_BYTES)
        return send.needs_receiver ? PROTOCOL_RENDEZVOUS : PROTOCOL_EAGER;
    return bytes > eager_limit(limits, b->trace, &link) || (send.guessed && send.needs_receiver)
               ? PROTOCOL_RENDEZVOUS
           : b->messages[id].sender_waits ? PROTOCOL_BY_WAIT
                                          : PROTOCOL_EAGER;
}

/* A send needed its receiver if that came so late in the Wait that nothing else explains most of
 * the time which was left. `unexplained` is by slot: the end of the call that other messages leave.
 */
static void judge_by_waits(struct graph_builder *b)
{
    struct message *end = b->messages + trace_link_count(b->trace);
    float *unexplained = NEW(float, b->first_thread_slot);
    for (const struct message *m = b->messages; m < end; m++)
        if (m->is_paired && m->protocol == PROTOCOL_BY_WAIT)
            unexplained[m->completion[SEND]] = (float)span_length(mpi_call_span(
                b->facts,
                mpi_message_request(b->facts, (uint32_t)(m - b->messages), SEND).completion));
    for (const struct message *m = b->messages; m < end; m++) {
        if (m->is_paired)
            unexplained[m->completion[RECEIVE]] =
                MIN(unexplained[m->completion[RECEIVE]], m->bound);
        if (m->is_paired && m->protocol == PROTOCOL_RENDEZVOUS && m->sending >= 0)
            unexplained[m->completion[SEND]] = MIN(unexplained[m->completion[SEND]], m->sending);
    }
    for (struct message *m = b->messages; m < end; m++)
        if (m->is_paired && m->protocol == PROTOCOL_BY_WAIT)
            m->protocol = 2 * m->sending < unexplained[m->completion[SEND]] ? PROTOCOL_RENDEZVOUS
                                                                            : PROTOCOL_EAGER;
    memory_free(unexplained);
}

static bool is_unclear(const struct graph_builder *b, uint32_t id)
{
    struct operation_info info =
        operations[trace_state_operation(b->trace, mpi_message_request(b->facts, id, SEND).post)];
    return info.nonblocking && info.send_mode != SEND_BUFFERED;
}

void graph_judge_protocols(struct graph_builder *b)
{
    uint32_t links = trace_link_count(b->trace);
    struct eager_limits limits = {.by_distance = {-1, -1}};
    float skew = largest_skew(b);
    bool has_unknown = false;
    bool has_waits = false;
    for (uint32_t id = 0; id < links && !has_unknown; id++)
        has_unknown = b->messages[id].protocol == PROTOCOL_BY_SIZE;
    for (uint32_t id = 0; has_unknown && watch_loop(&b->watch, id, links); id++)
        if (b->messages[id].is_paired && b->messages[id].sending < -skew)
            note_eager_send(&limits, b, id);
    for (uint32_t id = 0; watch_loop(&b->watch, id, links); id++) {
        struct message *m = &b->messages[id];
        if (m->is_paired && m->protocol == PROTOCOL_BY_SIZE)
            m->protocol = (uint8_t)judge_by_size(&limits, b, id);
        has_waits |= m->protocol == PROTOCOL_BY_WAIT;
        if (!b->graph->guesses.has_unclear_sends && !trace_states_sends(b->trace) &&
            (m->is_paired || m->is_lone) && m->protocol != PROTOCOL_RENDEZVOUS &&
            m->post[SEND] != m->completion[SEND])
            b->graph->guesses.has_unclear_sends = is_unclear(b, id);
    }
    if (has_waits)
        judge_by_waits(b);
    pair_map_free(&limits.index_of);
    ARRAY_FREE(limits.by_hosts);
}
