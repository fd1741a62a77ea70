/* SimGrid writes no end for a receive that a Test completes, and numbers the later ends as if that
 * receive had taken no message. Such a silent receive shows as an Irecv without an end, and as a
 * send that is left over. */
#include "import/producers/repair_internal.h"

#include "model/query/call_walk.h"

/* The messages to one rank. */
struct inbox {
    loose_halves *halves;
    const uint32_t *order; /* of its sends, by channel and then in the order of sending */
    size_t count;
    ARRAY(struct posting) irecvs;
    bool has_tests;
};

struct posting {
    time_ns at;
    uint32_t index; /* of its call */
    uint32_t half;  /* NO_ID for a silent receive */
};

static bool is_test(enum operation operation)
{
    return operations[operation].family == FAMILY_TEST;
}

bool repair_may_have_tested_receives(const struct trace *trace)
{
    return trace_has_call(trace, is_test) && trace_has_call(trace, operation_posts_receive);
}

static bool is_live_send(const struct loose_half *half)
{
    return half->side == SEND && !half->dropped;
}

static int compare_sends(const struct loose_half *a, const struct loose_half *b)
{
    if (is_live_send(a) != is_live_send(b))
        return is_live_send(a) ? -1 : 1;
    if (a->envelope.destination != b->envelope.destination)
        return COMPARE(a->envelope.destination, b->envelope.destination);
    return a->channel != b->channel ? COMPARE(a->channel, b->channel)
                                    : COMPARE(a->half.at, b->half.at);
}

static int compare_postings(const void *left, const void *right)
{
    const struct posting *a = left;
    const struct posting *b = right;
    return a->at != b->at ? COMPARE(a->at, b->at) : COMPARE(a->index, b->index);
}

static struct loose_half *send_at(const struct inbox *inbox, size_t place)
{
    return &inbox->halves->at[inbox->order[place]];
}

static struct posting posting_of(const struct inbox *inbox, uint32_t receive)
{
    const struct loose_half *half = &inbox->halves->at[receive];
    return (struct posting){half->posted, half->posted_index, receive};
}

static void list_irecvs(struct inbox *inbox, const struct trace *trace, uint32_t container)
{
    struct call_walk walk = call_walk_begin(trace, container);
    while (call_walk_next(&walk)) {
        inbox->has_tests |= is_test(walk.operation);
        if (operation_posts_receive(walk.operation))
            ARRAY_PUSH(inbox->irecvs, (struct posting){walk.span.from, walk.call.index, NO_ID});
    }
    call_walk_free(&walk);
}

static struct index_range channel_from(const struct inbox *inbox, size_t first)
{
    size_t last = first;
    while (last < inbox->count && send_at(inbox, last)->channel == send_at(inbox, first)->channel)
        last++;
    return (struct index_range){first, last};
}

static size_t count_left_over(const struct inbox *inbox, struct index_range sends)
{
    size_t count = 0;
    for (size_t i = sends.first; i < sends.last; i++)
        count += send_at(inbox, i)->partner == NO_ID;
    return count;
}

/* Each Irecv took one of these sends, so MPI's order of posting says which. False, changing
 * nothing, if a message would then arrive before it was sent. */
static bool pair_around_irecvs(const struct inbox *inbox, struct index_range sends)
{
    ARRAY(struct posting) receives = {0};
    ARRAY_EACH (irecv, inbox->irecvs)
        ARRAY_PUSH(receives, *irecv);
    for (size_t i = sends.first; i < sends.last; i++)
        if (send_at(inbox, i)->partner != NO_ID)
            ARRAY_PUSH(receives, posting_of(inbox, send_at(inbox, i)->partner));
    ARRAY_SORT(receives, compare_postings);
    bool is_possible = true;
    for (size_t i = 0; i < receives.count; i++)
        is_possible &=
            receives.at[i].half == NO_ID || send_at(inbox, sends.first + i)->half.at <=
                                                inbox->halves->at[receives.at[i].half].half.at;
    for (size_t i = 0; is_possible && i < receives.count; i++) {
        send_at(inbox, sends.first + i)->partner = receives.at[i].half;
        if (receives.at[i].half != NO_ID)
            inbox->halves->at[receives.at[i].half].partner = inbox->order[sends.first + i];
    }
    ARRAY_FREE(receives);
    return is_possible;
}

/* Any receive that was posted since the first Irecv may have a later message than it seems to. */
static void part_later_pairs(const struct inbox *inbox, struct index_range sends)
{
    for (size_t i = sends.first; i < sends.last; i++) {
        struct loose_half *send = send_at(inbox, i);
        if (send->partner == NO_ID)
            continue;
        struct posting posted = posting_of(inbox, send->partner);
        if (compare_postings(&posted, &inbox->irecvs.at[0]) >= 0)
            send->partner = inbox->halves->at[send->partner].partner = NO_ID;
    }
}

/* The pairs are certain only if all Irecvs are silent, and all took their messages from one
 * channel. */
static void repair_inbox(const struct inbox *inbox, const struct trace *trace)
{
    size_t waited = 0;
    for (size_t i = 0; i < inbox->count; i++)
        waited += send_at(inbox, i)->partner != NO_ID &&
                  operation_completes_requests(trace_state_operation(
                      trace, inbox->halves->at[send_at(inbox, i)->partner].half.state));
    if (!inbox->has_tests || waited >= inbox->irecvs.count)
        return;
    size_t in_all = count_left_over(inbox, (struct index_range){0, inbox->count});
    for (struct index_range sends = {0}; sends.last < inbox->count;) {
        sends = channel_from(inbox, sends.last);
        size_t left_over = count_left_over(inbox, sends);
        bool is_certain = waited == 0 && left_over == in_all && left_over == inbox->irecvs.count;
        if (left_over > 0 && !(is_certain && pair_around_irecvs(inbox, sends)))
            part_later_pairs(inbox, sends);
    }
}

/* Only an end names the container of a rank, and an inbox without one has no pair to correct. */
static uint32_t receiver_of(const struct inbox *inbox)
{
    for (size_t i = 0; i < inbox->count; i++)
        if (send_at(inbox, i)->partner != NO_ID)
            return inbox->halves->at[send_at(inbox, i)->partner].half.container;
    return NO_ID;
}

void repair_tested_receives(const struct trace *trace, loose_halves *halves)
{
    if (!repair_may_have_tested_receives(trace))
        return;
    uint32_t *order = repair_sorted(halves, compare_sends);
    for (size_t first = 0; first < halves->count && is_live_send(&halves->at[order[first]]);) {
        struct inbox inbox = {.halves = halves, .order = order + first};
        while (first + inbox.count < halves->count && is_live_send(send_at(&inbox, inbox.count)) &&
               send_at(&inbox, inbox.count)->envelope.destination ==
                   send_at(&inbox, 0)->envelope.destination)
            inbox.count++;
        if (receiver_of(&inbox) != NO_ID) {
            list_irecvs(&inbox, trace, receiver_of(&inbox));
            repair_inbox(&inbox, trace);
        }
        ARRAY_FREE(inbox.irecvs);
        first += inbox.count;
    }
    memory_free(order);
}
