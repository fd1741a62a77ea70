#include "model/query/link_order.h"

#include "base/numeric.h"
#include "base/parallel.h"

struct dated_link {
    time_ns at;
    uint32_t link;
};

static void widen(struct span *span, struct span more)
{
    *span = (struct span){MIN(span->from, more.from), MAX(span->to, more.to)};
}

static void clear_reach(struct link_column *column)
{
    for (size_t node = 0; node < 2 * column->leaves; node++)
        column->reach[node] = (struct span){INT64_MAX, INT64_MIN};
    column->count = 0;
}

static void make_room(struct link_column *column)
{
    if (column->count == 0)
        return;
    for (column->leaves = 1; column->leaves * LINK_BLOCK < column->count;)
        column->leaves *= 2;
    column->at = memory_resized(NULL, column->count, sizeof *column->at);
    column->link = memory_resized(NULL, column->count, sizeof *column->link);
    column->reach = memory_resized(NULL, 2 * column->leaves, sizeof *column->reach);
    clear_reach(column);
}

static void append(struct link_column *column, const struct trace *trace, struct dated_link half)
{
    widen(&column->reach[column->leaves + column->count / LINK_BLOCK],
          link_span(&trace->links.at[half.link]));
    column->at[column->count] = half.at;
    column->link[column->count++] = half.link;
}

static int compare_halves(const void *left, const void *right)
{
    const struct dated_link *a = left;
    const struct dated_link *b = right;
    return a->at != b->at ? COMPARE(a->at, b->at) : COMPARE(a->link, b->link);
}

/* Links are numbered as their first halves came, so few columns are far out of order. */
static void sort_column(struct link_column *column, const struct trace *trace)
{
    size_t count = column->count;
    size_t sorted = 1;
    while (sorted < count && column->at[sorted - 1] <= column->at[sorted])
        sorted++;
    if (sorted >= count)
        return;
    struct dated_link *halves = NEW(struct dated_link, count);
    for (size_t i = 0; i < count; i++)
        halves[i] = (struct dated_link){column->at[i], column->link[i]};
    qsort(halves, count, sizeof *halves, compare_halves);
    clear_reach(column);
    for (size_t i = 0; i < count; i++)
        append(column, trace, halves[i]);
    free(halves);
}

static void grow_tree(struct link_column *column)
{
    for (size_t node = column->leaves; node-- > 1;) {
        column->reach[node] = column->reach[2 * node];
        widen(&column->reach[node], column->reach[2 * node + 1]);
    }
}

static void order_side(void *context, size_t side)
{
    struct link_order *order = context;
    const struct trace *trace = order->trace;
    struct link_column *columns = NEW(struct link_column, trace->containers.count);
    size_t drawn = 0;
    ARRAY_EACH (link, trace->links) {
        drawn += link_is_drawn(trace, link);
        if (link_is_drawn(trace, link) && link_has(link, (enum side)side))
            columns[link->half[side].container].count++;
    }
    for (size_t container = 0; container < trace->containers.count; container++)
        make_room(&columns[container]);
    for (uint32_t id = 0; id < trace->links.count; id++) {
        const struct link_half *half = &trace->links.at[id].half[side];
        if (link_is_drawn(trace, &trace->links.at[id]) && half->container != NO_ID)
            append(&columns[half->container], trace, (struct dated_link){half->at, id});
    }
    for (size_t container = 0; container < trace->containers.count; container++) {
        sort_column(&columns[container], trace);
        grow_tree(&columns[container]);
    }
    order->columns[side] = columns;
    if (side == SEND)
        order->link_count = drawn;
}

struct link_order *link_order_new(const struct trace *trace)
{
    struct link_order *order = NEW(struct link_order, 1);
    order->trace = trace;
    parallel_each(RECEIVE + 1, 2 * trace->links.count, order_side, order);
    return order;
}

void link_order_free(struct link_order *order)
{
    for (enum side side = SEND; side <= RECEIVE; side++) {
        for (size_t container = 0; container < order->trace->containers.count; container++) {
            free(order->columns[side][container].at);
            free(order->columns[side][container].link);
            free(order->columns[side][container].reach);
        }
        free(order->columns[side]);
    }
    free(order);
}
