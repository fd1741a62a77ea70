/* Starts and ends flows. */
#include "simulate/network/sharing_internal.h"

#include "base/numeric.h"

#include <assert.h>

/* Beyond these a flow takes no time or for ever, and products of such numbers would overflow. */
static const double least_capacity = 1e-100, most_capacity = 1e100;
static const double least_penalty = 1e-18, most_penalty = 1e18;

/* Among so many flows, every start or end changes the rates of most others. So a flow may then
 * start and end late by this share of its time, and the shares are found once for many. */
enum { CROWD = 1 << 16 };
static const double leeway = 0.005;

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

/* Whether the flows that have come since the last call can still wait. */
static bool can_wait(struct sharing *s)
{
    for (; s->now < s->due_by && s->waiting < s->starting.count; s->waiting++) {
        const struct starting_flow *own = &s->starting.at[s->waiting];
        double level = maxmin_likely_level(s, own->flow, &(struct resource *){NULL});
        s->due_by = fmin(s->due_by, s->now + leeway * own->distance / level);
    }
    return s->now < s->due_by;
}

double sharing_next_finish(struct sharing *sharing, double now)
{
    const double latest = 1e9; /* so that what is refused for its time is a flow that ends */
    sharing->now = now;
    if (can_wait(sharing))
        return sharing->due_by;
    ARRAY_EACH (starting, sharing->starting)
        maxmin_place(sharing, starting->flow, starting->distance);
    sharing->starting.count = sharing->waiting = 0;
    maxmin_settle(sharing);
    groups_schedule(sharing);
    double next = fmax(now, indexed_heap_least(&sharing->schedule));
    sharing->due_by = 0;
    if (sharing->flows_started - sharing->flows_ended < CROWD || next > latest)
        return next;
    const struct group *group = INDEXED_HEAP_FIRST(sharing->schedule, struct group, in_schedule);
    double started = INDEXED_HEAP_FIRST(group->finishes, struct flow, in_finishes)->started;
    return sharing->due_by = next + leeway * (next - started);
}

static int compare_latest_first(const void *left, const void *right)
{
    return COMPARE(((const struct due_flow *)right)->serial,
                   ((const struct due_flow *)left)->serial);
}

/* Flows that end together have mostly started together. Each then has a slot by its serial, which
 * is several times as fast as comparing them. */
static void sort_due(struct sharing *s)
{
    enum { MOST_SLOTS_PER_FLOW = 8 };
    uint64_t first = UINT64_MAX;
    uint64_t last = 0;
    ARRAY_EACH (due, s->due) {
        first = MIN(first, due->serial);
        last = MAX(last, due->serial);
    }
    if (s->due.count < 2 || last - first > MOST_SLOTS_PER_FLOW * s->due.count) {
        ARRAY_SORT_IF_NEEDED(s->due, compare_latest_first);
        return;
    }
    struct flow **slots = NEW(struct flow *, last - first + 1);
    ARRAY_EACH (due, s->due)
        slots[last - due->serial] = due->flow;
    s->due.count = 0;
    for (uint64_t slot = 0; slot <= last - first; slot++)
        if (slots[slot])
            ARRAY_PUSH(s->due, (struct due_flow){.serial = last - slot, .flow = slots[slot]});
    memory_free(slots);
}

static void collect_due(struct sharing *s)
{
    double limit = nearly(s->now);
    s->due.count = 0;
    while (s->schedule.items.count > 0 && indexed_heap_least(&s->schedule) <= limit) {
        struct group *group = INDEXED_HEAP_FIRST(s->schedule, struct group, in_schedule);
        do {
            struct flow *flow = INDEXED_HEAP_FIRST(group->finishes, struct flow, in_finishes);
            ARRAY_PUSH(s->due, (struct due_flow){.serial = flow->serial, .flow = flow});
            group_remove(s, flow);
        } while (group_has_members(group) && group_first_finish(group) <= limit);
        groups_schedule(s);
    }
}

/* The latest goes first, which undoes the starts in the order of memory. */
static void end_due_flows(struct sharing *s)
{
    collect_due(s);
    sort_due(s);
    s->flows_ended += s->due.count;
    ARRAY_EACH (due, s->due) {
        ARRAY_PUSH(s->ended, due->flow->owner);
        crossings_remove_flow(s, due->flow);
        add_weights(s, due->flow, -1);
        pool_give_back(&s->pool, due->flow, flow_size(due->flow->demand));
    }
}

uint32_t sharing_take_finished(struct sharing *sharing, double now)
{
    sharing->now = now;
    if (sharing->ended.count == 0 && now >= sharing->due_by)
        end_due_flows(sharing);
    return sharing->ended.count > 0 ? sharing->ended.at[--sharing->ended.count] : NO_ID;
}

void sharing_free(struct sharing *sharing)
{
    ARRAY_EACH (resource, sharing->resources) {
        ARRAY_FREE((*resource)->exact);
        ARRAY_FREE((*resource)->loose);
        ARRAY_FREE((*resource)->fillers.items);
    }
    groups_free(sharing);
    pool_free(&sharing->pool);
    ARRAY_FREE(sharing->resources);
    ARRAY_FREE(sharing->unsettled.items);
    ARRAY_FREE(sharing->starting);
    ARRAY_FREE(sharing->due);
    ARRAY_FREE(sharing->ended);
    ARRAY_FREE(sharing->too_fast);
    ARRAY_FREE(sharing->crowded);
    memory_free(sharing);
}
