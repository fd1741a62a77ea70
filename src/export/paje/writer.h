/* Writes the things of a trace as Paje records, each preceded by the definitions that it needs.
 * pj_dump enforces the type tree, which real files break, so a type is defined afresh for each
 * place in the tree where it is used. */
#pragma once

#include "base/pair_map.h"
#include "export/ordered/call_marks.h"
#include "export/ordered/merge.h"
#include "export/output.h"
#include "export/paje/syntax.h"

/* A container that is left out has those of its nearest ancestor, which takes over its links. */
struct exported_container {
    uint32_t alias, type_alias;
};

struct writer {
    struct syntax out;
    struct output *output;
    const struct selection *selection;
    struct call_marks facts;
    struct exported_container *containers;
    struct pair_map types, values; /* aliases by a type's or value's id and its context */
    struct pair_map contexts;      /* numbers a pair of aliases or contexts */
    uint32_t last_alias;
    struct pair_map copy_of_key; /* by link, where its key has to be made unique */
    struct buffer scratch;
};

/* Writes the header. */
void writer_init(struct writer *writer, const struct plan *plan, struct output *output);
void writer_free(struct writer *writer);

/* Its context is a writer. */
extern const struct record_sink writer_sink;
