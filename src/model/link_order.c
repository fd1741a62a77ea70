#include "model/link_order.h"

#include "base/parallel.h"
#include "model/trace.h"

#include <assert.h>

/* Links are numbered as their first halves came, so a half is seldom more places out of order. */
enum { LATE_BY = 16 };

static struct span reach_of_halves(const void *rows, size_t count)
{
    struct span reach = {INT64_MAX, INT64_MIN};
    for (const struct half_row *half = rows; count > 0; count--, half++)
        reach = (struct span){MIN(reach.from, MIN(half->at, half->other_at)),
                              MAX(reach.to, MAX(half->at, half->other_at))};
    return reach;
}

static const struct row_layout half_layout = {.columns = 2,
                                              .row_size = sizeof(struct half_row),
                                              .offsets = {0, 8, 12},
                                              .reach = reach_of_halves};

void link_order_add_columns(struct link_order *order, const struct trace *trace)
{
    for (enum side side = SEND; side <= RECEIVE; side++)
        while (order->columns[side].count < trace->containers.count)
            ARRAY_PUSH(order->columns[side],
                       (struct link_column){.halves = table_new(&half_layout, trace->store),
                                            .latest = INT64_MIN});
}

static void move_to_table(struct link_column *column, size_t count)
{
    struct half_row *recent = column->recent.at;
    column->is_unsorted |= recent[0].at < column->latest;
    column->latest = recent[count - 1].at;
    for (size_t i = 0; i < count; i++)
        *TABLE_APPEND(&column->halves, struct half_row) = recent[i];
    column->recent.count -= count;
    memmove(recent, recent + count, column->recent.count * sizeof *recent);
}

static void insert(struct link_column *column, struct half_row half)
{
    if (column->recent.count == (size_t)2 * LATE_BY)
        move_to_table(column, LATE_BY);
    struct half_row *recent = ARRAY_RESERVE(column->recent, column->recent.count + 1);
    size_t place = column->recent.count++;
    for (; place > 0 && recent[place - 1].at > half.at; place--)
        recent[place] = recent[place - 1];
    recent[place] = half;
}

static void sort_column(struct link_column *column, const struct trace *trace, enum side side)
{
    struct table unsorted = column->halves;
    uint32_t *rows = table_sorted_rows(&unsorted);
    column->halves = table_new(&half_layout, trace->store);
    for (size_t i = 0; i < unsorted.count; i++) {
        uint32_t id = (uint32_t)table_get(&unsorted, rows[i], HALF_LINK);
        struct link link = trace_link(trace, id);
        *TABLE_APPEND(&column->halves, struct half_row) =
            (struct half_row){link.half[side].at, id, link.half[side_opposite(side)].at};
    }
    column->is_unsorted = false;
    table_clear(&unsorted);
    memory_free(rows);
}

static void seal_column(struct link_column *column, const struct trace *trace, enum side side)
{
    if (column->recent.count > 0)
        move_to_table(column, column->recent.count);
    ARRAY_FREE(column->recent);
    if (column->is_unsorted)
        sort_column(column, trace, side);
    table_seal(&column->halves);
}

/* Each part of the work takes one side of some of the containers. */
struct listing {
    struct link_order *order;
    const struct trace *trace;
    size_t end, parts_of_side;
    atomic_size_t drawn;
};

static size_t list_block(const struct listing *l, size_t number, enum side side,
                         struct index_range containers)
{
    const struct block *block = table_block(&l->trace->links, number);
    const struct link_label *labels = l->trace->labels.at;
    struct link_column *columns = l->order->columns[side].at;
    struct block_column sent = block_column(block, LINK_SENT);
    struct block_column flight = block_column(block, LINK_FLIGHT);
    struct block_column label = block_column(block, LINK_LABEL);
    struct block_column own = block_column(block, (int)side * HALF_COLUMNS + LINK_CONTAINER);
    size_t drawn = 0;
    for (size_t row = 0, rows = table_rows_in(&l->trace->links, number); row < rows; row++) {
        uint32_t container = (uint32_t)column_get(own, row);
        if (labels[(uint32_t)column_get(label, row)].role == LINK_EDGE)
            continue;
        drawn++;
        time_ns start = column_get(sent, row);
        time_ns end = start + column_get(flight, row);
        if (container >= containers.first && container < containers.last)
            insert(&columns[container], (struct half_row){side == SEND ? start : end,
                                                          (uint32_t)(number * BLOCK_ROWS + row),
                                                          side == SEND ? end : start});
    }
    return drawn;
}

static void list_part(void *context, size_t part)
{
    struct listing *l = context;
    enum side side = (enum side)(part % 2);
    size_t count = l->trace->containers.count;
    struct index_range containers = {count * (part / 2) / l->parts_of_side,
                                     count * (part / 2 + 1) / l->parts_of_side};
    size_t drawn = 0;
    for (size_t first = l->order->covered; first < l->end; first += BLOCK_ROWS)
        drawn += list_block(l, first / BLOCK_ROWS, side, containers);
    l->drawn += part == 0 ? drawn : 0;
}

static void seal_container(void *context, size_t id)
{
    const struct listing *l = context;
    for (enum side side = SEND; side <= RECEIVE; side++)
        seal_column(&l->order->columns[side].at[id], l->trace, side);
}

static void list_links(struct link_order *order, const struct trace *trace, size_t end, bool seals)
{
    assert(order->covered % BLOCK_ROWS == 0);
    struct listing listing = {order, trace, end, (parallel_threads() + 1) / 2, 0};
    link_order_add_columns(order, trace);
    parallel_each(2 * listing.parts_of_side, 2 * (end - order->covered), list_part, &listing);
    if (seals)
        parallel_each(trace->containers.count, end, seal_container, &listing);
    order->covered = end;
    order->link_count += listing.drawn;
}

void link_order_extend(struct link_order *order, const struct trace *trace, size_t end)
{
    if (end > order->covered)
        list_links(order, trace, end, false);
}

void link_order_complete(struct link_order *order, const struct trace *trace)
{
    if (!order->is_complete)
        list_links(order, trace, trace->links.count, true);
    order->is_complete = true;
}

struct link_order link_order_copy(const struct link_order *order, struct store *store)
{
    struct link_order copy = *order;
    for (enum side side = SEND; side <= RECEIVE; side++) {
        ARRAY_UNSHARE(copy.columns[side]);
        ARRAY_EACH (column, copy.columns[side]) {
            column->halves = table_copy(&column->halves, store);
            ARRAY_UNSHARE(column->recent);
        }
    }
    return copy;
}

void link_order_clear(struct link_order *order)
{
    for (enum side side = SEND; side <= RECEIVE; side++) {
        ARRAY_EACH (column, order->columns[side]) {
            table_clear(&column->halves);
            ARRAY_FREE(column->recent);
        }
        ARRAY_FREE(order->columns[side]);
    }
    *order = (struct link_order){0};
}
