/* Gathers a thread's records into calls. */
#include "import/recording/loader.h"

static int64_t add_to(int64_t *last, int64_t difference)
{
    return *last = (int64_t)((uint64_t)*last + (uint64_t)difference);
}

/* A clock that is monotonic never goes back, so such a time shows damage. */
static bool pass_time(struct call_reader *r, int64_t later, time_ns *at)
{
    if (later < 0 || later >= LONGEST_RECORDED_TIME - r->time) {
        r->cursor.end = END_DAMAGED;
        return false;
    }
    *at = clock_line_apply(r->rank->clock, r->time += later);
    return true;
}

/* False for a record that has no place in a call. */
static bool add_record(struct call_reader *r, const struct recorded *record)
{
    struct call_record added = {.kind = record->kind};
    memcpy(added.numbers, record->numbers, sizeof added.numbers);
    switch (record->kind) {
    case RECORD_SEND:
    case RECORD_RECEIVE:
    case RECORD_COLLECTIVE:
    case RECORD_TARGET:
    case RECORD_EPOCH:
    case RECORD_PUT:
    case RECORD_GET:
        added.numbers[0] = add_to(&r->communicator, record->numbers[0]);
        break;
    case RECORD_REQUEST:
    case RECORD_PERSISTENT:
    case RECORD_START:
    case RECORD_AWAIT:
    case RECORD_DONE:
    case RECORD_FREE:
    case RECORD_MATCHED:
    case RECORD_TAKE:
        added.numbers[0] = add_to(&r->request, record->numbers[0]);
        break;
    case RECORD_FAILED:
        r->call.has_failed = true;
        break;
    case RECORD_STATUS:
    case RECORD_NEXT_DONE:
    case RECORD_MEMBERS:
    case RECORD_COMMUNICATOR:
        break;
    default:
        return false;
    }
    ARRAY_PUSH(r->call.records, added);
    return true;
}

/* A call that another one follows without having ended was left by an exception. */
static bool read_to_end(struct call_reader *r)
{
    struct recorded *record = &r->pending;
    while (cursor_next(&r->cursor, record)) {
        if (record->kind == RECORD_LEAVE || record->kind == RECORD_POLLS) {
            r->call.outcome = record->kind == RECORD_LEAVE ? CALL_ENDED : CALL_POLLS;
            r->call.polls = record->numbers[0];
            r->call.running = record->numbers[2];
            return pass_time(r, record->numbers[record->kind == RECORD_POLLS], &r->call.span.to);
        }
        if (!add_record(r, record)) {
            r->call.outcome = CALL_ENDED;
            return r->has_pending = r->call.has_failed = true;
        }
    }
    return true;
}

static bool begin_call(struct call_reader *r, const struct recorded *record)
{
    struct recorded_call *call = &r->call;
    call->records.count = 0;
    call->has_failed = false;
    call->number = (uint32_t)r->cursor.records;
    if (!pass_time(r, record->numbers[0], &call->span.from))
        return false;
    call->span.to = call->span.from;
    call->frame = (uint32_t)CLAMP(record->numbers[1], 0, INT32_MAX);
    call->outcome = record->kind == RECORD_ENTER ? CALL_OPEN
                    : record->numbers[1]         ? SWITCHED_ON
                                                 : SWITCHED_OFF;
    return record->kind == RECORD_SWITCH || read_to_end(r);
}

bool call_reader_is_at_end(struct call_reader *reader)
{
    reader->has_pending = reader->has_pending || cursor_next(&reader->cursor, &reader->pending);
    return !reader->has_pending;
}

bool call_reader_next(struct call_reader *reader)
{
    struct recorded *record = &reader->pending;
    while (reader->has_pending || cursor_next(&reader->cursor, record)) {
        reader->has_pending = false;
        if (record->kind == RECORD_ENTER || record->kind == RECORD_SWITCH)
            return begin_call(reader, record);
        if (record->kind == RECORD_THREAD)
            reader->task = record->numbers[0];
        else
            reader->cursor.end = END_DAMAGED;
    }
    return false;
}
