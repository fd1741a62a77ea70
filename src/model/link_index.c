#include "model/link_index.h"

#include "base/search.h"

enum { BLOCK = 16 };

static struct span under_way(const struct link *link)
{
    time_ns sent = link->half[SEND].at;
    time_ns received = link->half[RECEIVE].at;
    return (struct span){MIN(sent, received), MAX(sent, received)};
}

static struct span joined(struct span a, struct span b)
{
    return (struct span){MIN(a.from, b.from), MAX(a.to, b.to)};
}

static bool meets(struct span a, struct span b)
{
    return a.from <= b.to && b.from <= a.to;
}

static int compare_entries(const void *left, const void *right)
{
    const struct link_entry *a = left;
    const struct link_entry *b = right;
    return a->at != b->at ? COMPARE(a->at, b->at) : COMPARE(a->link, b->link);
}

static void finish_list(struct link_list *list, const struct trace *trace)
{
    size_t count = list->entries.count;
    size_t sorted = 1;
    while (sorted < count && list->entries.at[sorted - 1].at <= list->entries.at[sorted].at)
        sorted++;
    if (sorted < count)
        ARRAY_SORT(list->entries, compare_entries);
    if (count == 0)
        return;

    for (list->leaves = 1; list->leaves * BLOCK < count;)
        list->leaves *= 2;
    list->reach = NEW(struct span, 2 * list->leaves);
    for (size_t leaf = 0; leaf < list->leaves; leaf++) {
        struct span reach = {INT64_MAX, INT64_MIN};
        for (size_t i = leaf * BLOCK; i < MIN(count, (leaf + 1) * BLOCK); i++)
            reach = joined(reach, under_way(&trace->links.at[list->entries.at[i].link]));
        list->reach[list->leaves + leaf] = reach;
    }
    for (size_t node = list->leaves - 1; node > 0; node--)
        list->reach[node] = joined(list->reach[2 * node], list->reach[2 * node + 1]);
}

struct link_index *link_index_new(const struct selection *selection)
{
    const struct trace *trace = selection->trace;
    struct link_index *index = NEW(struct link_index, 1);
    index->trace = trace;
    index->lists = memory_zeroed(trace->containers.count, sizeof *index->lists);
    for (uint32_t id = 0; id < trace->links.count; id++) {
        const struct link *link = &trace->links.at[id];
        if (trace->labels.at[link->half[SEND].label].role == LINK_EDGE ||
            !selection_touches_link(selection, link))
            continue;
        index->link_count++;
        for (enum side side = SEND; side <= RECEIVE; side++)
            if (selection_has_container(selection, link->half[side].container))
                ARRAY_PUSH(index->lists[link->half[side].container][side].entries,
                           (struct link_entry){link->half[side].at, id});
    }
    for (size_t container = 0; container < trace->containers.count; container++)
        for (enum side side = SEND; side <= RECEIVE; side++)
            finish_list(&index->lists[container][side], trace);
    return index;
}

void link_index_free(struct link_index *index)
{
    if (!index)
        return;
    for (size_t container = 0; container < index->trace->containers.count; container++) {
        for (enum side side = SEND; side <= RECEIVE; side++) {
            ARRAY_FREE(index->lists[container][side].entries);
            free(index->lists[container][side].reach);
        }
    }
    free(index->lists);
    free(index);
}

struct index_range link_list_within(const struct link_list *list, struct span span)
{
    size_t first = SEARCH_ARRAY(list->entries, span.from);
    size_t last = SEARCH_ARRAY(list->entries, span.to + 1);
    return (struct index_range){first, MAX(first, last)};
}

bool link_index_visit(const struct link_index *index, uint32_t container, enum side side,
                      struct span span, link_visitor *visit, void *context)
{
    const struct link_list *list = &index->lists[container][side];
    size_t stack[64] = {1};
    for (size_t height = list->leaves > 0; height > 0;) {
        size_t node = stack[--height];
        if (!meets(list->reach[node], span))
            continue;
        if (node < list->leaves) {
            stack[height++] = 2 * node + 1;
            stack[height++] = 2 * node;
            continue;
        }
        size_t first = (node - list->leaves) * BLOCK;
        for (size_t i = first; i < MIN(list->entries.count, first + BLOCK); i++) {
            uint32_t link = list->entries.at[i].link;
            if (meets(under_way(&index->trace->links.at[link]), span) &&
                !visit(context, link, side))
                return false;
        }
    }
    return true;
}
