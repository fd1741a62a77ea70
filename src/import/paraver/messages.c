/* A message's record has both of its ends, and times that tie each to its calls. It comes before
 * those calls have been read, so it waits for them here. */
#include "import/paraver/loader.h"

#include "base/search.h"

enum { FEWEST_TO_BIND = 4096 };

/* So many calls can share an instant, where times are coarse or simulated. */
enum { MOST_AT_AN_INSTANT = 256 };

static bool posts(enum side side, enum operation operation)
{
    enum family family = operations[operation].family;
    return family == FAMILY_START || family == FAMILY_SEND_RECEIVE ||
           family == (side == SEND ? FAMILY_SEND : FAMILY_RECEIVE);
}

/* A message is posted at the entry of its call, but at the exit of an Irecv. All but a Startall
 * have one message on each side. */
static int fitness_to_post(const struct call *call, enum side side, time_ns at)
{
    if (!posts(side, call->operation))
        return side == RECEIVE && operation_completes_requests(call->operation) ? 2 : 1;
    bool is_at_exit = side == RECEIVE && operations[call->operation].nonblocking;
    bool is_free = !call->has_end[side] || call->operation == OP_STARTALL;
    return 3 + 2 * is_free + (at == (is_at_exit ? call->span.to : call->span.from));
}

/* A request is seen complete at the exit of its Wait, or inside it. */
static int fitness_to_complete(const struct call *call, enum side side, time_ns at)
{
    if (!operation_completes_requests(call->operation))
        return 0;
    bool is_free = !call->has_end[side] || operations[call->operation].completes_several;
    return 1 + 2 * is_free + (at > call->span.from || at == call->span.to);
}

/* The first of the fittest calls at that time. NULL if there is none. */
static struct call *call_at(const struct thread *thread, enum side side, time_ns at,
                            int (*fitness)(const struct call *call, enum side side, time_ns at))
{
    struct call *calls = thread->calls.at;
    struct call *best = NULL;
    int best_fitness = 0;
    size_t first = LOWER_BOUND(i, thread->calls.count, calls[i].span.to < at);
    size_t end = MIN(thread->calls.count, first + MOST_AT_AN_INSTANT);
    for (size_t i = first; i < end && calls[i].span.from <= at; i++) {
        int own = fitness(&calls[i], side, at);
        best = own > best_fitness ? &calls[i] : best;
        best_fitness = MAX(best_fitness, own);
    }
    if (best)
        best->has_end[side] = true;
    return best;
}

/* Dimemas gives times on the wire, which can lie outside their calls. */
static void track(struct paraver *p, struct mpi_event event, const struct thread *thread,
                  const struct call *call)
{
    event.container = thread->stack.container;
    event.operation = call ? call->operation : OP_NONE;
    event.call = call ? call->state : NO_STATE;
    event.at = call ? CLAMP(event.at, call->span.from, call->span.to) : event.at;
    tracker_add(p->tracker, &event);
}

static void bind_receive(struct paraver *p, const struct message *message, struct mpi_event event)
{
    const struct thread *receiver = &p->threads.at[message->threads[RECEIVE]];
    const struct call *call = call_at(receiver, RECEIVE, message->posted, fitness_to_post);
    bool is_posted = call && posts(RECEIVE, call->operation);
    event.kind = TRACKED_RECEIVE;
    event.peer = p->threads.at[message->threads[SEND]].task;
    event.at = message->arrived;
    if (is_posted && operations[call->operation].nonblocking) {
        event.kind = TRACKED_IRECV;
        track(p, event, receiver, call);
        event.kind = TRACKED_IRECV_COMPLETE;
    }
    if (!call || event.kind == TRACKED_IRECV_COMPLETE ||
        !(is_posted || operation_completes_requests(call->operation)))
        call = call_at(receiver, RECEIVE, message->arrived, fitness_to_complete);
    track(p, event, receiver, call);
}

/* An end that lies past what its thread has in the file was lost with the rest of the file. */
static void bind(struct paraver *p, const struct message *message)
{
    struct thread *sender = &p->threads.at[message->threads[SEND]];
    const struct thread *receiver = &p->threads.at[message->threads[RECEIVE]];
    struct mpi_event event = {.kind = TRACKED_SEND,
                              .at = message->sent,
                              .number = message->line,
                              .tag = message->tag,
                              .bytes = message->bytes,
                              .communicator = NO_ID,
                              .peer = receiver->task,
                              .serial = p->bound_count++};
    if (sender->stack.container == NO_ID)
        thread_advance(p, sender, message->sent);
    track(p, event, sender, call_at(sender, SEND, message->sent, fitness_to_post));
    if (receiver->stack.container != NO_ID && message->arrived <= receiver->now)
        bind_receive(p, message, event);
}

static bool is_past(const struct paraver *p, const struct message *message)
{
    const struct thread *sender = &p->threads.at[message->threads[SEND]];
    const struct thread *receiver = &p->threads.at[message->threads[RECEIVE]];
    return sender->stack.container != NO_ID && receiver->stack.container != NO_ID &&
           sender->now > message->sent && receiver->now > MAX(message->posted, message->arrived);
}

void messages_bind(struct paraver *p, bool has_ended)
{
    size_t kept = 0;
    ARRAY_EACH (message, p->messages)
        if (has_ended || is_past(p, message))
            bind(p, message);
        else
            p->messages.at[kept++] = *message;
    p->messages.count = kept;
    p->next_binding = 2 * kept + FEWEST_TO_BIND;
}

void messages_add(struct paraver *p, struct message message)
{
    ARRAY_PUSH(p->messages, message);
    if (p->messages.count >= p->next_binding)
        messages_bind(p, false);
}
