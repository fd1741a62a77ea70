/* Groups of flows with one level: their members, their clocks, and when each next loses one. */
#include "simulate/network/sharing_internal.h"

#include <assert.h>

#include <float.h>
#include <string.h>

static struct group *new_group(struct sharing *s, struct resource *bottleneck, double level)
{
    struct group *group = pool_take(&s->pool, sizeof *group);
    *group = (struct group){.bottleneck = bottleneck, .level = level};
    ARRAY_PUSH(s->groups, group);
    return group;
}

struct group *group_of_resource(struct sharing *s, struct resource *resource)
{
    if (!resource->group)
        resource->group = new_group(s, resource, 0);
    return resource->group;
}

struct group *group_of_cap(struct sharing *s, double level)
{
    uint32_t halves[2];
    memcpy(halves, &level, sizeof halves);
    uint32_t *id = pair_map_at(&s->cap_groups, halves[0], halves[1]);
    if (*id == NO_ID) {
        *id = (uint32_t)s->groups.count;
        new_group(s, NULL, level);
    }
    return s->groups.at[*id];
}

static void mark_changed(struct sharing *s, struct group *group)
{
    if (!group->changed)
        ARRAY_PUSH(s->changed_groups, group);
    group->changed = true;
}

static double read_clock(const struct sharing *s, const struct group *group)
{
    return group->clock + group->level * (s->now - group->since);
}

void group_set_level(struct sharing *s, struct group *group, double level)
{
    assert(group->bottleneck);
    if (level == group->level)
        return;
    group->clock = read_clock(s, group);
    group->since = s->now;
    group->level = level;
    mark_changed(s, group);
    bookings_follow_level(s, group);
}

void group_add(struct sharing *s, struct group *group, struct flow *flow, double distance)
{
    if (!group_has_members(group)) { /* A small reading is a precise one. */
        group->clock = 0;
        group->since = s->now;
    }
    flow->group = group;
    indexed_heap_set(&group->finishes, &flow->in_finishes, read_clock(s, group) + distance);
    if (group->bottleneck)
        indexed_heap_set(&group->caps, &flow->in_caps, flow_cap_level(flow));
    mark_changed(s, group);
}

double group_remove(struct sharing *s, struct flow *flow)
{
    struct group *group = flow->group;
    double distance = indexed_heap_key(&group->finishes, flow->in_finishes) - read_clock(s, group);
    indexed_heap_remove(&group->finishes, &flow->in_finishes);
    if (group->bottleneck)
        indexed_heap_remove(&group->caps, &flow->in_caps);
    mark_changed(s, group);
    return distance;
}

double group_first_finish(const struct group *group)
{
    assert(group_has_members(group));
    double distance = indexed_heap_least(&group->finishes) - group->clock;
    double finish = group->since + distance / group->level;
    return finish < DBL_MAX ? finish : DBL_MAX; /* It must still come due. */
}

void groups_schedule(struct sharing *s)
{
    ARRAY_EACH (changed, s->changed_groups) {
        struct group *group = *changed;
        group->changed = false;
        if (group_has_members(group))
            indexed_heap_set(&s->schedule, &group->in_schedule, group_first_finish(group));
        else if (indexed_heap_holds(group->in_schedule))
            indexed_heap_remove(&s->schedule, &group->in_schedule);
    }
    s->changed_groups.count = 0;
}

void groups_free(struct sharing *s)
{
    ARRAY_EACH (group, s->groups) {
        ARRAY_FREE((*group)->finishes.items);
        ARRAY_FREE((*group)->caps.items);
        memory_free((*group)->crossings.buckets);
        ARRAY_FREE((*group)->exact);
        ARRAY_FREE((*group)->ceilings.items);
    }
    ARRAY_FREE(s->groups);
    ARRAY_FREE(s->changed_groups);
    ARRAY_FREE(s->schedule.items);
    pair_map_free(&s->cap_groups);
}
