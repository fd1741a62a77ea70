#include "model/query/link_index.h"

#include "base/numeric.h"
#include "base/parallel.h"
#include "base/search.h"

enum { WORD = 64 };

struct index_maker {
    struct link_index *index;
    const struct selection *selection;
};

static bool is_selected(const struct link_index *index, uint32_t link)
{
    return !index->selected || index->selected[link / WORD] >> link % WORD & 1;
}

static void select_word(void *context, size_t word)
{
    const struct index_maker *maker = context;
    const struct trace *trace = maker->selection->trace;
    uint64_t bits = 0;
    for (size_t id = word * WORD; id < MIN(trace->links.count, (word + 1) * WORD); id++) {
        const struct link *link = &trace->links.at[id];
        bool selected =
            link_is_drawn(trace, link) && selection_touches_link(maker->selection, link);
        bits |= (uint64_t)selected << id % WORD;
    }
    maker->index->selected[word] = bits;
}

static struct link_list narrowed(const struct link_index *index, const struct link_column *all)
{
    struct link_list list = {all, NULL, index->selected ? 0 : all->count};
    for (size_t i = 0; index->selected && i < all->count; i++)
        list.count += is_selected(index, all->link[i]);
    if (list.count == 0 || list.count == all->count)
        return list;
    list.places = memory_resized(NULL, list.count, sizeof *list.places);
    for (uint32_t place = 0, found = 0; found < list.count; place++) {
        list.places[found] = place;
        found += is_selected(index, all->link[place]);
    }
    return list;
}

static void list_container(void *context, size_t container)
{
    const struct index_maker *maker = context;
    for (enum side side = SEND; side <= RECEIVE; side++) {
        const struct link_column *all = &maker->index->order->columns[side][container];
        maker->index->lists[container][side] =
            selection_has_container(maker->selection, (uint32_t)container)
                ? narrowed(maker->index, all)
                : (struct link_list){all, NULL, 0};
    }
}

struct link_index *link_index_new(const struct link_order *order, const struct selection *selection)
{
    const struct trace *trace = order->trace;
    struct link_index *index = NEW(struct link_index, 1);
    struct index_maker maker = {index, selection};
    size_t words = (trace->links.count + WORD - 1) / WORD;
    *index =
        (struct link_index){order, memory_zeroed(trace->containers.count, sizeof *index->lists),
                            NULL, order->link_count};
    if (!selection_keeps_everything(selection)) {
        index->selected = NEW(uint64_t, words);
        index->link_count = 0;
        parallel_each(words, trace->links.count, select_word, &maker);
        for (size_t word = 0; word < words; word++)
            index->link_count += (size_t)__builtin_popcountll(index->selected[word]);
    }
    parallel_each(trace->containers.count, index->selected ? trace->links.count : 0, list_container,
                  &maker);
    return index;
}

void link_index_free(struct link_index *index)
{
    for (size_t container = 0; container < index->order->trace->containers.count; container++)
        for (enum side side = SEND; side <= RECEIVE; side++)
            free(index->lists[container][side].places);
    free(index->lists);
    free(index->selected);
    free(index);
}

/* The places are searched as search_column_near does times. */
static size_t first_place_from(const struct link_list *list, size_t place, size_t guess)
{
    size_t low = MIN(guess, list->count);
    size_t high = low;
    for (size_t step = 1; low > 0 && list->places[low - 1] >= place; step *= 2)
        low -= MIN(step, low);
    for (size_t step = 1; high < list->count && list->places[high] < place; step *= 2)
        high += MIN(step, list->count - high);
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (list->places[middle] < place)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

size_t link_list_search(const struct link_list *list, time_ns at, size_t guess)
{
    if (!list->places)
        return search_column_near(list->all->at, list->count, at, guess);
    size_t near = list->places[MIN(guess, list->count - 1)];
    return first_place_from(list, search_column_near(list->all->at, list->all->count, at, near),
                            guess);
}

struct index_range link_list_within(const struct link_list *list, struct span span)
{
    size_t first = link_list_search(list, span.from, 0);
    size_t last = link_list_search(list, span.to + 1, first);
    return (struct index_range){first, MAX(first, last)};
}

struct visit {
    const struct link_index *index;
    const struct link_column *column;
    enum side side;
    struct span span;
    link_visitor *visit;
    void *context;
};

static bool meets(struct span a, struct span b)
{
    return a.from <= b.to && b.from <= a.to;
}

static bool visit_places(const struct visit *v, struct index_range places)
{
    for (size_t i = places.first; i < places.last; i++) {
        uint32_t link = v->column->link[i];
        if (is_selected(v->index, link) &&
            meets(link_span(&v->index->order->trace->links.at[link]), v->span) &&
            !v->visit(v->context, link, v->side))
            return false;
    }
    return true;
}

/* Those of the column's places whose links reach into the span from outside it. */
static bool visit_reaching(const struct visit *v, struct index_range places)
{
    const struct link_column *column = v->column;
    struct branch {
        size_t node, first, size;
    } stack[WORD] = {{1, 0, column->leaves * LINK_BLOCK}};
    for (size_t height = 1; height > 0;) {
        struct branch b = stack[--height];
        struct index_range shared = {MAX(places.first, b.first),
                                     MIN(places.last, b.first + b.size)};
        if (shared.first >= shared.last || !meets(column->reach[b.node], v->span))
            continue;
        if (b.node < column->leaves) {
            stack[height++] = (struct branch){2 * b.node + 1, b.first + b.size / 2, b.size / 2};
            stack[height++] = (struct branch){2 * b.node, b.first, b.size / 2};
        } else if (!visit_places(v, shared)) {
            return false;
        }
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
    for (size_t i = selected.first; going && i < selected.last; i++)
        going = visit(context, link_list_entry(list, i).link, side);
    return going && visit_reaching(&v, (struct index_range){inside.last, list->all->count});
}
