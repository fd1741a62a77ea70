#include "model/query/link_index.h"

#include "base/numeric.h"
#include "base/parallel.h"
#include "base/search.h"
#include "model/table/table_search.h"

enum { WORD = 64, AHEAD = 12 };

struct index_maker {
    struct link_index *index;
    const struct selection *selection;
    const struct link_order *order;
};

static bool is_selected(const struct link_index *index, uint32_t link)
{
    return !index->selected || index->selected[link / WORD] >> link % WORD & 1;
}

static void select_block(void *context, size_t number)
{
    const struct index_maker *maker = context;
    selection_mark_drawn_links(maker->selection, number,
                               maker->index->selected + number * (BLOCK_ROWS / WORD));
}

static struct link_list narrowed(const struct index_maker *maker, const struct table *all)
{
    ARRAY(uint32_t) places = {0};
    for (size_t number = 0; number < table_block_count(all); number++) {
        if (!spans_meet(all->summaries[number].reach, maker->selection->window))
            continue;
        const struct block *block = table_block(all, number);
        struct block_column links = block_column(block, HALF_LINK);
        ARRAY_RESERVE(places, places.count + BLOCK_ROWS);
        for (size_t row = 0, rows = block->rows; row < rows; row++) {
            places.at[places.count] = (uint32_t)(number * BLOCK_ROWS + row);
            places.count += is_selected(maker->index, (uint32_t)column_get(links, row));
        }
    }
    if (places.count > 0 && places.count < all->count)
        return (struct link_list){all, memory_resized(places.at, places.count, sizeof *places.at),
                                  places.count};
    memory_free(places.at);
    return (struct link_list){all, NULL, places.count};
}

static void list_container(void *context, size_t container)
{
    const struct index_maker *maker = context;
    for (enum side side = SEND; side <= RECEIVE; side++) {
        const struct table *all = &maker->order->columns[side].at[container].halves;
        bool is_shown = selection_has_container(maker->selection, (uint32_t)container);
        maker->index->lists[container][side] =
            is_shown && maker->index->selected
                ? narrowed(maker, all)
                : (struct link_list){all, NULL, is_shown ? all->count : 0};
    }
}

struct link_index *link_index_new(const struct selection *selection)
{
    const struct trace *trace = selection->trace;
    const struct link_order *order = trace_link_order(trace);
    struct link_index *index = NEW(struct link_index, 1);
    struct index_maker maker = {index, selection, order};
    size_t words = table_block_count(&trace->links) * (BLOCK_ROWS / WORD);
    *index =
        (struct link_index){trace, memory_zeroed(trace->containers.count, sizeof *index->lists),
                            NULL, order->link_count};
    if (!selection_keeps_everything(selection)) {
        index->selected = NEW(uint64_t, words);
        index->link_count = 0;
        parallel_each(table_block_count(&trace->links), trace->links.count, select_block, &maker);
        for (size_t word = 0; word < words; word++)
            index->link_count += (size_t)__builtin_popcountll(index->selected[word]);
    }
    parallel_each(trace->containers.count, index->selected ? trace->links.count : 0, list_container,
                  &maker);
    return index;
}

void link_index_free(struct link_index *index)
{
    for (size_t container = 0; container < index->trace->containers.count; container++)
        for (enum side side = SEND; side <= RECEIVE; side++)
            memory_free(index->lists[container][side].places);
    memory_free(index->lists);
    memory_free(index->selected);
    memory_free(index);
}

/* The places are searched as search_time_near does times. */
static size_t first_place_from(const struct link_list *list, size_t place, size_t guess)
{
    size_t low = MIN(guess, list->count);
    size_t high = low;
    for (size_t step = 1; low > 0 && list->places[low - 1] >= place; step *= 2)
        low -= MIN(step, low);
    for (size_t step = 1; high < list->count && list->places[high] < place; step *= 2)
        high += MIN(step, list->count - high);
    return low + LOWER_BOUND(i, high - low, list->places[low + i] < place);
}

/* The first entry at or after the time. It is cheapest near `guess`. */
static size_t link_list_search(const struct link_list *list, time_ns at, size_t guess)
{
    if (!list->places)
        return table_first_from(list->all, at, guess);
    size_t near = list->places[MIN(guess, list->count - 1)];
    return first_place_from(list, table_first_from(list->all, at, near), guess);
}

struct index_range link_list_within(const struct link_list *list, struct span span)
{
    size_t first = link_list_search(list, span.from, 0);
    size_t last = link_list_search(list, span.to + 1, first);
    return (struct index_range){first, MAX(first, last)};
}

struct visit {
    const struct link_index *index;
    const struct table *column;
    enum side side;
    struct span span;
    link_visitor *visit;
    void *context;
};

/* Those of the column's places whose links reach into the span from outside it. */
static bool visit_reaching(const struct visit *v, struct index_range places)
{
    for (size_t i = places.first; i < places.last; i++) {
        if (!spans_meet(v->column->summaries[i / BLOCK_ROWS].reach, v->span)) {
            i |= BLOCK_ROWS - 1;
            continue;
        }
        uint32_t id = (uint32_t)table_get(v->column, i, HALF_LINK);
        if (!is_selected(v->index, id))
            continue;
        struct link link = trace_link(v->index->trace, id);
        if (spans_meet(link_span(&link), v->span) && !v->visit(v->context, id, v->side))
            return false;
    }
    return true;
}

bool link_index_visit(const struct link_index *index, uint32_t container, enum side side,
                      struct span span, link_visitor *visit, void *context)
{
    const struct link_list *list = &index->lists[container][side];
    if (list->count == 0)
        return true;
    struct visit v = {index, list->all, side, span, visit, context};
    struct index_range inside =
        link_list_within(&(struct link_list){list->all, NULL, list->all->count}, span);
    struct index_range selected = link_list_within(list, span);
    bool going = visit_reaching(&v, (struct index_range){0, inside.first});
    for (size_t i = selected.first; going && i < selected.last; i++) {
        if (i + AHEAD < selected.last) /* one lane's links lie far apart */
            trace_prefetch_link(index->trace, link_list_entry(list, i + AHEAD).link);
        going = visit(context, link_list_entry(list, i).link, side);
    }
    return going && visit_reaching(&v, (struct index_range){inside.last, list->all->count});
}
