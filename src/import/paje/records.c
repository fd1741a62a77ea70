/* Turns each kind of record into builder calls. */

#include "import/paje/color.h"
#include "import/paje/reader.h"
#include "import/producers/ranks.h"
#include "model/subset.h"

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
    struct naming naming = naming_of(paje);
    if (paje->producer.subset_version > 0 && slice_is(naming.name, SUBSET_TYPE_ZERO))
        naming.name = slice_trimmed(naming.name);
    uint32_t type = symbols_define_type(&paje->symbols, kind, naming,
                                        color_parse(reader_field(paje, FIELD_COLOR)));
    paje->symbols.declared.at[type] = declared;
    producer_read_type(&paje->producer, naming);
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
    uint32_t type = container_type(paje, FIELD_TYPE);
    uint32_t container = symbols_container(&paje->symbols, reader_field(paje, FIELD_NAME), type);
    if (paje->parts.current + 1 < paje->parts.list.count || paje->deferred.changes.count > 0)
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
    if (!paje->facts.are_pending) {
        builder_add_link_half(paje->builder, side, at, half->end, &label, key);
        return;
    }
    facts_apply_to_label(paje, &label);
    facts_apply_to_link(
        paje, builder_add_link_half(paje->builder, side, at, half->end, &label, key), side);
}

static void change_state(struct paje *paje, enum record_kind kind, const struct decoded *decoded,
                         time_ns at)
{
    struct state_change change = {.kind = kind,
                                  .record = timed(decoded->record, at),
                                  .value = decoded->value,
                                  .origin = paje->origin};
    if (paje->producer.tool->pushes_first) {
        deferred_add(&paje->deferred, paje->builder, change);
        return;
    }
    struct state_ref opened = state_change_apply(paje->builder, &change);
    if (decoded->details != NO_ID)
        builder_set_call_details(paje->builder, opened, decoded->details);
    if (decoded->action_line > 0)
        builder_set_call_line(paje->builder, opened, decoded->action_line);
    if (paje->facts.are_pending)
        facts_apply_to_state(paje, opened);
}

void reader_apply_decoded(struct paje *paje, enum record_kind kind, const struct decoded *decoded,
                          time_ns at, struct slice key)
{
    if (kind == START_LINK || kind == END_LINK)
        add_link_half(paje, decoded, at, kind == START_LINK ? SEND : RECEIVE, key);
    else if (kind == NEW_EVENT)
        builder_add_event(paje->builder, timed(decoded->record, at), decoded->value);
    else
        change_state(paje, kind, decoded, at);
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
        facts_apply_to_value(paje,
                             symbols_define_value(&paje->symbols, reader_field(paje, FIELD_TYPE),
                                                  naming_of(paje),
                                                  color_parse(reader_field(paje, FIELD_COLOR))));
    else if (kind == TRACE_FILE)
        parts_add(&paje->parts, paje->builder, reader_field(paje, FIELD_FILENAME), paje->origin);
}

/* Another unit is suggested only where it is likely: for a count of ticks, or for a date. */
static bool refuse_time(const struct paje *paje, struct slice text, struct error *err)
{
    const time_ns year_2001 = INT64_C(1000000000000000000);
    bool is_whole = !memchr(text.at, '.', text.length);
    bool may_be_smaller_unit = false;
    for (int unit = UNIT_NS; unit < (int)paje->unit; unit += UNIT_US) {
        time_ns at;
        may_be_smaller_unit |=
            decimal_parse(text, unit, &at) == DECIMAL_OK && (is_whole || at >= year_2001);
    }
    return error_set(err, "the time %.*s %s is beyond the limit of 126 years from 0%s",
                     SLICE_QUOTED(text), time_unit_name(paje->unit),
                     may_be_smaller_unit
                         ? "; if the file counts in a smaller unit, give that with --time-unit"
                         : "");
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
        return refuse_time(paje, text, err);
    if (status == DECIMAL_OK)
        apply_timed(paje, kind, at);
    else
        builder_note(paje->builder, ANOMALY_BAD_NUMBER);
    return true;
}
