/* Follows a process's requests from their posting to their completion, and gathers its sends and
 * receives in the order of posting. pairing.c takes them from there. */
#include "import/otf2/loader.h"
#include "otf2/own_archive.h"

static uint32_t *request_slot(struct process_state *p, enum request_kind kind,
                              const struct mpi_event *e)
{
    return pair_map_at(&p->open[kind], (uint32_t)(e->record.request >> 32),
                       (uint32_t)e->record.request);
}

static uint32_t take_request(struct process_state *p, enum request_kind kind,
                             const struct mpi_event *e)
{
    return pair_map_take(&p->open[kind], (uint32_t)(e->record.request >> 32),
                         (uint32_t)e->record.request);
}

static uint32_t communicator_of(struct loader *l, const struct mpi_event *e)
{
    if (e->record.notes & NOTE_UNKNOWN_COMMUNICATOR)
        return NO_ID;
    return communicator_for(l, e->record.communicator,
                            l->definitions.locations.at[e->location].process);
}

/* The call gets the message's communicator too. */
static struct link_half half_of(struct loader *l, const struct mpi_event *e, enum link_role role)
{
    struct link_label label = {.tag = e->record.tag,
                               .bytes = e->record.bytes,
                               .owner = ROOT,
                               .type = role == LINK_MESSAGE ? l->message_type : l->transfer_type,
                               .value = l->link_values[role],
                               .fields = NO_ID,
                               .communicator = communicator_of(l, e),
                               .role = (uint16_t)role,
                               .inferred = (e->record.notes & NOTE_REPAIRED) != 0};
    if (e->operation != OP_NONE)
        builder_add_call_communicator(l->builder, e->call, label.communicator, NO_RANK);
    return (struct link_half){.at = e->at,
                              .container = l->locations[e->location].container,
                              .label = builder_label(l->builder, &label),
                              .state = e->call};
}

static void send_message(struct loader *l, struct process_state *p, const struct mpi_event *e)
{
    struct process_state *receiver = process_of_location(l, e->record.peer);
    struct link_half half = half_of(l, e, LINK_MESSAGE);
    uint32_t link = builder_start_link(l->builder, SEND, half);
    ARRAY_PUSH(receiver->inbox, (struct sent_message){.link = link,
                                                      .serial = e->record.serial,
                                                      .number = e->number,
                                                      .gaps = p->gaps,
                                                      .in_doubt = p->sends_in_doubt});
    if (e->kind == EVENT_ISEND) {
        builder_guess_no_requests(l->builder);
        *request_slot(p, REQUEST_SEND, e) = link;
    }
}

static void complete_send(struct loader *l, struct process_state *p, const struct mpi_event *e)
{
    uint32_t link = take_request(p, REQUEST_SEND, e);
    if (link == NO_ID || e->operation == OP_NONE)
        return;
    struct link_half sent = builder_link(l->builder, link).half[SEND];
    builder_add_call_communicator(l->builder, e->call,
                                  builder_label_of(l->builder, sent.label).communicator, NO_RANK);
    builder_state_request(
        l->builder, link, SEND,
        (struct request){.post = sent.state,
                         .completion = e->call,
                         .needs_receiver = e->record.notes & NOTE_NEEDS_RECEIVER,
                         .unknown_protocol =
                             !(e->record.notes & (NOTE_NEEDS_RECEIVER | NOTE_EAGER))});
}

static uint32_t add_receive(struct process_state *p, struct state_ref post)
{
    ARRAY_PUSH(p->receives,
               (struct posted_receive){.half.container = NO_ID, .post = post, .gaps = p->gaps});
    return (uint32_t)p->receives.count - 1;
}

static void post_receive(struct loader *l, struct process_state *p, const struct mpi_event *e)
{
    builder_guess_no_requests(l->builder);
    *request_slot(p, REQUEST_RECEIVE, e) =
        add_receive(p, e->operation != OP_NONE ? e->call : NO_STATE);
}

static void complete_receive(struct loader *l, struct process_state *p, const struct mpi_event *e)
{
    uint32_t place = e->kind == EVENT_IRECV_COMPLETE ? take_request(p, REQUEST_RECEIVE, e) : NO_ID;
    if (place == NO_ID)
        place = add_receive(p, NO_STATE);
    struct posted_receive *receive = &p->receives.at[place];
    receive->half = half_of(l, e, LINK_MESSAGE);
    receive->source = l->definitions.locations.at[e->record.peer].process;
    receive->serial = e->record.serial;
    receive->number = e->number;
    builder_add_call_communicator(l->builder, receive->post, communicator_of(l, e), NO_RANK);
}

static void cancel(struct loader *l, struct process_state *p, const struct mpi_event *e)
{
    uint32_t receive = take_request(p, REQUEST_RECEIVE, e);
    uint32_t link = receive == NO_ID ? take_request(p, REQUEST_SEND, e) : NO_ID;
    if (receive != NO_ID)
        p->receives.at[receive].is_cancelled = true;
    if (link != NO_ID)
        builder_drop_link(l->builder, link);
}

static void describe_collective(struct loader *l, const struct mpi_event *e, struct state_ref call)
{
    const struct definitions *d = &l->definitions;
    bool has_root = e->record.peer != NO_ID;
    builder_add_call_communicator(
        l->builder, call, communicator_of(l, e),
        has_root ? d->processes.at[d->locations.at[e->record.peer].process].rank : NO_RANK);
}

static bool holds_up_all_ranks(const struct definitions *d, const struct mpi_event *e)
{
    uint32_t world = definitions_find(d, DEF_GROUP_OF_PARADIGM, OTF2_PARADIGM_MPI);
    uint32_t group = d->communicators.at[e->record.communicator].groups[0];
    return (e->operation == OP_BARRIER || e->operation == OP_ALLREDUCE ||
            e->operation == OP_ALLGATHER || e->operation == OP_ALLTOALL) &&
           world != NO_ID &&
           d->groups.at[group].member_ids.count == d->groups.at[world].member_ids.count;
}

static void add_collective(struct loader *l, struct process_state *p, const struct mpi_event *e)
{
    if (e->operation != OP_NONE)
        describe_collective(l, e, e->call);
    if (l->producer->needs_clock_repair && holds_up_all_ranks(&l->definitions, e))
        ARRAY_PUSH(p->meetings, (struct span){e->call_began, e->at});
}

static void post_collective(struct process_state *p, const struct mpi_event *e)
{
    if (e->operation != OP_NONE) {
        *request_slot(p, REQUEST_COLLECTIVE, e) = (uint32_t)p->collective_posts.count;
        ARRAY_PUSH(p->collective_posts, e->call);
    }
}

static void complete_collective(struct loader *l, struct process_state *p,
                                const struct mpi_event *e)
{
    uint32_t place = take_request(p, REQUEST_COLLECTIVE, e);
    if (place == NO_ID)
        return;
    struct request request = {.post = p->collective_posts.at[place], .completion = e->call};
    describe_collective(l, e, request.post);
    if (e->operation == OP_NONE)
        return;
    if (!state_equals(request.post, request.completion))
        builder_add_call_communicator(l->builder, e->call, communicator_of(l, e), NO_RANK);
    builder_state_collective_request(l->builder, request);
}

/* Only the side that makes a transfer records it. Several can share an id, and end together. */
static void begin_transfer(struct loader *l, struct process_state *p, const struct mpi_event *e)
{
    if (!l->locations[e->record.peer].is_wanted)
        return;
    bool is_put = e->kind == EVENT_PUT;
    struct link_half own = half_of(l, e, is_put ? LINK_PUT : LINK_GET);
    struct link_half remote = {.at = e->at,
                               .container = location_container(l, e->record.peer),
                               .label = own.label,
                               .state = NO_STATE};
    uint32_t *latest = request_slot(p, REQUEST_TRANSFER, e);
    bool is_reused = *latest != NO_ID && p->transfers.at[*latest].is_complete;
    ARRAY_PUSH(p->transfers, (struct open_transfer){.link = builder_start_link(
                                                        l->builder, SEND, is_put ? own : remote),
                                                    .earlier = is_reused ? NO_ID : *latest,
                                                    .is_put = is_put,
                                                    .end = is_put ? remote : own});
    *latest = (uint32_t)p->transfers.count - 1;
}

/* A put may complete at its origin long before it lands, if the archive tells the two apart. */
static void complete_transfers(struct process_state *p, const struct mpi_event *e)
{
    bool has_landed = e->kind == EVENT_TRANSFER_LANDED;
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

static void doubt_messages(struct process_state *p, enum event_kind kind)
{
    p->gaps += kind == EVENT_GAP;
    p->sends_in_doubt |= kind != EVENT_RECEIVES_IN_DOUBT;
    if (kind != EVENT_SENDS_IN_DOUBT)
        p->first_receive_in_doubt = MIN(p->first_receive_in_doubt, p->receives.count);
}

static void apply(struct loader *l, struct process_state *p, const struct mpi_event *e)
{
    switch (e->kind) {
    case EVENT_SEND:
    case EVENT_ISEND:
        send_message(l, p, e);
        break;
    case EVENT_ISEND_COMPLETE:
        complete_send(l, p, e);
        break;
    case EVENT_IRECV:
        post_receive(l, p, e);
        break;
    case EVENT_RECEIVE:
    case EVENT_IRECV_COMPLETE:
        complete_receive(l, p, e);
        break;
    case EVENT_CANCEL:
        cancel(l, p, e);
        break;
    case EVENT_COLLECTIVE:
        add_collective(l, p, e);
        break;
    case EVENT_COLLECTIVE_REQUEST:
        post_collective(p, e);
        break;
    case EVENT_COLLECTIVE_COMPLETE:
        complete_collective(l, p, e);
        break;
    case EVENT_PUT:
    case EVENT_GET:
        begin_transfer(l, p, e);
        break;
    case EVENT_TRANSFER_COMPLETE:
    case EVENT_TRANSFER_LANDED:
        complete_transfers(p, e);
        break;
    default:
        doubt_messages(p, e->kind);
    }
}

void requests_add(struct loader *l, const struct mpi_event *event)
{
    struct process_state *process = process_of_location(l, event->location);
    if (process->has_threads)
        ARRAY_PUSH(process->deferred, *event);
    else
        apply(l, process, event);
}

static int compare_events(const void *left, const void *right)
{
    const struct mpi_event *a = left;
    const struct mpi_event *b = right;
    if (a->at != b->at)
        return COMPARE(a->at, b->at);
    return a->location != b->location ? COMPARE(a->location, b->location)
                                      : COMPARE(a->number, b->number);
}

void requests_end_process(struct loader *l, struct process_state *process)
{
    ARRAY_SORT_IF_NEEDED(process->deferred, compare_events);
    ARRAY_EACH (event, process->deferred)
        apply(l, process, event);
    ARRAY_EACH (transfer, process->transfers)
        builder_end_link(l->builder, transfer->link, transfer->end,
                         (struct origin){.kind = ORIGIN_FILE});
    /* A receive that never completes may have taken any message. */
    for (size_t i = 0; i < MIN(process->receives.count, process->first_receive_in_doubt); i++)
        if (process->receives.at[i].half.container == NO_ID &&
            !process->receives.at[i].is_cancelled)
            process->first_receive_in_doubt = i;

    ARRAY_FREE(process->deferred);
    ARRAY_FREE(process->transfers);
    ARRAY_FREE(process->collective_posts);
    for (enum request_kind kind = 0; kind < REQUEST_KINDS; kind++)
        pair_map_free(&process->open[kind]);
}
