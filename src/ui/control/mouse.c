#include "ui/control/mouse.h"

#include "ui/control/arrange.h"
#include "ui/control/jump.h"
#include "ui/control/navigate.h"

enum { WHEEL_ROWS = 3, BADGE_WIDTH = 20 };

static int column_under(const struct view *view, int x)
{
    return CLAMP(x - view->layout.lanes.x, 0, view->layout.lanes.width - 1);
}

static time_ns time_under(const struct view *view, struct viewport viewport, int x)
{
    struct span extent = view->filtered->extent;
    return CLAMP(viewport_middle(viewport, column_under(view, x)), extent.from, extent.to);
}

static void press_overview(struct view *view, int x)
{
    struct viewport *viewport = &view->position.viewport;
    time_ns at = time_under(view, viewport_fit(view->filtered->extent, viewport->width), x);
    navigate_remember(view);
    viewport->first = floor_divide(at, viewport->cell) - viewport->width / 2;
    navigate_to_time(view, at);
}

static void press(struct view *view, int x, int y)
{
    const struct layout *layout = &view->layout;
    struct box lanes = layout->lanes;
    if (y == layout->header && x >= layout->width - BADGE_WIDTH && view->problems.lines.count > 0)
        view->panel = PANEL_PROBLEMS;
    if (y == layout->overview && x >= lanes.x)
        press_overview(view, x);
    if (y < layout->axis || y >= layout->legend)
        return;
    int rows = (int)view->rows.list.count;
    if (x >= lanes.x + lanes.width) { /* the scroll bar */
        int top = (y - lanes.y) * (rows - layout->capacity) / (lanes.height - 1);
        navigate_scroll(view, top - view->position.top);
        return;
    }
    int row = view->position.top + (y - lanes.y) / layout->pitch;
    bool on_row = y >= lanes.y && y < lanes.y + lanes.height && row < rows;
    if (on_row)
        view_move_to_row(view, row);
    if (x >= lanes.x) {
        navigate_to_time(view, time_under(view, view->position.viewport, x));
        view->dragging = true;
        view->drag_from = view->position.cursor.at;
        jump_to_tip(view);
    } else if (on_row && view->rows.list.at[row].has_children) {
        arrange_fold(view, 0);
    }
}

static void drag(struct view *view, int x)
{
    time_ns at = time_under(view, view->position.viewport, x);
    if (!view->dragging ||
        viewport_column(view->position.viewport, view->position.cursor.at) == column_under(view, x))
        return;
    navigate_to_time(view, at);
    view->marked[0] = view->marked[1] = at != view->drag_from;
    view->marks[0] = MIN(view->drag_from, at);
    view->marks[1] = MAX(view->drag_from, at);
}

static void turn_wheel(struct view *view, struct input_event event)
{
    int away = event.key == MOUSE_WHEEL_UP ? 1 : -1;
    struct box lanes = view->layout.lanes;
    if (box_holds(view->layout.details, event.x, event.y))
        view->page -= away;
    else if (event.x < lanes.x || event.x >= lanes.x + lanes.width)
        navigate_scroll(view, -away * WHEEL_ROWS);
    else
        navigate_zoom_at(view, away, time_under(view, view->position.viewport, event.x));
}

void mouse_handle(struct view *view, struct input_event event)
{
    if (event.key == MOUSE_PRESS)
        press(view, event.x, event.y);
    else if (event.key == MOUSE_DRAG || event.key == MOUSE_RELEASE)
        drag(view, event.x);
    else
        turn_wheel(view, event);
    view->dragging &= event.key != MOUSE_RELEASE;
}
