#include "import/otf2/callbacks.h"

#include "otf2/own_archive.h"

#include <math.h>

__extension__ typedef unsigned __int128 wide_number;

/* MPI_PROC_NULL and the special roots are negative, and EZTrace writes them as they are. */
#define FIRST_SPECIAL_RANK UINT32_C(0xfffffff0)

struct decoder decoder_make(const struct event_setup *setup)
{
    const uint64_t second = 1000000000;
    const struct definitions *d = setup->definitions;
    struct decoder decoder = {
        .definitions = d,
        .whole_ns = second / d->ticks_per_second,
        .fraction_ns =
            (uint64_t)(((wide_number)(second % d->ticks_per_second) << 64) / d->ticks_per_second),
        .time_of_zero = setup->time_of_zero,
        .site_attribute = NO_ID,
        .communicator_attribute = NO_ID,
        .serial_attribute = NO_ID,
        .line_attribute = NO_ID,
        .peer_attributes = {NO_ID, NO_ID},
        .notes_attribute = NO_ID,
        .recent.location = NO_ID};
    ARRAY_EACH (attribute, d->attributes) {
        struct slice name = definitions_text(d, attribute->name_id);
        if (attribute->type == OTF2_TYPE_SOURCE_CODE_LOCATION)
            decoder.site_attribute = attribute->id;
        else if (slice_is(name, OWN_MESSAGE))
            decoder.serial_attribute = attribute->id;
        else if (slice_is(name, OWN_COMMUNICATOR))
            decoder.communicator_attribute = attribute->id;
        else if (slice_is(name, OWN_LINE))
            decoder.line_attribute = attribute->id;
        else if (slice_is(name, OWN_PEER) || slice_is(name, OWN_PEER_TAG))
            decoder.peer_attributes[slice_is(name, OWN_PEER_TAG)] = attribute->id;
        else if (slice_is(name, OWN_NOTES))
            decoder.notes_attribute = attribute->id;
    }
    return decoder;
}

/* Rounded to nearest, without a division. Room is left for shifting a clock. */
bool decoder_time(const struct decoder *decoder, uint64_t tick, time_ns *time)
{
    uint64_t first = decoder->definitions->first_tick;
    wide_number ticks = tick >= first ? tick - first : first - tick;
    wide_number ns =
        ticks * decoder->whole_ns + ((ticks * decoder->fraction_ns + (UINT64_C(1) << 63)) >> 64);
    time_ns length = (time_ns)MIN(ns, (wide_number)TIME_MAX);
    *time = CLAMP(decoder->time_of_zero + (tick >= first ? length : -length), TIME_MIN, TIME_MAX);
    return ticks <= INT64_MAX && ns <= (wide_number)TIME_MAX / 2;
}

/* What all callbacks start with. */
struct place_in_file {
    struct decoder *decoder;
    uint64_t tick, number;
    const OTF2_AttributeList *attributes;
};

#define EVENT_PARAMETERS                                                                           \
    uint64_t location, uint64_t tick, uint64_t number, void *context, OTF2_AttributeList *attributes
#define HERE ((struct place_in_file){context, tick, number, attributes})

static OTF2_CallbackCode add(struct place_in_file here, enum event_kind kind, uint32_t first,
                             uint32_t second)
{
    time_ns at;
    kind = decoder_time(here.decoder, here.tick, &at) ? kind : EVENT_BAD_TIME;
    ARRAY_PUSH(here.decoder->batch->events, (struct archive_event){.at = at,
                                                                   .number = (uint32_t)here.number,
                                                                   .first = first,
                                                                   .second = second,
                                                                   .kind = kind});
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode add_bare(struct place_in_file here, enum event_kind kind)
{
    return add(here, kind, NO_ID, NO_ID);
}

/* All that we read have 32 bits. */
static uint32_t attribute_or(struct place_in_file here, uint32_t id, uint32_t absent)
{
    OTF2_Type type;
    OTF2_AttributeValue value;
    bool found =
        id != NO_ID && OTF2_AttributeList_TestAttributeByID(here.attributes, id) &&
        OTF2_AttributeList_GetAttributeByID(here.attributes, id, &type, &value) == OTF2_SUCCESS;
    return found ? value.uint32 : absent;
}

static struct mpi_record record_of(struct place_in_file here, uint64_t request)
{
    return (struct mpi_record){.request = request,
                               .tag = NO_NUMBER,
                               .bytes = NO_NUMBER,
                               .communicator = NO_ID,
                               .peer = NO_ID,
                               .serial = attribute_or(here, here.decoder->serial_attribute, NO_ID),
                               .notes = attribute_or(here, here.decoder->notes_attribute, 0)};
}

static OTF2_CallbackCode add_record(struct place_in_file here, enum mpi_event_kind kind,
                                    struct mpi_record record)
{
    struct event_batch *batch = here.decoder->batch;
    ARRAY_PUSH(batch->records, record);
    return add(here, EVENT_MPI, (uint32_t)batch->records.count - 1, kind);
}

/* Sets the record's communicator and peer. False if the former is undefined. */
static bool find_peer(struct decoder *d, struct mpi_record *record, uint32_t communicator_id,
                      uint32_t rank)
{
    uint32_t location = d->batch->location;
    if (d->recent.id != communicator_id || d->recent.location != location) {
        d->recent.id = communicator_id;
        d->recent.location = location;
        d->recent.communicator =
            definitions_find(d->definitions, DEF_COMMUNICATOR, communicator_id);
        d->recent.group =
            d->recent.communicator == NO_ID
                ? NULL
                : definitions_peer_group(d->definitions, d->recent.communicator, location);
    }
    if (!d->recent.group)
        return false;
    record->communicator = d->recent.communicator;
    record->peer = definitions_peer(d->definitions, d->recent.group, location, rank);
    return true;
}

struct envelope_in_file {
    uint32_t rank, communicator;
    int64_t tag;
    uint64_t bytes, request;
};

static OTF2_CallbackCode add_message(struct place_in_file here, enum mpi_event_kind kind,
                                     struct envelope_in_file envelope)
{
    struct mpi_record record = record_of(here, envelope.request);
    record.tag = record.notes & NOTE_UNKNOWN_TAG ? NO_NUMBER : envelope.tag;
    record.bytes = record.notes & NOTE_UNKNOWN_SIZE || envelope.bytes > DECIMAL_LIMIT
                       ? NO_NUMBER
                       : (int64_t)envelope.bytes;
    if (envelope.rank >= FIRST_SPECIAL_RANK) /* no message, but a receive's request is over */
        return kind == TRACKED_IRECV_COMPLETE ? add_record(here, TRACKED_CANCEL, record)
                                              : add_bare(here, EVENT_ALIVE);
    if (!find_peer(here.decoder, &record, envelope.communicator, envelope.rank) ||
        record.peer == NO_ID)
        return add_bare(here, EVENT_UNDEFINED);
    return add_record(here, kind, record);
}

struct collective_in_file {
    uint32_t communicator, root;
    uint64_t sent, received, request;
};

/* Producers that know no sizes write 0. */
static OTF2_CallbackCode add_collective(struct place_in_file here, enum mpi_event_kind kind,
                                        struct collective_in_file collective)
{
    struct mpi_record record = record_of(here, collective.request);
    if (!find_peer(here.decoder, &record, collective.communicator, collective.root))
        return add_bare(here, EVENT_UNDEFINED);
    if (collective.root == OTF2_COLLECTIVE_ROOT_SELF)
        record.peer = here.decoder->batch->location;
    uint64_t larger = MAX(collective.sent, collective.received);
    if (larger > 0 && larger <= DECIMAL_LIMIT) {
        record.bytes = (int64_t)collective.sent;
        record.received = (int64_t)collective.received;
    }
    return add_record(here, kind, record);
}

static OTF2_CallbackCode add_transfer(struct place_in_file here, enum mpi_event_kind kind,
                                      uint32_t window, uint32_t target, uint64_t bytes, uint64_t id)
{
    uint32_t communicator = definitions_find(here.decoder->definitions, DEF_WINDOW, window);
    return add_message(here, kind,
                       (struct envelope_in_file){target, communicator, NO_NUMBER, bytes, id});
}

static OTF2_CallbackCode add_context(struct place_in_file here, enum event_kind kind, uint32_t id)
{
    uint32_t frame = definitions_find(here.decoder->definitions, DEF_CALLING_CONTEXT, id);
    return add(here, frame == NO_ID ? EVENT_UNDEFINED : kind, frame, NO_ID);
}

static double value_of(OTF2_Type type, OTF2_MetricValue value)
{
    return type == OTF2_TYPE_DOUBLE  ? value.floating_point
           : type == OTF2_TYPE_INT64 ? (double)value.signed_int
                                     : (double)value.unsigned_int;
}

/* libotf2 sets the callbacks' parameters, and few of them matter here. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

static OTF2_CallbackCode on_enter(EVENT_PARAMETERS, uint32_t id)
{
    const struct decoder *d = context;
    uint32_t region = definitions_find(d->definitions, DEF_REGION, id);
    uint32_t site = attribute_or(HERE, d->site_attribute, NO_ID);
    uint32_t communicator = attribute_or(HERE, d->communicator_attribute, NO_ID);
    add(HERE, region == NO_ID ? EVENT_UNDEFINED : EVENT_ENTER, region,
        site == NO_ID ? NO_ID : definitions_find(d->definitions, DEF_SITE, site));
    uint32_t line = attribute_or(HERE, d->line_attribute, NO_ID);
    if (line != NO_ID)
        add(HERE, EVENT_LINE, line, NO_ID);
    uint32_t peer = attribute_or(HERE, d->peer_attributes[0], NO_ID);
    if (peer != NO_ID)
        add(HERE, EVENT_PEER, peer, attribute_or(HERE, d->peer_attributes[1], NO_ID));
    return communicator == NO_ID
               ? OTF2_CALLBACK_SUCCESS
               : add_collective(HERE, TRACKED_COLLECTIVE,
                                (struct collective_in_file){.communicator = communicator,
                                                            .root = OTF2_COLLECTIVE_ROOT_NONE});
}

static OTF2_CallbackCode on_leave(EVENT_PARAMETERS, uint32_t id)
{
    uint32_t region = definitions_find(((struct decoder *)context)->definitions, DEF_REGION, id);
    return add(HERE, region == NO_ID ? EVENT_UNDEFINED : EVENT_LEAVE, region, NO_ID);
}

/* With unwinding, these two take the place of Enter and Leave. */
static OTF2_CallbackCode on_context_enter(EVENT_PARAMETERS, uint32_t id, uint32_t distance)
{
    return add_context(HERE, EVENT_CONTEXT_ENTER, id);
}

static OTF2_CallbackCode on_context_leave(EVENT_PARAMETERS, uint32_t id)
{
    const struct definitions *d = ((struct decoder *)context)->definitions;
    uint32_t frame = definitions_find(d, DEF_CALLING_CONTEXT, id);
    return on_leave(location, tick, number, context, attributes,
                    frame == NO_ID ? NO_ID : d->contexts.at[frame].region_id);
}

static OTF2_CallbackCode on_program_begin(EVENT_PARAMETERS, uint32_t name, uint32_t count,
                                          const uint32_t *arguments)
{
    return add_bare(HERE, EVENT_ALIVE);
}

static OTF2_CallbackCode on_program_end(EVENT_PARAMETERS, int64_t status)
{
    return add_bare(HERE, EVENT_ALIVE);
}

static OTF2_CallbackCode on_thread(EVENT_PARAMETERS, uint32_t threads, uint64_t sequence)
{
    return add_bare(HERE, EVENT_ALIVE);
}

static OTF2_CallbackCode on_sample(EVENT_PARAMETERS, uint32_t calling_context, uint32_t distance,
                                   uint32_t generator)
{
    return calling_context == OTF2_UNDEFINED_CALLING_CONTEXT
               ? add_bare(HERE, EVENT_ALIVE)
               : add_context(HERE, EVENT_SAMPLE, calling_context);
}

static OTF2_CallbackCode on_flush(EVENT_PARAMETERS, uint64_t stop)
{
    struct decoder *d = context;
    time_ns until;
    bool is_usable = decoder_time(d, stop, &until);
    ARRAY_PUSH(d->batch->stops, until);
    return add(HERE, is_usable ? EVENT_FLUSH : EVENT_BAD_TIME, (uint32_t)d->batch->stops.count - 1,
               NO_ID);
}

static OTF2_CallbackCode on_switch(EVENT_PARAMETERS, OTF2_MeasurementMode mode)
{
    return add_bare(HERE, mode == OTF2_MEASUREMENT_OFF ? EVENT_OFF : EVENT_ON);
}

static OTF2_CallbackCode on_metric(EVENT_PARAMETERS, uint32_t id, uint8_t count,
                                   const OTF2_Type *types, const OTF2_MetricValue *values)
{
    struct event_batch *batch = ((struct decoder *)context)->batch;
    const struct definitions *d = ((struct decoder *)context)->definitions;
    uint32_t metric = definitions_find(d, DEF_METRIC, id);
    uint32_t class =
        metric == NO_ID ? NO_ID : definitions_find(d, DEF_METRIC, d->metrics.at[metric].class_id);
    if (class == NO_ID || d->metrics.at[class].member_ids.count < count)
        return add_bare(HERE, EVENT_UNDEFINED);
    for (uint8_t i = 0; i < count; i++) {
        uint32_t member =
            definitions_find(d, DEF_METRIC_MEMBER, d->metrics.at[class].member_ids.at[i]);
        if (member == NO_ID)
            return add_bare(HERE, EVENT_UNDEFINED);
        double value = value_of(types[i], values[i]) * d->members.at[member].scale;
        ARRAY_PUSH(batch->readings,
                   (struct metric_reading){.value = value, .metric = metric, .member = member});
        add(HERE, isfinite(value) ? EVENT_METRIC : EVENT_ALIVE, (uint32_t)batch->readings.count - 1,
            NO_ID);
    }
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_parameter(EVENT_PARAMETERS, uint32_t id, uint32_t text)
{
    uint32_t name = definitions_find(((struct decoder *)context)->definitions, DEF_PARAMETER, id);
    return add(HERE, name == NO_ID ? EVENT_UNDEFINED : EVENT_PARAMETER, name, text);
}

static OTF2_CallbackCode on_send(EVENT_PARAMETERS, uint32_t rank, uint32_t communicator,
                                 uint32_t tag, uint64_t bytes)
{
    return add_message(HERE, TRACKED_SEND,
                       (struct envelope_in_file){rank, communicator, (int32_t)tag, bytes, 0});
}

static OTF2_CallbackCode on_isend(EVENT_PARAMETERS, uint32_t rank, uint32_t communicator,
                                  uint32_t tag, uint64_t bytes, uint64_t request)
{
    return add_message(HERE, TRACKED_ISEND,
                       (struct envelope_in_file){rank, communicator, (int32_t)tag, bytes, request});
}

static OTF2_CallbackCode on_receive(EVENT_PARAMETERS, uint32_t rank, uint32_t communicator,
                                    uint32_t tag, uint64_t bytes)
{
    return add_message(HERE, TRACKED_RECEIVE,
                       (struct envelope_in_file){rank, communicator, (int32_t)tag, bytes, 0});
}

static OTF2_CallbackCode on_irecv_complete(EVENT_PARAMETERS, uint32_t rank, uint32_t communicator,
                                           uint32_t tag, uint64_t bytes, uint64_t request)
{
    return add_message(HERE, TRACKED_IRECV_COMPLETE,
                       (struct envelope_in_file){rank, communicator, (int32_t)tag, bytes, request});
}

static OTF2_CallbackCode on_isend_complete(EVENT_PARAMETERS, uint64_t request)
{
    return add_record(HERE, TRACKED_ISEND_COMPLETE, record_of(HERE, request));
}

static OTF2_CallbackCode on_irecv(EVENT_PARAMETERS, uint64_t request)
{
    return add_record(HERE, TRACKED_IRECV, record_of(HERE, request));
}

static OTF2_CallbackCode on_cancel(EVENT_PARAMETERS, uint64_t request)
{
    return add_record(HERE, TRACKED_CANCEL, record_of(HERE, request));
}

static OTF2_CallbackCode on_collective_request(EVENT_PARAMETERS, uint64_t request)
{
    return add_record(HERE, TRACKED_COLLECTIVE_REQUEST, record_of(HERE, request));
}

static OTF2_CallbackCode on_collective(EVENT_PARAMETERS, OTF2_CollectiveOp operation,
                                       uint32_t communicator, uint32_t root, uint64_t sent,
                                       uint64_t received)
{
    return add_collective(HERE, TRACKED_COLLECTIVE,
                          (struct collective_in_file){communicator, root, sent, received, 0});
}

static OTF2_CallbackCode on_collective_complete(EVENT_PARAMETERS, OTF2_CollectiveOp operation,
                                                uint32_t communicator, uint32_t root, uint64_t sent,
                                                uint64_t received, uint64_t request)
{
    return add_collective(HERE, TRACKED_COLLECTIVE_COMPLETE,
                          (struct collective_in_file){communicator, root, sent, received, request});
}

static OTF2_CallbackCode on_window_collective(EVENT_PARAMETERS, OTF2_CollectiveOp operation,
                                              OTF2_RmaSyncLevel level, uint32_t window,
                                              uint32_t root, uint64_t sent, uint64_t received)
{
    uint32_t communicator =
        definitions_find(((struct decoder *)context)->definitions, DEF_WINDOW, window);
    return communicator == NO_ID
               ? add_bare(HERE, EVENT_ALIVE) /* it failed to make one */
               : add_collective(HERE, TRACKED_COLLECTIVE,
                                (struct collective_in_file){communicator, root, sent, received, 0});
}

static OTF2_CallbackCode on_put(EVENT_PARAMETERS, uint32_t window, uint32_t target, uint64_t bytes,
                                uint64_t id)
{
    return add_transfer(HERE, TRACKED_PUT, window, target, bytes, id);
}

static OTF2_CallbackCode on_get(EVENT_PARAMETERS, uint32_t window, uint32_t target, uint64_t bytes,
                                uint64_t id)
{
    return add_transfer(HERE, TRACKED_GET, window, target, bytes, id);
}

static OTF2_CallbackCode on_atomic(EVENT_PARAMETERS, uint32_t window, uint32_t target,
                                   OTF2_RmaAtomicType type, uint64_t sent, uint64_t received,
                                   uint64_t id)
{
    return add_transfer(HERE, sent >= received ? TRACKED_PUT : TRACKED_GET, window, target,
                        MAX(sent, received), id);
}

static OTF2_CallbackCode on_transfer_complete(EVENT_PARAMETERS, uint32_t window, uint64_t id)
{
    return add_record(HERE, TRACKED_TRANSFER_COMPLETE, record_of(HERE, id));
}

static OTF2_CallbackCode on_transfer_landed(EVENT_PARAMETERS, uint32_t window, uint64_t id)
{
    return add_record(HERE, TRACKED_TRANSFER_LANDED, record_of(HERE, id));
}

static OTF2_CallbackCode on_unknown(EVENT_PARAMETERS)
{
    return add_bare(HERE, EVENT_UNKNOWN);
}

/* NOLINTEND(misc-unused-parameters) */

OTF2_EvtReaderCallbacks *decoder_callbacks_new(void)
{
    OTF2_EvtReaderCallbacks *c = memory_checked(OTF2_EvtReaderCallbacks_New());
    OTF2_EvtReaderCallbacks_SetEnterCallback(c, on_enter);
    OTF2_EvtReaderCallbacks_SetLeaveCallback(c, on_leave);
    OTF2_EvtReaderCallbacks_SetCallingContextEnterCallback(c, on_context_enter);
    OTF2_EvtReaderCallbacks_SetCallingContextLeaveCallback(c, on_context_leave);
    OTF2_EvtReaderCallbacks_SetProgramBeginCallback(c, on_program_begin);
    OTF2_EvtReaderCallbacks_SetProgramEndCallback(c, on_program_end);
    OTF2_EvtReaderCallbacks_SetThreadBeginCallback(c, on_thread);
    OTF2_EvtReaderCallbacks_SetThreadEndCallback(c, on_thread);
    OTF2_EvtReaderCallbacks_SetCallingContextSampleCallback(c, on_sample);
    OTF2_EvtReaderCallbacks_SetBufferFlushCallback(c, on_flush);
    OTF2_EvtReaderCallbacks_SetMeasurementOnOffCallback(c, on_switch);
    OTF2_EvtReaderCallbacks_SetMetricCallback(c, on_metric);
    OTF2_EvtReaderCallbacks_SetParameterStringCallback(c, on_parameter);
    OTF2_EvtReaderCallbacks_SetMpiSendCallback(c, on_send);
    OTF2_EvtReaderCallbacks_SetMpiIsendCallback(c, on_isend);
    OTF2_EvtReaderCallbacks_SetMpiIsendCompleteCallback(c, on_isend_complete);
    OTF2_EvtReaderCallbacks_SetMpiRecvCallback(c, on_receive);
    OTF2_EvtReaderCallbacks_SetMpiIrecvRequestCallback(c, on_irecv);
    OTF2_EvtReaderCallbacks_SetMpiIrecvCallback(c, on_irecv_complete);
    OTF2_EvtReaderCallbacks_SetMpiRequestCancelledCallback(c, on_cancel);
    OTF2_EvtReaderCallbacks_SetMpiCollectiveEndCallback(c, on_collective);
    OTF2_EvtReaderCallbacks_SetNonBlockingCollectiveRequestCallback(c, on_collective_request);
    OTF2_EvtReaderCallbacks_SetNonBlockingCollectiveCompleteCallback(c, on_collective_complete);
    OTF2_EvtReaderCallbacks_SetRmaCollectiveEndCallback(c, on_window_collective);
    OTF2_EvtReaderCallbacks_SetRmaPutCallback(c, on_put);
    OTF2_EvtReaderCallbacks_SetRmaGetCallback(c, on_get);
    OTF2_EvtReaderCallbacks_SetRmaAtomicCallback(c, on_atomic);
    OTF2_EvtReaderCallbacks_SetRmaOpCompleteBlockingCallback(c, on_transfer_complete);
    OTF2_EvtReaderCallbacks_SetRmaOpCompleteNonBlockingCallback(c, on_transfer_complete);
    OTF2_EvtReaderCallbacks_SetRmaOpCompleteRemoteCallback(c, on_transfer_landed);
    OTF2_EvtReaderCallbacks_SetUnknownCallback(c, on_unknown);
    return c;
}
