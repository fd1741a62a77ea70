#include "import/paje/definition.h"

#include "base/numeric.h"

#define F(field) (1U << FIELD_##field)
#define TIMED (F(TIME) | F(TYPE) | F(CONTAINER))
#define NAMED (F(NAME) | F(TYPE))

static const struct {
    const char *name;
    unsigned required, optional;
} kinds[] = {
    [DEFINE_CONTAINER_TYPE] = {"DefineContainerType", NAMED, F(ALIAS)},
    [DEFINE_STATE_TYPE] = {"DefineStateType", NAMED, F(ALIAS)},
    [DEFINE_EVENT_TYPE] = {"DefineEventType", NAMED, F(ALIAS) | F(COLOR)},
    [DEFINE_VARIABLE_TYPE] = {"DefineVariableType", NAMED, F(ALIAS) | F(COLOR)},
    [DEFINE_LINK_TYPE] = {"DefineLinkType", NAMED, F(ALIAS) | F(START_TYPE) | F(END_TYPE)},
    [DEFINE_ENTITY_VALUE] = {"DefineEntityValue", NAMED, F(ALIAS) | F(COLOR)},
    [TRACE_FILE] = {"TraceFile", F(FILENAME), F(CONTAINER) | F(TYPE)},
    [CREATE_CONTAINER] = {"CreateContainer", TIMED | F(NAME), F(ALIAS) | F(FILENAME)},
    [DESTROY_CONTAINER] = {"DestroyContainer", F(TIME) | NAMED, 0},
    [SET_STATE] = {"SetState", TIMED | F(VALUE), 0},
    [PUSH_STATE] = {"PushState", TIMED | F(VALUE), 0},
    [POP_STATE] = {"PopState", TIMED, 0},
    [RESET_STATE] = {"ResetState", TIMED, 0},
    [NEW_EVENT] = {"NewEvent", TIMED | F(VALUE), 0},
    [SET_VARIABLE] = {"SetVariable", TIMED | F(VALUE), 0},
    [ADD_VARIABLE] = {"AddVariable", TIMED | F(VALUE), 0},
    [SUB_VARIABLE] = {"SubVariable", TIMED | F(VALUE), 0},
    [START_LINK] = {"StartLink", TIMED | F(VALUE) | F(KEY) | F(START_CONTAINER), 0},
    [END_LINK] = {"EndLink", TIMED | F(VALUE) | F(KEY) | F(END_CONTAINER), 0},
    [UNKNOWN_RECORD] = {"", 0, 0},
};

/* A name can have two meanings: the first one that the kind of record uses applies. */
static const struct {
    const char *name;
    enum field_name field;
} names[] = {
    {"Time", FIELD_TIME},
    {"Type", FIELD_TYPE},
    {"Container", FIELD_CONTAINER},
    {"Name", FIELD_NAME},
    {"Value", FIELD_VALUE},
    {"Key", FIELD_KEY},
    {"StartContainer", FIELD_START_CONTAINER},
    {"EndContainer", FIELD_END_CONTAINER},
    {"StartContainerType", FIELD_START_TYPE},
    {"EndContainerType", FIELD_END_TYPE},
    {"Alias", FIELD_ALIAS},
    {"Color", FIELD_COLOR},
    {"Filename", FIELD_FILENAME},
    /* Names from before 2012. */
    {"ContainerType", FIELD_TYPE},
    {"EntityType", FIELD_TYPE},
    {"SourceContainer", FIELD_START_CONTAINER},
    {"DestContainer", FIELD_END_CONTAINER},
    {"SourceContainerType", FIELD_START_TYPE},
    {"DestContainerType", FIELD_END_TYPE},
    {"Container", FIELD_NAME},
    /* What producers call a message's tag and size. */
    {"Tag", FIELD_TAG},
    {"MPITAG", FIELD_TAG},
    {"Size", FIELD_BYTES},
    {"MessageSize", FIELD_BYTES},
    {"Inferred", FIELD_INFERRED},
};

struct definition definition_begin(struct slice kind_name)
{
    struct definition definition = {.kind = 0, .declared = 1};
    slice_skip(&kind_name, "Paje");
    while (definition.kind < UNKNOWN_RECORD && !slice_is(kind_name, kinds[definition.kind].name))
        definition.kind++;
    return definition;
}

void definition_add_field(struct definition *definition, struct column column)
{
    size_t token = definition->declared++;
    unsigned own = kinds[definition->kind].required | kinds[definition->kind].optional;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        enum field_name field = names[i].field;
        if (definition->token_of[field] != 0 || !slice_is(slice_of(column.name), names[i].name))
            continue;
        if (own & 1U << field || field >= FIELD_TAG)
            definition->token_of[field] = token;
        if (own & 1U << field)
            return;
    }
    ARRAY_PUSH(definition->user_fields, (struct user_field){token, column});
}

bool definition_end(struct definition *definition)
{
    for (unsigned field = 0; field < FIELD_NAMES; field++) {
        if (!(kinds[definition->kind].required & 1U << field))
            continue;
        if (definition->token_of[field] == 0)
            definition->kind = UNKNOWN_RECORD;
        definition->required = MAX(definition->required, definition->token_of[field] + 1);
    }
    return definition->kind != UNKNOWN_RECORD;
}
