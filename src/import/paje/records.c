/* Turns each kind of record into builder calls. */
#include "import/paje/color.h"
#include "import/paje/reader.h"

static struct naming naming_of(const struct paje *paje)
{
    struct slice name = reader_field(paje, FIELD_NAME);
    struct slice alias = reader_field(paje, FIELD_ALIAS);
    return (struct naming){alias.length > 0 ? alias : name, name};
}

static uint32_t container_type(struct paje *paje, enum field_name field)
{
    if (!reader_has(paje, field))
        return NO_ID;
    return symbols_type(&paje->symbols, TYPE_CONTAINER, reader_field(paje, field));
}

static void define_type(struct paje *paje, enum type_kind kind)
{
    struct declared_types declared;
    declared.owner = container_type(paje, FIELD_TYPE);
    declared.end[SEND] = container_type(paje, FIELD_START_TYPE);
    declared.end[RECEIVE] = container_type(paje, FIELD_END_TYPE);
    uint32_t type = symbols_define_type(&paje->symbols, kind, naming_of(paje),
                                        color_parse(reader_field(paje, FIELD_COLOR)));
    paje->symbols.declared.at[type] = declared;
    producer_read_type(&paje->producer, naming_of(paje));
}

static struct record record_of(struct paje *paje, time_ns at, enum type_kind kind,
                               enum carrier carrier)
{
    struct record record = {.at = at};
    record.type = symbols_type(&paje->symbols, kind, reader_field(paje, FIELD_TYPE));
    record.container = symbols_container(&paje->symbols, reader_field(paje, FIELD_CONTAINER),
                                         paje->symbols.declared.at[record.type].owner);
    record.fields = reader_user_fields(paje, carrier, record.type);
    return record;
}

static uint32_t value_of(struct paje *paje, struct record record)
{
    return symbols_value(&paje->symbols, record.type, reader_field(paje, FIELD_VALUE));
}

static void create_container(struct paje *paje, time_ns at)
{
    struct record record = record_of(paje, at, TYPE_CONTAINER, ON_CONTAINER);
    uint32_t parent = record.container;
    record.container = symbols_define_container(&paje->symbols, naming_of(paje), record.type);
    builder_create_container(paje->builder, record, reader_field(paje, FIELD_NAME), parent);
    struct slice alias = reader_field(paje, FIELD_ALIAS);
    int64_t rank;
    if (decimal_take_digits(&alias, &rank) && rank <= INT32_MAX && slice_is(alias, "_mpict"))
        paje->trace->containers.at[record.container].rank = (int32_t)rank; /* StarPU's */
    parts_add(&paje->parts, paje->builder, reader_field(paje, FIELD_FILENAME), paje->origin);
}

static void destroy_container(struct paje *paje, time_ns at)
{
    uint32_t type = container_type(paje, FIELD_TYPE);
    uint32_t container = symbols_container(&paje->symbols, reader_field(paje, FIELD_NAME), type);
    if (paje->parts.current + 1 < paje->parts.list.count)
        ARRAY_PUSH(paje->parts.ends, (struct postponed_end){container, at});
    else
        builder_end_container(paje->builder, container, at);
}

static void open_state(struct paje *paje, time_ns at, bool replaces)
{
    struct record record = record_of(paje, at, TYPE_STATE, ON_STATE_OPEN);
    uint32_t value = value_of(paje, record);
    if (paje->producer.pushes_first && !replaces)
        ties_push(&paje->held, paje->builder, record, value);
    else
        (replaces ? builder_set_state : builder_push_state)(paje->builder, record, value);
}

static void close_state(struct paje *paje, time_ns at)
{
    struct record record = record_of(paje, at, TYPE_STATE, ON_STATE_CLOSE);
    if (paje->producer.pushes_first)
        ties_pop(&paje->held, paje->builder, record);
    else
        builder_pop_state(paje->builder, record);
}

static void add_event(struct paje *paje, time_ns at)
{
    struct record record = record_of(paje, at, TYPE_EVENT, ON_EVENT);
    builder_add_event(paje->builder, record, value_of(paje, record));
}

static void change_variable(struct paje *paje, time_ns at, enum record_kind kind)
{
    double amount;
    if (!decimal_parse_real(reader_field(paje, FIELD_VALUE), &amount)) {
        builder_note(paje->builder, ANOMALY_BAD_NUMBER);
        return;
    }
    builder_change_variable(paje->builder, record_of(paje, at, TYPE_VARIABLE, ON_VARIABLE),
                            kind == SUB_VARIABLE ? -amount : amount, kind != SET_VARIABLE);
}

static int64_t number_in(const struct paje *paje, enum field_name field)
{
    int64_t number;
    bool known = reader_has(paje, field) &&
                 decimal_parse(reader_field(paje, field), 0, &number) == DECIMAL_OK;
    return known ? number : NO_NUMBER;
}

static void add_link_half(struct paje *paje, time_ns at, enum side side)
{
    struct record record =
        record_of(paje, at, TYPE_LINK, side == SEND ? ON_LINK_START : ON_LINK_END);
    struct slice key = reader_field(paje, FIELD_KEY);
    int64_t bytes = number_in(paje, FIELD_BYTES);
    struct link_label label = {.tag = number_in(paje, FIELD_TAG),
                               .bytes = bytes >= 0 ? bytes : NO_NUMBER,
                               .owner = record.container,
                               .type = record.type,
                               .value = value_of(paje, record),
                               .fields = record.fields,
                               .inferred = number_in(paje, FIELD_INFERRED) == 1};
    producer_explain_link(paje->trace, key, &label);
    struct slice end =
        reader_field(paje, side == SEND ? FIELD_START_CONTAINER : FIELD_END_CONTAINER);
    uint32_t container =
        symbols_container(&paje->symbols, end, paje->symbols.declared.at[record.type].end[side]);
    builder_add_link_half(paje->builder, side, at, container, &label, key);
}

static void apply_timed(struct paje *paje, enum record_kind kind, time_ns at)
{
    if (kind == SET_STATE || kind == RESET_STATE || kind == DESTROY_CONTAINER)
        ties_flush(&paje->held, paje->builder);
    switch (kind) {
    case CREATE_CONTAINER:
        create_container(paje, at);
        break;
    case DESTROY_CONTAINER:
        destroy_container(paje, at);
        break;
    case SET_STATE:
    case PUSH_STATE:
        open_state(paje, at, kind == SET_STATE);
        break;
    case POP_STATE:
        close_state(paje, at);
        break;
    case RESET_STATE:
        builder_reset_state(paje->builder, record_of(paje, at, TYPE_STATE, ON_STATE_CLOSE));
        break;
    case NEW_EVENT:
        add_event(paje, at);
        break;
    case START_LINK:
    case END_LINK:
        add_link_half(paje, at, kind == START_LINK ? SEND : RECEIVE);
        break;
    default:
        change_variable(paje, at, kind);
    }
}

static void apply_untimed(struct paje *paje, enum record_kind kind)
{
    static const enum type_kind defined[] = {
        [DEFINE_CONTAINER_TYPE] = TYPE_CONTAINER, [DEFINE_STATE_TYPE] = TYPE_STATE,
        [DEFINE_EVENT_TYPE] = TYPE_EVENT,         [DEFINE_VARIABLE_TYPE] = TYPE_VARIABLE,
        [DEFINE_LINK_TYPE] = TYPE_LINK,
    };
    if (kind < COUNT_OF(defined))
        define_type(paje, defined[kind]);
    else if (kind == DEFINE_ENTITY_VALUE)
        symbols_define_value(&paje->symbols, reader_field(paje, FIELD_TYPE), naming_of(paje),
                             color_parse(reader_field(paje, FIELD_COLOR)));
    else if (kind == TRACE_FILE)
        parts_add(&paje->parts, paje->builder, reader_field(paje, FIELD_FILENAME), paje->origin);
}

bool reader_apply_record(struct paje *paje, struct error *err)
{
    enum record_kind kind = reader_definition(paje)->kind;
    if (!reader_has(paje, FIELD_TIME)) {
        apply_untimed(paje, kind);
        return true;
    }
    reader_settle_unit(paje);
    struct slice text = reader_field(paje, FIELD_TIME);
    time_ns at;
    enum decimal_status status = decimal_parse(text, (int)paje->trace->unit, &at);
    if (status == DECIMAL_TOO_LARGE)
        return error_set(err, "the time %.*s %s is out of range; set its unit with --time-unit",
                         SLICE_QUOTED(text), time_unit_name(paje->trace->unit));
    if (status == DECIMAL_OK)
        apply_timed(paje, kind, at);
    else
        builder_note(paje->builder, ANOMALY_BAD_NUMBER);
    const char *limit = builder_passed_limit(paje->builder);
    return !limit || error_set(err, "%s, which is beyond the limit", limit);
}
