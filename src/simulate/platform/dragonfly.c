/* Groups of chassis of blades, with a router on each blade. Of two routers, the lower owns the
 * cable between them. */
#include "simulate/platform/cluster.h"

enum tier { GROUP, CHASSIS, BLADE, NODE };

struct assigned {
    uint32_t group, chassis, blade;
};

static struct assigned seat_of(const struct shape *shape, uint32_t host)
{
    uint32_t router = host / shape->at[NODE][0];
    uint32_t chassis = router / shape->at[BLADE][0];
    return (struct assigned){chassis / shape->at[CHASSIS][0], chassis % shape->at[CHASSIS][0],
                             router % shape->at[BLADE][0]};
}

static struct station router_at(const struct shape *shape, struct assigned assigned)
{
    return (struct station){1,
                            ((uint64_t)assigned.group * shape->at[CHASSIS][0] + assigned.chassis) *
                                    shape->at[BLADE][0] +
                                assigned.blade};
}

/* Does nothing if it is there already. */
static void hop(struct walk *walk, struct assigned *here, struct assigned there, enum tier tier)
{
    const struct shape *shape = &walk->cluster->shape;
    struct station from = router_at(shape, *here);
    struct station to = router_at(shape, there);
    if (from.index == to.index)
        return;
    bool up = from.index < to.index;
    walk_visit(walk, from);
    walk_cross(walk, up ? from : to, up ? to.index : from.index, up, shape->at[tier][1]);
    *here = there;
}

void dragonfly_route(struct walk *walk, uint32_t from, uint32_t to)
{
    const struct shape *shape = &walk->cluster->shape;
    struct assigned here = seat_of(shape, from);
    struct assigned target = seat_of(shape, to);
    walk_visit(walk, (struct station){0, from});
    walk_cross(walk, (struct station){0, from}, 0, true, 1);
    if (here.group != target.group) {
        hop(walk, &here, (struct assigned){here.group, here.chassis, target.group}, BLADE);
        hop(walk, &here, (struct assigned){here.group, 0, target.group}, CHASSIS);
        hop(walk, &here, (struct assigned){target.group, 0, here.group}, GROUP);
    }
    if (here.blade != target.blade) {
        hop(walk, &here, (struct assigned){here.group, here.chassis, target.blade}, BLADE);
        here.chassis = 0; /* as SimGrid has it */
    }
    hop(walk, &here, target, CHASSIS);
    walk_visit(walk, router_at(shape, target));
    walk_cross(walk, (struct station){0, to}, 0, false, 1);
    walk_visit(walk, (struct station){0, to});
}
