/* Puts the new pairs into the trace. Each keeps its start's link and key. */
#include "import/producers/repair_internal.h"

struct repair {
    struct builder *builder;
    const struct trace *trace;
    loose_halves halves;
    struct origin *origins; /* by half */
    uint32_t schema;
};

/* Lines are kept only for halves left over, so one that paired wrongly borrows a neighbour's. */
static void find_origins(struct repair *r)
{
    struct origin last = {0};
    for (size_t i = r->halves.count; i-- > 0;)
        if (r->halves.at[i].literal == NO_ID)
            last = builder_lone_origin(r->builder, r->halves.at[i].link);
    for (size_t i = 0; i < r->halves.count; i++) {
        if (r->halves.at[i].literal == NO_ID)
            last = builder_lone_origin(r->builder, r->halves.at[i].link);
        r->origins[i] = last;
    }
}

/* The mark is a user field as well, which carries it through a Paje export. */
static struct link_half marked_inferred(struct repair *r, struct link_half half)
{
    struct field_store *fields = builder_fields(r->builder);
    if (r->schema == NO_ID) {
        r->schema = fields_add_schema(fields, ON_LINK_END);
        fields_add_column(fields, r->schema, (struct column){.name = "Inferred", .type = "int"});
    }
    struct link_label label = *trace_label(r->trace, half.label);
    label.inferred = true;
    if (label.fields == NO_ID)
        label.fields = fields_add(fields, r->schema, &(struct slice){"1", 1});
    half.label = builder_label(r->builder, &label);
    return half;
}

static void join(struct repair *r, uint32_t receive_id)
{
    const struct loose_half *receive = &r->halves.at[receive_id];
    const struct loose_half *send = &r->halves.at[receive->partner];
    struct origin origin = r->origins[receive->literal == NO_ID ? receive_id : receive->partner];
    builder_put_half(r->builder, send->link, RECEIVE, marked_inferred(r, receive->half));
    struct buffer text = {0};
    buffer_printf(
        &text, "SimGrid's keys are wrong here; inferred a message from rank %d to %d with tag %d",
        send->envelope.source, send->envelope.destination, send->envelope.tag);
    builder_add_problem(r->builder, (struct problem){.kind = ANOMALY_INFERRED_LINK,
                                                     .origin = origin,
                                                     .text = text.at,
                                                     .container = receive->half.container,
                                                     .at = receive->half.at});
    buffer_free(&text);
}

static bool changes(const struct loose_half *half)
{
    return half->dropped || half->partner != half->literal ||
           (half->written_when_posted && half->partner != NO_ID);
}

static void detach(struct repair *r, uint32_t id)
{
    const struct loose_half *half = &r->halves.at[id];
    if (half->side == RECEIVE || half->dropped)
        builder_remove_half(r->builder, half->link, half->side,
                            r->origins[half->literal == NO_ID ? id : half->literal]);
}

static void attach(struct repair *r, uint32_t id)
{
    const struct loose_half *half = &r->halves.at[id];
    if (half->side == SEND || half->dropped)
        return;
    if (half->partner != NO_ID)
        join(r, id);
    else
        builder_add_lone_half(r->builder, half->link, RECEIVE, half->half, r->origins[id]);
}

void repair_links(struct builder *builder, const struct trace *trace, int64_t simgrid_version)
{
    struct repair r = {.builder = builder,
                       .trace = trace,
                       .halves = repair_read_halves(builder, trace, simgrid_version),
                       .schema = NO_ID};
    if (r.halves.count == 0)
        return;
    builder_describe_anomaly(builder, ANOMALY_INFERRED_LINK,
                             "link whose keys SimGrid wrote wrongly, paired by MPI's rules");
    r.origins = NEW(struct origin, r.halves.count);
    find_origins(&r);
    repair_match(&r.halves);
    repair_tested_receives(trace, &r.halves);
    repair_move_early_ends(trace, &r.halves);
    for (uint32_t id = 0; id < r.halves.count; id++)
        if (changes(&r.halves.at[id]))
            detach(&r, id);
    for (uint32_t id = 0; id < r.halves.count; id++)
        if (changes(&r.halves.at[id]))
            attach(&r, id);
    memory_free(r.origins);
    ARRAY_FREE(r.halves);
}
