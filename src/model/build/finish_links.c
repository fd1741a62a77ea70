/* Once the input has ended: reports the odd links, finds each half's state, and closes the gaps
 * that dropped links leave. Only the blocks that may hold such links are read. */
#include "model/build/builder_internal.h"

static void report_backward(struct builder *b, const struct backward_link *backward)
{
    struct link whole = trace_link(b->trace, backward->link);
    const struct link *link = &whole;
    time_ns skew = link_is_paired(link) ? link->half[SEND].at - link->half[RECEIVE].at : 0;
    if (skew <= 0)
        return;
    b->last_container = link->half[RECEIVE].container;
    b->last_time = link->half[RECEIVE].at;
    struct buffer place = {0};
    if (backward->second.file == backward->first.file)
        buffer_add_text(&place, origin_place(backward->second).text);
    else
        trace_add_origin(&place, b->trace, backward->second);
    builder_explain(b, ANOMALY_BACKWARD_LINK, backward->first,
                    "link ends %s before it starts (clock skew?); its other half is at %s",
                    time_format(skew).text, buffer_text(&place));
    buffer_free(&place);
}

/* An importer that pairs halves itself also reports those that are left over. */
static void report_lone_half(struct builder *b, uint32_t id, const struct link *link)
{
    const struct link_half *half = &link->half[link_has(link, SEND) ? SEND : RECEIVE];
    if (pair_map_get(&b->slot_of_link, id, 0) == NO_ID || b->trace->partial)
        return;
    builder_add_problem(b, (struct problem){.kind = ANOMALY_UNMATCHED_LINK,
                                            .origin = builder_lone_origin(b, id),
                                            .text = link_has(link, SEND)
                                                        ? "link starts but never ends"
                                                        : "link ends but never starts",
                                            .container = half->container,
                                            .at = half->at});
}

static bool state_holds(const struct trace *trace, struct state_ref state, time_ns at)
{
    return state_exists(state) && trace_state_span(trace, state).from <= at &&
           at <= trace_state_span(trace, state).to;
}

/* For files whose links are not written beside their states. On the boundary of two states, a
 * send belongs to the one that starts and a receive to the one that ends. */
static struct state_ref state_by_time(const struct trace *trace, const struct link_half *half,
                                      enum side side)
{
    const struct container *container = &trace->containers.at[half->container];
    struct state_ref innermost = NO_STATE;
    if (container->tracks.count == 0)
        return innermost;
    ARRAY_EACH (level, trace->tracks.at[container->tracks.at[0]].levels) {
        struct index_range range =
            level_touching(&trace->levels.at[*level], (struct span){half->at, half->at});
        if (range.first == range.last)
            break;
        innermost =
            (struct state_ref){*level, (uint32_t)(side == SEND ? range.last - 1 : range.first)};
    }
    return innermost;
}

static void review_link(struct builder *b, uint32_t id)
{
    struct link link = trace_link(b->trace, id);
    bool is_changed = !link_is_paired(&link);
    if (link_has(&link, SEND) != link_has(&link, RECEIVE))
        report_lone_half(b, id, &link);
    for (enum side side = SEND; side <= RECEIVE; side++) {
        struct link_half *half = &link.half[side];
        struct state_ref named = half->state;
        if (!link_has(&link, side))
            *half = build_missing_half(link.half[side_opposite(side)]);
        else if (!state_holds(b->trace, half->state, half->at))
            half->state = state_by_time(b->trace, half, side);
        is_changed |= !state_equals(named, half->state);
    }
    if (is_changed)
        *(struct link_row *)table_edit(&b->trace->links, id) = link_to_row(&link);
}

static void review_block(struct builder *b, size_t number)
{
    struct table *links = &b->trace->links;
    struct link_block_draft draft = b->link_blocks.at[number];
    if (b->all_links_need_review || draft.needs_review || draft.lone > 0)
        for (size_t row = 0; row < table_rows_in(links, number); row++)
            review_link(b, (uint32_t)(number * BLOCK_ROWS + row));
    if (b->dropped_links == 0 && table_block_is_open(links, number))
        table_seal_block(links, number, (struct slice){0});
}

/* Copies those rows of a table by link whose links are kept. */
static struct table without_dropped(const struct trace *trace, const struct table *table)
{
    struct table kept = table_new(table->layout, trace->store);
    for (uint32_t id = 0; id < table->count; id++) {
        struct link link = trace_link(trace, id);
        if (!link_has(&link, SEND) && !link_has(&link, RECEIVE))
            continue;
        table_read(table, id, table_append(&kept, table->layout->row_size));
        if (kept.count % BLOCK_ROWS == 0)
            table_seal_block(&kept, kept.count / BLOCK_ROWS - 1, (struct slice){0});
    }
    return kept;
}

static void close_gaps(struct trace *trace)
{
    struct table *tables[] = {&trace->mpi->stated_requests[SEND],
                              &trace->mpi->stated_requests[RECEIVE], &trace->links};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        struct table kept = without_dropped(trace, tables[i]);
        table_clear(tables[i]);
        *tables[i] = kept;
    }
    link_order_clear(trace->link_order);
}

void build_finish_links(struct builder *b)
{
    struct trace *trace = b->trace;
    ARRAY_EACH (backward, b->backward_links)
        report_backward(b, backward);
    for (size_t number = 0; number < table_block_count(&trace->links); number++)
        review_block(b, number);
    if (b->dropped_links > 0)
        close_gaps(trace);
    table_seal(&trace->links);
    text_table_seal(&trace->keys);
    for (enum side side = SEND; side <= RECEIVE; side++)
        table_seal(&trace->mpi->stated_requests[side]);
}
