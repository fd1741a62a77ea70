/* Puts the new pairs into the trace. Each keeps its start's link and key. */
#include "import/paje/repair_internal.h"

struct mending {
    struct builder *builder;
    loose_halves halves;
    struct origin *origins; /* by half */
    uint32_t schema;
};

/* Lines are kept only for halves left over, so one that paired wrongly borrows a neighbour's. */
static void find_origins(struct mending *m)
{
    struct origin last = {0, 0};
    for (size_t i = m->halves.count; i-- > 0;)
        if (m->halves.at[i].literal == NO_ID)
            last = builder_lone_origin(m->builder, m->halves.at[i].link);
    for (size_t i = 0; i < m->halves.count; i++) {
        if (m->halves.at[i].literal == NO_ID)
            last = builder_lone_origin(m->builder, m->halves.at[i].link);
        m->origins[i] = last;
    }
}

/* The mark is a user field as well, which carries it through a Paje export. */
static struct link_half marked_inferred(struct mending *m, struct link_half half)
{
    struct trace *trace = builder_trace(m->builder);
    if (m->schema == NO_ID) {
        m->schema = fields_add_schema(&trace->fields, ON_LINK_END);
        fields_add_column(&trace->fields, m->schema, (struct column){"Inferred", "int"});
    }
    struct link_label label = trace->labels.at[half.label];
    label.inferred = true;
    if (label.fields == NO_ID)
        label.fields = fields_add(&trace->fields, m->schema, &(struct slice){"1", 1});
    half.label = builder_label(m->builder, &label);
    return half;
}

static void join(struct mending *m, uint32_t receive_id)
{
    const struct loose_half *receive = &m->halves.at[receive_id];
    const struct loose_half *send = &m->halves.at[receive->partner];
    struct origin origin = m->origins[receive->literal == NO_ID ? receive_id : receive->partner];
    builder_put_half(m->builder, send->link, RECEIVE, marked_inferred(m, receive->half));
    struct buffer text = {0};
    buffer_printf(
        &text, "SimGrid's keys are wrong here; inferred a message from rank %d to %d with tag %d",
        send->envelope.source, send->envelope.destination, send->envelope.tag);
    builder_add_problem(m->builder, (struct problem){ANOMALY_INFERRED_LINK, origin, text.at,
                                                     receive->half.container, receive->half.at});
    buffer_free(&text);
}

static bool changes(const struct loose_half *half)
{
    return half->dropped || half->partner != half->literal;
}

static void detach(struct mending *m, uint32_t id)
{
    const struct loose_half *half = &m->halves.at[id];
    if (half->side == RECEIVE || half->dropped)
        builder_remove_half(m->builder, half->link, half->side,
                            m->origins[half->literal == NO_ID ? id : half->literal]);
}

static void attach(struct mending *m, uint32_t id)
{
    const struct loose_half *half = &m->halves.at[id];
    if (half->side == SEND || half->dropped)
        return;
    if (half->partner != NO_ID) {
        join(m, id);
        return;
    }
    struct trace *trace = builder_trace(m->builder);
    ARRAY_PUSH(trace->links,
               (struct link){{half->half, half->half}, trace->links.at[half->link].key});
    builder_remove_half(m->builder, (uint32_t)trace->links.count - 1, SEND, m->origins[id]);
}

void repair_links(struct builder *builder, const struct producer *producer)
{
    struct mending m = {builder, repair_read_halves(builder_trace(builder), producer), NULL, NO_ID};
    if (m.halves.count == 0)
        return;
    m.origins = NEW(struct origin, m.halves.count);
    find_origins(&m);
    repair_match(&m.halves);
    for (uint32_t id = 0; id < m.halves.count; id++)
        if (changes(&m.halves.at[id]))
            detach(&m, id);
    for (uint32_t id = 0; id < m.halves.count; id++)
        if (changes(&m.halves.at[id]))
            attach(&m, id);
    free(m.origins);
    ARRAY_FREE(m.halves);
}
