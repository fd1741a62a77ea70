/* Judges whether a non-blocking send was eager or needed its receiver, where the trace does not
 * say. Its own times count first. Then come the other messages between the same two hosts: a
 * library sends eagerly up to some size, and a send that was complete before its receive was posted
 * shows that its size is one of those. */
#include "graph/graph_internal.h"

#include "base/pair_map.h"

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

/* By channel: whether a send on it was complete before its receive was posted. A persistent send
 * does not show its mode, so it may be a buffered one. */
static bool *find_eager_channels(struct graph_builder *b)
{
    bool *is_eager = NEW(bool, b->graph->channels.count);
    float skew = largest_skew(b);
    for (uint32_t id = 0; watch_loop(&b->watch, id, trace_link_count(b->trace)); id++) {
        const struct message *m = &b->messages[id];
        if (m->is_paired && m->sending < -skew && operation_sends(m->send_call) &&
            operations[m->send_call].send_mode == SEND_STANDARD)
            is_eager[b->graph->channel_of[id]] = true;
    }
    return is_eager;
}

/* Adds the channels of a size that was seen to go eagerly between their hosts or, if none was seen
 * there, between any hosts as far apart. */
static void spread_eagerness(const struct graph_builder *b, bool *is_eager)
{
    struct pair_map largest_of = {0}; /* by the two hosts: a channel */
    int64_t by_distance[2] = {-1, -1};
    const struct message_channel *channels = b->graph->channels.at;
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t id = 0; id < b->graph->channels.count; id++) {
            uint32_t from = graph_host_of(b->trace, channels[id].ends[SEND]);
            uint32_t to = graph_host_of(b->trace, channels[id].ends[RECEIVE]);
            uint32_t largest = pair_map_get(&largest_of, MIN(from, to), MAX(from, to));
            if (pass == 1) {
                is_eager[id] =
                    channels[id].bytes <=
                    (largest == NO_ID ? by_distance[from != to] : MAX(channels[largest].bytes, -1));
            } else if (is_eager[id]) {
                by_distance[from != to] = MAX(by_distance[from != to], channels[id].bytes);
                if (largest == NO_ID || channels[id].bytes > channels[largest].bytes)
                    *pair_map_at(&largest_of, MIN(from, to), MAX(from, to)) = id;
            }
        }
    }
    pair_map_free(&largest_of);
}

/* Where the Wait of a send is a guess too, a small one is left as it was guessed. */
static enum protocol judge_by_size(const struct message *m, int64_t bytes, bool is_eager_size)
{
    enum send_mode mode = operations[m->send_call].send_mode;
    if (mode != SEND_STANDARD)
        return mode == SEND_SYNCHRONOUS ? PROTOCOL_RENDEZVOUS : PROTOCOL_EAGER;
    if (m->is_guessed && bytes <= SMALL_BYTES)
        return m->needs_receiver ? PROTOCOL_RENDEZVOUS : PROTOCOL_EAGER;
    return !is_eager_size || (m->is_guessed && m->needs_receiver) ? PROTOCOL_RENDEZVOUS
           : m->sender_waits                                      ? PROTOCOL_BY_WAIT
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

static bool is_unclear(const struct message *m)
{
    return (m->is_paired || m->is_lone) && m->protocol != PROTOCOL_RENDEZVOUS &&
           m->post[SEND] != m->completion[SEND] && operations[m->send_call].nonblocking &&
           operations[m->send_call].send_mode != SEND_BUFFERED;
}

void graph_judge_protocols(struct graph_builder *b)
{
    const struct run_graph *graph = b->graph;
    bool *is_eager = find_eager_channels(b);
    bool has_unclear = false;
    bool has_waits = false;
    spread_eagerness(b, is_eager);
    for (uint32_t id = 0; watch_loop(&b->watch, id, trace_link_count(b->trace)); id++) {
        struct message *m = &b->messages[id];
        uint32_t channel = graph->channel_of[id];
        if (m->is_paired && m->protocol == PROTOCOL_BY_SIZE)
            m->protocol =
                (uint8_t)judge_by_size(m, graph->channels.at[channel].bytes, is_eager[channel]);
        has_waits |= m->protocol == PROTOCOL_BY_WAIT;
        has_unclear = has_unclear || is_unclear(m);
    }
    b->graph->guesses.has_unclear_sends = has_unclear && !trace_states_sends(b->trace);
    if (has_waits)
        judge_by_waits(b);
    memory_free(is_eager);
}
