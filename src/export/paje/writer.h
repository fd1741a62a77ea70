/* Writes the things of a trace as Paje records, each preceded by the definitions that it needs.
 * pj_dump enforces the type tree, which real files break, so a type is defined afresh for each
 * place in the tree where it is used. */
#pragma once

#include "base/pair_map.h"
#include "export/paje/syntax.h"
#include "model/query/selection.h"

/* A container that is left out has those of its nearest ancestor, which takes over its links. */
struct exported_container {
    uint32_t alias, type_alias;
};

struct writer {
    struct syntax out;
    const struct selection *selection;
    struct exported_container *containers;
    struct pair_map types, values; /* aliases by a type's or value's id and its context */
    struct pair_map contexts;      /* numbers a pair of aliases or contexts */
    uint32_t last_alias;
    uint32_t *key_copies; /* by link: above 0 where its key has to be made unique */
    struct buffer scratch;
};

/* Writes the header. */
void writer_init(struct writer *writer, const struct selection *selection, struct buffer *text);
void writer_free(struct writer *writer);

void writer_create(struct writer *writer, uint32_t container, time_ns at);
void writer_destroy(struct writer *writer, uint32_t container, time_ns at);
void writer_state(struct writer *writer, struct state_ref state, bool opens, time_ns at);
void writer_step(struct writer *writer, const struct variable *variable, size_t step, time_ns at);
void writer_event(struct writer *writer, uint32_t container, const struct event *event);
void writer_link_half(struct writer *writer, uint32_t link, enum side side);
