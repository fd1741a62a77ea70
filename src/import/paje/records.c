/* Turns each kind of record into builder calls. */

#include "import/infer/ranks.h"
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

static struct record timed(struct record record, time_ns at)
{
    record.at = at;
    return record;
}

static void create_container(struct paje *paje, time_ns at)
{
    struct record record = timed(reader_record(paje, TYPE_CONTAINER, ON_CONTAINER), at);
    uint32_t parent = record.container;
    record.container = symbols_define_container(&paje->symbols, naming_of(paje), record.type);
    builder_create_container(paje->builder, record, reader_field(paje, FIELD_NAME), parent);
    builder_set_rank(
        paje->builder, record.container,
        infer_rank_from_name(reader_field(paje, FIELD_NAME), reader_field(paje, FIELD_ALIAS)));
    parts_add(&paje->parts, paje->builder, reader_field(paje, FIELD_FILENAME), paje->origin);
}

static void destroy_container(struct paje *paje, time_ns at)
{
    deferred_flush(&paje->deferred, paje->builder);
    uint32_t type = container_type(paje, FIELD_TYPE);
    uint32_t container = symbols_container(&paje->symbols, reader_field(paje, FIELD_NAME), type);
    if (paje->parts.current + 1 < paje->parts.list.count)
        ARRAY_PUSH(paje->parts.ends, (struct postponed_end){container, at});
    else
        builder_end_container(paje->builder, container, at);
}

static void change_variable(struct paje *paje, time_ns at, enum record_kind kind)
{
    double amount;
    if (!decimal_parse_real(reader_field(paje, FIELD_VALUE), &amount)) {
        builder_note(paje->builder, ANOMALY_BAD_NUMBER);
        return;
    }
    builder_change_variable(paje->builder,
                            timed(reader_record(paje, TYPE_VARIABLE, ON_VARIABLE), at),
                            kind == SUB_VARIABLE ? -amount : amount, kind != SET_VARIABLE);
}

static void add_link_half(struct paje *paje, const struct decoded *half, time_ns at, enum side side,
                          struct slice key)
{
    struct link_label label = half->label;
    producer_explain_key(paje->builder, half->key_content, key, &label);
    paje->has_odd_keys |= paje->options.needed && memchr(key.at, '-', key.length);
    builder_add_link_half(paje->builder, side, at, half->end, &label, key);
}

static void change_state(struct paje *paje, enum record_kind kind, struct record record,
                         uint32_t value)
{
    if (kind == PUSH_STATE && paje->producer.pushes_first) {
        deferred_push(&paje->deferred, paje->builder, record, value);
    } else if (kind == PUSH_STATE) {
        builder_push_state(paje->builder, record, value);
    } else if (kind == POP_STATE && paje->producer.pushes_first) {
        deferred_pop(&paje->deferred, paje->builder, record);
    } else if (kind == POP_STATE) {
        builder_pop_state(paje->builder, record);
    } else {
        deferred_flush(&paje->deferred, paje->builder);
        if (kind == SET_STATE)
            builder_set_state(paje->builder, record, value);
        else
            builder_reset_state(paje->builder, record);
    }
}

void reader_apply_decoded(struct paje *paje, enum record_kind kind, const struct decoded *decoded,
                          time_ns at, struct slice key)
{
    if (kind == START_LINK || kind == END_LINK)
        add_link_half(paje, decoded, at, kind == START_LINK ? SEND : RECEIVE, key);
    else if (kind == NEW_EVENT)
        builder_add_event(paje->builder, timed(decoded->record, at), decoded->value);
    else
        change_state(paje, kind, timed(decoded->record, at), decoded->value);
    if (decoded->details != NO_ID && !paje->producer.pushes_first)
        builder_set_call_details(paje->builder, decoded->record, decoded->details);
}

static void apply_timed(struct paje *paje, enum record_kind kind, time_ns at)
{
    if (record_is_decoded(kind)) {
        struct decoded decoded = {0};
        reader_decode(paje, &decoded);
        reader_apply_decoded(paje, kind, &decoded, at, reader_field(paje, FIELD_KEY));
    } else if (kind == CREATE_CONTAINER) {
        create_container(paje, at);
    } else if (kind == DESTROY_CONTAINER) {
        destroy_container(paje, at);
    } else {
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
    enum decimal_status status = decimal_parse(text, (int)paje->unit, &at);
    if (status == DECIMAL_TOO_LARGE)
        return error_set(err, "the time %.*s %s is out of range; set its unit with --time-unit",
                         SLICE_QUOTED(text), time_unit_name(paje->unit));
    if (status == DECIMAL_OK)
        apply_timed(paje, kind, at);
    else
        builder_note(paje->builder, ANOMALY_BAD_NUMBER);
    return true;
}
