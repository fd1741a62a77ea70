#include "ui/prepare/arrows.h"

#include "ui/prepare/arrow_room.h"

/* No mode draws more than this, and past it they are not counted one by one. */
enum { MOST_ARROWS = 20000 };

/* A link can be met at both ends, and many of those met get no arrow. */
enum { MOST_VISITS = 4 * MOST_ARROWS };

/* With fewer cells than this for each, only the arrows that stay clear of each other are drawn.
 * With fewer still, or without gutters, those would be a random few, so only the ones that caused a
 * wait are. */
enum { CELLS_PER_ARROW = 30, CELLS_PER_PLAIN_ARROW = 5 };

/* Arrows between rows that merge more lanes than this say nothing, and take long to find. */
enum { MOST_MERGED_LANES = 1024 };

/* The cursor's lane has all of its own drawn, if they start in at most one column of so many. */
enum { COLUMNS_PER_OWN_START = 4 };

struct candidates {
    link_ids links; /* empty if there are too many */
    uint64_t count;
    bool more; /* there may be more than the count */
};

struct search {
    const struct pane *pane;
    struct span window;
    struct candidates found;
    uint64_t ends[2]; /* in the window, by side */
    size_t visited;
};

int arrows_end_row(const struct pane *pane, const struct link *link, enum side side)
{
    uint32_t container = link->half[side].container;
    if (!selection_has_container(pane->filtered.selection, container))
        return -1;
    uint32_t row = pane->rows.row_of[container];
    return row >= (uint32_t)pane->position.top && row < (uint32_t)pane_end_row(pane) ? (int)row
                                                                                     : -1;
}

static bool count_ends(struct search *search, uint32_t container, enum side side)
{
    struct index_range range =
        link_list_within(&search->pane->filtered.links->lists[container][side], search->window);
    search->ends[side] += range.last - range.first;
    return true;
}

/* A link with both ends on screen is met twice, and taken at its sender. */
static bool take_link(void *context, uint32_t id, enum side side)
{
    struct search *search = context;
    struct link link = trace_link(search->pane->trace, id);
    time_ns at = link.half[side].at;
    bool whole = arrows_end_row(search->pane, &link, side_opposite(side)) >= 0;
    if (whole ? side == SEND : at >= search->window.from && at <= search->window.to)
        ARRAY_PUSH(search->found.links, id);
    return search->found.links.count <= MOST_ARROWS && ++search->visited <= MOST_VISITS;
}

static bool take_links(struct search *search, uint32_t container, enum side side)
{
    return link_index_visit(search->pane->filtered.links, container, side, search->window,
                            take_link, search);
}

static bool each_list(struct search *search,
                      bool (*use)(struct search *search, uint32_t container, enum side side))
{
    const struct pane *pane = search->pane;
    for (int row = pane->position.top; row < pane_end_row(pane); row++) {
        struct lanes lanes = row_covered_lanes(pane->trace, &pane->rows.list.at[row]);
        for (uint32_t position = lanes.first; position < lanes.last; position++) {
            uint32_t container = trace_container_at(pane->trace, position);
            if (pane->rows.row_of[container] == (uint32_t)row &&
                !(use(search, container, SEND) && use(search, container, RECEIVE)))
                return false;
        }
    }
    return true;
}

static struct candidates find_candidates(const struct pane *pane)
{
    struct search search = {.pane = pane, .window = viewport_span(pane->position.viewport)};
    struct candidates *found = &search.found;
    search.window.to--;
    if (pane->arrows != ARROWS_ALL && pane->arrangement.fit_all &&
        pane->rows.lane_count > MOST_MERGED_LANES)
        return (struct candidates){.more = pane->filtered.links->link_count > 0};
    each_list(&search, count_ends);
    uint64_t fewest = MAX(search.ends[SEND], search.ends[RECEIVE]);
    bool listed = fewest <= MOST_ARROWS && each_list(&search, take_links);
    found->count = MAX(fewest, found->links.count);
    found->more = !listed && found->count < pane->filtered.links->link_count;
    if (!listed)
        ARRAY_FREE(found->links);
    return *found;
}

static size_t cells_for_arrows(const struct pane *pane)
{
    int rows = pane_end_row(pane) - pane->position.top;
    int lines = MIN((rows + 1) * pane->layout.pitch, pane->layout.lanes.height);
    return (size_t)pane->position.viewport.width * (size_t)lines;
}

static bool is_highlighted(const struct focus *focus, uint32_t link, size_t room)
{
    for (size_t i = 0; i < focus->messages.count; i++)
        if (focus->messages.at[i].link == link)
            return focus->messages.count <= room || i == focus->current;
    return false;
}

static bool passes_through(const struct pane *pane, uint32_t id)
{
    struct link link = trace_link(pane->trace, id);
    struct span window = viewport_span(pane->position.viewport);
    return MIN(link.half[SEND].at, link.half[RECEIVE].at) < window.from &&
           MAX(link.half[SEND].at, link.half[RECEIVE].at) >= window.to;
}

static void hide(struct arrows *arrows, enum arrow_style style)
{
    arrows->hidden += arrows->drawn[style].count;
    arrows->drawn[style].count = 0;
}

static void take_own_lane(struct arrows *arrows, const struct pane *pane)
{
    link_ids *others = &arrows->drawn[ARROW_ORDINARY];
    link_ids *own = &arrows->drawn[ARROW_OF_LANE];
    int row = pane_row_index(pane);
    size_t kept = 0;
    struct viewport viewport = pane->position.viewport;
    bool *starts = NEW(bool, (size_t)viewport.width + 2);
    int columns = 0;
    ARRAY_EACH (id, *others) {
        struct link link = trace_link(pane->trace, *id);
        if (arrows_end_row(pane, &link, SEND) == row || arrows_end_row(pane, &link, RECEIVE) == row)
            ARRAY_PUSH(*own, *id);
        else
            others->at[kept++] = *id;
    }
    others->count = kept;
    ARRAY_EACH (id, *own) {
        bool *start =
            &starts[1 + viewport_column(viewport, trace_link(pane->trace, *id).half[SEND].at)];
        columns += !*start;
        *start = true;
    }
    memory_free(starts);
    if (columns > viewport.width / COLUMNS_PER_OWN_START)
        hide(arrows, ARROW_OF_LANE);
}

struct partner_search {
    const struct trace *trace;
    bool *is_partner; /* by container */
    size_t visited;
};

static bool take_partner(void *context, uint32_t id, enum side side)
{
    struct partner_search *search = context;
    struct link link = trace_link(search->trace, id);
    if (link_is_paired(&link))
        search->is_partner[link.half[side_opposite(side)].container] = true;
    return ++search->visited % MOST_ARROWS != 0;
}

/* They are found whether or not their arrows are drawn, and their lanes on screen. */
static id_list find_partners(const struct pane *pane, const struct focus *focus)
{
    struct partner_search search = {pane->trace, NEW(bool, trace_container_count(pane->trace)), 0};
    id_list partners = {0};
    for (enum side side = SEND; side <= RECEIVE && focus->row && focus->row->kind == ROW_LANE;
         side++)
        link_index_visit(pane->filtered.links, focus->container, side,
                         viewport_span(pane->position.viewport), take_partner, &search);
    for (uint32_t id = 0; id < trace_container_count(pane->trace); id++)
        if (search.is_partner[id] && id != focus->container)
            ARRAY_PUSH(partners, id);
    memory_free(search.is_partner);
    return partners;
}

struct arrows arrows_choose(const struct pane *pane, const struct focus *focus)
{
    struct candidates found = find_candidates(pane);
    struct arrows arrows = {.more_hidden = found.more, .partners = find_partners(pane, focus)};
    size_t room = cells_for_arrows(pane) / CELLS_PER_ARROW;
    for (size_t i = 0; i < focus->messages.count; i++)
        if (focus->messages.count <= room || i == focus->current)
            ARRAY_PUSH(arrows.drawn[ARROW_HIGHLIGHTED], focus->messages.at[i].link);
    ARRAY_EACH (link, found.links) {
        enum arrow_style style = passes_through(pane, *link) ? ARROW_PASSING : ARROW_ORDINARY;
        if (!is_highlighted(focus, *link, room))
            ARRAY_PUSH(arrows.drawn[style], *link);
    }
    if (found.links.count < found.count) /* too many even to list */
        arrows.hidden = found.count - arrows.drawn[ARROW_HIGHLIGHTED].count;
    bool is_auto = pane->arrows == ARROWS_AUTO && !pane->shows_path;
    bool draws_all = pane->arrows == ARROWS_ALL ||
                     (is_auto && found.count <= room && arrow_room_holds_most(&arrows, pane));
    if (is_auto && !draws_all) {
        take_own_lane(&arrows, pane);
        arrows.hidden +=
            arrow_room_thin_out(&arrows, pane,
                                pane->layout.pitch == 1 ||
                                    found.count > cells_for_arrows(pane) / CELLS_PER_PLAIN_ARROW);
    } else if (!draws_all) {
        hide(&arrows, ARROW_ORDINARY);
    }
    if (!draws_all || pane->layout.pitch == 1)
        hide(&arrows, ARROW_PASSING);
    arrows.pattern = arrow_pattern_find(pane, found.links.at, found.links.count);
    ARRAY_FREE(found.links);
    return arrows;
}

void arrows_free(struct arrows *arrows)
{
    for (enum arrow_style style = 0; style < ARROW_STYLES; style++)
        ARRAY_FREE(arrows->drawn[style]);
    ARRAY_FREE(arrows->partners);
    buffer_free(&arrows->pattern.partners);
}
