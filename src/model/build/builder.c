/* The builder's life, and its types and values. */
#include "base/text.h"
#include "model/build/builder_internal.h"
#include "model/build/tree.h"
#include "model/query/site.h"

#include <assert.h>

void build_add_root(struct builder *b)
{
    builder_add_container(b, slice_of("0"), ROOT);
    b->trace->containers.at[ROOT].parent = NO_ID;
    b->containers.at[ROOT].phase = CONTAINER_ALIVE;
}

struct builder *builder_new(void)
{
    struct builder *b = NEW(struct builder, 1);
    b->trace = trace_new();
    b->last_container = NO_ID;
    b->matcher = matcher_new();
    builder_add_type(b, TYPE_CONTAINER, slice_of("0"), NO_RGB);
    build_add_root(b);
    return b;
}

void builder_spill_early(struct builder *builder)
{
    store_spill_early(builder->trace->store);
}

void builder_skip_link_order(struct builder *builder)
{
    builder->skips_link_order = true;
}

void builder_set_unit(struct builder *builder, enum time_unit unit)
{
    builder->trace->unit = unit;
}

void builder_set_producer(struct builder *builder, const char *producer)
{
    builder->trace->producer = builder_name(builder, slice_of(producer));
}

void builder_set_platform(struct builder *builder, struct slice name, struct slice with_details)
{
    builder->trace->platform_name = builder_name(builder, name);
    builder->trace->platform = builder_name(builder, with_details);
}

void builder_set_replay(struct builder *builder, const char *dialect, uint64_t actions)
{
    builder->trace->is_replay = true;
    builder->trace->dialect = builder_name(builder, slice_of(dialect));
    builder->trace->actions = actions;
}

void builder_set_partial(struct builder *builder)
{
    builder->trace->partial = true;
}

void builder_set_plain_gaps(struct builder *builder)
{
    builder->trace->has_plain_gaps = true;
}

void builder_set_lanes_ended(struct builder *builder, bool closes_every_call)
{
    builder->has_orderly_end = !builder->has_ended_in_call;
    builder->closes_every_call = closes_every_call;
}

struct field_store *builder_fields(struct builder *builder)
{
    return &builder->trace->fields;
}

const char *builder_name(struct builder *builder, struct slice text)
{
    struct intern *names = &builder->trace->names;
    return intern_get(names, intern_add(names, text_clean(text, &builder->scratch))).at;
}

uint32_t builder_add_type(struct builder *builder, enum type_kind kind, struct slice name,
                          uint32_t rgb)
{
    ARRAY_PUSH(builder->trace->types,
               (struct type){.name = builder_name(builder, name), .kind = kind, .rgb = rgb});
    return (uint32_t)builder->trace->types.count - 1;
}

uint32_t builder_add_value(struct builder *builder, uint32_t type, struct slice name, uint32_t rgb)
{
    uint32_t id = (uint32_t)builder->trace->values.count;
    ARRAY_PUSH(builder->trace->values, (struct value){.type = type, .display_id = id});
    builder_redefine_value(builder, id, name, rgb);
    return id;
}

void builder_redefine_value(struct builder *builder, uint32_t value, struct slice name,
                            uint32_t rgb)
{
    struct value *defined = &builder->trace->values.at[value];
    defined->name = builder_name(builder, name);
    defined->rgb = rgb;
    builder_set_meaning(
        builder, value,
        (struct value_meaning){.short_name = slice_of(defined->name), .tool_rgb = NO_RGB});
}

/* A short name is usually the end of its name, and needs no copy. */
static const char *keep_part(struct builder *builder, const char *name, struct slice part)
{
    return part.at + part.length == name + strlen(name) ? part.at : builder_name(builder, part);
}

void builder_set_meaning(struct builder *builder, uint32_t value, struct value_meaning meaning)
{
    assert((meaning.role == VALUE_CALL) == (meaning.operation != OP_NONE));
    struct value *defined = &builder->trace->values.at[value];
    defined->short_name = keep_part(builder, defined->name, meaning.short_name);
    defined->call_alias =
        meaning.call_alias.length > 0 ? builder_name(builder, meaning.call_alias) : NULL;
    defined->role = meaning.role;
    defined->operation = meaning.operation;
    defined->resembles = meaning.operation != OP_NONE ? meaning.operation : meaning.resembles;
    defined->tool_rgb = meaning.tool_rgb;
}

void builder_set_source(struct builder *builder, uint32_t value, struct slice file, uint32_t line)
{
    struct value *defined = &builder->trace->values.at[value];
    defined->source_file = file.length > 0 ? builder_name(builder, file) : NULL;
    defined->source_line = line;
}

void builder_set_region_kind(struct builder *builder, uint32_t value, struct region_kind kind)
{
    builder->trace->values.at[value].region = kind;
}

const struct type *builder_type(const struct builder *builder, uint32_t type)
{
    return trace_type(builder->trace, type);
}

const struct value *builder_value(const struct builder *builder, uint32_t value)
{
    return trace_value(builder->trace, value);
}

const char *builder_passed_limit(const struct builder *builder)
{
    return builder->passed_limit;
}

static bool share_source(const struct value *a, const struct value *b)
{
    return a->source_file == b->source_file && a->source_line == b->source_line;
}

/* Functions that share a name are shown with their files and lines. */
static void tell_namesakes_apart(struct builder *builder)
{
    struct trace *trace = builder->trace;
    struct pair_map first_of = {0}; /* by name, and then by 1 if it has namesakes */
    struct buffer text = {0};
    for (int pass = 0; pass < 2; pass++) {
        ARRAY_EACH (value, trace->values) {
            if (value->role != VALUE_FUNCTION)
                continue;
            uint32_t name = intern_find(&trace->names, slice_of(value->name));
            uint32_t *first = pair_map_at(&first_of, name, 0);
            *first = *first == NO_ID ? (uint32_t)(value - trace->values.at) : *first;
            if (!share_source(value, &trace->values.at[*first]))
                *pair_map_at(&first_of, name, 1) = 0;
            if (pass == 0 || !value->source_file || pair_map_get(&first_of, name, 1) == NO_ID)
                continue;
            buffer_clear(&text);
            site_add_text(&text, (struct site){value->name, value->source_file, value->source_line},
                          SITE_FILE_NAME);
            value->short_name = builder_name(builder, buffer_slice(&text));
        }
    }
    buffer_free(&text);
    pair_map_free(&first_of);
}

/* State values that a viewer could not tell apart are drawn and summed as one. */
static void merge_display_ids(struct trace *trace)
{
    struct pair_map display_ids = {0};
    ARRAY_EACH (value, trace->values) {
        if (trace->types.at[value->type].kind != TYPE_STATE)
            continue;
        uint32_t name = intern_add(&trace->names, slice_of(value->short_name));
        uint32_t *first = pair_map_at(&display_ids, name, value->rgb);
        if (*first == NO_ID)
            *first = value->display_id;
        value->display_id = *first;
    }
    pair_map_free(&display_ids);
}

const struct trace *builder_end_input(struct builder *builder)
{
    struct trace *trace = builder->trace;
    assert(!builder->input_ended);
    builder->input_ended = true;
    ARRAY_EACH (container, trace->containers)
        trace->span = (struct span){MIN(trace->span.from, container->life.from),
                                    MAX(trace->span.to, container->life.to)};
    if (trace->span.from > trace->span.to)
        trace->span = (struct span){0, 0};
    tell_namesakes_apart(builder);
    merge_display_ids(trace);
    build_finish_containers(builder);
    build_finish_states(builder);
    build_index_lone_halves(builder);
    return trace;
}

static void free_drafts(struct builder *builder)
{
    ARRAY_FREE(builder->containers);
    ARRAY_FREE(builder->tracks);
    ARRAY_FREE(builder->backward_links);
    ARRAY_FREE(builder->lone_halves);
    ARRAY_FREE(builder->spare_slots);
    pair_map_free(&builder->slot_of_link);
    pair_map_free(&builder->unplaced);
    ARRAY_FREE(builder->link_blocks);
    ARRAY_FREE(builder->variables);
    pair_map_free(&builder->track_of);
    pair_map_free(&builder->variable_of);
    pair_map_free(&builder->context_of);
    pair_map_free(&builder->path_of);
    pair_map_free(&builder->label_of_hash);
    intern_free(&builder->sites);
    intern_free(&builder->details);
    matcher_free(builder->matcher);
    buffer_free(&builder->scratch);
    buffer_free(&builder->clean_key);
    memory_free(builder);
}

struct trace *builder_finish(struct builder *builder)
{
    struct trace *trace = builder->trace;
    assert(builder->input_ended);
    tree_arrange(trace);
    build_finish_links(builder);
    if (!builder->skips_link_order)
        link_order_complete(trace->link_order, trace);
    build_finish_series(builder);
    fields_seal(&trace->fields);
    build_judge_run(builder);
    build_finish_problems(builder);

    free_drafts(builder);
    return trace;
}

void builder_discard(struct builder *builder)
{
    ARRAY_EACH (variable, builder->variables)
        table_clear(&variable->changes);
    trace_free(builder->trace);
    free_drafts(builder);
}
