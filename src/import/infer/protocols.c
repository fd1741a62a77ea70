/* Decides which non-blocking sends needed their receiver, where a trace does not state their
 * protocol. MPI libraries send messages up to some size eagerly, and a send that was complete
 * before its receive was posted shows that its size is one of those. */
#include "import/infer/steps.h"

/* Where the Wait of a send is a guess too, sizes that most libraries send eagerly are left as they
 * were guessed. */
enum { SURELY_EAGER_BYTES = 16384 };

static enum send_mode mode_of(const struct trace *trace, struct request send)
{
    return operations[trace_state_operation(trace, send.post)].send_mode;
}

/* By how much the clocks are seen to disagree. */
static time_ns largest_skew(const struct trace *trace)
{
    time_ns skew = 0;
    for (uint32_t id = 0; id < trace_link_count(trace); id++) {
        struct link link = trace_link(trace, id);
        skew = MAX(skew, link.half[SEND].at - link.half[RECEIVE].at);
    }
    return skew;
}

static bool ends_before_posting(const struct trace *trace, struct request send,
                                struct request receive, time_ns skew)
{
    return state_exists(send.completion) && state_exists(receive.post) &&
           trace_state_span(trace, receive.post).from -
                   trace_state_span(trace, send.completion).to >
               skew;
}

/* A persistent send does not show its mode, so it may be a buffered one. -1 if there is none. */
static int64_t largest_eager_size(const struct trace *trace, const struct mpi_facts *facts)
{
    time_ns skew = largest_skew(trace);
    int64_t largest = -1;
    for (uint32_t id = 0; id < trace_link_count(trace); id++) {
        struct link link = trace_link(trace, id);
        int64_t bytes = trace_label(trace, link.half[SEND].label)->bytes;
        if (bytes <= largest || !link_is_message(trace, &link))
            continue;
        struct request send = mpi_message_request(trace, facts, id, SEND);
        if (operation_sends(trace_state_operation(trace, send.post)) &&
            mode_of(trace, send) == SEND_STANDARD &&
            ends_before_posting(trace, send, mpi_message_request(trace, facts, id, RECEIVE), skew))
            largest = bytes;
    }
    return largest;
}

void infer_protocols(const struct trace *trace, struct mpi_facts *facts)
{
    if (!facts->has_unknown_protocols)
        return;
    int64_t largest = -1;
    for (uint32_t id = 0; id < trace_label_count(trace); id++)
        largest = MAX(largest, trace_label(trace, id)->bytes);
    if (!facts->states_requests && largest <= SURELY_EAGER_BYTES)
        return;
    int64_t eager = largest_eager_size(trace, facts);
    facts_reserve_requests(facts, SEND, trace_link_count(trace));
    for (uint32_t id = 0; id < trace_link_count(trace); id++) {
        int64_t bytes = trace_label(trace, trace_link(trace, id).half[SEND].label)->bytes;
        if (!facts->states_requests && bytes <= MAX(eager, SURELY_EAGER_BYTES))
            continue;
        struct request send = mpi_message_request(trace, facts, id, SEND);
        if (!send.unknown_protocol)
            continue;
        enum send_mode mode = mode_of(trace, send);
        send.needs_receiver = mode == SEND_STANDARD ? bytes > eager : mode == SEND_SYNCHRONOUS;
        facts_set_request(facts, id, SEND, send);
    }
}
