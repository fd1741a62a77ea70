/* The values of a record that the format itself has no use for. */
#include "import/paje/reader.h"

#include <stdio.h>

static void add_undeclared_columns(struct paje *paje, uint32_t schema, size_t count, bool flops)
{
    for (size_t i = 0; i < count; i++) {
        char name[32];
        snprintf(name, sizeof name, "Extra%zu", i + 1);
        struct slice text = slice_of(flops ? "Flops" : name);
        fields_add_column(builder_fields(paje->builder), schema,
                          (struct column){.name = builder_name(paje->builder, text)});
    }
}

static uint32_t schema_for(struct paje *paje, enum field_owner owner_kind, size_t tokens,
                           bool flops)
{
    const struct definition *definition = reader_definition(paje);
    uint32_t *schema = pair_map_at(&paje->schemas, paje->definition, (uint32_t)tokens * 2 + flops);
    if (*schema != NO_ID)
        return *schema;
    *schema = fields_add_schema(builder_fields(paje->builder), owner_kind);
    ARRAY_EACH (field, definition->user_fields)
        if (field->token < tokens)
            fields_add_column(builder_fields(paje->builder), *schema, field->column);
    if (tokens > definition->declared)
        add_undeclared_columns(paje, *schema, tokens - definition->declared, flops);
    return *schema;
}

uint32_t reader_user_fields(struct paje *paje, enum field_owner owner_kind, uint32_t type)
{
    const struct definition *definition = reader_definition(paje);
    size_t tokens = paje->tokens.count;
    if (tokens == definition->declared && definition->user_fields.count == 0)
        return NO_ID;

    /* SimGrid has two habits on PopState: a flop count, and the call's location once more. */
    bool closes = owner_kind == ON_STATE_CLOSE;
    bool flops = closes && tokens == definition->declared + 1 &&
                 strcmp(builder_type(paje->builder, type)->name, "COMPUTATION") == 0;
    if (closes && paje->has_call_location && tokens == definition->declared + 2)
        tokens = definition->declared;
    if (tokens != definition->declared && !flops)
        builder_note(paje->builder,
                     tokens < definition->declared ? ANOMALY_MISSING_FIELD : ANOMALY_EXTRA_VALUE);

    paje->field_values.count = 0;
    for (size_t i = 0;
         i < definition->user_fields.count && definition->user_fields.at[i].token < tokens; i++)
        ARRAY_PUSH(paje->field_values, paje->tokens.at[definition->user_fields.at[i].token]);
    for (size_t token = definition->declared; token < tokens; token++)
        ARRAY_PUSH(paje->field_values, paje->tokens.at[token]);
    if (paje->field_values.count == 0)
        return NO_ID;
    return fields_add(builder_fields(paje->builder), schema_for(paje, owner_kind, tokens, flops),
                      paje->field_values.at);
}
