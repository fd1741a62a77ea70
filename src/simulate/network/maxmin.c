/* Restores weighted max-min fairness after a change, one unsettled resource at a time.
 *
 * A resource takes the level at which it is full, given the levels of the other groups on it. Their
 * flows that are above that level join its group, and its members whose cap is below it leave. That
 * unsettles other resources in turn. A level depends only on lower ones, so in any order the lowest
 * becomes final first, then the next, and so on. Taking the lowest first just saves repetition. */
#include "simulate/network/sharing_internal.h"

#include "base/numeric.h"

/* Levels that differ by less than this factor are one level but for rounding. */
static const double rounding = 1 + 1e-13;

/* A group's level is scaled to the flows that have come and gone since it was found. It wins a tie,
 * or a backbone as wide as a root's link would take all the flows over at each start. */
static double likely_level(const struct resource *resource, double weight)
{
    if (resource->fatpipe)
        return fmin(resource->capacity / weight, indexed_heap_least(&resource->fillers));
    double total = fmax(weight, precise_sum_value(resource->weight));
    if (group_has_members(resource->group))
        return resource->group->level * (resource->settled_weight / total) / sharing_tolerance;
    return resource->capacity / total;
}

static void set_level(struct sharing *s, struct resource *resource, double level)
{
    struct group *group = group_of_resource(s, resource);
    resource->settled_weight = precise_sum_value(resource->weight);
    if (level > group->level * rounding || level * rounding < group->level)
        group_set_level(s, group, level);
}

double maxmin_likely_level(const struct sharing *s, const struct flow *flow,
                           struct resource **bottleneck)
{
    double lowest = flow_cap_level(flow);
    for (size_t use = 0; use < flow->demand->use_count; use++) {
        double level = likely_level(flow_resource(s, flow, use), flow_weight(flow, use));
        if (level < lowest) {
            lowest = level;
            *bottleneck = flow_resource(s, flow, use);
        }
    }
    return lowest;
}

void maxmin_place(struct sharing *s, struct flow *flow, double distance)
{
    struct resource *bottleneck = NULL;
    double lowest = maxmin_likely_level(s, flow, &bottleneck);
    flow->started = s->now;
    struct group *group = bottleneck ? group_of_resource(s, bottleneck) : group_of_cap(s, lowest);
    if (bottleneck && !group_has_members(group))
        set_level(s, bottleneck, lowest);
    group_add(s, group, flow, distance);
    crossings_add_flow(s, flow);
}

static void move_flow(struct sharing *s, struct flow *flow, struct group *group)
{
    double distance = group_remove(s, flow);
    crossings_remove_flow(s, flow);
    group_add(s, group, flow, distance);
    crossings_add_flow(s, flow);
}

/* The crossing is discarded with its last flow. */
static void move_crossing(struct sharing *s, struct crossing *crossing, struct group *group)
{
    for (struct passage *passage = LIST_FIRST(&crossing->passages), *next; passage;
         passage = next) {
        next = LIST_NEXT(passage, in_crossing);
        move_flow(s, passage->flow, group);
    }
}

/* Lists the crossings above the level, and returns the highest level of the others. */
static double find_too_fast(struct sharing *s, struct resource *resource, double level)
{
    double slower = 0;
    ARRAY_EACH (crossing, resource->exact) {
        if ((*crossing)->group->level > level)
            ARRAY_PUSH(s->too_fast, *crossing);
        else
            slower = MAX(slower, (*crossing)->group->level);
    }
    return slower;
}

/* A resource's level, and a bound on those of the other groups that stay on it. */
struct verdict {
    double level, highest;
};

/* In SimGrid a fatpipe that one flow fills holds back all its flows. */
static struct verdict judge_fatpipe(struct sharing *s, struct resource *resource)
{
    struct verdict verdict = {.level = indexed_heap_least(&resource->fillers),
                              .highest = resource->highest};
    if (verdict.highest > verdict.level * sharing_tolerance) {
        bookings_make_exact(resource);
        verdict.highest = find_too_fast(s, resource, verdict.level * sharing_tolerance);
    }
    return verdict;
}

/* What is on a shared resource: the load of slower groups, and the weight that shares the rest. */
struct filling {
    double capacity;
    struct precise_sum load;
    double weight;
};

static bool fits(const struct filling *filling, double level)
{
    return precise_sum_value(filling->load) + filling->weight * level <=
           filling->capacity * sharing_tolerance;
}

static double full_level(const struct filling *filling)
{
    return (filling->capacity - precise_sum_value(filling->load)) / filling->weight;
}

static int compare_fastest_first(const void *left, const void *right)
{
    return COMPARE((*(struct crossing *const *)right)->group->level,
                   (*(struct crossing *const *)left)->group->level);
}

/* Holds back the fastest crossings until the rest fit, and leaves just those in the list.
 * Returns the highest level of the rest. */
static double hold_back_fastest(struct sharing *s, struct resource *resource,
                                struct filling *filling)
{
    /* The level is at least that of an even split, and what is left when nothing is held back. */
    double least = resource->capacity / precise_sum_value(resource->weight);
    least = filling->weight > 0 ? fmax(least, full_level(filling)) : least;
    double slower = find_too_fast(s, resource, least * rounding);
    ARRAY_SORT_IF_NEEDED(s->too_fast, compare_fastest_first);
    for (size_t i = 0; i < s->too_fast.count; i++) {
        const struct crossing *crossing = s->too_fast.at[i];
        if (fits(filling, crossing->group->level)) {
            s->too_fast.count = i;
            return crossing->group->level;
        }
        precise_sum_add(&filling->load, -crossing->load);
        filling->weight += precise_sum_value(crossing->weight);
    }
    return slower;
}

/* The level is infinite if the resource holds nothing back. It is never below that of another
 * group, even by rounding, or two levels could depend on each other and never come to rest. */
static struct verdict judge_shared(struct sharing *s, struct resource *resource)
{
    bookings_make_exact(resource);
    struct filling filling = {
        .capacity = resource->capacity, .load = resource->load, .weight = resource->own_weight};
    double highest = fits(&filling, resource->highest) ? resource->highest
                                                       : hold_back_fastest(s, resource, &filling);
    return (struct verdict){.level =
                                filling.weight > 0 ? fmax(full_level(&filling), highest) : INFINITY,
                            .highest = highest};
}

/* False if every member can go at that level. */
static bool release_capped(struct sharing *s, struct group *group, double level)
{
    bool any = indexed_heap_least(&group->caps) < level;
    while (indexed_heap_least(&group->caps) < level) {
        struct flow *flow = INDEXED_HEAP_FIRST(group->caps, struct flow, in_caps);
        move_flow(s, flow, group_of_cap(s, flow_cap_level(flow)));
    }
    return any;
}

/* Also lists the crossings of other groups that are too fast for the level. */
static struct verdict judge(struct sharing *s, struct resource *resource)
{
    s->too_fast.count = 0;
    return resource->fatpipe ? judge_fatpipe(s, resource) : judge_shared(s, resource);
}

/* Members that stop at their cap leave room, and the level is then found again. The resource stays
 * queued meanwhile, so that its own moves do not unsettle it. */
static void settle(struct sharing *s, struct resource *resource)
{
    struct verdict verdict = judge(s, resource);
    while (group_has_members(resource->group) && release_capped(s, resource->group, verdict.level))
        verdict = judge(s, resource);
    if (group_has_members(resource->group) || s->too_fast.count > 0)
        set_level(s, resource, verdict.level);
    ARRAY_EACH (crossing, s->too_fast)
        move_crossing(s, *crossing, resource->group);
    resource->highest = verdict.highest;
    indexed_heap_remove(&s->unsettled, &resource->in_unsettled);
}

/* Where many resources gain flows at once, as in an Alltoall, each would first take flows from
 * those that still have their old level, and then lose them again. So all levels fall first. */
static void anticipate_levels(struct sharing *s)
{
    s->crowded.count = 0;
    for (size_t i = 0; i < s->unsettled.items.count; i++) {
        struct resource *resource = INDEXED_HEAP_AT(s->unsettled, i, struct resource, in_unsettled);
        if (!resource->fatpipe && group_has_members(resource->group) &&
            precise_sum_value(resource->weight) > resource->settled_weight)
            ARRAY_PUSH(s->crowded, resource);
    }
    for (size_t i = 0; s->crowded.count > 1 && i < s->crowded.count; i++) {
        struct resource *resource = s->crowded.at[i];
        set_level(s, resource,
                  resource->group->level * resource->settled_weight /
                      precise_sum_value(resource->weight));
        indexed_heap_set(&s->unsettled, &resource->in_unsettled, resource->group->level);
    }
}

void maxmin_settle(struct sharing *s)
{
    anticipate_levels(s);
    while (s->unsettled.items.count > 0)
        settle(s, INDEXED_HEAP_FIRST(s->unsettled, struct resource, in_unsettled));
}
