/* What the files behind sharing.h share.
 *
 * A flow's rate is a level over its penalty. Flows that are held back by the same resource, or by
 * the same cap, have the same level and form a group. The shares are max-min fair when no resource
 * is overloaded, and each resource with a group is full and carries no flow of a higher level. */
#pragma once

#include "base/pair_map.h"
#include "simulate/network/indexed_heap.h"
#include "simulate/network/pool.h"
#include "simulate/network/precise_sum.h"
#include "simulate/network/sharing.h"

#include <sys/queue.h>

/* A load or a level must exceed its limit by this factor to count. That is far more than rounding
 * gives, so resources that tie do not take the same flows from each other for ever. */
static const double sharing_tolerance = 1 + 1e-12;

/* One flow's use of one resource. */
struct passage {
    struct flow *flow;
    struct crossing *crossing;
    LIST_ENTRY(passage) in_crossing;
};

struct flow {
    const struct demand *demand;
    struct group *group;
    double penalty; /* the demand's, within the range that the arithmetic can bear */
    double started;
    uint64_t serial; /* in the order of starting */
    uint32_t owner;
    struct heap_place in_finishes, in_caps;
    struct passage passages[]; /* one for each use of the demand */
};

/* The members of one group that use one resource. A fatpipe has one for each weight. */
struct crossing {
    struct group *group;
    struct resource *resource;
    double fills_at; /* the level at which one of these flows fills a fatpipe; otherwise 0 */
    struct precise_sum weight; /* of the uses, each over its flow's penalty */
    double load;               /* as booked on the resource */
    LIST_HEAD(, passage) passages;
    struct crossing *next_in_bucket;
    uint32_t group_index;    /* in the group's exact list, or NO_ID */
    uint32_t resource_index; /* in the resource's exact or loose list */
    struct heap_place in_ceilings, in_fillers;
};

typedef ARRAY(struct crossing *) crossing_list;

/* A hash table by resource and fills_at. Each group has its own, which then stays in the cache. */
struct crossing_table {
    struct crossing **buckets;
    uint32_t bucket_count, count;
};

/* Its clock runs at the speed of its level, so a change of level leaves its members untouched. */
struct group {
    struct resource *bottleneck; /* NULL for flows at their cap */
    double level;
    double clock, since;          /* the clock's reading, and the time of that */
    struct indexed_heap finishes; /* the members, by the reading at which they end */
    struct indexed_heap caps;     /* the members, by the level of their cap, if below it */
    struct crossing_table crossings;
    crossing_list exact;          /* booked at the level, and so again at each change */
    struct indexed_heap ceilings; /* crossings booked at a higher level, by that */
    struct heap_place in_schedule;
    bool changed; /* since it was scheduled */
};

struct resource {
    double capacity;
    bool fatpipe;
    struct heap_place in_unsettled;
    struct group *group;         /* NULL until it first holds a flow back */
    struct precise_sum load;     /* that other groups have booked */
    double highest;              /* no other group is booked above this level */
    double own_weight;           /* of its group */
    struct precise_sum weight;   /* of all its flows */
    double settled_weight;       /* the same, when its group was last given a level */
    crossing_list exact, loose;  /* of other groups: booked at their level, or a ceiling */
    struct indexed_heap fillers; /* of a fatpipe: the crossings that reach their fills_at */
};

struct starting_flow {
    struct flow *flow;
    double distance; /* on a group's clock */
};

struct due_flow {
    uint64_t serial;
    struct flow *flow;
};

struct sharing {
    double now;
    uint64_t flows_started, flows_ended;
    double due_by;    /* in a crowd, nothing starts or ends before this time; otherwise 0 */
    struct pool pool; /* of resources, groups, flows and crossings */
    ARRAY(struct resource *) resources;
    ARRAY(struct group *) groups, changed_groups;
    struct pair_map cap_groups;    /* by the two halves of the level */
    struct indexed_heap unsettled; /* resources whose level may be wrong, the lowest first */
    struct indexed_heap schedule;  /* groups, by the time at which a member first ends */
    ARRAY(struct starting_flow) starting;
    size_t waiting;                   /* how many of those `due_by` allows for */
    ARRAY(uint32_t) ended;            /* owners; the next to be taken is last */
    ARRAY(struct due_flow) due;       /* scratch */
    ARRAY(struct resource *) crowded; /* scratch */
    crossing_list too_fast;           /* scratch */
};

static inline bool group_has_members(const struct group *group)
{
    return group && group->finishes.items.count > 0;
}

static inline double flow_cap_level(const struct flow *flow)
{
    return flow->demand->cap * flow->penalty;
}

static inline double flow_weight(const struct flow *flow, size_t use)
{
    return flow->demand->uses[use].weight / flow->penalty;
}

static inline struct resource *flow_resource(const struct sharing *s, const struct flow *flow,
                                             size_t use)
{
    return s->resources.at[flow->demand->uses[use].resource];
}

/* groups.c: membership and clocks. A flow's crossings are left to the caller. */
struct group *group_of_resource(struct sharing *s, struct resource *resource);
struct group *group_of_cap(struct sharing *s, double level);
void group_set_level(struct sharing *s, struct group *group, double level);
void group_add(struct sharing *s, struct group *group, struct flow *flow, double distance);
/* Returns the distance that the flow still had to go. */
double group_remove(struct sharing *s, struct flow *flow);
/* When its first member ends. It must have one. */
double group_first_finish(const struct group *group);
void groups_schedule(struct sharing *s);
void groups_free(struct sharing *s);

/* crossings.c: enters a flow in its group's crossings, or takes it out. */
void crossings_add_flow(struct sharing *s, struct flow *flow);
void crossings_remove_flow(struct sharing *s, struct flow *flow);

/* bookings.c: keeps the resources' loads up to date, and notes which become unsettled. */
void bookings_update(struct sharing *s, struct crossing *crossing);
void bookings_cancel(struct sharing *s, struct crossing *crossing);
void bookings_follow_level(struct sharing *s, struct group *group);
/* Replaces ceilings by levels, so that the resource's load is the true one. */
void bookings_make_exact(struct resource *resource);

/* maxmin.c */
double maxmin_likely_level(const struct sharing *s, const struct flow *flow,
                           struct resource **bottleneck);
/* Puts a new flow in the group that is likely to be its own. */
void maxmin_place(struct sharing *s, struct flow *flow, double distance);
/* Changes levels and moves flows until the shares are fair again. */
void maxmin_settle(struct sharing *s);
