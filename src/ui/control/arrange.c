#include "ui/control/arrange.h"

#include "ui/control/navigate.h"

/* The row itself if it heads others, else the nearest one above that does. */
static const struct row *enclosing_group(const struct view *view)
{
    int index = view_row_index(view);
    for (int i = index; i >= 0; i--) {
        const struct row *row = &view->rows.list.at[i];
        const struct container *group = trace_container(view->trace, row->container);
        if (row->has_children &&
            view->rows.list.at[index].lanes.first < group->position + group->subtree)
            return row;
    }
    return NULL;
}

void arrange_fold(struct view *view, int unused)
{
    (void)unused;
    const struct row *group = enclosing_group(view);
    if (!group) {
        view_note(view, false,
                  view->arrangement.fit_all ? "Press F to show lanes one by one."
                                            : "This lane is in no group.");
        return;
    }
    view->arrangement.marks[group->container] ^= MARK_FOLDED;
    view_move_to_row(view, (int)(group - view->rows.list.at));
    view_rearrange(view);
}

void arrange_expand(struct view *view, int all)
{
    const struct row *row = view_row(view);
    if (!row)
        return;
    uint8_t *marks = view->arrangement.marks;
    uint32_t first = all ? 0 : row->container;
    uint32_t last = all ? trace_container_count(view->trace) : first + 1;
    bool possible = false;
    bool expanded = true;
    for (uint32_t id = first; id < last; id++) {
        if (rows_can_expand(view->trace, id)) {
            possible = true;
            expanded &= (marks[id] & MARK_EXPANDED) != 0;
        }
    }
    if (!possible) {
        view_note(view, false, "%s nested states, other state types or variables.",
                  all ? "No lane has" : "This lane has no");
        return;
    }
    for (uint32_t id = first; id < last; id++)
        marks[id] = (uint8_t)(expanded ? marks[id] & ~MARK_EXPANDED : marks[id] | MARK_EXPANDED);
    view->arrangement.fit_all = false;
    view_rearrange(view);
}

void arrange_variables(struct view *view, int unused)
{
    (void)unused;
    if (trace_variable_count(view->trace) == 0) {
        view_note(view, false, "This trace has no variables.");
        return;
    }
    view->arrangement.variables = !view->arrangement.variables || view->arrangement.fit_all;
    view->arrangement.fit_all = false;
    view_note(view, false, "%s %s.", view->arrangement.variables ? "Showing" : "Hiding",
              decimal_format_amount(trace_variable_count(view->trace), "variable").text);
    view_rearrange(view);
}

void arrange_fit_all(struct view *view, int unused)
{
    (void)unused;
    navigate_remember(view);
    view->arrangement.fit_all = !view->arrangement.fit_all;
    view_note(view, false,
              view->arrangement.fit_all ? "All lanes are fitted into the window."
                                        : "Each lane has its own row.");
    view_rearrange(view);
}

void arrange_arrows(struct view *view, int unused)
{
    static const char *const modes[ARROW_MODES] = {
        [ARROWS_AUTO] = "as long as they can be told apart",
        [ARROWS_ALL] = "all, even where they crowd",
        [ARROWS_SELECTED] = "only those of the selected state",
    };
    (void)unused;
    view->arrows = (view->arrows + 1) % ARROW_MODES;
    view_note(view, false, "Arrows: %s.", modes[view->arrows]);
}

void arrange_details(struct view *view, int unused)
{
    (void)unused;
    view->details_open = !view->details_open;
    view->page = 0;
    view_rearrange(view);
    if (view->details_open && view->layout.details.height < 2)
        view_note(view, true, "The details need a taller window.");
}
