/* Late senders and late receivers. */
#include "analysis/waits_internal.h"

/* A collective waits by its own rule, and not for the messages inside it. */
static bool waits_for_messages(const struct trace *trace, struct state_ref call)
{
    return state_exists(call) && !operation_is_collective(trace_state_operation(trace, call));
}

static bool check_sender(struct wait_finder *finder, uint32_t link, struct state_ref receiving,
                         struct state_ref sending)
{
    struct link_half sent = trace_link(finder->trace, link).half[SEND];
    return wait_finder_add(finder,
                           (struct wait){.kind = WAIT_LATE_SENDER,
                                         .call = receiving,
                                         .cause = sending,
                                         .peer = sent.container,
                                         .link = link},
                           state_exists(sending) ? trace_state_span(finder->trace, sending).from
                                                 : sent.at);
}

/* A send that ended before its receive was posted did not wait for it. */
static void check_receiver(struct wait_finder *finder, uint32_t link, struct request send,
                           struct request receive)
{
    const struct trace *trace = finder->trace;
    if (!send.needs_receiver || !state_exists(send.completion) || !state_exists(receive.post))
        return;
    time_ns posted = trace_state_span(trace, receive.post).from;
    struct wait wait = {.kind = WAIT_LATE_RECEIVER,
                        .call = send.completion,
                        .cause = receive.post,
                        .peer = trace_link(trace, link).half[RECEIVE].container,
                        .link = link};
    if (posted < trace_state_span(trace, send.completion).to &&
        wait_finder_add(finder, wait, posted)) {
        finder->waits->guesses.posts += receive.guessed;
        finder->waits->guesses.completions += send.guessed;
    }
}

static bool is_unclear(const struct wait_finder *finder, struct request send)
{
    struct operation_info info = operations[trace_state_operation(finder->trace, send.post)];
    return !finder->facts->states_requests && info.nonblocking && info.send_mode != SEND_BUFFERED &&
           !send.needs_receiver;
}

static void check_message(struct wait_finder *finder, uint32_t id, const struct link *link)
{
    struct guesses *guesses = &finder->waits->guesses;
    struct request send = mpi_message_request(finder->trace, finder->facts, id, SEND);
    struct request receive = mpi_message_request(finder->trace, finder->facts, id, RECEIVE);
    guesses->messages++;
    guesses->unmatched += !link_is_paired(link);
    guesses->backward += link->half[RECEIVE].at < link->half[SEND].at;
    guesses->has_unclear_sends = guesses->has_unclear_sends || is_unclear(finder, send);
    if (link_is_paired(link) && waits_for_messages(finder->trace, receive.completion)) {
        check_sender(finder, id, receive.completion, send.post);
        check_receiver(finder, id, send, receive);
    }
}

void find_message_waits(struct wait_finder *finder)
{
    const struct trace *trace = finder->trace;
    ARRAY_EACH (value, trace->used_values)
        finder->waits->guesses.has_blocking_sends |=
            operation_is_blocking_send(trace_value(trace, *value)->operation);
    for (uint32_t id = 0; id < trace_link_count(trace) && wait_finder_step(finder); id++) {
        struct link link = trace_link(trace, id);
        if (link_is_message(trace, &link))
            check_message(finder, id, &link);
    }
    for (uint32_t id = 0; id < mpi_probe_count(finder->facts) && wait_finder_step(finder); id++) {
        struct probe probe = mpi_probe(finder->facts, id);
        struct request send = mpi_message_request(trace, finder->facts, probe.link, SEND);
        finder->waits->guesses.probes += check_sender(finder, probe.link, probe.call, send.post);
    }
}
