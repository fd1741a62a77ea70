/* Each host owns a cable to its next neighbour in every dimension; the first varies fastest. */
#include "simulate/platform/cluster.h"

/* SimGrid's rule, which is not always the shorter way round. */
static bool goes_up(uint32_t from, uint32_t to, uint32_t size)
{
    uint32_t half = size / 2;
    return (from < to && to <= from + half) || (from > half && (from + half) % size >= to);
}

void torus_route(struct walk *walk, uint32_t from, uint32_t to)
{
    const struct shape *shape = &walk->cluster->shape;
    uint32_t here = from;
    uint32_t stride = 1;
    for (size_t dimension = 0; dimension < shape->lengths[0]; dimension++) {
        uint32_t size = shape->at[0][dimension];
        uint32_t target = to / stride % size;
        bool up = goes_up(from / stride % size, target, size);
        for (uint32_t place; (place = here / stride % size) != target;) {
            uint32_t next = here - place * stride + (place + (up ? 1 : size - 1)) % size * stride;
            walk_visit(walk, (struct station){0, here});
            walk_cross(walk, (struct station){0, up ? here : next}, dimension, up, 1);
            here = next;
        }
        stride *= size;
    }
    walk_visit(walk, (struct station){0, to});
}
