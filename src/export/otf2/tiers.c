#include "export/otf2/tiers.h"

/* By container. The caller frees it. */
static bool *list_contents(const struct plan *plan)
{
    const struct trace *trace = plan->selection->trace;
    bool *has_content = NEW(bool, trace_container_count(trace));
    for (uint32_t id = 0; id < trace_container_count(trace); id++) {
        const struct container *container = trace_container(trace, id);
        has_content[id] = selection_has_container(plan->selection, id) &&
                          (container->tracks.count > 0 || container->variables.count > 0 ||
                           container_event_count(container) > 0);
    }
    ARRAY_EACH (half, plan->halves)
        has_content[trace_link(trace, half->link).half[half->side].container] = true;
    return has_content;
}

static void add_locations(struct tiers *tiers, const struct selection *selection, uint32_t id)
{
    size_t tracks = selection_has_container(selection, id)
                        ? trace_container(selection->trace, id)->tracks.count
                        : 0;
    for (uint32_t track = 0; track < MAX(tracks, 1); track++)
        ARRAY_PUSH(tiers->locations, (struct exported_location){.container = id,
                                                                .process = tiers->process_of[id],
                                                                .track = track});
}

static uint32_t add_process(struct tiers *tiers, uint32_t container, int32_t rank, uint32_t node)
{
    uint32_t id = (uint32_t)tiers->processes.count;
    ARRAY_PUSH(tiers->processes,
               (struct exported_process){.container = container,
                                         .node = node,
                                         .first_location = (uint32_t)tiers->locations.count,
                                         .rank = rank,
                                         .world_place = NO_ID});
    if (rank != NO_RANK && pair_map_get(&tiers->process_of_rank, (uint32_t)rank, 0) == NO_ID)
        *pair_map_at(&tiers->process_of_rank, (uint32_t)rank, 0) = id;
    return id;
}

/* A container without a rank is a node if it holds others. If it has content too, a process of the
 * same name under it takes that. All that lies in a rank is a location of its process. */
static void place_containers(struct tiers *tiers, const struct plan *plan)
{
    const struct selection *selection = plan->selection;
    const struct trace *trace = selection->trace;
    bool *has_content = list_contents(plan);
    uint32_t *node_of =
        memory_no_ids(trace_container_count(trace)); /* itself, or the nearest above */
    for (size_t position = 0; position < trace_container_count(trace); position++) {
        uint32_t id = trace_container_at(trace, position);
        const struct container *container = trace_container(trace, id);
        if (selection->containers[id] == ABSENT)
            continue;
        node_of[id] = id == ROOT ? NO_ID : node_of[container->parent];
        if (id == ROOT || (container->rank == NO_RANK && container->subtree > 1)) {
            ARRAY_PUSH(tiers->nodes,
                       (struct exported_node){.container = id, .parent = node_of[id]});
            node_of[id] = (uint32_t)tiers->nodes.count - 1;
        }
        bool is_in_rank = container->rank != NO_RANK &&
                          trace_container(trace, container->parent)->rank == container->rank;
        bool is_process = !is_in_rank && (has_content[id] || container->rank != NO_RANK);
        if (is_in_rank || is_process)
            tiers->process_of[id] = is_in_rank
                                        ? tiers->process_of[container->parent]
                                        : add_process(tiers, id, container->rank, node_of[id]);
        if (is_process || has_content[id])
            add_locations(tiers, selection, id);
    }
    free(node_of);
    free(has_content);
}

static void add_empty_process(struct tiers *tiers, int32_t rank)
{
    uint32_t process = add_process(tiers, NO_ID, rank, 0);
    ARRAY_PUSH(tiers->locations,
               (struct exported_location){.container = NO_ID, .process = process});
}

/* An event can only name a root that the archive has. */
static void add_roots(struct tiers *tiers, const struct selection *selection)
{
    const struct trace *trace = selection->trace;
    for (uint32_t id = 0; id < trace_level_count(trace); id++) {
        if (!selection_has_container(selection, trace_level_container(trace, id)))
            continue;
        struct index_range range = selection_window_states(selection, trace_level(trace, id));
        for (size_t i = range.first; i < range.last; i++) {
            int32_t root = trace_call_details(trace, (struct state_ref){id, (uint32_t)i}).root;
            if (root != NO_RANK &&
                pair_map_get(&tiers->process_of_rank, (uint32_t)root, 0) == NO_ID)
                add_empty_process(tiers, root);
        }
    }
}

static int compare_ranks(const void *left, const void *right, void *context)
{
    const struct tiers *tiers = context;
    uint32_t a = *(const uint32_t *)left;
    uint32_t b = *(const uint32_t *)right;
    int order = COMPARE((uint32_t)tiers->processes.at[a].rank,
                        (uint32_t)tiers->processes.at[b].rank); /* NO_RANK last */
    return order != 0 ? order : COMPARE(a, b);
}

static void make_world(struct tiers *tiers, const struct plan *plan)
{
    bool *has_messages = NEW(bool, tiers->processes.count);
    ARRAY_EACH (half, plan->halves)
        has_messages[tiers->process_of[trace_link(plan->selection->trace, half->link)
                                           .half[half->side]
                                           .container]] = true;
    for (uint32_t id = 0; id < tiers->processes.count; id++)
        if (has_messages[id] || tiers->processes.at[id].rank != NO_RANK)
            ARRAY_PUSH(tiers->world, id);
    free(has_messages);
    if (tiers->world.count > 1)
        qsort_r(tiers->world.at, tiers->world.count, sizeof *tiers->world.at, compare_ranks, tiers);
    for (uint32_t place = 0; place < tiers->world.count; place++)
        tiers->processes.at[tiers->world.at[place]].world_place = place;
}

struct tiers tiers_make(const struct plan *plan)
{
    struct tiers tiers = {.process_of =
                              memory_no_ids(trace_container_count(plan->selection->trace))};
    place_containers(&tiers, plan);
    add_roots(&tiers, plan->selection);
    if (tiers.processes.count == 0) /* an archive must have a location */
        add_empty_process(&tiers, NO_RANK);
    make_world(&tiers, plan);
    return tiers;
}

void tiers_free(struct tiers *tiers)
{
    ARRAY_FREE(tiers->nodes);
    ARRAY_FREE(tiers->processes);
    ARRAY_FREE(tiers->locations);
    ARRAY_FREE(tiers->world);
    free(tiers->process_of);
    pair_map_free(&tiers->process_of_rank);
}
