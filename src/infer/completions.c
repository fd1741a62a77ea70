/* Gathers each container's Waits and open requests for the rules in completion_rules.c, and keeps
 * what they guess. */
#include "infer/steps.h"

#include "base/parallel.h"
#include "infer/completion_rules.h"
#include "infer/message_ends.h"

struct completion_guessing {
    const struct trace *trace;
    struct mpi_facts *facts;
    struct message_ends sends;
    posted_requests *collectives; /* by container */
    size_t *first_state;          /* by level: where its states start in `receives` */
    atomic_bool *receives;        /* whether the state posts or completes a receive */
    bool needs_partners; /* of sends, since not every Wait is sure to complete the oldest */
    bool has_isendrecv;
    atomic_bool
        receives_are_lost; /* the trace lacks receives, so a Wait may have received unseen */
};

static void mark(struct completion_guessing *g, struct state_ref call)
{
    if (state_exists(call))
        atomic_store_explicit(&g->receives[g->first_state[call.level] + call.index], true,
                              memory_order_relaxed);
}

static bool receives(const struct completion_guessing *g, struct state_ref call)
{
    return g->receives[g->first_state[call.level] + call.index];
}

static bool is_isendrecv(enum operation operation)
{
    return operation_sends(operation) && operation_posts_receive(operation);
}

static void mark_receiving_calls(void *context, size_t first, size_t last)
{
    struct completion_guessing *g = context;
    for (uint32_t id = (uint32_t)first; id < last; id++) {
        struct link link = trace_link(g->trace, id);
        if (!link_is_message(g->trace, &link))
            continue;
        if (!link_has(&link, RECEIVE))
            g->receives_are_lost = true;
        mark(g, trace_call_around(g->trace, link.half[RECEIVE].state));
        /* A Wait that is known to complete a send is no candidate either. */
        if (trace_states_sends(g->trace))
            mark(g, mpi_message_request(g->facts, id, SEND).completion);
        if (g->has_isendrecv)
            mark(g, mpi_message_request(g->facts, id, RECEIVE).post);
    }
}

static void add_collective(struct completion_guessing *g, struct collective collective)
{
    uint32_t end = collective.first_member + collective.member_count;
    time_ns last_came = TIME_MIN;
    for (uint32_t member = collective.first_member; member < end; member++) {
        struct span posted = trace_state_span(g->trace, g->facts->members.at[member].post);
        last_came = MAX(last_came, posted.from);
    }
    for (uint32_t member = collective.first_member; member < end; member++) {
        struct state_ref post = g->facts->members.at[member].post;
        posted_requests *own = &g->collectives[trace_level_container(g->trace, post.level)];
        ARRAY_PUSH(*own, (struct posted_request){.id = member,
                                                 .post = post,
                                                 .posted = trace_state_span(g->trace, post),
                                                 .partner_came = last_came,
                                                 .needs_partner =
                                                     operations[collective.operation].family ==
                                                     FAMILY_ALL_TO_ALL});
    }
}

/* Isend and its kin, and the Start of a persistent request. */
static bool posts_send(enum operation operation)
{
    return operations[operation].nonblocking &&
           (operation_sends(operation) || operations[operation].family == FAMILY_START);
}

static posted_requests list_sends(const struct completion_guessing *g, size_t container)
{
    posted_requests sends = {0};
    ARRAY_RESERVE(sends, g->sends.first[container + 1] - g->sends.first[container]);
    for (uint32_t i = g->sends.first[container]; i < g->sends.first[container + 1]; i++) {
        uint32_t link = message_ends_take(g->trace, &g->sends, i);
        struct state_ref post = mpi_message_request(g->facts, link, SEND).post;
        enum operation operation = trace_state_operation(g->trace, post);
        if (!posts_send(operation) || receives(g, post)) /* an Isendrecv ends with its receive */
            continue;
        bool is_synchronous = operations[operation].send_mode == SEND_SYNCHRONOUS;
        struct state_ref receive = g->needs_partners || is_synchronous
                                       ? mpi_message_request(g->facts, link, RECEIVE).post
                                       : NO_STATE;
        struct span posted = trace_state_span(g->trace, post);
        ARRAY_PUSH(sends, (struct posted_request){.id = link,
                                                  .post = post,
                                                  .posted = posted,
                                                  .partner_came =
                                                      state_exists(receive)
                                                          ? trace_state_span(g->trace, receive).from
                                                          : posted.from,
                                                  .needs_partner = is_synchronous});
    }
    return sends;
}

/* An eager send completes without its receiver, and a trace does not say which sends are eager. So
 * a send is assumed to be a rendezvous only if nothing else explains the length of its Wait. */
static bool needs_receiver(const struct completion_guessing *g, const struct posted_request *send)
{
    enum send_mode mode = operations[trace_state_operation(g->trace, send->post)].send_mode;
    const struct completing_call *call = send->completion;
    if (mode != SEND_STANDARD)
        return mode == SEND_SYNCHRONOUS;
    return operations[call->operation].family == FAMILY_WAIT && !call->receives &&
           !g->receives_are_lost && !call->completes_collective;
}

static void guess_for_container(void *context, size_t container)
{
    const struct completion_guessing *g = context;
    posted_requests *collectives = &g->collectives[container];
    posted_requests sends =
        trace_states_sends(g->trace) ? (posted_requests){0} : list_sends(g, container);
    completing_calls calls = list_completing_calls(g->trace, (uint32_t)container);
    ARRAY_EACH (call, calls)
        call->receives = receives(g, call->call);

    guess_completions(&calls, &sends, collectives);
    ARRAY_EACH (member, *collectives)
        if (member->completion)
            g->facts->members.at[member->id] = (struct request){
                .post = member->post, .completion = member->completion->call, .guessed = true};
    ARRAY_EACH (send, sends)
        if (send->completion)
            facts_set_request(g->facts, send->id, SEND,
                              (struct request){.post = send->post,
                                               .completion = send->completion->call,
                                               .guessed = true,
                                               .needs_receiver = needs_receiver(g, send),
                                               .unknown_protocol = true});

    ARRAY_FREE(calls);
    ARRAY_FREE(sends);
}

static bool posts_collective(enum operation operation)
{
    return operation_is_collective(operation) && operations[operation].nonblocking;
}

static bool leaves_a_choice(enum operation operation)
{
    return posts_collective(operation) || operation == OP_WAITSOME ||
           operations[operation].family == FAMILY_TEST;
}

void infer_completions(const struct trace *trace, struct mpi_facts *facts, struct watch *watch)
{
    /* Some producers state the requests of messages, and not those of collectives. */
    bool guesses_collectives = trace_stated_collective_request_count(trace) == 0 &&
                               trace_has_call(trace, posts_collective);
    if ((trace_states_sends(trace) && !guesses_collectives) ||
        !trace_has_call(trace, operation_completes_requests))
        return;
    struct completion_guessing g = {.trace = trace,
                                    .facts = facts,
                                    .sends = message_ends_list(trace, SEND),
                                    .collectives =
                                        NEW(posted_requests, trace_container_count(trace)),
                                    .needs_partners = trace_has_call(trace, leaves_a_choice),
                                    .first_state = trace_number_states(trace),
                                    .receives = NEW(atomic_bool, trace->state_count),
                                    .has_isendrecv = trace_has_call(trace, is_isendrecv)};
    parallel_ranges(watch, trace_link_count(trace), mark_receiving_calls, &g);
    for (uint32_t id = 0; id < facts->collectives.count; id++)
        if (posts_collective(facts->collectives.at[id].operation))
            add_collective(&g, facts->collectives.at[id]);
    facts_reserve_requests(facts, SEND);
    parallel_watch_each(watch, trace_container_count(trace), trace->state_count,
                        guess_for_container, &g);

    memory_free(g.first_state);
    memory_free(g.receives);
    for (uint32_t id = 0; id < trace_container_count(trace); id++)
        ARRAY_FREE(g.collectives[id]);
    memory_free(g.collectives);
    message_ends_free(&g.sends);
}
