/* The builder's life, and its types and values. */
#include "base/text.h"
#include "model/build/builder_internal.h"
#include "model/naming.h"

struct builder *builder_new(void)
{
    struct builder *b = NEW(struct builder, 1);
    b->trace = NEW(struct trace, 1);
    b->trace->unit = UNIT_S;
    b->trace->span = (struct span){TIME_MAX, TIME_MIN};
    b->last_container = NO_ID;
    b->matcher = matcher_new();
    builder_add_type(b, TYPE_CONTAINER, slice_of("0"), NO_RGB);
    builder_add_container(b, slice_of("0"), ROOT);
    b->trace->containers.at[ROOT].parent = NO_ID;
    b->containers.at[ROOT].phase = CONTAINER_ALIVE;
    return b;
}

struct trace *builder_trace(struct builder *builder)
{
    return builder->trace;
}

const char *builder_name(struct builder *builder, struct slice text)
{
    struct intern *names = &builder->trace->names;
    return intern_get(names, intern_add(names, text_clean(text, &builder->scratch))).at;
}

uint32_t builder_add_type(struct builder *builder, enum type_kind kind, struct slice name,
                          uint32_t rgb)
{
    ARRAY_PUSH(builder->trace->types, (struct type){builder_name(builder, name), kind, rgb});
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
    defined->short_name = naming_short(defined->name);
    defined->role = naming_role(defined->name, trace_value_type_name(builder->trace, value));
    defined->rgb = rgb;
}

void builder_name_call(struct builder *builder, uint32_t value, struct slice call)
{
    builder->trace->values.at[value].short_name = builder_name(builder, call);
    builder->trace->values.at[value].role = VALUE_CALL;
}

const char *builder_passed_limit(const struct builder *builder)
{
    return builder->passed_limit;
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

struct trace *builder_finish(struct builder *builder)
{
    struct trace *trace = builder->trace;
    if (trace->span.from > trace->span.to)
        trace->span = (struct span){0, 0};
    merge_display_ids(trace);
    build_finish_containers(builder);
    build_finish_states(builder);
    build_finish_links(builder);
    build_finish_series(builder);
    build_finish_problems(builder);

    ARRAY_FREE(builder->containers);
    ARRAY_FREE(builder->tracks);
    ARRAY_FREE(builder->backward_links);
    ARRAY_FREE(builder->load_filter.spare_links);
    ARRAY_FREE(builder->variables);
    pair_map_free(&builder->track_of);
    pair_map_free(&builder->variable_of);
    pair_map_free(&builder->context_of);
    pair_map_free(&builder->path_of);
    intern_free(&builder->labels);
    matcher_free(builder->matcher);
    buffer_free(&builder->scratch);
    free(builder);
    return trace;
}
