/* Containers come into being, end, and get their lives settled. */
#include "model/build/builder_internal.h"
#include "model/build/tree.h"

uint32_t builder_add_container(struct builder *builder, struct slice name, uint32_t type)
{
    ARRAY_PUSH(builder->trace->containers,
               (struct container){.name = builder_name(builder, name),
                                  .type = type,
                                  .parent = ROOT,
                                  .fields = NO_ID,
                                  .rank = NO_RANK,
                                  .life = {TIME_MAX, TIME_MIN},
                                  .events = table_new(&event_layout, builder->trace->store)});
    ARRAY_PUSH(builder->containers, (struct container_draft){.phase = CONTAINER_PLACEHOLDER,
                                                             .first_child = NO_ID,
                                                             .next_sibling = NO_ID,
                                                             .last_track = NO_ID,
                                                             .call_track = NO_ID,
                                                             .last_event = TIME_MIN});
    return (uint32_t)builder->containers.count - 1;
}

static bool is_within(const struct trace *trace, uint32_t container, uint32_t ancestor)
{
    for (int depth = 0; container != NO_ID && container != ancestor; depth++) {
        if (depth > DEEPEST_CONTAINER) /* placeholders can hide how deep they lie */
            return true;
        container = trace->containers.at[container].parent;
    }
    return container == ancestor;
}

void builder_create_container(struct builder *builder, struct record record, struct slice name,
                              uint32_t parent)
{
    uint32_t id = record.container;
    struct container_draft *draft = &builder->containers.at[id];
    /* A placeholder can already have descendants, and must not become one of them. */
    if (parent == id || (draft->first_child != NO_ID && is_within(builder->trace, parent, id)))
        parent = ROOT;
    draft->depth = builder->containers.at[parent].depth + 1;
    if (draft->depth > DEEPEST_CONTAINER) {
        builder->passed_limit = "containers nest more than 4,096 deep";
        return;
    }
    struct container *container = &builder->trace->containers.at[id];
    container->name = builder_name(builder, name);
    container->type = record.type;
    container->parent = parent;
    container->fields = record.fields;
    draft->phase = CONTAINER_ALIVE;

    draft->next_sibling = builder->containers.at[parent].first_child;
    builder->containers.at[parent].first_child = id;
    build_touch(builder, id, record.at);
}

void builder_set_rank(struct builder *builder, uint32_t container, int32_t rank)
{
    builder->trace->containers.at[container].rank = rank;
}

void builder_end_container(struct builder *builder, uint32_t container, time_ns at)
{
    ARRAY(uint32_t) pending = {0};
    ARRAY_PUSH(pending, container);
    while (pending.count > 0) {
        uint32_t id = pending.at[--pending.count];
        struct container_draft *draft = &builder->containers.at[id];
        if (draft->phase == CONTAINER_ENDED)
            continue;
        build_touch(builder, id, at);
        build_close_states(builder, id, at);
        draft->phase = CONTAINER_ENDED;
        for (uint32_t child = draft->first_child; child != NO_ID;
             child = builder->containers.at[child].next_sibling)
            ARRAY_PUSH(pending, child);
    }
    ARRAY_FREE(pending);
}

enum container_phase builder_container_phase(const struct builder *builder, uint32_t container)
{
    return builder->containers.at[container].phase;
}

bool builder_has_ended_all(const struct builder *builder)
{
    for (size_t id = ROOT + 1; id < builder->containers.count; id++)
        if (builder->containers.at[id].phase != CONTAINER_ENDED)
            return false;
    return builder->containers.count > ROOT + 1;
}

bool builder_has_living_lane(const struct builder *builder)
{
    ARRAY_EACH (track, builder->tracks)
        if (builder->containers.at[track->container].phase != CONTAINER_ENDED)
            return true;
    return false;
}

void build_finish_containers(struct builder *b)
{
    struct trace *trace = b->trace;
    tree_list_parents_first(trace);
    for (size_t position = trace->containers.count; position-- > 0;) {
        uint32_t id = trace->order[position];
        struct container *container = &trace->containers.at[id];
        if (id == ROOT || container->life.from > container->life.to)
            container->life = trace->span;
        if (b->containers.at[id].phase != CONTAINER_ENDED)
            container->life.to = trace->span.to;
        if (id != ROOT) {
            span_cover(&trace->containers.at[container->parent].life, container->life.from);
            span_cover(&trace->containers.at[container->parent].life, container->life.to);
        }
    }
}
