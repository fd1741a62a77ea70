/* Says of each call that never ended which rank it was waiting for in vain. */
#include "import/mpi/tracker_internal.h"

static bool fits(const struct tracker *t, const struct posted_receive *receive,
                 const struct sent_message *sent)
{
    struct link_half half = builder_sent_half(t->builder, sent->link);
    if (half.container == NO_ID)
        return false;
    struct link_label label = builder_label_of(t->builder, half.label);
    return label.communicator == receive->communicator &&
           (receive->tag == ANY_TAG_POSTED ? label.tag != NO_NUMBER : receive->tag == label.tag) &&
           (receive->source == NO_ID || receive->source == t->threads.at[half.container].process);
}

/* An open receive with a wildcard takes the first message that no other has. */
static void meet_wildcards(const struct tracker *t, struct process *p)
{
    size_t first_free = 0;
    ARRAY_EACH (receive, p->receives) {
        while (first_free < p->inbox.count && p->inbox.at[first_free].is_taken)
            first_free++;
        for (size_t i = first_free; receive_is_open(receive) && !receive_is_exact(receive) &&
                                    !receive->is_met && i < p->inbox.count;
             i++)
            if (!p->inbox.at[i].is_taken && fits(t, receive, &p->inbox.at[i]))
                receive->is_met = p->inbox.at[i].is_taken = true;
    }
}

/* PEER_UNKNOWN if both ends are there, so that the transfer was under way. */
static struct call_peer peer_of(const struct tracker *t, const struct process *p,
                                const struct awaited_message *awaited)
{
    const struct call_peer none = {.role = PEER_UNKNOWN};
    if (awaited->side == RECEIVE) {
        const struct posted_receive *receive = &p->receives.at[awaited->index];
        int32_t rank =
            receive->source == NO_ID ? NO_RANK : t->processes.at[receive->source].is.rank;
        bool is_known = receive_is_open(receive) &&
                        (receive->source == NO_ID || t->processes.at[receive->source].is.is_read);
        return is_known && !receive->is_met
                   ? (struct call_peer){PEER_SENDER, rank, (int32_t)MAX(receive->tag, -1)}
                   : none;
    }
    const struct process *receiver = &t->processes.at[awaited->receiver];
    size_t place = receiver->inbox.count;
    while (place > 0 && receiver->inbox.at[place - 1].link != awaited->index)
        place--;
    if (place == 0 || receiver->inbox.at[place - 1].is_taken || !receiver->is.is_read)
        return none;
    return (struct call_peer){PEER_RECEIVER, receiver->is.rank,
                              (int32_t)CLAMP(awaited->tag, -1, INT32_MAX)};
}

/* A call that needs all its messages is held by any that is missing, and a missing sender says the
 * most. A call that needs only one is held if all are missing. */
static void settle_process(const struct tracker *t, const struct process *p)
{
    for (size_t first = 0, last = 0; first < p->awaited.count; first = last) {
        const struct awaited_message *call = &p->awaited.at[first];
        struct call_peer held_by = {.role = PEER_UNKNOWN};
        bool has_progress = false;
        for (; last < p->awaited.count && state_equals(p->awaited.at[last].call, call->call);
             last++) {
            struct call_peer peer = peer_of(t, p, &p->awaited.at[last]);
            has_progress |= peer.role == PEER_UNKNOWN;
            if (held_by.role == PEER_UNKNOWN ||
                (held_by.role == PEER_RECEIVER && peer.role == PEER_SENDER))
                held_by = peer;
        }
        if (!has_progress || !call->needs_only_one)
            builder_set_call_peer(t->builder, call->call, held_by);
    }
}

void open_calls_settle(struct tracker *t)
{
    bool has_open_calls = false;
    ARRAY_EACH (p, t->processes)
        has_open_calls |= p->awaited.count > 0;
    ARRAY_EACH (p, t->processes)
        if (has_open_calls)
            meet_wildcards(t, p);
    ARRAY_EACH (p, t->processes) {
        settle_process(t, p);
        ARRAY_FREE(p->awaited);
    }
}
