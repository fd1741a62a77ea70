/* Messages, requests and collectives as OTF2's records. A non-blocking end whose request the trace
 * does not state is written as a blocking one in its call, as TAU writes it. */
#include "export/otf2/writer.h"

static OTF2_AttributeList *with_notes(struct archive_writer *w, uint32_t notes)
{
    if (notes != 0)
        OTF2_AttributeList_AddUint32(w->attributes, ATTRIBUTE_NOTES, notes);
    return w->attributes;
}

static OTF2_CollectiveOp collective_kind(enum operation operation)
{
    static const struct {
        enum operation blocking, nonblocking;
        OTF2_CollectiveOp kind;
    } kinds[] = {
#define BOTH(name)                                                                                 \
    {.blocking = OP_##name, .nonblocking = OP_I##name, .kind = OTF2_COLLECTIVE_OP_##name}
        BOTH(BARRIER),
        BOTH(BCAST),
        BOTH(GATHER),
        BOTH(GATHERV),
        BOTH(SCATTER),
        BOTH(SCATTERV),
        BOTH(ALLGATHER),
        BOTH(ALLGATHERV),
        BOTH(ALLTOALL),
        BOTH(ALLTOALLV),
        BOTH(ALLTOALLW),
        BOTH(ALLREDUCE),
        BOTH(REDUCE),
        BOTH(REDUCE_SCATTER),
        BOTH(REDUCE_SCATTER_BLOCK),
        BOTH(SCAN),
        BOTH(EXSCAN),
        {.blocking = OP_WIN_FENCE, .kind = OTF2_COLLECTIVE_OP_BARRIER},
        {.blocking = OP_WIN_FREE, .kind = OTF2_COLLECTIVE_OP_DESTROY_HANDLE},
        {.blocking = OP_FINALIZE, .kind = OTF2_COLLECTIVE_OP_DESTROY_HANDLE},
#undef BOTH
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (kinds[i].blocking == operation || kinds[i].nonblocking == operation)
            return kinds[i].kind;
    return OTF2_COLLECTIVE_OP_CREATE_HANDLE;
}

static struct address root_of(struct archive_writer *w, struct call_details details)
{
    return address_of_root(w, details.communicator,
                           pair_map_get(&w->tiers.process_of_rank, (uint32_t)details.root, 0));
}

static uint32_t notes_of(struct address address)
{
    return address.is_stated ? 0 : NOTE_UNKNOWN_COMMUNICATOR;
}

/* With no communicator, root or size there is nothing true to write. */
static bool has_collective_records(const struct archive_writer *w, struct state_ref call)
{
    if (!operation_is_collective(trace_state_operation(w->trace, call)))
        return false;
    struct call_details details = exported_details(&w->facts, call);
    struct index_range marks = call_marks_of(&w->facts, call);
    for (size_t i = marks.first; i < marks.last; i++)
        if (w->facts.marks.at[i].kind == POSTS_COLLECTIVE)
            return false;
    return details.communicator != NO_ID || details.root != NO_RANK || details.has_sizes;
}

void mpi_events_after_enter(struct archive_writer *w, struct state_ref call, uint64_t tick)
{
    struct index_range marks = call_marks_of(&w->facts, call);
    for (size_t i = marks.first; i < marks.last; i++) {
        struct call_mark mark = w->facts.marks.at[i];
        if (mark.kind == POSTS_RECEIVE)
            OTF2_EvtWriter_MpiIrecvRequest(w->events, NULL, tick, mark_request_number(mark));
        else if (mark.kind == POSTS_COLLECTIVE)
            OTF2_EvtWriter_NonBlockingCollectiveRequest(w->events, NULL, tick,
                                                        mark_request_number(mark));
    }
    if (has_collective_records(w, call))
        OTF2_EvtWriter_MpiCollectiveBegin(w->events, NULL, tick);
}

static void complete_send(struct archive_writer *w, struct call_mark mark, uint64_t tick)
{
    struct request request;
    kept_request(&w->facts.kept, mark.id, SEND, &request);
    uint32_t protocol = request.unknown_protocol ? 0
                        : request.needs_receiver ? NOTE_NEEDS_RECEIVER
                                                 : NOTE_EAGER;
    OTF2_EvtWriter_MpiIsendComplete(w->events, with_notes(w, protocol), tick,
                                    mark_request_number(mark));
}

static void complete_collective(struct archive_writer *w, struct call_mark mark, uint64_t tick)
{
    struct state_ref post = trace_stated_collective_request(w->trace, mark.id).post;
    struct call_details details = exported_details(&w->facts, post);
    struct address root = root_of(w, details);
    OTF2_EvtWriter_NonBlockingCollectiveComplete(
        w->events, with_notes(w, notes_of(root)), tick,
        collective_kind(trace_state_operation(w->trace, post)), root.communicator, root.rank,
        (uint64_t)details.bytes[SEND], (uint64_t)details.bytes[RECEIVE], mark_request_number(mark));
}

void mpi_events_before_leave(struct archive_writer *w, struct state_ref call, uint64_t tick)
{
    struct index_range marks = call_marks_of(&w->facts, call);
    for (size_t i = marks.first; i < marks.last; i++) {
        if (w->facts.marks.at[i].kind == COMPLETES_SEND)
            complete_send(w, w->facts.marks.at[i], tick);
        else if (w->facts.marks.at[i].kind == COMPLETES_COLLECTIVE)
            complete_collective(w, w->facts.marks.at[i], tick);
    }
    if (has_collective_records(w, call)) {
        struct call_details details = exported_details(&w->facts, call);
        struct address root = root_of(w, details);
        OTF2_EvtWriter_MpiCollectiveEnd(w->events, with_notes(w, notes_of(root)), tick,
                                        collective_kind(trace_state_operation(w->trace, call)),
                                        root.communicator, root.rank, (uint64_t)details.bytes[SEND],
                                        (uint64_t)details.bytes[RECEIVE]);
    }
}

struct envelope {
    struct address peer;
    uint32_t tag, notes;
    uint64_t bytes;
};

static struct envelope envelope_of(struct archive_writer *w, const struct link *link,
                                   enum side peer_side)
{
    struct link_label label = trace_link_label(w->trace, link);
    bool has_tag = label.tag >= INT32_MIN && label.tag <= INT32_MAX;
    struct envelope envelope = {
        .peer =
            address_of(w, label.communicator, w->tiers.process_of[link->half[peer_side].container]),
        .tag = has_tag ? (uint32_t)label.tag : 0,
        .bytes = (uint64_t)MAX(label.bytes, 0)};
    envelope.notes = notes_of(envelope.peer) | (has_tag ? 0 : NOTE_UNKNOWN_TAG) |
                     (label.bytes == NO_NUMBER ? NOTE_UNKNOWN_SIZE : 0) |
                     (label.inferred ? NOTE_REPAIRED : 0);
    return envelope;
}

static void write_message_end(struct archive_writer *w, uint32_t id, const struct link *link,
                              enum side side)
{
    struct envelope e = envelope_of(w, link, side_opposite(side));
    uint64_t tick = next_tick(w, link->half[side].at);
    struct request request;
    OTF2_AttributeList_AddUint32(with_notes(w, e.notes), ATTRIBUTE_MESSAGE, id);
    if (kept_request(&w->facts.kept, id, side, &request))
        (side == SEND ? OTF2_EvtWriter_MpiIsend : OTF2_EvtWriter_MpiIrecv)(
            w->events, w->attributes, tick, e.peer.rank, e.peer.communicator, e.tag, e.bytes,
            message_request_number(id, side));
    else
        (side == SEND ? OTF2_EvtWriter_MpiSend : OTF2_EvtWriter_MpiRecv)(
            w->events, w->attributes, tick, e.peer.rank, e.peer.communicator, e.tag, e.bytes);
}

static void write_transfer_end(struct archive_writer *w, uint32_t id, const struct link *link,
                               enum side side)
{
    bool is_put = trace_label(w->trace, link->half[SEND].label)->role == LINK_PUT;
    struct envelope e = envelope_of(w, link, is_put ? RECEIVE : SEND);
    uint32_t window = number_for(&w->windows, e.peer.communicator, 0);
    uint64_t tick = next_tick(w, link->half[side].at);
    if (side == SEND)
        (is_put ? OTF2_EvtWriter_RmaPut : OTF2_EvtWriter_RmaGet)(
            w->events, with_notes(w, e.notes), tick, window, e.peer.rank, e.bytes, id);
    else
        OTF2_EvtWriter_RmaOpCompleteNonBlocking(w->events, NULL, tick, window, id);
}

void mpi_events_write_half(void *context, uint32_t id, enum side side)
{
    struct archive_writer *w = context;
    struct link link = trace_link(w->trace, id);
    (link_is_message(w->trace, &link) ? write_message_end : write_transfer_end)(w, id, &link, side);
}
