#include "import/recording/mpi_calls.h"

#include "base/text.h"

#include <ctype.h>

struct rank_calls rank_calls_make(struct recording_loader *l, uint32_t rank)
{
    return (struct rank_calls){
        .loader = l, .handles = rank_handles_make(l, rank), .free_request = NO_ID};
}

void rank_calls_free(struct rank_calls *calls)
{
    ARRAY_EACH (request, calls->requests)
        ARRAY_FREE(request->parts);
    ARRAY_FREE(calls->requests);
    ARRAY_FREE(calls->parts);
    pair_map_free(&calls->newest_request);
    rank_handles_free(&calls->handles);
}

struct mpi_event rank_calls_event(const struct rank_calls *calls, enum mpi_event_kind kind,
                                  bool is_at_end)
{
    struct mpi_event event = calls->base;
    event.kind = kind;
    event.at = is_at_end ? calls->call->span.to : calls->call->span.from;
    return event;
}

static void track(struct rank_calls *c, const struct call_part *part, enum mpi_event_kind kind,
                  bool is_at_end)
{
    struct mpi_event event = part->event;
    event.kind = kind;
    event.operation = c->base.operation;
    event.call = c->base.call;
    event.call_began = c->base.call_began;
    event.container = c->base.container;
    event.number = c->base.number;
    event.at = is_at_end ? c->call->span.to : c->call->span.from;
    if (!c->is_paused)
        tracker_add(c->loader->tracker, &event);
}

static int64_t size_of(int64_t bytes)
{
    return bytes < 0 || bytes > DECIMAL_LIMIT ? NO_NUMBER : bytes;
}

static int64_t tag_of(int64_t tag)
{
    return tag == RECORDED_ANY ? ANY_TAG_POSTED : tag < 0 || tag > INT32_MAX ? NO_NUMBER : tag;
}

/* A message to a process of another job, or on a communicator that came from one, has no other end.
 */
static void add_part(struct rank_calls *c, const struct call_record *record)
{
    const int64_t *n = record->numbers;
    const struct rank_handle *handle = rank_handles_find(&c->handles, n[0]);
    struct call_part part = {.kind = record->kind, .event = c->base};
    struct mpi_event *e = &part.event;
    e->peer = handle ? rank_handles_peer(&c->handles, handle, n[1]) : NO_ID;
    if (!handle || (e->peer == NO_ID && record->kind != RECORD_COLLECTIVE &&
                    (record->kind == RECORD_SEND || n[1] != RECORDED_ANY))) {
        c->has_foreign_peers = true;
        return;
    }
    part.handle = (uint32_t)(handle - c->handles.all.at);
    e->communicator = communicator_id(c->loader, handle->identity);
    if (record->kind == RECORD_COLLECTIVE) {
        e->peer = n[1] == RECORDED_SELF ? (uint32_t)c->handles.rank : e->peer;
        e->bytes = size_of(n[2]) == NO_NUMBER || size_of(n[3]) == NO_NUMBER || n[2] + n[3] == 0
                       ? NO_NUMBER
                       : n[2];
        e->received = n[3];
    } else {
        e->tag = tag_of(n[2]);
        e->bytes = record->kind == RECORD_SEND ? size_of(n[3]) : NO_NUMBER;
    }
    ARRAY_PUSH(c->parts, part);
}

/* The status of a request with several receives, as of a neighbourhood collective, says nothing.
 * False if the sender is still unknown. */
static bool apply_status(const struct rank_calls *c, struct call_part *part, const int64_t *status)
{
    struct mpi_event *e = &part->event;
    if (e->peer == NO_ID)
        e->peer = rank_handles_peer(&c->handles, &c->handles.all.at[part->handle], status[0]);
    if (e->tag == ANY_TAG_POSTED)
        e->tag = tag_of(MAX(status[1], 0));
    if (e->tag != NO_NUMBER && e->bytes == NO_NUMBER)
        e->bytes = size_of(status[2]);
    return e->peer != NO_ID;
}

static uint32_t *newest_slot(struct rank_calls *c, int64_t handle)
{
    return pair_map_at_wide(&c->newest_request, (uint64_t)handle);
}

static struct recorded_request *find_request(const struct rank_calls *c, int64_t handle)
{
    uint32_t id = pair_map_get_wide(&c->newest_request, (uint64_t)handle);
    return id == NO_ID ? NULL : &c->requests.at[c->requests.at[id].next];
}

/* MPI gives one handle to all requests that are complete at once, so a handle stands for a queue.
 * That is a ring, which is entered at its newest request. The call's parts go to the new request.
 */
static struct recorded_request *add_request(struct rank_calls *c, int64_t handle)
{
    if (c->free_request == NO_ID) {
        c->free_request = (uint32_t)c->requests.count;
        ARRAY_PUSH(c->requests, (struct recorded_request){.next = NO_ID});
    }
    uint32_t id = c->free_request;
    struct recorded_request *request = &c->requests.at[id];
    uint32_t *newest = newest_slot(c, handle);
    c->free_request = request->next;
    *request =
        (struct recorded_request){.parts = request->parts,
                                  .collective = NO_ID,
                                  .next = *newest == NO_ID ? id : c->requests.at[*newest].next};
    if (*newest != NO_ID)
        c->requests.at[*newest].next = id;
    *newest = id;
    request->parts.count = 0;
    ARRAY_EACH (part, c->parts)
        ARRAY_PUSH(request->parts, *part);
    c->parts.count = 0;
    return request;
}

static void drop_request(struct rank_calls *c, int64_t handle)
{
    uint32_t newest = pair_map_take_wide(&c->newest_request, (uint64_t)handle);
    if (newest == NO_ID)
        return;
    uint32_t oldest = c->requests.at[newest].next;
    c->requests.at[newest].next = c->requests.at[oldest].next;
    c->requests.at[oldest].next = c->free_request;
    c->free_request = oldest;
    if (oldest != newest)
        *newest_slot(c, handle) = newest;
}

/* A part that has an id already is a message that a probe has matched. */
static void post(struct rank_calls *c, struct recorded_request *request)
{
    request->is_active = true;
    ARRAY_EACH (part, request->parts) {
        bool is_matched = part->event.request != 0 && !request->is_persistent;
        part->event.request = is_matched ? part->event.request : ++c->last_id;
        track(c, part,
              part->kind == RECORD_SEND         ? TRACKED_ISEND
              : part->kind == RECORD_COLLECTIVE ? TRACKED_COLLECTIVE_REQUEST
              : is_matched                      ? TRACKED_IMRECV
                                                : TRACKED_IRECV,
              false);
    }
}

static void complete(struct rank_calls *c, int64_t handle, const int64_t *status)
{
    struct recorded_request *request = find_request(c, handle);
    if (!request || !request->is_active)
        return;
    ARRAY_EACH (posted, request->parts) {
        struct call_part part = *posted;
        bool is_void = part.kind != RECORD_COLLECTIVE && status[2] == RECORDED_CANCELLED;
        is_void |= part.kind == RECORD_RECEIVE && !apply_status(c, &part, status);
        track(c, &part,
              is_void                       ? TRACKED_CANCEL
              : part.kind == RECORD_SEND    ? TRACKED_ISEND_COMPLETE
              : part.kind == RECORD_RECEIVE ? TRACKED_IRECV_COMPLETE
                                            : TRACKED_COLLECTIVE_COMPLETE,
              true);
    }
    request->is_active = false;
    if (!request->is_persistent)
        drop_request(c, handle);
}

static void complete_next(struct rank_calls *c, const int64_t *status)
{
    const struct call_record *records = c->call->records.at;
    while (c->next_awaited < c->call->records.count &&
           records[c->next_awaited].kind != RECORD_AWAIT)
        c->next_awaited++;
    if (c->next_awaited < c->call->records.count)
        complete(c, records[c->next_awaited++].numbers[0], status);
}

/* A matched probe takes its message's place in the order of receives, but posts nothing. */
static void match(struct rank_calls *c, int64_t handle)
{
    enum operation operation = c->base.operation;
    c->base.operation = OP_NONE;
    post(c, add_request(c, handle));
    c->base.operation = operation;
}

static void take(struct rank_calls *c, int64_t handle)
{
    const struct recorded_request *request = find_request(c, handle);
    if (!request)
        return;
    ARRAY_EACH (part, request->parts)
        ARRAY_PUSH(c->parts, *part);
    drop_request(c, handle);
}

/* MPI_Allreduce_init is started as an MPI_Iallreduce. */
static void prepare(struct rank_calls *c, int64_t handle, uint32_t value)
{
    struct recorded_request *request = add_request(c, handle);
    struct slice name = slice_of(builder_value(c->loader->builder, value)->short_name);
    request->is_persistent = true;
    if (request->parts.count == 0 || request->parts.at[0].kind != RECORD_COLLECTIVE ||
        name.length <= strlen("_init"))
        return;
    char *started = text_printf("MPI_I%c%.*s", tolower((unsigned char)name.at[0]),
                                (int)(name.length - strlen("_init") - 1), name.at + 1);
    request->collective = stack_tree_call_value(&c->loader->stacks, slice_of(started));
    memory_free(started);
}

static void start(struct rank_calls *c, int64_t handle)
{
    struct recorded_request *request = find_request(c, handle);
    if (request && request->is_persistent && request->collective == NO_ID)
        post(c, request);
}

static void apply(struct rank_calls *c, const struct call_record *record, uint32_t value)
{
    const int64_t *n = record->numbers;
    switch (record->kind) {
    case RECORD_SEND:
    case RECORD_RECEIVE:
    case RECORD_COLLECTIVE:
        add_part(c, record);
        break;
    case RECORD_STATUS:
        if (c->parts.count > 0 && ARRAY_LAST(c->parts).kind == RECORD_RECEIVE &&
            !apply_status(c, &ARRAY_LAST(c->parts), n))
            c->parts.count--;
        break;
    case RECORD_REQUEST:
        post(c, add_request(c, n[0]));
        break;
    case RECORD_PERSISTENT:
        prepare(c, n[0], value);
        break;
    case RECORD_START:
        start(c, n[0]);
        break;
    case RECORD_DONE:
        complete(c, n[0], n + 1);
        break;
    case RECORD_NEXT_DONE:
        complete_next(c, n);
        break;
    case RECORD_FREE:
        drop_request(c, n[0]);
        break;
    case RECORD_MATCHED:
        match(c, n[0]);
        break;
    case RECORD_TAKE:
        take(c, n[0]);
        break;
    case RECORD_MEMBERS:
    case RECORD_COMMUNICATOR:
        rank_handles_define(&c->handles, record);
        break;
    case RECORD_AWAIT:
    case RECORD_FAILED:
        break;
    default:
        one_sided_add(c, record);
    }
}

/* What no request has taken over, the call does by itself. */
static void end_blocking(struct rank_calls *c)
{
    bool is_probe = operations[c->base.operation].family == FAMILY_PROBE;
    ARRAY_EACH (part, c->parts) {
        if (part->kind == RECORD_SEND)
            track(c, part, TRACKED_SEND, false);
        else if (part->kind == RECORD_COLLECTIVE)
            track(c, part, TRACKED_COLLECTIVE, true);
        else if (!is_probe && part->event.peer != NO_ID)
            track(c, part, part->event.request != 0 ? TRACKED_IRECV_COMPLETE : TRACKED_RECEIVE,
                  true);
        if (c->base.operation == OP_WIN_FENCE)
            one_sided_complete(c, &c->handles.all.at[part->handle], NO_ID);
    }
}

/* The call was still going on when the recording ends. */
static void leave_open(struct rank_calls *c)
{
    ARRAY_EACH (part, c->parts) {
        part->event.request = part->event.request != 0 ? part->event.request : ++c->last_id;
        track(c, part,
              part->kind == RECORD_SEND      ? TRACKED_ISEND
              : part->kind == RECORD_RECEIVE ? TRACKED_IMRECV
                                             : TRACKED_COLLECTIVE,
              false);
        track(c, part, TRACKED_AWAIT, false);
    }
    ARRAY_EACH (record, c->call->records) {
        const struct recorded_request *request =
            record->kind == RECORD_AWAIT ? find_request(c, record->numbers[0]) : NULL;
        for (size_t i = 0; request && request->is_active && i < request->parts.count; i++)
            track(c, &request->parts.at[i],
                  request->parts.at[i].kind == RECORD_COLLECTIVE ? TRACKED_COLLECTIVE_COMPLETE
                                                                 : TRACKED_AWAIT,
                  false);
    }
}

/* A call that fails may have done any part of its work. */
static void give_up(struct rank_calls *c)
{
    bool had_messages = false;
    ARRAY_EACH (record, c->call->records) {
        const struct recorded_request *request =
            record->kind == RECORD_AWAIT ? find_request(c, record->numbers[0]) : NULL;
        had_messages |= record->kind == RECORD_RECEIVE;
        if (request && !request->is_persistent)
            drop_request(c, record->numbers[0]);
    }
    if (had_messages)
        track(c, &(struct call_part){.event = c->base}, TRACKED_RECEIVES_IN_DOUBT, false);
}

static void begin_state(struct rank_calls *c, uint32_t node)
{
    struct stack_tree *tree = c->lane->tree;
    c->base.operation = builder_value(tree->builder, tree->nodes.at[node].value)->operation;
    c->base.call = NO_STATE;
    if (c->is_paused)
        return;
    lane_stack_move(c->lane, stack_tree_common(tree, c->lane->node, tree->nodes.at[node].parent),
                    c->call->span.from);
    c->base.call = lane_stack_move(c->lane, node, c->call->span.from);
}

/* The model knows a collective by its call, so each one that is started gets a call of no length.
 */
static void start_collectives(struct rank_calls *c, struct stack_node start)
{
    ARRAY_EACH (record, c->call->records) {
        struct recorded_request *request =
            record->kind == RECORD_START ? find_request(c, record->numbers[0]) : NULL;
        if (request && request->collective != NO_ID) {
            begin_state(c, stack_tree_child(c->lane->tree, start.parent, request->collective,
                                            start.details));
            post(c, request);
        }
    }
}

void rank_calls_add(struct rank_calls *calls, struct lane_stack *lane, uint32_t node,
                    const struct recorded_call *call)
{
    struct rank_calls *c = calls;
    struct stack_node own = lane->tree->nodes.at[node];
    c->call = call;
    c->lane = lane;
    c->parts.count = c->handles.members.count = c->next_awaited = 0;
    c->base = (struct mpi_event){.call_began = call->span.from,
                                 .container = lane->container,
                                 .number = call->number,
                                 .tag = NO_NUMBER,
                                 .bytes = NO_NUMBER,
                                 .communicator = NO_ID,
                                 .peer = NO_ID,
                                 .remote = NO_ID,
                                 .serial = NO_ID};
    if (call->records.count > 0 && call->records.at[0].kind == RECORD_START)
        start_collectives(c, own);
    begin_state(c, node);
    if (call->has_failed) {
        give_up(c);
        return;
    }
    ARRAY_EACH (record, call->records)
        apply(c, record, own.value);
    if (call->outcome == CALL_OPEN)
        leave_open(c);
    else if (call->outcome == CALL_ENDED)
        end_blocking(c);
}

/* The requests that end during a pause are never seen to, and their handles go to others. */
void rank_calls_switch(struct rank_calls *calls, const struct lane_stack *lane,
                       const struct recorded_call *call)
{
    calls->is_paused = call->outcome == SWITCHED_OFF;
    if (!calls->is_paused)
        return;
    tracker_add(calls->loader->tracker, &(struct mpi_event){.kind = TRACKED_GAP,
                                                            .at = call->span.from,
                                                            .container = lane->container});
    struct pair_map old = calls->newest_request;
    calls->newest_request = (struct pair_map){0};
    for (const struct pair_slot *slot = old.slots; slot && slot < old.slots + old.slot_count;
         slot++) {
        if (slot->value != NO_ID && calls->requests.at[slot->value].is_persistent) {
            calls->requests.at[slot->value].is_active = false;
            *pair_map_at(&calls->newest_request, slot->first, slot->second) = slot->value;
        }
    }
    pair_map_free(&old);
}
