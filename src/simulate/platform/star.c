#include "simulate/platform/star.h"

#include <math.h>

struct star *star_new(void)
{
    struct star *star = NEW(struct star, 1);
    star->backbone = NO_ID;
    return star;
}

void star_free(struct star *star)
{
    if (!star)
        return;
    ARRAY_FREE(star->spokes);
    memory_free(star);
}

struct spoke *star_spoke(struct star *star, uint32_t vertex)
{
    while (star->spokes.count <= vertex)
        ARRAY_PUSH(star->spokes, (struct spoke){0});
    return &star->spokes.at[vertex];
}

void star_attach(struct spoke *spoke, uint32_t up, uint32_t down)
{
    spoke->up = up;
    spoke->down = down;
    spoke->is_attached = true;
}

static void add_once(network_link_list *network_links, size_t first, uint32_t network_link)
{
    for (size_t i = first; i < network_links->count; i++)
        if (network_links->at[i] == network_link)
            return;
    ARRAY_PUSH(*network_links, network_link);
}

void star_route(struct star *star, uint32_t from, uint32_t to, network_link_list *network_links)
{
    struct spoke source = *star_spoke(star, from);
    struct spoke destination = *star_spoke(star, to);
    size_t first = network_links->count;
    if (source.is_attached)
        add_once(network_links, first, source.up);
    if ((source.is_attached || destination.is_attached) && star->backbone != NO_ID)
        add_once(network_links, first, star->backbone);
    if (destination.is_attached)
        add_once(network_links, first, destination.down);
}

bool star_distance(struct star *star, uint32_t from, uint32_t to, double *seconds)
{
    struct spoke a = *star_spoke(star, from);
    struct spoke b = *star_spoke(star, to);
    double across = a.x_ms - b.x_ms;
    double along = a.y_ms - b.y_ms;
    *seconds =
        (sqrt(across * across + along * along) + fabs(a.height_ms) + fabs(b.height_ms)) / 1000;
    return a.has_coordinates && b.has_coordinates;
}
