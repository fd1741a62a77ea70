/* Link halves are paired and tied to the calls that made them. */
#include "base/hash.h"
#include "base/text.h"
#include "model/build/builder_internal.h"

#include <assert.h>

uint32_t builder_label(struct builder *builder, const struct link_label *label)
{
    /* Hashing a whole label costs more than the rest of its link, and the same few recur. */
    uint32_t *recent =
        &builder->recent_labels[((uint64_t)label->tag * 31 + (uint64_t)label->bytes / 8 +
                                 label->fields + label->value) %
                                RECENT_LABELS];
    if (*recent < builder->trace->labels.count &&
        memcmp(&builder->trace->labels.at[*recent], label, sizeof *label) == 0)
        return *recent;
    struct slice bytes = {(const char *)label, sizeof *label};
    uint32_t *id = pair_map_at(&builder->label_of_hash, hash_bytes(bytes, 0), hash_bytes(bytes, 1));
    if (*id == NO_ID || memcmp(&builder->trace->labels.at[*id], label, sizeof *label) != 0) {
        *id = (uint32_t)builder->trace->labels.count;
        ARRAY_PUSH(builder->trace->labels, *label);
    }
    return *recent = *id;
}

struct link_label builder_label_of(const struct builder *builder, uint32_t label)
{
    return builder->trace->labels.at[label];
}

struct link_half builder_sent_half(const struct builder *builder, uint32_t link)
{
    return link_half_in(table_block(&builder->trace->links, link / BLOCK_ROWS), link % BLOCK_ROWS,
                        SEND);
}

void builder_set_end_key(struct builder *builder, uint32_t link, struct slice key)
{
    builder->trace->mpi->has_end_keys = true;
    build_set_key(builder, link, text_table_add(&builder->trace->keys, key));
}

/* Passing a half through memory stalls the processor, so the steps of a link are inlined. */
__attribute__((always_inline)) static inline struct link_half
half_of(struct builder *b, time_ns at, uint32_t container, const struct link_label *label)
{
    build_place(b, container, at);
    build_touch(b, label->owner, at);
    b->last_container = container;
    return (struct link_half){at, container, builder_label(b, label),
                              build_current_call(b, container, at)};
}

/* An open state holds the half unless it closes too early, which is noticed then. */
static inline bool is_sure_to_lie_in_state(struct builder *b, const struct link_half *half)
{
    if (!state_exists(half->state))
        return false;
    const struct level *level = &b->trace->levels.at[half->state.level];
    struct track_draft *track = &b->tracks.at[level->track];
    if (half->state.index + 1 == level_count(level) && level->depth < track->open) {
        track->latest_half = MAX(track->latest_half, half->at);
        return build_last_state(level)->start <= half->at;
    }
    struct span span = level_span(level, half->state.index);
    return span.from <= half->at && half->at <= span.to;
}

__attribute__((always_inline)) static inline struct new_half
arrive(struct builder *b, enum side side, struct link_half half, uint64_t scope)
{
    return (struct new_half){half, b->origin, scope, side, is_sure_to_lie_in_state(b, &half)};
}

__attribute__((always_inline)) static inline uint32_t
add_link(struct builder *b, const struct new_half *first, struct slice key)
{
    struct link link = {.half = {first->half, first->half},
                        .key = key.length > 0
                                   ? text_table_add(&b->trace->keys, text_clean(key, &b->clean_key))
                                   : NO_ID};
    link.half[side_opposite(first->side)] = build_missing_half(first->half);
    if (b->trace->links.count % BLOCK_ROWS == 0)
        ARRAY_PUSH(b->link_blocks, (struct link_block_draft){0});
    ARRAY_LAST(b->link_blocks).lone++;
    ARRAY_LAST(b->link_blocks).needs_review |= !first->lies_in_state;
    *TABLE_APPEND(&b->trace->links, struct link_row) = link_to_row(&link);
    return (uint32_t)b->trace->links.count - 1;
}

uint32_t builder_start_link(struct builder *builder, enum side side, struct link_half half)
{
    struct new_half first = arrive(builder, side, half, 0);
    return add_link(builder, &first, (struct slice){0});
}

uint32_t builder_open_link(struct builder *builder, enum side side, time_ns at, uint32_t container,
                           const struct link_label *label, struct slice key)
{
    struct new_half first = arrive(builder, side, half_of(builder, at, container, label), 0);
    return add_link(builder, &first, key);
}

static int halves_of(const struct link_row *row)
{
    return (row->half[SEND].container != NO_ID) + (row->half[RECEIVE].container != NO_ID);
}

static void settle_link(struct builder *b, uint32_t id)
{
    size_t number = id / BLOCK_ROWS;
    if (--b->link_blocks.at[number].lone > 0 || b->input_ended)
        return;
    struct table *stated = b->trace->mpi->stated_requests;
    struct table *tables[] = {&b->trace->links, &stated[SEND], &stated[RECEIVE]};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        if (tables[i]->count >= (number + 1) * BLOCK_ROWS && table_block_is_open(tables[i], number))
            table_seal_block(tables[i], number, (struct slice){0});
}

void build_put_link(struct builder *b, uint32_t id, const struct link *link)
{
    struct link_row *row = table_edit(&b->trace->links, id);
    int before = halves_of(row);
    *row = link_to_row(link);
    b->dropped_links += (size_t)((halves_of(row) == 0) - (before == 0));
    b->link_blocks.at[id / BLOCK_ROWS].needs_review = true;
    if (halves_of(row) == 1)
        b->link_blocks.at[id / BLOCK_ROWS].lone++;
    if (id < b->trace->link_order->covered)
        link_order_clear(b->trace->link_order);
    if (before == 1)
        settle_link(b, id);
}

__attribute__((always_inline)) static inline void
close_link(struct builder *b, struct lone_half first, const struct new_half *second)
{
    struct link_half half = second->half;
    struct link_row *row = table_edit(&b->trace->links, first.link);
    assert(halves_of(row) == 1);
    enum side side = row->half[SEND].container == NO_ID ? SEND : RECEIVE;
    time_ns received = side == RECEIVE ? half.at : row->sent + row->flight;
    row->sent = side == SEND ? half.at : row->sent;
    row->flight = received - row->sent;
    row->half[side] = (struct link_row_half){half.container, half.label, half.state};
    b->link_blocks.at[first.link / BLOCK_ROWS].needs_review |= !second->lies_in_state;
    if (row->flight < 0)
        ARRAY_PUSH(b->backward_links, (struct backward_link){.link = first.link,
                                                             .first = first.origin,
                                                             .second = second->origin});
    settle_link(b, first.link);
}

void builder_close_link(struct builder *builder, uint32_t link, time_ns at, uint32_t container,
                        const struct link_label *label)
{
    builder_end_link(builder, link, half_of(builder, at, container, label), builder->origin);
}

void builder_end_link(struct builder *builder, uint32_t link, struct link_half half,
                      struct origin origin)
{
    struct new_half second = arrive(builder, RECEIVE, half, 0);
    close_link(builder, (struct lone_half){link, origin}, &second);
}

void builder_drop_link(struct builder *builder, uint32_t link)
{
    struct link dropped = trace_link(builder->trace, link);
    dropped.half[SEND].container = dropped.half[RECEIVE].container = NO_ID;
    build_put_link(builder, link, &dropped);
}

static uint32_t pair_half(struct builder *b, const struct new_half *half, struct slice key)
{
    if (b->spare_slots.count == 0) {
        ARRAY_PUSH(b->spare_slots, (uint32_t)b->lone_halves.count);
        ARRAY_PUSH(b->lone_halves, (struct lone_half){.link = NO_ID});
    }
    uint32_t own = ARRAY_LAST(b->spare_slots);
    uint32_t other = matcher_offer_key(b->matcher, half->scope, key, half->side, own);
    if (other == NO_ID) {
        b->spare_slots.count--;
        b->lone_halves.at[own] = (struct lone_half){add_link(b, half, key), half->origin};
        return b->lone_halves.at[own].link;
    }
    struct lone_half first = b->lone_halves.at[other];
    b->lone_halves.at[other].link = NO_ID;
    ARRAY_PUSH(b->spare_slots, other);
    close_link(b, first, half);
    return first.link;
}

uint32_t builder_add_link_half(struct builder *builder, enum side side, time_ns at,
                               uint32_t container, const struct link_label *label, struct slice key)
{
    struct new_half half =
        arrive(builder, side, half_of(builder, at, container, label), builder_scope_of(label));
    return pair_half(builder, &half, key);
}

void build_list_final_links(struct builder *b)
{
    struct trace *trace = b->trace;
    size_t number = trace->link_order->covered / BLOCK_ROWS;
    while (number < table_block_count(&trace->links) && !table_block_is_open(&trace->links, number))
        number++;
    link_order_extend(trace->link_order, trace, number * BLOCK_ROWS);
}
