#include "ui/state/arrows.h"

struct search {
    const struct view *view;
    struct span window;
    struct arrows arrows;
    uint64_t ends[2]; /* in the window, by side */
    size_t visited;
};

int arrows_end_row(const struct view *view, const struct link *link, enum side side)
{
    uint32_t container = link->half[side].container;
    if (!selection_has_container(view->filtered->selection, container))
        return -1;
    uint32_t row = view->rows.row_of[container];
    return row >= (uint32_t)view->position.top && row < (uint32_t)view_end_row(view) ? (int)row
                                                                                     : -1;
}

uint32_t arrows_container(const struct view *view, int row, uint32_t position)
{
    uint32_t container = trace_container_at(view->trace, position);
    return view->rows.row_of[container] == (uint32_t)row ? container : NO_ID;
}

static bool count_ends(struct search *search, uint32_t container, enum side side)
{
    struct index_range range =
        link_list_within(&search->view->filtered->links->lists[container][side], search->window);
    search->ends[side] += range.last - range.first;
    return true;
}

/* A link with both ends on screen is met twice, and taken at its sender. */
static bool take_link(void *context, uint32_t id, enum side side)
{
    struct search *search = context;
    struct link link = trace_link(search->view->trace, id);
    time_ns at = link.half[side].at;
    bool whole = arrows_end_row(search->view, &link, side_opposite(side)) >= 0;
    if (whole ? side == SEND : at >= search->window.from && at <= search->window.to)
        ARRAY_PUSH(search->arrows.links, id);
    return search->arrows.links.count <= MOST_ARROWS &&
           ++search->visited <= 4 * (size_t)MOST_ARROWS;
}

static bool take_links(struct search *search, uint32_t container, enum side side)
{
    return link_index_visit(search->view->filtered->links, container, side, search->window,
                            take_link, search);
}

static bool each_list(struct search *search,
                      bool (*use)(struct search *search, uint32_t container, enum side side))
{
    const struct view *view = search->view;
    for (int row = view->position.top; row < view_end_row(view); row++) {
        struct lanes lanes = view->rows.list.at[row].lanes;
        for (uint32_t position = lanes.first; position < lanes.last; position++) {
            uint32_t container = arrows_container(view, row, position);
            if (container != NO_ID &&
                !(use(search, container, SEND) && use(search, container, RECEIVE)))
                return false;
        }
    }
    return true;
}

struct arrows arrows_find(const struct view *view)
{
    struct search search = {.view = view, .window = viewport_span(view->position.viewport)};
    struct arrows *arrows = &search.arrows;
    search.window.to--;
    each_list(&search, count_ends);
    uint64_t fewest = MAX(search.ends[SEND], search.ends[RECEIVE]);
    bool listed = fewest <= MOST_ARROWS && each_list(&search, take_links);
    arrows->count = MAX(fewest, arrows->links.count);
    arrows->more = !listed && arrows->count < view->filtered->links->link_count;
    if (!listed)
        ARRAY_FREE(arrows->links);
    return *arrows;
}
