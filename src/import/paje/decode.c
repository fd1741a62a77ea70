/* Looks up the things that a record names. */
#include "import/paje/reader.h"

struct record reader_record(struct paje *paje, enum type_kind kind, enum field_owner owner_kind)
{
    struct record record = {.type =
                                symbols_type(&paje->symbols, kind, reader_field(paje, FIELD_TYPE))};
    record.container = symbols_container(&paje->symbols, reader_field(paje, FIELD_CONTAINER),
                                         paje->symbols.declared.at[record.type].owner);
    record.fields = reader_user_fields(paje, owner_kind, record.type);
    return record;
}

static int64_t number_in(const struct paje *paje, enum field_name field)
{
    int64_t number;
    bool known = reader_has(paje, field) &&
                 decimal_parse(reader_field(paje, field), 0, &number) == DECIMAL_OK;
    return known ? number : NO_NUMBER;
}

static void look_up_half(struct paje *paje, struct decoded *half, enum side side)
{
    struct slice end =
        reader_field(paje, side == SEND ? FIELD_START_CONTAINER : FIELD_END_CONTAINER);
    int64_t bytes = number_in(paje, FIELD_BYTES);
    half->end = symbols_container(&paje->symbols, end,
                                  paje->symbols.declared.at[half->record.type].end[side]);
    half->label = (struct link_label){.tag = number_in(paje, FIELD_TAG),
                                      .bytes = bytes >= 0 ? bytes : NO_NUMBER,
                                      .owner = half->record.container,
                                      .type = half->record.type,
                                      .value = half->value,
                                      .fields = half->record.fields,
                                      .communicator = NO_ID,
                                      .inferred = number_in(paje, FIELD_INFERRED) == 1};
    half->key_content = producer_explain_link(paje->builder, &half->label);
}

/* Each call has its own line in an action file, so that is no part of a site that calls can share.
 */
static uint32_t call_details(struct paje *paje, uint32_t *action_line)
{
    struct call_details details = NO_CALL_DETAILS;
    bool has_action_only =
        paje->producer.subset_version > 0 && !reader_has(paje, FIELD_SOURCE_FILE);
    struct slice file = reader_field(paje, has_action_only ? FIELD_ACTION_FILE : FIELD_SOURCE_FILE);
    int64_t line = number_in(paje, has_action_only ? FIELD_ACTION_LINE : FIELD_SOURCE_LINE);
    int64_t root = number_in(paje, FIELD_ROOT);
    line = CLAMP(line, 0, INT32_MAX);
    if (file.length > 0) {
        details.site = builder_add_site(paje->builder, file, has_action_only ? 0 : (uint32_t)line);
        *action_line = has_action_only ? (uint32_t)line : 0;
    }
    if (root >= 0 && root <= INT32_MAX)
        details.root = (int32_t)root;
    return details.site == NO_ID && details.root == NO_RANK
               ? NO_ID
               : builder_add_call_details(paje->builder, details);
}

void reader_decode(struct paje *paje, struct decoded *decoded)
{
    static const struct {
        enum type_kind type;
        enum field_owner owner_kind;
    } kinds[] = {
        [SET_STATE] = {.type = TYPE_STATE, .owner_kind = ON_STATE_OPEN},
        [PUSH_STATE] = {.type = TYPE_STATE, .owner_kind = ON_STATE_OPEN},
        [POP_STATE] = {.type = TYPE_STATE, .owner_kind = ON_STATE_CLOSE},
        [RESET_STATE] = {.type = TYPE_STATE, .owner_kind = ON_STATE_CLOSE},
        [NEW_EVENT] = {.type = TYPE_EVENT, .owner_kind = ON_EVENT},
        [START_LINK] = {.type = TYPE_LINK, .owner_kind = ON_LINK_START},
        [END_LINK] = {.type = TYPE_LINK, .owner_kind = ON_LINK_END},
    };
    enum record_kind kind = reader_definition(paje)->kind;
    decoded->record = reader_record(paje, kinds[kind].type, kinds[kind].owner_kind);
    if (kinds[kind].owner_kind != ON_STATE_CLOSE)
        decoded->value =
            symbols_value(&paje->symbols, decoded->record.type, reader_field(paje, FIELD_VALUE));
    decoded->details =
        kinds[kind].owner_kind == ON_STATE_OPEN ? call_details(paje, &decoded->action_line) : NO_ID;
    if (kinds[kind].type == TYPE_LINK)
        look_up_half(paje, decoded, kind == START_LINK ? SEND : RECEIVE);
}
