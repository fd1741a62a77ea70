/* An %EventDef block: which kind of record an id stands for, and where its values are. */
#pragma once

#include "model/fields.h"

enum record_kind {
    DEFINE_CONTAINER_TYPE,
    DEFINE_STATE_TYPE,
    DEFINE_EVENT_TYPE,
    DEFINE_VARIABLE_TYPE,
    DEFINE_LINK_TYPE,
    DEFINE_ENTITY_VALUE,
    TRACE_FILE,
    CREATE_CONTAINER,
    DESTROY_CONTAINER,
    SET_STATE,
    PUSH_STATE,
    POP_STATE,
    RESET_STATE,
    NEW_EVENT,
    SET_VARIABLE,
    ADD_VARIABLE,
    SUB_VARIABLE,
    START_LINK,
    END_LINK,
    UNKNOWN_RECORD,
};

/* States, events and links: the kinds that come by the million and repeat themselves. */
static inline bool record_is_decoded(enum record_kind kind)
{
    return (kind >= SET_STATE && kind <= NEW_EVENT) || kind == START_LINK || kind == END_LINK;
}

enum field_name {
    FIELD_TIME,
    FIELD_TYPE,
    FIELD_CONTAINER,
    FIELD_NAME,
    FIELD_VALUE,
    FIELD_KEY,
    FIELD_START_CONTAINER,
    FIELD_END_CONTAINER,
    FIELD_START_TYPE,
    FIELD_END_TYPE,
    FIELD_ALIAS,
    FIELD_COLOR,
    FIELD_FILENAME,
    FIELD_TAG, /* from here on, they are user fields as well */
    FIELD_BYTES,
    FIELD_INFERRED,
    FIELD_ROOT,
    FIELD_SOURCE_FILE,
    FIELD_SOURCE_LINE,
    FIELD_ACTION_FILE,
    FIELD_ACTION_LINE,
    FIELD_NAMES
};

struct user_field {
    size_t token;
    struct column column;
};

/* Token 0 of a record is its id, so a field at token 0 is absent. */
struct definition {
    enum record_kind kind;
    uint32_t word; /* its id, among the symbols */
    size_t token_of[FIELD_NAMES];
    size_t declared, required; /* numbers of tokens */
    ARRAY(struct user_field) user_fields;
};

struct definition definition_begin(struct slice kind_name);
void definition_add_field(struct definition *definition, struct column column);

/* False, leaving UNKNOWN_RECORD, if the kind is unknown or a required field is missing. */
bool definition_end(struct definition *definition);
