/* Changes to links after the input has ended, and where each lone half was written. */
#include "model/build/builder_internal.h"

#include <assert.h>

void build_index_lone_halves(struct builder *b)
{
    for (uint32_t slot = 0; slot < b->lone_halves.count; slot++)
        if (b->lone_halves.at[slot].link != NO_ID)
            *pair_map_at(&b->slot_of_link, b->lone_halves.at[slot].link, 0) = slot;
}

bool builder_next_lone_link(const struct builder *builder, size_t *place, uint32_t *link)
{
    for (*link = NO_ID; *link == NO_ID && *place < builder->lone_halves.count; ++*place)
        *link = builder->lone_halves.at[*place].link;
    return *link != NO_ID;
}

struct origin builder_lone_origin(const struct builder *builder, uint32_t link)
{
    uint32_t slot = pair_map_get(&builder->slot_of_link, link, 0);
    assert(slot != NO_ID);
    return builder->lone_halves.at[slot].origin;
}

void builder_remove_half(struct builder *builder, uint32_t link, enum side side,
                         struct origin origin)
{
    assert(builder->input_ended);
    struct link changed = trace_link(builder->trace, link);
    changed.half[side].container = NO_ID;
    build_put_link(builder, link, &changed);
    *pair_map_at(&builder->slot_of_link, link, 0) = (uint32_t)builder->lone_halves.count;
    ARRAY_PUSH(builder->lone_halves, (struct lone_half){link, origin});
}

void builder_put_half(struct builder *builder, uint32_t link, enum side side, struct link_half half)
{
    assert(builder->input_ended);
    struct link changed = trace_link(builder->trace, link);
    changed.half[side] = half;
    build_put_link(builder, link, &changed);
}

void builder_add_lone_half(struct builder *builder, uint32_t like, enum side side,
                           struct link_half half, struct origin origin)
{
    uint32_t link = builder_start_link(builder, side, half);
    build_set_key(builder, link, trace_link(builder->trace, like).key);
    builder_remove_half(builder, link, side_opposite(side), origin);
}
