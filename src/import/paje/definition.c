#include "import/paje/definition.h"

#include "base/numeric.h"
#include "model/subset.h"

#define F(field) (1U << FIELD_##field)
#define TIMED (F(TIME) | F(TYPE) | F(CONTAINER))
#define NAMED (F(NAME) | F(TYPE))

static const struct {
    const char *name;
    unsigned required, optional;
} kinds[] = {
    [DEFINE_CONTAINER_TYPE] = {.name = "DefineContainerType",
                               .required = NAMED,
                               .optional = F(ALIAS)},
    [DEFINE_STATE_TYPE] = {.name = "DefineStateType", .required = NAMED, .optional = F(ALIAS)},
    [DEFINE_EVENT_TYPE] = {.name = "DefineEventType",
                           .required = NAMED,
                           .optional = F(ALIAS) | F(COLOR)},
    [DEFINE_VARIABLE_TYPE] = {.name = "DefineVariableType",
                              .required = NAMED,
                              .optional = F(ALIAS) | F(COLOR)},
    [DEFINE_LINK_TYPE] = {.name = "DefineLinkType",
                          .required = NAMED,
                          .optional = F(ALIAS) | F(START_TYPE) | F(END_TYPE)},
    [DEFINE_ENTITY_VALUE] = {.name = "DefineEntityValue",
                             .required = NAMED,
                             .optional = F(ALIAS) | F(COLOR)},
    [TRACE_FILE] = {.name = "TraceFile",
                    .required = F(FILENAME),
                    .optional = F(CONTAINER) | F(TYPE)},
    [CREATE_CONTAINER] = {.name = "CreateContainer",
                          .required = TIMED | F(NAME),
                          .optional = F(ALIAS) | F(FILENAME)},
    [DESTROY_CONTAINER] = {.name = "DestroyContainer", .required = F(TIME) | NAMED},
    [SET_STATE] = {.name = "SetState", .required = TIMED | F(VALUE)},
    [PUSH_STATE] = {.name = "PushState", .required = TIMED | F(VALUE)},
    [POP_STATE] = {.name = "PopState", .required = TIMED},
    [RESET_STATE] = {.name = "ResetState", .required = TIMED},
    [NEW_EVENT] = {.name = "NewEvent", .required = TIMED | F(VALUE)},
    [SET_VARIABLE] = {.name = "SetVariable", .required = TIMED | F(VALUE)},
    [ADD_VARIABLE] = {.name = "AddVariable", .required = TIMED | F(VALUE)},
    [SUB_VARIABLE] = {.name = "SubVariable", .required = TIMED | F(VALUE)},
    [START_LINK] = {.name = "StartLink",
                    .required = TIMED | F(VALUE) | F(KEY) | F(START_CONTAINER)},
    [END_LINK] = {.name = "EndLink", .required = TIMED | F(VALUE) | F(KEY) | F(END_CONTAINER)},
    [UNKNOWN_RECORD] = {.name = ""},
};

/* A name can have two meanings: the first one that the kind of record uses applies. */
static const struct {
    const char *name;
    enum field_name field;
} names[] = {
    {.name = "Time", .field = FIELD_TIME},
    {.name = "Type", .field = FIELD_TYPE},
    {.name = "Container", .field = FIELD_CONTAINER},
    {.name = "Name", .field = FIELD_NAME},
    {.name = "Value", .field = FIELD_VALUE},
    {.name = "Key", .field = FIELD_KEY},
    {.name = "StartContainer", .field = FIELD_START_CONTAINER},
    {.name = "EndContainer", .field = FIELD_END_CONTAINER},
    {.name = "StartContainerType", .field = FIELD_START_TYPE},
    {.name = "EndContainerType", .field = FIELD_END_TYPE},
    {.name = "Alias", .field = FIELD_ALIAS},
    {.name = "Color", .field = FIELD_COLOR},
    {.name = "Filename", .field = FIELD_FILENAME},
    /* Names from before 2012. */
    {.name = "ContainerType", .field = FIELD_TYPE},
    {.name = "EntityType", .field = FIELD_TYPE},
    {.name = "SourceContainer", .field = FIELD_START_CONTAINER},
    {.name = "DestContainer", .field = FIELD_END_CONTAINER},
    {.name = "SourceContainerType", .field = FIELD_START_TYPE},
    {.name = "DestContainerType", .field = FIELD_END_TYPE},
    {.name = "Container", .field = FIELD_NAME},
    /* What producers call a message's tag and size. */
    {.name = "Tag", .field = FIELD_TAG},
    {.name = "MPITAG", .field = FIELD_TAG},
    {.name = "Size", .field = FIELD_BYTES},
    {.name = "MessageSize", .field = FIELD_BYTES},
    {.name = "Inferred", .field = FIELD_INFERRED},
    /* What they say about a call. */
    {.name = SUBSET_ROOT_FIELD, .field = FIELD_ROOT},
    {.name = "Fname", .field = FIELD_SOURCE_FILE},
    {.name = "Lnumber", .field = FIELD_SOURCE_LINE},
    {.name = SUBSET_ACTION_FILE_FIELD, .field = FIELD_ACTION_FILE},
    {.name = SUBSET_ACTION_LINE_FIELD, .field = FIELD_ACTION_LINE},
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
        column.is_message_size |= field == FIELD_BYTES;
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
