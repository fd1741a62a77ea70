/* Destination-mod-k routing. A station at level l has a digit for each level: the first l choose
 * among parents, the others among children. It owns its cables to the level above. */
#include "simulate/platform/cluster.h"

struct climber {
    const uint32_t *children, *parents, *cables; /* by level */
    size_t levels, level;
    uint32_t digits[MOST_LEVELS];
};

static void write_digits(const struct climber *c, uint32_t host, uint32_t *digits)
{
    for (size_t i = 0; i < c->levels; host /= c->children[i++])
        digits[i] = host % c->children[i];
}

static struct station station_of(const struct climber *c)
{
    uint64_t index = 0;
    for (size_t i = c->levels; i-- > 0;)
        index = index * (i < c->level ? c->parents[i] : c->children[i]) + c->digits[i];
    return (struct station){c->level, index};
}

static void climb(struct walk *walk, struct climber *c, uint32_t to, const uint32_t *target)
{
    uint64_t share = to;
    while (c->level == 0 || memcmp(c->digits + c->level, target + c->level,
                                   (c->levels - c->level) * sizeof *target) != 0) {
        uint32_t parents = c->parents[c->level];
        uint64_t port = share % ((uint64_t)parents * c->cables[c->level]);
        walk_visit(walk, station_of(c));
        walk_cross(walk, station_of(c), port, true, 1);
        c->digits[c->level++] = (uint32_t)(port % parents);
        share /= parents;
    }
}

/* SimGrid goes on counting ports after it has moved down a level, which picks the cable. */
static void descend(struct walk *walk, struct climber *c, uint32_t from, const uint32_t *target)
{
    uint64_t port = UINT64_MAX;
    while (c->level > 0) {
        size_t below = c->level - 1;
        uint64_t children = c->children[below];
        /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): a shape holds no zero */
        uint64_t cable = port <= target[below] ? 0 : (port - target[below] - 1) / children + 1;
        if (cable >= c->cables[below])
            cable = from % c->cables[below]; /* NOLINT(clang-analyzer-core.DivideZero) */
        uint64_t parent = c->digits[below];
        walk_visit(walk, station_of(c));
        c->digits[below] = target[below];
        c->level = below;
        walk_cross(walk, station_of(c), cable * c->parents[below] + parent, false, 1);
        port = cable * children + target[below] + 1;
    }
}

void fat_tree_route(struct walk *walk, uint32_t from, uint32_t to)
{
    const struct shape *shape = &walk->cluster->shape;
    struct climber climber = {shape->at[1], shape->at[2], shape->at[3], shape->at[0][0], 0, {0}};
    uint32_t target[MOST_LEVELS] = {0};
    write_digits(&climber, from, climber.digits);
    write_digits(&climber, to, target);
    climb(walk, &climber, to, target);
    descend(walk, &climber, from, target);
    walk_visit(walk, (struct station){0, to});
}
