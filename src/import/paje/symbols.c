#include "import/paje/symbols.h"

#include "import/producers/spelling.h"

static uint32_t intern_word(struct symbols *symbols, struct slice word)
{
    uint32_t id = intern_add(&symbols->words, word);
    if (id == symbols->meanings.count) {
        struct meanings none;
        memset(&none, 0xff, sizeof none);
        ARRAY_PUSH(symbols->meanings, none);
    }
    return id;
}

/* Every record names three to five things, nearly always by a short word seen just before. */
static inline uint32_t word_id(struct symbols *symbols, struct slice word)
{
    if (word.length == 0 || word.length > SHORT_SLICE)
        return intern_word(symbols, word);
    uint64_t packed = slice_packed(word);
    struct recent_word *recent =
        &symbols
             ->recent[(packed + word.length) * UINT64_C(0x9e3779b97f4a7c15) >> (64 - RECENT_BITS)];
    if (recent->packed != packed || recent->length != word.length)
        *recent = (struct recent_word){packed, (uint32_t)word.length, intern_word(symbols, word)};
    return recent->id;
}

struct meanings *symbols_meanings(struct symbols *symbols, struct slice word)
{
    uint32_t id = word_id(symbols, word);
    return &symbols->meanings.at[id];
}

void symbols_init(struct symbols *symbols, struct builder *builder)
{
    symbols->builder = builder;
    symbols->generation = 1;
    struct meanings *zero = symbols_meanings(symbols, slice_of("0"));
    zero->type = zero->type_of_kind[TYPE_CONTAINER] = zero->container = ROOT;
    ARRAY_PUSH(symbols->declared, (struct declared_types){NO_ID, {NO_ID, NO_ID}});
}

void symbols_free(struct symbols *symbols)
{
    intern_free(&symbols->words);
    ARRAY_FREE(symbols->meanings);
    ARRAY_FREE(symbols->declared);
    pair_map_free(&symbols->values);
    pair_map_free(&symbols->values_named);
}

static const struct type *type_at(const struct symbols *symbols, uint32_t type)
{
    return builder_type(symbols->builder, type);
}

uint32_t symbols_define_type(struct symbols *symbols, enum type_kind kind, struct naming naming,
                             uint32_t rgb)
{
    struct meanings *meanings = symbols_meanings(symbols, naming.identifier);
    uint32_t type = meanings->type_of_kind[kind];
    symbols->generation++;
    /* Files that were joined end to end define the same types again. */
    if (type == NO_ID ||
        type_at(symbols, type)->name != builder_name(symbols->builder, naming.name)) {
        type = builder_add_type(symbols->builder, kind, naming.name, rgb);
        ARRAY_PUSH(symbols->declared, (struct declared_types){NO_ID, {NO_ID, NO_ID}});
    }
    meanings->type = meanings->type_of_kind[kind] = type;
    symbols_meanings(symbols, naming.name)->type_named = type;
    return type;
}

uint32_t symbols_type(struct symbols *symbols, enum type_kind kind, struct slice word)
{
    const struct meanings *meanings = symbols_meanings(symbols, word);
    if (meanings->type_of_kind[kind] != NO_ID)
        return meanings->type_of_kind[kind];
    if (meanings->type_named != NO_ID && type_at(symbols, meanings->type_named)->kind == kind)
        return meanings->type_named;
    builder_note(symbols->builder, ANOMALY_UNDEFINED_TYPE);
    return symbols_define_type(symbols, kind, (struct naming){word, word}, NO_RGB);
}

uint32_t symbols_define_value(struct symbols *symbols, struct slice type_word, struct naming naming,
                              uint32_t rgb)
{
    const struct meanings *meanings = symbols_meanings(symbols, type_word);
    uint32_t type = meanings->type != NO_ID ? meanings->type : meanings->type_named;
    symbols->generation++;
    if (type == NO_ID)
        type = symbols_type(symbols, TYPE_STATE, type_word);
    uint32_t *value = pair_map_at(&symbols->values, type, word_id(symbols, naming.identifier));
    if (*value == NO_ID)
        *value = builder_add_value(symbols->builder, type, naming.name, rgb);
    else
        builder_redefine_value(symbols->builder, *value, naming.name, rgb);
    spell_value(symbols->builder, *value, naming.identifier);
    *pair_map_at(&symbols->values_named, type, word_id(symbols, naming.name)) = *value;
    return *value;
}

uint32_t symbols_value(struct symbols *symbols, uint32_t type, struct slice word)
{
    uint32_t id = word_id(symbols, word);
    uint32_t value = pair_map_get(&symbols->values, type, id);
    if (value == NO_ID)
        value = pair_map_get(&symbols->values_named, type, id);
    if (value == NO_ID) {
        value = builder_add_value(symbols->builder, type, word, NO_RGB);
        spell_value(symbols->builder, value, slice_of(""));
        *pair_map_at(&symbols->values, type, id) = value;
    }
    return value;
}

uint32_t symbols_define_container(struct symbols *symbols, struct naming naming, uint32_t type)
{
    struct meanings *meanings = symbols_meanings(symbols, naming.identifier);
    uint32_t container = meanings->container;
    enum container_phase phase = container == NO_ID || container == ROOT
                                     ? CONTAINER_ENDED
                                     : builder_container_phase(symbols->builder, container);
    symbols->generation++;
    if (phase == CONTAINER_ALIVE)
        builder_note(symbols->builder, ANOMALY_CONTAINER_REDEFINED);
    if (phase != CONTAINER_PLACEHOLDER)
        container = builder_add_container(symbols->builder, naming.name, type);
    meanings->container = container;
    symbols_meanings(symbols, naming.name)->container_named = container;
    return container;
}

uint32_t symbols_container(struct symbols *symbols, struct slice word, uint32_t expected)
{
    if (expected == ROOT && word.length == 1 && word.at[0] == '0')
        return ROOT;
    const struct meanings *meanings = symbols_meanings(symbols, word);
    if (meanings->container != NO_ID)
        return meanings->container;
    if (meanings->container_named != NO_ID)
        return meanings->container_named;
    builder_note(symbols->builder, ANOMALY_UNKNOWN_CONTAINER);
    if (expected == NO_ID || expected == ROOT) {
        struct naming unknown = {slice_of("(unknown)"), slice_of("(unknown)")};
        expected = symbols_define_type(symbols, TYPE_CONTAINER, unknown, NO_RGB);
    }
    return symbols_define_container(symbols, (struct naming){word, word}, expected);
}
