#include "ui/control/arrange.h"

#include "ui/control/navigate.h"

/* The row itself if it heads others, else the nearest one above that does. */
static const struct row *enclosing_group(const struct pane *pane)
{
    int index = pane_row_index(pane);
    for (int i = index; i >= 0; i--) {
        const struct row *row = &pane->rows.list.at[i];
        const struct container *group = trace_container(pane->trace, row->container);
        if (row->has_children &&
            pane->rows.list.at[index].lanes.first < group->position + group->subtree)
            return row;
    }
    return NULL;
}

void arrange_fold(struct pane *pane, int unused)
{
    (void)unused;
    const struct row *group = enclosing_group(pane);
    if (!group) {
        pane_note(pane, pane->arrangement.fit_all ? "Press F to show lanes one by one."
                                                  : "This lane is in no group.");
        return;
    }
    pane->arrangement.marks[group->container] ^= MARK_FOLDED;
    pane_move_to_row(pane, (int)(group - pane->rows.list.at));
    pane_rearrange(pane);
}

void arrange_expand(struct pane *pane, int all)
{
    const struct row *row = pane_row(pane);
    if (!row)
        return;
    uint8_t *marks = pane->arrangement.marks;
    uint32_t first = all ? 0 : row->container;
    uint32_t last = all ? trace_container_count(pane->trace) : first + 1;
    bool possible = false;
    bool expanded = true;
    for (uint32_t id = first; id < last; id++) {
        if (rows_can_expand(pane->trace, id)) {
            possible = true;
            expanded &= (marks[id] & MARK_EXPANDED) != 0;
        }
    }
    if (!possible) {
        pane_note(pane, "%s nested states, other state types or variables.",
                  all ? "No lane has" : "This lane has no");
        return;
    }
    for (uint32_t id = first; id < last; id++)
        marks[id] = (uint8_t)(expanded ? marks[id] & ~MARK_EXPANDED : marks[id] | MARK_EXPANDED);
    pane->arrangement.fit_all = false;
    pane_rearrange(pane);
}

void arrange_variables(struct pane *pane, int unused)
{
    (void)unused;
    if (trace_variable_count(pane->trace) == 0) {
        pane_note(pane, "This trace has no variables.");
        return;
    }
    bool shows_heat = heat_view_measure(pane) != SHOW_STATES;
    pane->arrangement.variables =
        !pane->arrangement.variables || pane->arrangement.fit_all || shows_heat;
    pane->show = shows_heat ? SHOW_STATES : pane->show;
    pane->arrangement.fit_all = false;
    pane_note(pane, "%s %s.", pane->arrangement.variables ? "Showing" : "Hiding",
              decimal_format_amount(trace_variable_count(pane->trace), "variable").text);
    pane_rearrange(pane);
}

void arrange_fit_all(struct pane *pane, int unused)
{
    (void)unused;
    navigate_remember(pane);
    if (pane->arrangement.scores)
        pane_sort(pane, SHOW_AUTO, (struct span){0});
    pane->arrangement.fit_all = !pane->arrangement.fit_all;
    pane_note(pane, pane->arrangement.fit_all ? "All lanes are fitted into the window."
                                              : "Each lane has its own row.");
    pane_rearrange(pane);
}

/* In the order that `s` goes through. */
static const struct {
    enum show show;
    const char *text;
} shows[] = {
    {SHOW_AUTO, "states, or the time in MPI where calls crowd"},
    {SHOW_MPI, "the share of time in MPI"},
    {SHOW_WAITING, "the share of time spent waiting"},
    {SHOW_BLAME, "the waiting that each rank causes"},
    {SHOW_FUNCTION, "the function that each rank computes in"},
    {SHOW_CORE, "the share of a core that each rank has"},
    {SHOW_COUNTER, "a counter"},
    {SHOW_STATES, "each call and function, even where they are too short to see"},
};

/* It steps on from what is on screen, so that the first press changes something. */
void arrange_show(struct pane *pane, int unused)
{
    (void)unused;
    enum show shown =
        pane->show == SHOW_AUTO && heat_view_measure(pane) == SHOW_MPI ? SHOW_MPI : pane->show;
    size_t next = 0;
    while (shows[next].show != shown)
        next++;
    bool has_more =
        shown == SHOW_COUNTER && show_is_possible(pane->trace, shown, pane->counter + 1);
    pane->counter = has_more ? pane->counter + 1 : 0;
    while (!has_more) {
        next = (next + 1) % COUNT_OF(shows);
        has_more = show_is_possible(pane->trace, shows[next].show, 0) &&
                   (pane->filtered.has_ranks || !show_needs_waits(shows[next].show));
    }
    if (show_needs_waits(shows[next].show) && !analysis_cache_need_waits(pane))
        return;
    pane_set_show(pane, shows[next].show);
    pane_note(pane, "Lanes show %s.", shows[next].text);
}

void arrange_sort(struct pane *pane, int unused)
{
    static const char *const orders[SHOWS] = {
        [SHOW_MPI] = "time in MPI", [SHOW_WAITING] = "waiting", [SHOW_BLAME] = "waiting caused"};
    static const enum show next[SHOWS] = {[SHOW_AUTO] = SHOW_MPI,
                                          [SHOW_MPI] = SHOW_WAITING,
                                          [SHOW_WAITING] = SHOW_BLAME,
                                          [SHOW_BLAME] = SHOW_AUTO};
    (void)unused;
    enum show measure = next[pane->arrangement.sorted_by];
    measure = show_needs_waits(measure) && !pane->filtered.has_ranks ? SHOW_AUTO : measure;
    if (show_needs_waits(measure) && !analysis_cache_need_waits(pane))
        return;
    struct span window;
    const char *what = pane_window(pane, &window);
    pane_sort(pane, measure, window);
    if (measure == SHOW_AUTO) {
        pane_note(pane, "Lanes are in the trace's order.");
        return;
    }
    pane_move_to_row(pane, 0);
    pane_note(pane, "Sorted by %s in %s, the most first.", orders[measure], what);
}

void arrange_arrows(struct pane *pane, int unused)
{
    static const char *const modes[ARROW_MODES] = {
        [ARROWS_AUTO] = "as many as can be followed",
        [ARROWS_ALL] = "all, even where they crowd",
        [ARROWS_SELECTED] = "only those of the selected state",
    };
    (void)unused;
    pane->arrows = (pane->arrows + 1) % ARROW_MODES;
    pane_note(pane, "Arrows: %s.", modes[pane->arrows]);
}

void arrange_details(struct pane *pane, int unused)
{
    (void)unused;
    pane->details_open = !pane->details_open;
    pane->details_page = 0;
    pane_rearrange(pane);
    if (pane->details_open && !layout_shows_details(&pane->layout))
        pane_warn(pane, "The details need a taller window.");
}

void arrange_details_page(struct pane *pane, int direction)
{
    pane->details_page += direction;
}

void arrange_go_back(struct pane *pane, int unused)
{
    if (pane->details_open) {
        arrange_details(pane, unused);
    } else if (pane->marked[RANGE_START] || pane->marked[RANGE_END]) {
        pane->marked[RANGE_START] = pane->marked[RANGE_END] = false;
    } else if (pane->shows_path) {
        pane->shows_path = false;
    } else if (pane->filtered.filter[0] != '\0') {
        pane_clear_filter(pane);
        pane_note(pane, "Filter cleared; f then Up brings it back.");
    } else if (pane->document->feed && !pane->document->loading.follows) {
        feed_stop(pane->document->feed);
    }
}
