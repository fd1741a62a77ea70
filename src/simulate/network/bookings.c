/* What each resource knows of the groups that cross it.
 *
 * A group behind a backbone crosses thousands of links that have room to spare. It books those at a
 * ceiling above its level, and tells them nothing more until it passes that. Only full resources
 * hear of every change. */
#include "simulate/network/sharing_internal.h"

#include "base/numeric.h"

/* Up to this many crossings, booking them all again is cheaper than keeping their ceilings. */
enum { FEW_CROSSINGS = 8 };

static bool is_own(const struct crossing *crossing)
{
    return crossing->group->bottleneck == crossing->resource;
}

/* A resource that holds nothing back waits for the groups on it, whose new levels may relieve it.
 */
static void bookings_unsettle(struct sharing *s, struct resource *resource)
{
    if (!indexed_heap_holds(resource->in_unsettled))
        indexed_heap_set(&s->unsettled, &resource->in_unsettled,
                         group_has_members(resource->group)
                             ? resource->group->level
                             : resource->highest * sharing_tolerance);
}

static bool is_overbooked(const struct resource *resource)
{
    if (resource->fatpipe)
        return resource->highest > indexed_heap_least(&resource->fillers) * sharing_tolerance;
    return precise_sum_value(resource->load) > resource->capacity * sharing_tolerance;
}

static void check(struct sharing *s, struct resource *resource)
{
    if (!indexed_heap_holds(resource->in_unsettled) &&
        (group_has_members(resource->group) || is_overbooked(resource)))
        bookings_unsettle(s, resource);
}

static void set_load(struct crossing *crossing, double load)
{
    precise_sum_add(&crossing->resource->load, -crossing->load);
    precise_sum_add(&crossing->resource->load, load);
    crossing->load = load;
}

static void join_resource_list(crossing_list *list, struct crossing *crossing)
{
    crossing->resource_index = (uint32_t)list->count;
    ARRAY_PUSH(*list, crossing);
}

static void leave_resource_list(crossing_list *list, const struct crossing *crossing)
{
    struct crossing *last = list->at[--list->count];
    list->at[crossing->resource_index] = last;
    last->resource_index = crossing->resource_index;
}

static void unlist(struct crossing *crossing)
{
    struct group *group = crossing->group;
    if (crossing->group_index != NO_ID) {
        struct crossing *last = group->exact.at[--group->exact.count];
        group->exact.at[crossing->group_index] = last;
        last->group_index = crossing->group_index;
        crossing->group_index = NO_ID;
        leave_resource_list(&crossing->resource->exact, crossing);
    } else if (indexed_heap_holds(crossing->in_ceilings)) {
        indexed_heap_remove(&group->ceilings, &crossing->in_ceilings);
        leave_resource_list(&crossing->resource->loose, crossing);
    }
}

static void list_as_exact(struct crossing *crossing)
{
    unlist(crossing);
    crossing->group_index = (uint32_t)crossing->group->exact.count;
    ARRAY_PUSH(crossing->group->exact, crossing);
    join_resource_list(&crossing->resource->exact, crossing);
}

static void list_as_loose(struct crossing *crossing, double ceiling)
{
    if (!indexed_heap_holds(crossing->in_ceilings)) {
        unlist(crossing);
        join_resource_list(&crossing->resource->loose, crossing);
    }
    indexed_heap_set(&crossing->group->ceilings, &crossing->in_ceilings, ceiling);
}

/* The level is the group's own, or a ceiling above it. */
static void book_at(struct crossing *crossing, double level)
{
    struct resource *resource = crossing->resource;
    if (level > crossing->group->level)
        list_as_loose(crossing, level);
    else if (crossing->group_index == NO_ID)
        list_as_exact(crossing);
    set_load(crossing, precise_sum_value(crossing->weight) * level);
    resource->highest = MAX(resource->highest, level);
}

/* How far the group can rise without mattering. Of a shared resource's room it gets its part by
 * weight, which leaves some for the other groups. */
static double ceiling_for(const struct crossing *crossing)
{
    const struct resource *resource = crossing->resource;
    double level = crossing->group->level;
    if (resource->fatpipe)
        return fmax(level,
                    fmin(nextafter(crossing->fills_at, 0), indexed_heap_least(&resource->fillers)));
    if (group_has_members(resource->group))
        return level;
    double others = precise_sum_value(resource->load) - crossing->load;
    double room = resource->capacity - others - precise_sum_value(crossing->weight) * level;
    return fmax(level, level + room / precise_sum_value(resource->weight));
}

static void set_filling(struct crossing *crossing, bool fills)
{
    struct indexed_heap *fillers = &crossing->resource->fillers;
    if (fills && !indexed_heap_holds(crossing->in_fillers))
        indexed_heap_set(fillers, &crossing->in_fillers, crossing->fills_at);
    else if (!fills && indexed_heap_holds(crossing->in_fillers))
        indexed_heap_remove(fillers, &crossing->in_fillers);
}

static void book(struct sharing *s, struct crossing *crossing, bool loosely)
{
    struct resource *resource = crossing->resource;
    double level = crossing->group->level;
    if (resource->fatpipe)
        set_filling(crossing, is_own(crossing) || level >= crossing->fills_at);
    if (is_own(crossing))
        resource->own_weight = precise_sum_value(crossing->weight);
    else
        book_at(crossing, loosely ? ceiling_for(crossing) : level);
    check(s, resource);
}

void bookings_update(struct sharing *s, struct crossing *crossing)
{
    book(s, crossing, indexed_heap_holds(crossing->in_ceilings));
}

void bookings_cancel(struct sharing *s, struct crossing *crossing)
{
    if (is_own(crossing))
        crossing->resource->own_weight = 0;
    set_filling(crossing, false);
    set_load(crossing, 0);
    unlist(crossing);
    check(s, crossing->resource);
}

/* The list is walked backwards because a crossing that gets a ceiling leaves it. */
void bookings_follow_level(struct sharing *s, struct group *group)
{
    bool loosely = group->exact.count > FEW_CROSSINGS;
    for (size_t i = group->exact.count; i-- > 0;)
        book(s, group->exact.at[i], loosely);
    while (indexed_heap_least(&group->ceilings) < group->level)
        book(s, INDEXED_HEAP_FIRST(group->ceilings, struct crossing, in_ceilings), true);
}

void bookings_make_exact(struct resource *resource)
{
    while (resource->loose.count > 0)
        book_at(ARRAY_LAST(resource->loose), ARRAY_LAST(resource->loose)->group->level);
}
