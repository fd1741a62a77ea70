#include "model/cut/cutter.h"

static const char *own_name(struct cutter *c, const char *name)
{
    return name ? builder_name(c->builder, slice_of(name)) : NULL;
}

static void copy_whole(struct cutter *c, struct trace *part)
{
    const struct trace *whole = c->whole;
    struct buffer text = {0};
    for (enum note note = 0; note < NOTES; note++)
        if (selection_note(&text, c->selection, note))
            builder_set_note(c->builder, note, buffer_slice(&text));
    buffer_free(&text);
    part->format = whole->format;
    part->unit = whole->unit;
    part->producer = own_name(c, whole->producer);
    part->platform = own_name(c, whole->platform);
    part->platform_name = own_name(c, whole->platform_name);
    part->first_input = whole->first_input;
    ARRAY_EACH (file, whole->files)
        builder_add_file(c->builder, *file);
}

static void copy_values(struct cutter *c, struct trace *part)
{
    for (uint32_t id = ROOT + 1; id < c->whole->types.count; id++) {
        const struct type *type = trace_type(c->whole, id);
        builder_add_type(c->builder, type->kind, slice_of(type->name), type->rgb);
    }
    ARRAY_EACH (original, c->whole->values) {
        struct value value = *original;
        value.name = own_name(c, value.name);
        value.short_name = own_name(c, value.short_name);
        value.call_alias = own_name(c, value.call_alias);
        value.source_file = own_name(c, value.source_file);
        ARRAY_PUSH(part->values, value);
    }
    ARRAY_EACH (schema, c->whole->fields.schemas) {
        uint32_t id = fields_add_schema(&part->fields, schema->owner_kind);
        ARRAY_EACH (column, schema->columns)
            fields_add_column(&part->fields, id,
                              (struct column){own_name(c, column->name), own_name(c, column->type),
                                              column->is_message_size});
    }
}

static void copy_facts(struct cutter *c, struct mpi_facts *part)
{
    const struct mpi_facts *whole = c->whole->mpi;
    part->states_requests = whole->states_requests;
    builder_set_inference(c->builder, whole->steps);
    ARRAY_EACH (caveat, whole->stated_caveats)
        builder_add_caveat(c->builder, slice_of(*caveat));
    ARRAY_EACH (site, whole->sites)
        ARRAY_PUSH(part->sites,
                   (struct stated_site){intern_add(&c->builder->trace->names,
                                                   intern_get(&c->whole->names, site->file)),
                                        site->line});
    ARRAY_EACH (each, whole->communicators) {
        uint32_t id = builder_add_communicator(
            c->builder, intern_get(&c->whole->names, each->name),
            each->member_count > 0 ? whole->communicator_members.at + each->first_member : NULL,
            each->member_count);
        builder_split_communicator(c->builder, id, each->first_group);
    }
}

void cut_definitions(struct cutter *c)
{
    copy_whole(c, c->builder->trace);
    copy_values(c, c->builder->trace);
    copy_facts(c, c->builder->trace->mpi);
}

uint32_t cut_fields(struct cutter *c, uint32_t set)
{
    if (set == NO_ID)
        return NO_ID;
    uint32_t *own = pair_map_at(&c->set_of, set, 0);
    if (*own == NO_ID)
        *own = text_table_add(&c->builder->trace->fields.sets,
                              text_table_get(&c->whole->fields.sets, set));
    return *own;
}
