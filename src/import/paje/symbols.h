/* What the words of a Paje file refer to. A thing is identified by its alias, or by its name if it
 * has none; old files use the name regardless. What was never defined is made up on first use. */
#pragma once

#include "base/pair_map.h"
#include "model/build/builder.h"

enum { TYPE_KINDS = TYPE_LINK + 1 };

/* Everything that one word stands for; NO_ID where it stands for nothing. */
struct meanings {
    uint32_t definition;
    uint32_t type; /* the latest, of any kind */
    uint32_t type_of_kind[TYPE_KINDS];
    uint32_t container;
    uint32_t type_named, container_named;
};

/* The container types that a type was declared with. They only serve to tell the root from
 * another container called 0: real files do not keep to them. */
struct declared_types {
    uint32_t owner;
    uint32_t end[2]; /* of a link, by side */
};

enum { RECENT_BITS = 13 };

/* A short word that was looked up before. A zeroed one is unused. */
struct recent_word {
    uint64_t packed;
    uint32_t length, id;
};

struct symbols {
    struct recent_word recent[1 << RECENT_BITS];
    struct builder *builder;
    uint32_t generation; /* goes up whenever a word may change its meaning */
    struct intern words;
    ARRAY(struct meanings) meanings;
    ARRAY(struct declared_types) declared; /* by type */
    struct pair_map values, values_named;  /* by type and word */
};

/* A definition's two words. */
struct naming {
    struct slice identifier, name;
};

/* Starts on zeroed symbols. */
void symbols_init(struct symbols *symbols, struct builder *builder);
void symbols_free(struct symbols *symbols);

/* Valid until the next call on the symbols. */
struct meanings *symbols_meanings(struct symbols *symbols, struct slice word);

uint32_t symbols_define_type(struct symbols *symbols, enum type_kind kind, struct naming naming,
                             uint32_t rgb);
uint32_t symbols_type(struct symbols *symbols, enum type_kind kind, struct slice word);

uint32_t symbols_define_value(struct symbols *symbols, struct slice type_word, struct naming naming,
                              uint32_t rgb);
uint32_t symbols_value(struct symbols *symbols, uint32_t type, struct slice word);

/* The placeholder that a creation completes: one already in use, or a new one. */
uint32_t symbols_define_container(struct symbols *symbols, struct naming naming, uint32_t type);

/* `expected` is the container type that the record's type was declared with, or NO_ID. */
uint32_t symbols_container(struct symbols *symbols, struct slice word, uint32_t expected);
