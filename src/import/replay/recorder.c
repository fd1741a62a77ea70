#include "import/replay/recorder.h"

#include "import/producers/simgrid.h"
#include "import/producers/spelling.h"
#include "import/replay/deadlock.h"
#include "model/subset.h"

#include <math.h>

/* A state's schema is the sum of the fields that it has. It has at most one amount. */
enum state_field { HAS_LOCATION = 1, HAS_ROOT = 2, HAS_FLOPS = 4, HAS_BYTES = 8 };
enum { STATE_SCHEMAS = HAS_BYTES + HAS_ROOT + HAS_LOCATION + 1 };

struct recorder {
    const struct script *script;
    struct builder *builder;
    uint32_t rank_type, state_type, link_type, event_type;
    uint32_t call_values[OPERATION_COUNT], computing_value, sleeping_value; /* NO_ID until used */
    uint32_t message_value;
    uint32_t rank_schema, link_schema, state_schemas[STATE_SCHEMAS];
    ARRAY(uint32_t) file_sites; /* NO_ID until used */
    uint64_t messages;
    struct buffer text;
};

static time_ns nanoseconds(double seconds)
{
    return llround(seconds * 1e9);
}

static void add_column(struct recorder *r, uint32_t schema, const char *name, const char *type)
{
    fields_add_column(builder_fields(r->builder), schema,
                      (struct column){.name = name, .type = type});
}

static uint32_t add_state_schema(struct recorder *r, unsigned fields)
{
    uint32_t schema = fields_add_schema(builder_fields(r->builder), ON_STATE_OPEN);
    if (fields & (HAS_FLOPS | HAS_BYTES))
        add_column(r, schema, fields & HAS_FLOPS ? "Flops" : "Bytes", "double");
    if (fields & HAS_ROOT)
        add_column(r, schema, SUBSET_ROOT_FIELD, "int");
    add_column(r, schema, SUBSET_ACTION_FILE_FIELD, "string");
    add_column(r, schema, SUBSET_ACTION_LINE_FIELD, "int");
    if (fields & HAS_LOCATION) {
        add_column(r, schema, "Fname", "string");
        add_column(r, schema, "Lnumber", "int");
    }
    return schema;
}

struct recorder *recorder_new(const struct script *script)
{
    struct builder *builder = script->builder;
    struct recorder *r = NEW(struct recorder, 1);
    *r = (struct recorder){
        .script = script, .builder = builder, .computing_value = NO_ID, .sleeping_value = NO_ID};
    memset(r->call_values, 0xff, sizeof r->call_values);
    r->rank_type = builder_add_type(builder, TYPE_CONTAINER, slice_of("MPI"), NO_RGB);
    r->state_type = builder_add_type(builder, TYPE_STATE, slice_of("MPI_STATE"), NO_RGB);
    r->link_type = builder_add_type(builder, TYPE_LINK, slice_of(SIMGRID_LINK_TYPE), NO_RGB);
    r->event_type = builder_add_type(builder, TYPE_EVENT, slice_of("DEADLOCK"), NO_RGB);
    r->message_value = builder_add_value(builder, r->link_type, slice_of("PTP"), NO_RGB);

    r->rank_schema = fields_add_schema(builder_fields(builder), ON_CONTAINER);
    add_column(r, r->rank_schema, "Host", "string");
    add_column(r, r->rank_schema, "Actor", "string");
    r->link_schema = fields_add_schema(builder_fields(builder), ON_LINK_START);
    fields_add_column(builder_fields(builder), r->link_schema,
                      (struct column){.name = "Size", .type = "double", .is_message_size = true});
    for (unsigned i = 0; i < STATE_SCHEMAS; i++)
        r->state_schemas[i] = add_state_schema(r, i);
    return r;
}

void recorder_free(struct recorder *recorder)
{

    ARRAY_FREE(recorder->file_sites);
    buffer_free(&recorder->text);
    memory_free(recorder);
}

/* The ranks' containers follow the root, in order. */
static uint32_t container_of(int32_t rank)
{
    return ROOT + 1 + (uint32_t)rank;
}

static struct record record_for(int32_t rank, double now, uint32_t type)
{
    return (struct record){
        .at = nanoseconds(now), .container = container_of(rank), .type = type, .fields = NO_ID};
}

void recorder_add_rank(struct recorder *recorder, int32_t rank, const char *host)
{
    const char *actor = recorder->script->actors.at[rank].name;
    buffer_clear(&recorder->text);
    buffer_printf(&recorder->text, RANK_PREFIX "%d", rank);
    if (actor && actor[strspn(actor, "p0123456789")] != '\0')
        buffer_printf(&recorder->text, "_%s", actor);
    struct slice name = buffer_slice(&recorder->text);
    struct record record = record_for(rank, 0, recorder->rank_type);
    record.fields = fields_add(builder_fields(recorder->builder), recorder->rank_schema,
                               (struct slice[]){slice_of(host), slice_of(actor ? actor : "none")});
    builder_add_container(recorder->builder, name, recorder->rank_type);
    builder_create_container(recorder->builder, record, name, ROOT);
    builder_set_rank(recorder->builder, record.container, rank);
}

static void finish_rank(void *context, int32_t rank, double now)
{
    const struct recorder *r = context;
    builder_end_container(r->builder, container_of(rank), nanoseconds(now));
}

static unsigned fields_of(const struct action *action)
{
    enum action_kind kind = action->kind;
    bool sends = kind == ACTION_SEND || kind == ACTION_SENDRECV || kind > ACTION_BARRIER;
    return (kind == ACTION_COMPUTE ? HAS_FLOPS : 0) | (sends && !action->counts ? HAS_BYTES : 0) |
           (operation_is_rooted(action->call) ? HAS_ROOT : 0);
}

static struct slice file_name(const struct recorder *r, uint32_t file)
{
    return slice_of(basename(path_display_name(builder_file(r->builder, file))));
}

static uint32_t state_fields(struct recorder *r, const struct action *action)
{
    struct location location = action->location;

    unsigned fields = fields_of(action) | (location.file ? HAS_LOCATION : 0);
    struct number_text size = fields & HAS_FLOPS ? decimal_format_real(action->flops)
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
    values[count++] = file_name(r, action->origin.file);
    values[count++] = slice_of(line.text);
    values[count++] = slice_of(location.file ? location.file : "");
    values[count] = slice_of(source_line.text);
    return fields_add_unique(builder_fields(r->builder), r->state_schemas[fields], values);
}

static uint32_t site_of_file(struct recorder *r, uint32_t file)
{
    while (r->file_sites.count <= file)
        ARRAY_PUSH(r->file_sites, NO_ID);
    if (r->file_sites.at[file] == NO_ID)
        r->file_sites.at[file] = builder_add_site(r->builder, file_name(r, file), 0);
    return r->file_sites.at[file];
}

/* A call whose place in the program is not known has its line in the action file as its site. */
static void state_facts(struct recorder *r, struct state_ref call, const struct action *action)
{
    struct location location = action->location;
    struct call_details details = NO_CALL_DETAILS;
    details.site = location.file ? builder_add_site(r->builder, slice_of(location.file),
                                                    (uint32_t)MAX(location.line, 0))
                                 : site_of_file(r, action->origin.file);
    if (operation_is_rooted(action->call))
        details.root = action->root;
    builder_set_call_details(r->builder, call, builder_add_call_details(r->builder, details));
    if (!location.file)
        builder_set_call_line(r->builder, call, (uint32_t)MIN(action->origin.number, INT32_MAX));
}

static uint32_t value_for(struct recorder *r, const struct action *action)
{
    bool sleeps = action->kind == ACTION_SLEEP;
    uint32_t *value = action->call != OP_NONE ? &r->call_values[action->call]
                      : sleeps                ? &r->sleeping_value
                                              : &r->computing_value;
    if (*value != NO_ID)
        return *value;
    buffer_clear(&r->text);
    if (action->call != OP_NONE)
        buffer_printf(&r->text, "PMPI_%s", operations[action->call].name);
    else
        buffer_add_text(&r->text, sleeps ? "sleeping" : "computing");
    *value = builder_add_value(r->builder, r->state_type, buffer_slice(&r->text), NO_RGB);
    spell_value(r->builder, *value, slice_of(""));
    return *value;
}

static struct state_ref enter(void *context, int32_t rank, double now, const struct action *action)
{
    struct recorder *r = context;
    struct record record = record_for(rank, now, r->state_type);
    record.fields = state_fields(r, action);
    struct state_ref state = builder_push_state(r->builder, record, value_for(r, action));
    builder_place_problem(r->builder, action->origin, record);
    state_facts(r, state, action);

    struct state_ref call = builder_current_call(r->builder, record);
    /* The simulator runs a non-blocking collective to its end at once. */
    if (action_is_collective(action->kind) && operations[action->call].nonblocking)
        builder_state_collective_request(r->builder,
                                         (struct request){.post = call, .completion = call});
    return call;
}

static void leave(void *context, int32_t rank, double now)
{
    const struct recorder *r = context;
    builder_pop_state(r->builder, record_for(rank, now, r->state_type));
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
static uint32_t send_message(void *context, double now, struct message message)
{
    struct recorder *r = context;
    const int64_t parts[] = {message.source + 1, message.destination + 1, message.tag,
                             (int64_t)++r->messages};
    buffer_clear(&r->text);
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        buffer_add_text(&r->text, i > 0 ? "_" : "");
        decimal_add(&r->text, parts[i], 0, 0);
    }
    struct number_text bytes = decimal_format(message.bytes, 0, 0);
    struct slice size = slice_of(bytes.text);
    struct link_label label =
        label_for(r, message, fields_add(builder_fields(r->builder), r->link_schema, &size));
    return builder_open_link(r->builder, SEND, nanoseconds(now), container_of(message.source),
                             &label, buffer_slice(&r->text));
}

static void complete(void *context, double now, const struct completed_end *end)
{
    const struct recorder *r = context;
    struct record record = record_for(
        end->side == SEND ? end->message.source : end->message.destination, now, r->state_type);
    if (end->side == RECEIVE) {
        struct link_label label = label_for(r, end->message, NO_ID);
        builder_close_link(r->builder, end->link, record.at, record.container, &label);
    }
    if (end->nonblocking)
        builder_state_request(
            r->builder, end->link, end->side,
            (struct request){.post = end->post,
                             .completion = builder_current_call(r->builder, record),
                             .needs_receiver = end->needs_receiver});
}

static void add_problem(void *context, int32_t rank, double now, struct problem problem)
{
    const struct recorder *r = context;
    problem.container = container_of(rank);
    problem.at = nanoseconds(now);
    builder_add_problem(r->builder, problem);
}

/* It is both an event on the rank's lane and a problem. */
static void add_stuck_rank(struct recorder *r, double now, const struct stuck_rank *ranks,
                           int32_t rank)
{
    const struct stuck_rank *stuck = &ranks[rank];
    struct state_ref call = builder_current_call(r->builder, record_for(rank, now, r->state_type));
    struct call_peer peer = {stuck->side == SEND ? PEER_RECEIVER : PEER_SENDER,
                             MAX(stuck->peer, NO_RANK), MAX(stuck->message.tag, -1)};
    builder_set_call_peer(r->builder, call,
                          stuck->internal ? (struct call_peer){.role = PEER_UNKNOWN} : peer);
    buffer_clear(&r->text);
    buffer_add_text(&r->text, "stuck, waiting ");
    deadlock_describe_wait(&r->text, &ranks[rank]);
    builder_add_event(r->builder, record_for(rank, now, r->event_type),
                      builder_add_value(r->builder, r->event_type, buffer_slice(&r->text), NO_RGB));

    buffer_clear(&r->text);
    buffer_printf(&r->text, "deadlock: rank %d ", rank);
    size_t detail = r->text.length;
    buffer_printf(&r->text, "waits in %s ", verb_name(ranks[rank].action));
    deadlock_describe_wait(&r->text, &ranks[rank]);
    deadlock_describe_cause(&r->text, r->script, ranks, rank);
    add_problem(r, rank, now,
                (struct problem){.kind = ANOMALY_DEADLOCK,
                                 .origin = ranks[rank].action->origin,
                                 .text = r->text.at,
                                 .detail = r->text.at + detail});
}

static void add_deadlock(void *context, double now, const struct stuck_rank *ranks)
{
    struct recorder *r = context;
    for (int32_t rank = 0; rank < script_ranks(r->script); rank++)
        if (ranks[rank].action)
            add_stuck_rank(r, now, ranks, rank);
}

struct observer recorder_observer(struct recorder *recorder)
{
    return (struct observer){.context = recorder,
                             .enter = enter,
                             .leave = leave,
                             .finish = finish_rank,
                             .send = send_message,
                             .complete = complete,
                             .problem = add_problem,
                             .deadlock = add_deadlock};
}
