/* Follows a process's requests from their posting to their completion, and gathers its sends and
 * receives in the order of posting. pairing.c takes them from there. */
#include "import/mpi/tracker_internal.h"

static uint32_t *request_slot(struct process *p, enum request_kind kind, const struct mpi_event *e)
{
    return pair_map_at_wide(&p->open[kind], e->request);
}

static uint32_t take_request(struct process *p, enum request_kind kind, const struct mpi_event *e)
{
    return pair_map_take_wide(&p->open[kind], e->request);
}

/* The call gets the message's communicator too. */
static struct link_half half_of(struct tracker *t, const struct mpi_event *e, enum link_role role)
{
    struct link_label label = {.tag = e->tag,
                               .bytes = e->bytes,
                               .owner = ROOT,
                               .type = role == LINK_MESSAGE ? t->message_type : t->transfer_type,
                               .value = t->link_values[role],
                               .fields = NO_ID,
                               .communicator = e->communicator,
                               .role = (uint16_t)role,
                               .inferred = e->is_repaired};
    if (e->operation != OP_NONE)
        builder_add_call_communicator(t->builder, e->call, label.communicator, NO_RANK);
    return (struct link_half){.at = e->at,
                              .container = e->container,
                              .label = builder_label(t->builder, &label),
                              .state = e->call};
}

static void send_message(struct tracker *t, struct process *p, const struct mpi_event *e)
{
    struct process *receiver = &t->processes.at[e->peer];
    struct link_half half = half_of(t, e, LINK_MESSAGE);
    uint32_t link = builder_start_link(t->builder, SEND, half);
    ARRAY_PUSH(receiver->inbox, (struct sent_message){.link = link,
                                                      .container = half.container,
                                                      .label = half.label,
                                                      .serial = e->serial,
                                                      .number = e->number,
                                                      .gaps = p->gaps,
                                                      .in_doubt = p->sends_in_doubt});
    if (e->kind == TRACKED_ISEND) {
        builder_guess_no_requests(t->builder);
        *request_slot(p, REQUEST_SEND, e) = link;
    } else {
        p->last_send = (struct awaited_message){e->call, SEND, link, e->peer, e->tag, false};
    }
}

static void complete_send(struct tracker *t, struct process *p, const struct mpi_event *e)
{
    uint32_t link = take_request(p, REQUEST_SEND, e);
    if (link == NO_ID || e->operation == OP_NONE)
        return;
    struct link_half sent = builder_sent_half(t->builder, link);
    builder_add_call_communicator(t->builder, e->call,
                                  builder_label_of(t->builder, sent.label).communicator, NO_RANK);
    builder_state_request(t->builder, link, SEND,
                          (struct request){.post = sent.state,
                                           .completion = e->call,
                                           .needs_receiver = e->protocol == PROTOCOL_IS_RENDEZVOUS,
                                           .unknown_protocol = e->protocol == PROTOCOL_UNKNOWN});
}

static uint32_t add_receive(struct process *p, struct state_ref post)
{
    ARRAY_PUSH(p->receives,
               (struct posted_receive){
                   .half.container = NO_ID, .post = post, .gaps = p->gaps, .communicator = NO_ID});
    return (uint32_t)p->receives.count - 1;
}

static void post_receive(struct tracker *t, struct process *p, const struct mpi_event *e)
{
    builder_guess_no_requests(t->builder);
    uint32_t *place = request_slot(p, REQUEST_RECEIVE, e);
    *place = e->kind == TRACKED_IMRECV && *place != NO_ID ? *place : add_receive(p, NO_STATE);
    struct posted_receive *receive = &p->receives.at[*place];
    receive->post = e->operation != OP_NONE ? e->call : NO_STATE;
    receive->source = e->peer;
    receive->communicator = e->communicator;
    receive->tag = e->tag;
}

static void complete_receive(struct tracker *t, struct process *p, const struct mpi_event *e)
{
    uint32_t place =
        e->kind == TRACKED_IRECV_COMPLETE ? take_request(p, REQUEST_RECEIVE, e) : NO_ID;
    if (place == NO_ID)
        place = add_receive(p, NO_STATE);
    struct posted_receive *receive = &p->receives.at[place];
    receive->half = half_of(t, e, LINK_MESSAGE);
    receive->source = e->peer;
    receive->serial = e->serial;
    receive->number = e->number;
    builder_add_call_communicator(t->builder, receive->post, e->communicator, NO_RANK);
}

static void cancel(struct tracker *t, struct process *p, const struct mpi_event *e)
{
    uint32_t receive = take_request(p, REQUEST_RECEIVE, e);
    uint32_t link = receive == NO_ID ? take_request(p, REQUEST_SEND, e) : NO_ID;
    if (receive != NO_ID)
        p->receives.at[receive].is_cancelled = true;
    if (link != NO_ID)
        builder_drop_link(t->builder, link);
    t->has_cancelled_sends |= link != NO_ID;
}

/* The model holds totals over all peers. A tool that gives blocks does so in both directions of a
 * reduction, and may give the total of what it gathers. Alltoallv has no one block. */
static void set_sizes(struct tracker *t, const struct mpi_event *e, struct state_ref call)
{
    enum operation op = e->operation;
    bool is_scan = operations[op].family == FAMILY_SCAN;
    bool reduces = op == OP_ALLREDUCE || op == OP_IALLREDUCE || is_scan;
    bool exchanges = op == OP_ALLTOALL || op == OP_IALLTOALL;
    bool gathers =
        op == OP_ALLGATHER || op == OP_IALLGATHER || op == OP_ALLGATHERV || op == OP_IALLGATHERV;
    int64_t sent = e->bytes;
    int64_t received = e->received;
    if (t->setup.producer->sends_in_blocks && (reduces || exchanges || gathers)) {
        int64_t peers = e->communicator == NO_ID
                            ? t->ranks
                            : builder_communicator_size(t->builder, e->communicator);
        int64_t most = INT64_MAX / MAX(peers, 1);
        peers -= op == OP_EXSCAN || op == OP_IEXSCAN;
        received = reduces || t->setup.producer->receives_in_blocks
                       ? CLAMP(received, 0, most) * peers
                       : received;
        sent = exchanges ? received : CLAMP(sent, 0, most) * peers;
    }
    builder_set_collective_sizes(t->builder, call, sent, received);
}

static void describe_collective(struct tracker *t, const struct mpi_event *e, struct state_ref call)
{
    builder_add_call_communicator(t->builder, call, e->communicator,
                                  e->peer != NO_ID ? t->processes.at[e->peer].is.rank : NO_RANK);
    if (e->bytes != NO_NUMBER)
        set_sizes(t, e, call);
}

static bool holds_up_all_ranks(const struct tracker *t, const struct mpi_event *e)
{
    return operation_holds_up_all(e->operation) && e->at > e->call_began &&
           e->communicator != NO_ID &&
           builder_communicator_size(t->builder, e->communicator) == t->ranks;
}

static void add_collective(struct tracker *t, struct process *p, const struct mpi_event *e)
{
    if (e->operation != OP_NONE)
        describe_collective(t, e, e->call);
    if (!holds_up_all_ranks(t, e))
        return;
    p->last_meeting = (struct span){e->call_began, e->at};
    if (p->meeting_count++ == 0)
        p->first_meeting = p->last_meeting;
}

static void post_collective(struct process *p, const struct mpi_event *e)
{
    if (e->operation != OP_NONE) {
        *request_slot(p, REQUEST_COLLECTIVE, e) = (uint32_t)p->collective_posts.count;
        ARRAY_PUSH(p->collective_posts, e->call);
    }
}

static void complete_collective(struct tracker *t, struct process *p, const struct mpi_event *e)
{
    uint32_t place = take_request(p, REQUEST_COLLECTIVE, e);
    if (place == NO_ID)
        return;
    struct request request = {.post = p->collective_posts.at[place], .completion = e->call};
    describe_collective(t, e, request.post);
    if (e->operation == OP_NONE)
        return;
    if (!state_equals(request.post, request.completion))
        builder_add_call_communicator(t->builder, e->call, e->communicator, NO_RANK);
    builder_state_collective_request(t->builder, request);
}

/* Only the side that makes a transfer records it. Several can share an id, and end together. */
static void begin_transfer(struct tracker *t, struct process *p, const struct mpi_event *e)
{
    if (!t->processes.at[e->peer].is.is_read)
        return;
    bool is_put = e->kind == TRACKED_PUT;
    struct link_half own = half_of(t, e, is_put ? LINK_PUT : LINK_GET);
    struct link_half remote = {
        .at = e->at, .container = e->remote, .label = own.label, .state = NO_STATE};
    uint32_t *latest = request_slot(p, REQUEST_TRANSFER, e);
    bool is_reused = *latest != NO_ID && p->transfers.at[*latest].is_complete;
    ARRAY_PUSH(p->transfers, (struct open_transfer){.link = builder_start_link(
                                                        t->builder, SEND, is_put ? own : remote),
                                                    .earlier = is_reused ? NO_ID : *latest,
                                                    .is_put = is_put,
                                                    .end = is_put ? remote : own});
    *latest = (uint32_t)p->transfers.count - 1;
}

/* A put may complete at its origin long before it lands, if the archive tells the two apart. */
static void complete_transfers(struct process *p, const struct mpi_event *e)
{
    bool has_landed = e->kind == TRACKED_TRANSFER_LANDED;
    uint32_t id =
        has_landed ? take_request(p, REQUEST_TRANSFER, e) : *request_slot(p, REQUEST_TRANSFER, e);
    for (; id != NO_ID; id = p->transfers.at[id].earlier) {
        struct open_transfer *transfer = &p->transfers.at[id];
        if (!transfer->is_complete || (has_landed && transfer->is_put))
            transfer->end.at = e->at;
        else if (!has_landed)
            return;
        transfer->is_complete = true;
    }
}

static void await(struct process *p, const struct mpi_event *e)
{
    uint32_t receive = pair_map_get_wide(&p->open[REQUEST_RECEIVE], e->request);
    uint32_t link = pair_map_get_wide(&p->open[REQUEST_SEND], e->request);
    bool needs_only_one = e->operation == OP_WAITANY || e->operation == OP_WAITSOME ||
                          e->operation == OP_TESTANY || e->operation == OP_TESTSOME;
    if (state_exists(e->call) && state_equals(p->last_send.call, e->call))
        ARRAY_PUSH(p->awaited, p->last_send);
    else if (receive != NO_ID || (link != NO_ID && e->peer != NO_ID))
        ARRAY_PUSH(p->awaited, (struct awaited_message){e->call, receive != NO_ID ? RECEIVE : SEND,
                                                        receive != NO_ID ? receive : link, e->peer,
                                                        e->tag, needs_only_one});
}

static void doubt_messages(struct process *p, enum mpi_event_kind kind)
{
    p->gaps += kind == TRACKED_GAP;
    p->sends_in_doubt |= kind != TRACKED_RECEIVES_IN_DOUBT;
    if (kind != TRACKED_SENDS_IN_DOUBT)
        p->first_receive_in_doubt = MIN(p->first_receive_in_doubt, p->receives.count);
}

static void apply(struct tracker *t, struct process *p, const struct mpi_event *e)
{
    switch (e->kind) {
    case TRACKED_SEND:
    case TRACKED_ISEND:
        send_message(t, p, e);
        break;
    case TRACKED_ISEND_COMPLETE:
        complete_send(t, p, e);
        break;
    case TRACKED_IRECV:
    case TRACKED_IMRECV:
        post_receive(t, p, e);
        break;
    case TRACKED_RECEIVE:
    case TRACKED_IRECV_COMPLETE:
        complete_receive(t, p, e);
        break;
    case TRACKED_CANCEL:
        cancel(t, p, e);
        break;
    case TRACKED_COLLECTIVE:
        add_collective(t, p, e);
        break;
    case TRACKED_COLLECTIVE_REQUEST:
        post_collective(p, e);
        break;
    case TRACKED_COLLECTIVE_COMPLETE:
        complete_collective(t, p, e);
        break;
    case TRACKED_PUT:
    case TRACKED_GET:
        begin_transfer(t, p, e);
        break;
    case TRACKED_TRANSFER_COMPLETE:
    case TRACKED_TRANSFER_LANDED:
        complete_transfers(p, e);
        break;
    case TRACKED_AWAIT:
        await(p, e);
        break;
    default:
        doubt_messages(p, e->kind);
    }
}

void tracker_add(struct tracker *tracker, const struct mpi_event *event)
{
    struct process *process = &tracker->processes.at[tracker->threads.at[event->container].process];
    if (process->is.has_threads)
        ARRAY_PUSH(process->deferred, *event);
    else
        apply(tracker, process, event);
}

static int compare_events(const void *left, const void *right)
{
    const struct mpi_event *a = left;
    const struct mpi_event *b = right;
    if (a->at != b->at)
        return COMPARE(a->at, b->at);
    return a->container != b->container ? COMPARE(a->container, b->container)
                                        : COMPARE(a->number, b->number);
}

void tracker_end_process(struct tracker *tracker, uint32_t id)
{
    struct tracker *t = tracker;
    struct process *process = &t->processes.at[id];
    ARRAY_SORT_IF_NEEDED(process->deferred, compare_events);
    ARRAY_EACH (event, process->deferred)
        apply(t, process, event);
    ARRAY_EACH (transfer, process->transfers)
        builder_end_link(t->builder, transfer->link, transfer->end,
                         (struct origin){.kind = ORIGIN_FILE});
    /* A receive that never completes may have taken any message, unless its envelope is known. */
    for (size_t i = 0; i < MIN(process->receives.count, process->first_receive_in_doubt); i++)
        if (process->receives.at[i].half.container == NO_ID &&
            !process->receives.at[i].is_cancelled && process->receives.at[i].communicator == NO_ID)
            process->first_receive_in_doubt = i;

    ARRAY_FREE(process->deferred);
    ARRAY_FREE(process->transfers);
    ARRAY_FREE(process->collective_posts);
    for (enum request_kind kind = 0; kind < REQUEST_KINDS; kind++)
        pair_map_free(&process->open[kind]);
    pairing_end_process(t, id);
}
