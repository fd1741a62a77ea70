#include "model/fields.h"

#include "base/hash.h"
#include "base/text.h"

#include <assert.h>

uint32_t fields_add_schema(struct field_store *store, enum field_owner owner_kind)
{
    ARRAY_PUSH(store->schemas, (struct schema){.owner_kind = owner_kind});
    return (uint32_t)store->schemas.count - 1;
}

void fields_add_column(struct field_store *store, uint32_t schema, struct column column)
{
    ARRAY_PUSH(store->schemas.at[schema].columns, column);
}

static struct slice pack(struct field_store *store, uint32_t schema, const struct slice *values)
{
    assert(schema < store->schemas.count);
    buffer_clear(&store->scratch);
    buffer_add(&store->scratch, (struct slice){(const char *)&schema, sizeof schema});
    for (size_t i = 0; i < store->schemas.at[schema].columns.count; i++) {
        text_add_clean(&store->scratch, values[i]);
        buffer_add_byte(&store->scratch, '\0');
    }
    return buffer_slice(&store->scratch);
}

uint32_t fields_add(struct field_store *store, uint32_t schema, const struct slice *values)
{
    struct slice bytes = pack(store, schema, values);
    uint32_t *set = pair_map_at(&store->set_of_hash, hash_bytes(bytes, 0), hash_bytes(bytes, 1));
    if (*set == NO_ID || !slice_equals(text_table_get(&store->sets, *set), bytes))
        *set = text_table_add(&store->sets, bytes);
    return *set;
}

uint32_t fields_add_unique(struct field_store *store, uint32_t schema, const struct slice *values)
{
    return text_table_add(&store->sets, pack(store, schema, values));
}

uint32_t fields_schema(const struct field_store *store, uint32_t set)
{
    uint32_t schema = NO_ID;
    if (set != NO_ID)
        memcpy(&schema, text_table_get(&store->sets, set).at, sizeof schema);
    return schema;
}

struct field fields_first(const struct field_store *store, uint32_t set)
{
    if (set == NO_ID)
        return (struct field){0};
    const struct schema *schema = &store->schemas.at[fields_schema(store, set)];
    return (struct field){schema->columns.at, schema->columns.at + schema->columns.count,
                          text_table_get(&store->sets, set).at + sizeof(uint32_t)};
}

void fields_next(struct field *field)
{
    field->value = ++field->column < field->end ? field->value + strlen(field->value) + 1 : NULL;
}

void fields_seal(struct field_store *store)
{
    text_table_seal(&store->sets);
    pair_map_free(&store->set_of_hash);
}

void fields_free(struct field_store *store)
{
    ARRAY_EACH (schema, store->schemas)
        ARRAY_FREE(schema->columns);
    ARRAY_FREE(store->schemas);
    text_table_free(&store->sets);
    pair_map_free(&store->set_of_hash);
    buffer_free(&store->scratch);
}
