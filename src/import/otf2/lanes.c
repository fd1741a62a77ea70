/* Nodes, processes and locations as containers. A process's first thread shares its lane, and its
 * other threads and accelerators lie under it. */
#include "import/otf2/loader.h"
#include "otf2/own_archive.h"

/* `location` is NO_ID for a lane that has no events of its own. */
static uint32_t container_of(struct loader *l, struct archive_lane *lane, uint32_t location)
{
    if (lane->container == NO_ID) {
        lane->container = builder_add_container(l->builder, slice_of(""), ROOT);
        if (l->tracker && location != NO_ID)
            tracker_add_thread(l->tracker, l->definitions.locations.at[location].process,
                               lane->container, l->locations[location].file);
    }
    return lane->container;
}

uint32_t node_container(struct loader *l, uint32_t node)
{
    return container_of(l, &l->nodes[node], NO_ID);
}

uint32_t process_container(struct loader *l, uint32_t process)
{
    return container_of(l, &l->processes[process].lane, l->definitions.processes.at[process].main);
}

/* A location that only records metrics needs no lane. */
static bool shares_lane(const struct loader *l, uint32_t location)
{
    const struct location_definition *defined = &l->definitions.locations.at[location];
    return defined->type == OTF2_LOCATION_TYPE_METRIC ||
           l->definitions.processes.at[defined->process].main == location;
}

uint32_t location_container(struct loader *l, uint32_t location)
{
    uint32_t owner = l->definitions.locations.at[location].process;
    uint32_t main = l->definitions.processes.at[owner].main;
    uint32_t process = container_of(l, &l->processes[owner].lane, main != NO_ID ? main : location);
    return shares_lane(l, location) ? process
                                    : container_of(l, &l->locations[location].own_lane, location);
}

/* The builder settles the life of one that has none of its own. */
static void create(struct loader *l, const struct archive_lane *lane, struct slice name,
                   struct slice type, uint32_t parent)
{
    struct record record = {.at = lane->life.from <= lane->life.to ? lane->life.from : l->start,
                            .container = lane->container,
                            .type = type_named(l, TYPE_CONTAINER, type),
                            .fields = NO_ID};
    builder_create_container(l->builder, record, name, parent);
}

static uint32_t node_or_root(struct loader *l, uint32_t node_id)
{
    uint32_t node = definitions_find(&l->definitions, DEF_NODE, node_id);
    return node == NO_ID || (l->is_own_archive && node == 0) ? ROOT : node_container(l, node);
}

/* Score-P calls a device by its number alone. */
static void create_node(struct loader *l, uint32_t node)
{
    const struct node_definition *defined = &l->definitions.nodes.at[node];
    struct slice name = definitions_text(&l->definitions, defined->name_id);
    struct slice class = definitions_text(&l->definitions, defined->class_id);
    class = class.length > 0 ? class : slice_of("node");
    buffer_clear(&l->text);
    if (strspn(name.at, "0123456789") == name.length)
        buffer_printf(&l->text, "%s%s", class.at, name.length > 0 ? " " : "");
    buffer_add(&l->text, name);
    create(l, &l->nodes[node], buffer_slice(&l->text), class, node_or_root(l, defined->parent_id));
}

static void create_nodes_from(struct loader *l, uint32_t node)
{
    while (node != NO_ID && l->nodes[node].container != NO_ID &&
           builder_container_phase(l->builder, l->nodes[node].container) == CONTAINER_PLACEHOLDER &&
           !builder_passed_limit(l->builder)) {
        create_node(l, node);
        node = definitions_find(&l->definitions, DEF_NODE, l->definitions.nodes.at[node].parent_id);
    }
}

static void create_process(struct loader *l, uint32_t process)
{
    const struct process_definition *defined = &l->definitions.processes.at[process];
    const struct archive_lane *lane = &l->processes[process].lane;
    uint32_t creator = definitions_creator(&l->definitions, process);
    buffer_clear(&l->text);
    if (defined->rank != NO_RANK)
        buffer_printf(&l->text, RANK_PREFIX "%d", defined->rank);
    else
        buffer_add(&l->text, definitions_text(&l->definitions, defined->name_id));
    create(l, lane, buffer_slice(&l->text),
           slice_of(defined->is_accelerator ? ACCELERATOR_TYPE : PROCESS_TYPE),
           creator != NO_ID ? process_container(l, creator) : node_or_root(l, defined->node_id));
    builder_set_rank(l->builder, lane->container, defined->rank);
}

static void create_location(struct loader *l, uint32_t location)
{
    const struct location_definition *defined = &l->definitions.locations.at[location];
    create(
        l, &l->locations[location].own_lane, definitions_text(&l->definitions, defined->name_id),
        slice_of(defined->type == OTF2_LOCATION_TYPE_ACCELERATOR_STREAM ? STREAM_TYPE : "thread"),
        process_container(l, defined->process));
}

static void settle_lives(struct loader *l)
{
    l->start = TIME_MAX;
    for (uint32_t id = 0; id < l->definitions.locations.count; id++) {
        struct location_state *location = &l->locations[id];
        struct process_state *process = process_of_location(l, id);
        uint32_t creator =
            definitions_creator(&l->definitions, l->definitions.locations.at[id].process);
        if (location->container == NO_ID)
            continue;
        location->own_lane.life = location->seen;
        process->lane.life = span_union(process->lane.life, location->seen);
        if (creator != NO_ID) {
            process_container(l, creator);
            struct span *life = &l->processes[creator].lane.life;
            *life = span_union(*life, location->seen);
        }
        l->start = MIN(l->start, location->own_lane.life.from);
    }
    l->start = l->start == TIME_MAX ? 0 : l->start;
}

static void end(struct loader *l, const struct archive_lane *lane)
{
    if (lane->container != NO_ID)
        builder_end_container(l->builder, lane->container, MAX(lane->life.to, l->start));
}

/* Our subsets keep the root of a collective, without its events. */
static bool is_left_out(const struct loader *l, uint32_t process)
{
    uint32_t main = l->definitions.processes.at[process].main;
    return l->is_own_archive && main != NO_ID && l->locations[main].is_whole;
}

/* A rank whose events are lost keeps its lane, so that its collectives are known to lack it. */
void lanes_finish(struct loader *l)
{
    const struct definitions *d = &l->definitions;
    settle_lives(l);
    for (uint32_t id = 0; id < d->processes.count; id++)
        if (l->processes[id].is_wanted && d->processes.at[id].rank != NO_RANK &&
            !is_left_out(l, id))
            process_container(l, id);
    for (uint32_t id = 0; id < d->locations.count; id++) {
        if (l->locations[id].own_lane.container != NO_ID)
            create_location(l, id);
        end(l, &l->locations[id].own_lane);
    }
    /* Ending a process ends its accelerators, which must have had their own end by then. */
    for (int has_creator = 1; has_creator >= 0; has_creator--) {
        for (uint32_t id = 0; id < d->processes.count; id++) {
            if (l->processes[id].lane.container != NO_ID &&
                (definitions_creator(d, id) != NO_ID) == has_creator) {
                create_process(l, id);
                end(l, &l->processes[id].lane);
            }
        }
    }
    for (uint32_t id = 0; id < d->nodes.count; id++)
        create_nodes_from(l, id);
}
