/* Starts and ends flows. */
#include "simulate/network/sharing_internal.h"

#include "base/numeric.h"

#include <assert.h>

/* Beyond these a flow takes no time or for ever, and products of such numbers would overflow. */
static const double least_capacity = 1e-100, most_capacity = 1e100;
static const double least_penalty = 1e-18, most_penalty = 1e18;

/* Flows that end together but for rounding are ended together, which saves solving for each. */
static double nearly(double time)
{
    return time * (1 + 1e-15) + 1e-13;
}

struct sharing *sharing_new(void)
{
    return NEW(struct sharing, 1);
}

uint32_t sharing_add_resource(struct sharing *sharing, double capacity, bool fatpipe)
{
    struct resource *resource = pool_take(&sharing->pool, sizeof *resource);
    *resource = (struct resource){.capacity = CLAMP(capacity, least_capacity, most_capacity),
                                  .fatpipe = fatpipe};
    ARRAY_PUSH(sharing->resources, resource);
    return (uint32_t)sharing->resources.count - 1;
}

static size_t flow_size(const struct demand *demand)
{
    return sizeof(struct flow) + demand->use_count * sizeof(struct passage);
}

static void add_weights(struct sharing *s, const struct flow *flow, double sign)
{
    for (size_t use = 0; use < flow->demand->use_count; use++)
        precise_sum_add(&flow_resource(s, flow, use)->weight, sign * flow_weight(flow, use));
}

void sharing_start(struct sharing *sharing, const struct demand *demand, double work,
                   double efficiency, uint32_t owner)
{
    assert(demand->use_count > 0);
    struct flow *flow = pool_take(&sharing->pool, flow_size(demand));
    *flow = (struct flow){.demand = demand,
                          .penalty = CLAMP(demand->penalty, least_penalty, most_penalty),
                          .serial = sharing->flows_started++,
                          .owner = owner};
    add_weights(sharing, flow, 1);
    ARRAY_PUSH(sharing->starting,
               (struct starting_flow){.flow = flow, .distance = work * flow->penalty / efficiency});
}

double sharing_next_finish(struct sharing *sharing, double now)
{
    sharing->now = now;
    ARRAY_EACH (starting, sharing->starting)
        maxmin_place(sharing, starting->flow, starting->distance);
    sharing->starting.count = 0;
    maxmin_settle(sharing);
    groups_schedule(sharing);
    return fmax(now, indexed_heap_least(&sharing->schedule));
}

static void end_flow(struct sharing *s, struct flow *flow)
{
    ARRAY_PUSH(s->due, (struct due_flow){.serial = flow->serial, .owner = flow->owner});
    group_remove(s, flow);
    add_weights(s, flow, -1);
    pool_give_back(&s->pool, flow, flow_size(flow->demand));
}

static int compare_latest_first(const void *left, const void *right)
{
    return COMPARE(((const struct due_flow *)right)->serial,
                   ((const struct due_flow *)left)->serial);
}

static void end_due_flows(struct sharing *s)
{
    double limit = nearly(s->now);
    while (s->schedule.items.count > 0 && indexed_heap_least(&s->schedule) <= limit) {
        struct group *group = INDEXED_HEAP_FIRST(s->schedule, struct group, in_schedule);
        do
            end_flow(s, INDEXED_HEAP_FIRST(group->finishes, struct flow, in_finishes));
        while (group_has_members(group) && group_first_finish(group) <= limit);
        groups_schedule(s);
    }
    ARRAY_SORT_IF_NEEDED(s->due, compare_latest_first);
}

uint32_t sharing_take_finished(struct sharing *sharing, double now)
{
    sharing->now = now;
    if (sharing->due.count == 0)
        end_due_flows(sharing);
    return sharing->due.count > 0 ? sharing->due.at[--sharing->due.count].owner : NO_ID;
}

void sharing_free(struct sharing *sharing)
{
    ARRAY_EACH (resource, sharing->resources)
        ARRAY_FREE((*resource)->fillers.items);
    groups_free(sharing);
    pool_free(&sharing->pool);
    free(sharing->crossings.buckets);
    ARRAY_FREE(sharing->resources);
    ARRAY_FREE(sharing->unsettled.items);
    ARRAY_FREE(sharing->starting);
    ARRAY_FREE(sharing->due);
    ARRAY_FREE(sharing->too_fast);
    free(sharing);
}
