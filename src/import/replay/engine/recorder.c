#include "import/replay/engine/recorder.h"

#include "import/infer/spelling.h"
#include "model/subset.h"

#include <math.h>

/* A state's schema is the sum of the fields that it has. It has at most one amount. */
enum state_field { HAS_LOCATION = 1, HAS_ROOT = 2, HAS_FLOPS = 4, HAS_BYTES = 8 };

static time_ns nanoseconds(double seconds)
{
    return llround(seconds * 1e9);
}

static void add_column(struct recorder *r, uint32_t schema, const char *name, const char *type)
{
    fields_add_column(
        builder_fields(r->builder), schema,
        (struct column){.name = name, .type = type, .is_message_size = strcmp(name, "Size") == 0});
}

static uint32_t add_state_schema(struct recorder *r, unsigned fields)
{
    uint32_t schema = fields_add_schema(builder_fields(r->builder), ON_STATE_OPEN);
    if (fields & (HAS_FLOPS | HAS_BYTES))
        add_column(r, schema, fields & HAS_FLOPS ? "Flops" : "Bytes", "double");
    if (fields & HAS_ROOT)
        add_column(r, schema, SUBSET_ROOT_FIELD, "int");
    add_column(r, schema, "File", "string");
    add_column(r, schema, "Line", "int");
    if (fields & HAS_LOCATION) {
        add_column(r, schema, "Fname", "string");
        add_column(r, schema, "Lnumber", "int");
    }
    return schema;
}

struct recorder recorder_new(struct builder *builder)
{

    struct recorder r = {.builder = builder, .first_rank = ROOT + 1};
    r.rank_type = builder_add_type(builder, TYPE_CONTAINER, slice_of("MPI"), NO_RGB);
    r.state_type = builder_add_type(builder, TYPE_STATE, slice_of("MPI_STATE"), NO_RGB);
    r.link_type = builder_add_type(builder, TYPE_LINK, slice_of("MPI_LINK"), NO_RGB);
    r.event_type = builder_add_type(builder, TYPE_EVENT, slice_of("DEADLOCK"), NO_RGB);
    r.message_value = builder_add_value(builder, r.link_type, slice_of("PTP"), NO_RGB);
    r.values = memset(NEW(uint32_t, verb_count), 0xff, verb_count * sizeof *r.values);
    r.rank_schema = fields_add_schema(builder_fields(builder), ON_CONTAINER);
    add_column(&r, r.rank_schema, "Host", "string");
    add_column(&r, r.rank_schema, "Actor", "string");
    r.link_schema = fields_add_schema(builder_fields(builder), ON_LINK_START);
    add_column(&r, r.link_schema, "Size", "double");
    for (unsigned i = 0; i < STATE_SCHEMAS; i++)
        r.state_schemas[i] = add_state_schema(&r, i);

    return r;
}

void recorder_free(struct recorder *recorder)
{
    free(recorder->values);

    buffer_free(&recorder->text);
}

static struct record record_for(const struct recorder *r, int32_t rank, double now, uint32_t type)
{
    return (struct record){nanoseconds(now), r->first_rank + (uint32_t)rank, type, NO_ID};
}

void recorder_add_rank(struct recorder *recorder, int32_t rank, const char *host, const char *actor)
{
    buffer_clear(&recorder->text);
    buffer_printf(&recorder->text, "rank-%d", rank);
    if (actor && actor[strspn(actor, "p0123456789")] != '\0')
        buffer_printf(&recorder->text, "_%s", actor);
    struct slice name = buffer_slice(&recorder->text);
    struct record record = record_for(recorder, rank, 0, recorder->rank_type);
    record.fields = fields_add(builder_fields(recorder->builder), recorder->rank_schema,
                               (struct slice[]){slice_of(host), slice_of(actor ? actor : "none")});
    builder_add_container(recorder->builder, name, recorder->rank_type);
    builder_create_container(recorder->builder, record, name, ROOT);
}

void recorder_end_rank(struct recorder *recorder, int32_t rank, double now)
{
    builder_end_container(recorder->builder, recorder->first_rank + (uint32_t)rank,
                          nanoseconds(now));
}

static unsigned fields_of(const struct action *action)
{
    enum action_kind kind = action->verb->kind;
    bool sends = kind == ACTION_SEND || kind == ACTION_SENDRECV || kind > ACTION_BARRIER;
    return (kind == ACTION_COMPUTE ? HAS_FLOPS : 0) | (sends && !action->counts ? HAS_BYTES : 0) |
           (action_has_root(kind) ? HAS_ROOT : 0);
}

static uint32_t state_fields(struct recorder *r, const struct action *action,
                             struct location location)
{

    unsigned fields = fields_of(action) | (location.file ? HAS_LOCATION : 0);
    struct number_text size = fields & HAS_FLOPS ? decimal_format_real(action->amount)
                                                 : decimal_format(action_bytes(action), 0, 0);
    struct number_text root = decimal_format(action->root, 0, 0);
    struct number_text line = decimal_format((int64_t)action->origin.number, 0, 0);
    struct number_text source_line = decimal_format(location.line, 0, 0);
    struct slice values[6];
    size_t count = 0;
    if (fields & (HAS_FLOPS | HAS_BYTES))
        values[count++] = slice_of(size.text);
    if (fields & HAS_ROOT)
        values[count++] = slice_of(root.text);
    values[count++] =
        slice_of(basename(path_display_name(builder_file(r->builder, action->origin.file))));
    values[count++] = slice_of(line.text);
    values[count++] = slice_of(location.file ? location.file : "");
    values[count] = slice_of(source_line.text);
    return fields_add_unique(builder_fields(r->builder), r->state_schemas[fields], values);
}

static void state_facts(struct recorder *r, struct record record, const struct action *action,
                        struct location location)
{
    struct call_details details = NO_CALL_DETAILS;
    if (location.file)
        details.site = builder_add_site(r->builder, slice_of(location.file),
                                        (uint32_t)MAX(location.line, 0), slice_of(""));
    if (action_has_root(action->verb->kind))
        details.root = action->root;
    if (details.site != NO_ID || details.root != NO_RANK)
        builder_set_call_details(r->builder, record, builder_add_call_details(r->builder, details));
    /* The simulator runs a non-blocking collective to its end at once. */
    if (action_is_collective(action->verb->kind) && action->verb->traits & NONBLOCKING) {
        struct state_ref call = builder_current_call(r->builder, record);
        builder_state_collective_request(r->builder,
                                         (struct request){.post = call, .completion = call});
    }
}

void recorder_enter(struct recorder *recorder, int32_t rank, double now,
                    const struct action *action, struct location location)
{
    uint32_t *value = &recorder->values[action->verb - verbs];
    if (*value == NO_ID) {
        *value = builder_add_value(recorder->builder, recorder->state_type,
                                   slice_of(action->verb->call), NO_RGB);
        infer_value_meaning(recorder->builder, *value, slice_of(""));
    }
    struct record record = record_for(recorder, rank, now, recorder->state_type);
    record.fields = state_fields(recorder, action, location);
    builder_push_state(recorder->builder, record, *value);
    state_facts(recorder, record, action, location);
    builder_place_problem(recorder->builder, action->origin, record);
}

void recorder_leave(struct recorder *recorder, int32_t rank, double now)
{
    builder_pop_state(recorder->builder, record_for(recorder, rank, now, recorder->state_type));
}

static struct link_label label_for(const struct recorder *r, struct message message,
                                   uint32_t fields)
{
    return (struct link_label){.tag = message.tag,
                               .bytes = message.bytes,
                               .owner = ROOT,
                               .type = r->link_type,
                               .value = r->message_value,
                               .fields = fields,
                               .communicator = NO_ID,
                               .role = LINK_MESSAGE};
}

/* The key is SimGrid's, which counts ranks from 1. It carries the tag through a Paje export. */
uint32_t recorder_send(struct recorder *recorder, double now, struct message message)
{
    const int64_t parts[] = {message.source + 1, message.destination + 1, message.tag,
                             (int64_t)++recorder->messages};
    buffer_clear(&recorder->text);
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        buffer_add_text(&recorder->text, i > 0 ? "_" : "");
        decimal_add(&recorder->text, parts[i], 0, 0);
    }
    struct number_text bytes = decimal_format(message.bytes, 0, 0);
    struct slice size = slice_of(bytes.text);
    struct link_label label =
        label_for(recorder, message,
                  fields_add(builder_fields(recorder->builder), recorder->link_schema, &size));
    return builder_open_link(recorder->builder, SEND, nanoseconds(now),
                             recorder->first_rank + (uint32_t)message.source, &label,
                             buffer_slice(&recorder->text));
}

struct state_ref recorder_call(const struct recorder *recorder, int32_t rank, double now)
{
    return builder_current_call(recorder->builder,
                                record_for(recorder, rank, now, recorder->state_type));
}

void recorder_receive(struct recorder *recorder, double now, uint32_t link, struct message message)
{
    struct link_label label = label_for(recorder, message, NO_ID);
    builder_close_link(recorder->builder, link, nanoseconds(now),
                       recorder->first_rank + (uint32_t)message.destination, &label);
}

void recorder_mark(struct recorder *recorder, int32_t rank, double now, const char *text)
{
    builder_add_event(
        recorder->builder, record_for(recorder, rank, now, recorder->event_type),
        builder_add_value(recorder->builder, recorder->event_type, slice_of(text), NO_RGB));
}

void recorder_report(struct recorder *recorder, int32_t rank, double now, struct problem problem)
{
    problem.container = recorder->first_rank + (uint32_t)rank;
    problem.at = nanoseconds(now);
    builder_add_problem(recorder->builder, problem);
}
