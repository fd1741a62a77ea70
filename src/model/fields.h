/* User fields: the extra named values that a record carries. Equal sets share one id, and NO_ID
 * is the empty set. */
#pragma once

#include "base/array.h"
#include "base/pair_map.h"
#include "model/table/text_table.h"

/* The kind of record that a set of fields came with. */
enum field_owner {
    ON_CONTAINER,
    ON_STATE_OPEN,
    ON_STATE_CLOSE,
    ON_VARIABLE,
    ON_EVENT,
    ON_LINK_START,
    ON_LINK_END,
    FIELD_OWNERS
};

struct column {
    const char *name;
    const char *type;     /* as the file declared it, or NULL for a value it did not declare */
    bool is_message_size; /* so a link's label has it as a number too */
};

struct schema {
    enum field_owner owner_kind;
    ARRAY(struct column) columns;
};

struct field_store {
    ARRAY(struct schema) schemas;
    struct pair_map set_of_hash; /* only while the trace is built */
    struct text_table sets;      /* a schema id, then each value with a terminator */
    struct buffer scratch;
};

uint32_t fields_add_schema(struct field_store *store, enum field_owner owner_kind);

/* The column's strings must outlive the store. */
void fields_add_column(struct field_store *store, uint32_t schema, struct column column);

/* `values` holds one value for each column of the schema. */
uint32_t fields_add(struct field_store *store, uint32_t schema, const struct slice *values);

/* Cheaper, for a set that will not come again, such as one with a line number. */
uint32_t fields_add_unique(struct field_store *store, uint32_t schema, const struct slice *values);
uint32_t fields_schema(const struct field_store *store, uint32_t set);

/* for (struct field f = fields_first(store, set); f.value; fields_next(&f)) */
struct field {
    const struct column *column, *end;
    const char *value; /* NULL after the last field */
};

struct field fields_first(const struct field_store *store, uint32_t set);
void fields_next(struct field *field);

/* No set can be added after this. */
void fields_seal(struct field_store *store);
void fields_free(struct field_store *store);
