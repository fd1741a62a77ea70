#include "ui/control/mouse.h"

#include "ui/control/arrange.h"
#include "ui/control/heat_cursor.h"
#include "ui/control/jump.h"
#include "ui/control/navigate.h"

static int column_under(const struct pane *pane, int x)
{
    return CLAMP(x - pane->layout.lanes.x, 0, pane->layout.lanes.width - 1);
}

static time_ns time_under(const struct pane *pane, struct viewport viewport, int x)
{
    struct span extent = pane->filtered.extent;
    return CLAMP(viewport_middle(viewport, column_under(pane, x)), extent.from, extent.to);
}

static void press_slider(struct pane *pane, int x)
{
    struct viewport *viewport = &pane->position.viewport;
    struct box slider = layout_slider(&pane->layout);
    struct span extent = pane->filtered.extent;
    time_ns at = CLAMP(viewport_middle(viewport_fit(extent, slider.width), x - slider.x),
                       extent.from, extent.to);
    navigate_remember(pane);
    viewport->first = floor_divide(at, viewport->cell) - viewport->width / 2;
    navigate_to_time(pane, at);
}

static void begin_drag(struct pane *pane, int x)
{
    navigate_to_time(pane, time_under(pane, pane->position.viewport, x));
    pane->dragging = true;
    pane->drag_from = pane->position.cursor.at;
}

static void press_heat(struct pane *pane, int x, int y)
{
    if (x >= pane->layout.lanes.x)
        begin_drag(pane, x);
    if (y >= pane->layout.lanes.y)
        heat_cursor_point(pane, y - pane->layout.lanes.y);
}

static void press(struct pane *pane, int x, int y)
{
    const struct layout *layout = &pane->layout;
    struct box lanes = layout->lanes;

    if (box_holds(layout_slider(layout), x, y) && pane_is_zoomed(pane))
        press_slider(pane, x);
    if (y < layout->axis || y >= layout->legend)
        return;
    if (heat_view_need(pane)) {
        press_heat(pane, x, y);
        return;
    }
    int rows = (int)pane->rows.list.count;
    if (x >= lanes.x + lanes.width) { /* the scroll bar */
        int top = (y - lanes.y) * (rows - layout->capacity) / (lanes.height - 1);
        navigate_scroll(pane, top - pane->position.top);
        return;
    }
    int row = pane->position.top + (y - lanes.y) / layout->pitch;
    bool on_row = y >= lanes.y && y < lanes.y + lanes.height && row < rows;
    if (on_row)
        pane_move_to_row(pane, row);
    if (x >= lanes.x) {
        begin_drag(pane, x);
        jump_to_tip(pane);
    } else if (on_row && pane->rows.list.at[row].has_children) {
        arrange_fold(pane, 0);
    }
}

static void drag(struct pane *pane, int x)
{
    time_ns at = time_under(pane, pane->position.viewport, x);
    if (!pane->dragging ||
        viewport_column(pane->position.viewport, pane->position.cursor.at) == column_under(pane, x))
        return;
    navigate_to_time(pane, at);
    pane->marked[RANGE_START] = pane->marked[RANGE_END] = at != pane->drag_from;
    pane->marks[RANGE_START] = MIN(pane->drag_from, at);
    pane->marks[RANGE_END] = MAX(pane->drag_from, at);
}

static void turn_wheel(struct pane *pane, struct input_event event)
{
    int away = event.key == MOUSE_WHEEL_UP ? 1 : -1;
    struct box lanes = pane->layout.lanes;
    if (box_holds(pane->layout.details, event.x, event.y))
        pane->details_page -= away;
    else if (event.x < lanes.x || event.x >= lanes.x + lanes.width)
        navigate_scroll(pane, -away * WHEEL_LINES);
    else
        navigate_zoom_at(pane, away, time_under(pane, pane->position.viewport, event.x));
}

void mouse_handle(struct pane *pane, struct input_event event)
{
    if (event.key == MOUSE_PRESS)
        press(pane, event.x, event.y);
    else if (event.key == MOUSE_DRAG || event.key == MOUSE_RELEASE)
        drag(pane, event.x);
    else
        turn_wheel(pane, event);
    pane->dragging &= event.key != MOUSE_RELEASE;
}
