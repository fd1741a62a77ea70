#include "export/otf2/tiers.h"

#include "otf2/own_archive.h"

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

static void add_locations(struct tiers *tiers, const struct selection *selection, uint32_t id,
                          uint32_t process)
{
    size_t tracks = selection_has_container(selection, id)
                        ? trace_container(selection->trace, id)->tracks.count
                        : 0;
    for (uint32_t track = 0; track < MAX(tracks, 1); track++)
        ARRAY_PUSH(tiers->locations,
                   (struct exported_location){.container = id, .process = process, .track = track});
}

static uint32_t add_process(struct tiers *tiers, uint32_t container, int32_t rank, uint32_t node)
{
    uint32_t id = (uint32_t)tiers->processes.count;
    ARRAY_PUSH(tiers->processes,
               (struct exported_process){.container = container,
                                         .node = node,
                                         .first_location = (uint32_t)tiers->locations.count,
                                         .rank = rank,
                                         .world_place = NO_ID,
                                         .creator = NO_ID});
    if (rank != NO_RANK && pair_map_get(&tiers->process_of_rank, (uint32_t)rank, 0) == NO_ID)
        *pair_map_at(&tiers->process_of_rank, (uint32_t)rank, 0) = id;
    return id;
}

static bool has_type(const struct trace *trace, const struct container *container, const char *name)
{
    return strcmp(trace_type(trace, container->type)->name, name) == 0;
}

/* Where a container lies in the archive. Each of the three is its own, or the nearest above. */
struct tier_place {
    uint32_t node, group; /* the latter is a process or an accelerator, or NO_ID */
    bool holds_locations; /* all that lies in it is a location of its group */
};

/* A rank, or what was a process or an accelerator in an archive, holds locations. Any other
 * container is a node if it holds others. If it has content too, a process under it takes that. */
static struct tier_place place_container(struct tiers *tiers, const struct trace *trace,
                                         uint32_t id, struct tier_place above, bool has_content)
{
    const struct container *container = trace_container(trace, id);
    bool is_accelerator = has_type(trace, container, ACCELERATOR_TYPE);
    bool is_inside =
        above.holds_locations && trace_container(trace, container->parent)->rank == container->rank;
    struct tier_place place = above;
    tiers->process_of[id] = is_inside ? tiers->process_of[container->parent] : NO_ID;
    if (is_inside && !is_accelerator)
        return place;
    place.holds_locations =
        container->rank != NO_RANK || is_accelerator || has_type(trace, container, PROCESS_TYPE);
    if (id == ROOT || (!place.holds_locations && container->subtree > 1)) {
        ARRAY_PUSH(tiers->nodes, (struct exported_node){.container = id, .parent = above.node});
        place.node = (uint32_t)tiers->nodes.count - 1;
    }
    place.group = place.holds_locations || has_content
                      ? add_process(tiers, id, is_inside ? NO_RANK : container->rank, place.node)
                      : NO_ID;
    if (is_accelerator) {
        ARRAY_LAST(tiers->processes).is_accelerator = true;
        ARRAY_LAST(tiers->processes).creator = tiers->process_of[id];
    }
    tiers->process_of[id] = is_inside ? tiers->process_of[id] : place.group;
    return place;
}

static void place_containers(struct tiers *tiers, const struct plan *plan)
{
    const struct selection *selection = plan->selection;
    const struct trace *trace = selection->trace;
    bool *has_content = list_contents(plan);
    struct tier_place *places = NEW(struct tier_place, trace_container_count(trace));
    for (size_t position = 0; position < trace_container_count(trace); position++) {
        uint32_t id = trace_container_at(trace, position);
        if (selection->containers[id] == ABSENT)
            continue;
        struct tier_place above = id == ROOT ? (struct tier_place){NO_ID, NO_ID, false}
                                             : places[trace_container(trace, id)->parent];
        size_t known = tiers->processes.count;
        places[id] = place_container(tiers, trace, id, above, has_content[id]);
        if (has_content[id] ||
            (tiers->processes.count > known && !ARRAY_LAST(tiers->processes).is_accelerator))
            add_locations(tiers, selection, id, places[id].group);
    }
    memory_free(places);
    memory_free(has_content);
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
    memory_free(has_messages);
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
    memory_free(tiers->process_of);
    pair_map_free(&tiers->process_of_rank);
}
