/* Follows a location's call stack, and passes its other events on with the call that they lie in.
 */
#include "import/otf2/loader.h"
#include "import/producers/spelling.h"
#include "otf2/own_archive.h"

/* A Leave is looked for this far down the stack, so that an odd file costs no more than a sound
 * one. */
enum { DEEPEST_SEARCH = 256 };

enum { PREFETCHED = 32 };

static struct record record_at(const struct location_state *location, time_ns at, uint32_t type)
{
    return (struct record){
        .at = at, .container = location->container, .type = type, .fields = NO_ID};
}

/* A track must not stay empty, so it is made for its first state. */
static struct state_ref push(struct loader *l, struct location_state *location, time_ns at,
                             uint32_t value)
{
    if (location->track == NO_ID)
        location->track = builder_track(
            l->builder, record_at(location, at, builder_value(l->builder, value)->type));
    return builder_push_on_track(l->builder, location->track, at, value, NO_ID, NO_ID);
}

static void note(struct loader *l, uint32_t id, const struct archive_event *event,
                 enum anomaly_kind kind, const char *text)
{
    builder_add_problem(l->builder, (struct problem){.kind = kind,
                                                     .origin = event_origin(l, id, event->number),
                                                     .text = text,
                                                     .container = l->locations[id].container,
                                                     .at = event->at});
}

/* Fills in all that says where the event happens. */
static void track(struct loader *l, uint32_t id, const struct archive_event *event,
                  struct mpi_event *passed)
{
    static const struct open_frame no_frame = {.state = {NO_ID, 0}};
    const struct location_state *location = &l->locations[id];
    size_t depth = location->call_depth > 0 ? location->call_depth : location->stack.count;
    const struct open_frame *frame = depth > 0 ? &location->stack.at[depth - 1] : &no_frame;
    passed->at = event->at;
    passed->container = location->container;
    passed->number = event->number;
    passed->call = frame->state;
    passed->call_began = frame->entered;
    passed->operation = frame->operation;
    tracker_add(l->tracker, passed);
}

static void pass_on(struct loader *l, uint32_t id, const struct archive_event *event,
                    const struct mpi_record *record)
{
    const struct location_definition *locations = l->definitions.locations.at;
    bool has_communicator =
        record->communicator != NO_ID && !(record->notes & NOTE_UNKNOWN_COMMUNICATOR);
    bool is_one_sided = event->second == TRACKED_PUT || event->second == TRACKED_GET;
    struct mpi_event passed; /* clearing it first would cost more than filling it */
    passed.kind = (enum mpi_event_kind)event->second;
    passed.request = record->request;
    passed.tag = record->tag;
    passed.bytes = record->bytes;
    passed.received = record->received;
    passed.communicator =
        has_communicator ? communicator_for(l, record->communicator, locations[id].process) : NO_ID;
    passed.peer = record->peer != NO_ID ? locations[record->peer].process : NO_ID;
    passed.remote = is_one_sided && l->locations[record->peer].is_wanted
                        ? location_container(l, record->peer)
                        : NO_ID;
    passed.serial = record->serial;
    passed.protocol = record->notes & NOTE_NEEDS_RECEIVER ? PROTOCOL_IS_RENDEZVOUS
                      : record->notes & NOTE_EAGER        ? PROTOCOL_IS_EAGER
                                                          : PROTOCOL_UNKNOWN;
    passed.is_repaired = record->notes & NOTE_REPAIRED;
    track(l, id, event, &passed);
}

static void cast_doubt(struct loader *l, uint32_t id, struct archive_event event,
                       enum mpi_event_kind kind)
{
    track(l, id, &event, &(struct mpi_event){.kind = kind});
}

void stack_enter(struct loader *l, uint32_t id, struct archive_event event, bool is_unwound)
{
    struct location_state *location = &l->locations[id];
    uint32_t value = region_value(l, event.first);
    struct state_ref state = push(l, location, event.at, value);
    if (!state_exists(state))
        return;
    if (event.second != NO_ID)
        builder_set_call_details(l->builder, state, site_details(l, event.second));
    enum operation operation = builder_value(l->builder, value)->operation;
    ARRAY_PUSH(location->stack, (struct open_frame){.value = value,
                                                    .operation = operation,
                                                    .state = state,
                                                    .entered = event.at,
                                                    .is_unwound = is_unwound});
    if (location->call_depth == 0 && operation != OP_NONE) {
        location->call_depth = location->stack.count;
        location->call_has_record = false;
    }
    if (operation == OP_INTERCOMM_CREATE && l->producer->confuses_intercommunicators) {
        cast_doubt(l, id, event, TRACKED_SENDS_IN_DOUBT);
        cast_doubt(l, id, event, TRACKED_RECEIVES_IN_DOUBT);
    }
}

/* No producer records the message of a matched probe. */
static void check_silent_call(struct loader *l, uint32_t id, const struct archive_event *event,
                              enum operation operation)
{
    enum family family = operations[operation].family;
    bool is_unrecorded = family != FAMILY_LOCAL && family == l->producer->unrecorded;
    if (is_unrecorded)
        cast_doubt(l, id, *event, TRACKED_SENDS_IN_DOUBT);
    if (is_unrecorded || operation == OP_MRECV || operation == OP_IMRECV)
        cast_doubt(l, id, *event, TRACKED_RECEIVES_IN_DOUBT);
    if (is_unrecorded && family == FAMILY_SEND_RECEIVE)
        note(l, id, event, ANOMALY_NOT_RECORDED,
             "the tracer recorded no message for this Sendrecv");
}

void stack_pop(struct loader *l, uint32_t id, const struct archive_event *event)
{
    struct location_state *location = &l->locations[id];
    if (location->call_depth == location->stack.count) {
        if (!location->call_has_record)
            check_silent_call(l, id, event, ARRAY_LAST(location->stack).operation);
        location->call_depth = 0;
    }
    builder_pop_on_track(l->builder, location->track, event->at, NO_ID);
    location->stack.count--;
}

static void note_bad_leave(struct loader *l, uint32_t id, const struct archive_event *event,
                           bool is_open)
{
    const struct location_state *location = &l->locations[id];
    if (l->producer->misplaces_last_leave ||
        location->was_off) /* the other half may lie in the gap */
        return;
    buffer_clear(&l->text);
    buffer_printf(&l->text, "%s is left ",
                  builder_value(l->builder, region_value(l, event->first))->name);
    if (is_open)
        buffer_printf(&l->text, "before %s, which ends with it",
                      builder_value(l->builder, ARRAY_LAST(location->stack).value)->name);
    else
        buffer_add_text(&l->text, "without having been entered; ignored");
    note(l, id, event, ANOMALY_BAD_NESTING, buffer_text(&l->text));
    if (location->call_depth > 0 ||
        builder_value(l->builder, region_value(l, event->first))->role == VALUE_CALL)
        builder_set_note(l->builder, NOTE_DISTORTED,
                         slice_of("some MPI calls are not left as they were entered"));
}

static void leave_out_of_order(struct loader *l, uint32_t id, const struct archive_event *event,
                               uint32_t value)
{
    struct location_state *location = &l->locations[id];
    size_t searched = MIN(location->stack.count, (size_t)DEEPEST_SEARCH);
    size_t above = 0;
    while (above < searched && location->stack.at[location->stack.count - 1 - above].value != value)
        above++;
    if (above < searched) {
        note_bad_leave(l, id, event, true);
        location->cut_frames += (uint32_t)above;
        for (size_t i = 0; i <= above; i++)
            stack_pop(l, id, event);
    } else if (location->cut_frames > 0) {
        location->cut_frames--;
    } else {
        note_bad_leave(l, id, event, false);
    }
}

static void leave(struct loader *l, uint32_t id, const struct archive_event *event)
{
    const struct location_state *location = &l->locations[id];
    uint32_t value = region_value(l, event->first);
    while (location->stack.count > 0 && ARRAY_LAST(location->stack).is_unwound)
        stack_pop(l, id, event);
    if (location->stack.count > 0 && ARRAY_LAST(location->stack).value == value)
        stack_pop(l, id, event);
    else
        leave_out_of_order(l, id, event, value);
}

/* The event that filled the buffer is written after the flush but has its start time. So a stall
 * becomes a state only once a later event comes, inside whatever is open by then. */
static void show_stall(struct loader *l, struct location_state *location, time_ns until)
{
    until = MIN(until, location->stall.to);
    if (until <= location->stall.from)
        return;
    uint32_t value = value_named(
        l, l->state_type, slice_of(location->stall_role == VALUE_GAP ? GAP_NAME : FLUSH_NAME));
    if (state_exists(push(l, location, location->stall.from, value)))
        builder_pop_on_track(l->builder, location->track, until, NO_ID);
    location->stall.from = until;
}

static bool is_off(const struct location_state *location)
{
    return location->stall_role == VALUE_GAP && location->stall.to == TIME_MAX;
}

static void begin_stall(struct location_state *location, enum value_role role, struct span span)
{
    if (!is_off(location)) {
        location->stall = span;
        location->stall_role = role;
    }
}

static void switch_off(struct loader *l, uint32_t id, const struct archive_event *event)
{
    begin_stall(&l->locations[id], VALUE_GAP, (struct span){event->at, TIME_MAX});
    l->locations[id].was_off = true;
    cast_doubt(l, id, *event, TRACKED_GAP);
}

static void add_parameter(struct loader *l, const struct location_state *location,
                          const struct archive_event *event)
{
    struct record record =
        record_at(location, event->at,
                  type_named(l, TYPE_EVENT, definitions_text(&l->definitions, event->first)));
    builder_add_event(
        l->builder, record,
        value_named(l, record.type, definitions_text(&l->definitions, event->second)));
}

static void add_peer(struct loader *l, const struct location_state *location,
                     const struct archive_event *event)
{
    struct call_peer peer = {MIN(event->first % (1U << OWN_PEER_ROLE_BITS), PEER_ROLES - 1U),
                             (int32_t)(event->first >> OWN_PEER_ROLE_BITS) - 1,
                             MAX((int32_t)event->second, -1)};
    if (location->stack.count > 0)
        builder_set_call_peer(l->builder, ARRAY_LAST(location->stack).state, peer);
}

static void apply(struct loader *l, const struct event_batch *batch,
                  const struct archive_event *event)
{
    struct location_state *location = &l->locations[batch->location];
    switch (event->kind) {
    case EVENT_ENTER:
        stack_enter(l, batch->location, *event, false);
        break;
    case EVENT_LEAVE:
        leave(l, batch->location, event);
        break;
    case EVENT_ALIVE:
        break;
    case EVENT_UNDEFINED:
        note(l, batch->location, event, ANOMALY_UNDEFINED_ID, NULL);
        break;
    case EVENT_UNKNOWN:
        note(l, batch->location, event, l->unknown_record, NULL);
        break;
    case EVENT_LINE:
        if (location->stack.count > 0)
            builder_set_call_line(l->builder, ARRAY_LAST(location->stack).state, event->first);
        break;
    case EVENT_PEER:
        add_peer(l, location, event);
        break;
    case EVENT_SAMPLE:
    case EVENT_CONTEXT_ENTER:
        contexts_apply(l, batch->location, event);
        break;
    case EVENT_FLUSH:
        begin_stall(location, VALUE_FLUSH, (struct span){event->at, batch->stops.at[event->first]});
        break;
    case EVENT_OFF:
        switch_off(l, batch->location, event);
        break;
    case EVENT_ON:
        location->stall.to = is_off(location) ? event->at : location->stall.to;
        break;
    case EVENT_METRIC:
        metrics_add(location, event->at, batch->readings.at[event->first]);
        break;
    case EVENT_PARAMETER:
        add_parameter(l, location, event);
        break;
    case EVENT_BAD_TIME:
        break;
    case EVENT_MPI:
        location->call_has_record = true;
        memory_prefetch(&batch->records.at[MIN((size_t)event->first + PREFETCHED / 4,
                                               batch->records.count - 1)]);
        pass_on(l, batch->location, event, &batch->records.at[event->first]);
    }
}

/* False for an event that has no usable time, and is left out. */
static bool advance(struct loader *l, uint32_t id, struct archive_event *event)
{
    struct location_state *location = &l->locations[id];
    if (event->kind == EVENT_BAD_TIME) {
        event->at = location->seen.to;
        note(l, id, event, ANOMALY_BAD_NUMBER,
             "its time has wrapped round, or is beyond the limit; the event is left out");
        return false;
    }
    if (location->container == NO_ID) {
        location->container = location_container(l, id);
        location->seen = (struct span){event->at, event->at};
    }
    if (event->at < location->seen.to) {
        note(l, id, event, ANOMALY_TIME_GOES_BACK, NULL);
        builder_count_delay(l->builder, location->seen.to - event->at);
        event->at = location->seen.to;
    }
    location->seen.to = event->at;
    if (location->stall.from < location->stall.to)
        show_stall(l, location, event->at);
    return true;
}

void stack_apply_batch(struct loader *l, const struct event_batch *batch)
{
    for (size_t i = 0; i < batch->events.count; i++) {
        struct archive_event *event = &batch->events.at[i];
        /* The reading thread's core still holds them, and is slow to answer unless asked ahead. */
        memory_prefetch(&batch->events.at[MIN(i + PREFETCHED, batch->events.count - 1)]);
        if (advance(l, batch->location, event))
            apply(l, batch, event);
    }
}

/* A whole file that ends in a call was written when its job was stopped. */
static void check_last_call(struct loader *l, uint32_t id)
{
    const struct location_state *location = &l->locations[id];
    if (location->call_depth == 0 || !location->is_whole || location->was_off)
        return;
    const struct open_frame *call = &location->stack.at[location->call_depth - 1];
    if (call->operation == OP_FINALIZE || call->is_unwound)
        return;
    builder_set_call_peer(l->builder, call->state, (struct call_peer){.role = PEER_UNKNOWN});
    track(l, id, &(struct archive_event){.at = location->seen.to, .number = UINT32_MAX},
          &(struct mpi_event){.kind = TRACKED_AWAIT, .request = UINT64_MAX, .peer = NO_ID});
    buffer_clear(&l->text);
    buffer_printf(&l->text, "a rank never leaves %s, so the run was killed or stuck",
                  builder_value(l->builder, call->value)->name);
    builder_add_problem(l->builder,
                        (struct problem){.kind = ANOMALY_UNFINISHED,
                                         .origin = {.file = location->file, .kind = ORIGIN_FILE},
                                         .text = buffer_text(&l->text),
                                         .container = location->container,
                                         .at = location->seen.to});
}

void stack_end_location(struct loader *l, uint32_t location)
{
    struct location_state *state = &l->locations[location];
    check_last_call(l, location);
    if (state->stall.from < state->stall.to && !is_off(state)) {
        state->seen.to = MAX(state->seen.to, state->stall.to);
        show_stall(l, state, state->seen.to);
    }
    for (; state->stack.count > 0; state->stack.count--)
        builder_pop_on_track(l->builder, state->track, state->seen.to, NO_ID);
    ARRAY_FREE(state->stack);
}
