#include "ui/control/heat_cursor.h"

static uint32_t odd_place(const struct pane *pane, const struct heat_view *view, int row)
{
    int column = CLAMP(viewport_column(view->viewport, pane->position.cursor.at), 0,
                       view->picture.width - 1);
    return heat_picture_cell(&view->picture, column, row).odd;
}

/* The cursor lands on the lane that the cell shows, so that zooming in leads to it. */
static void go_to_row(struct pane *pane, const struct heat_view *view, int row)
{
    struct cursor *cursor = &pane->position.cursor;
    uint32_t odd = odd_place(pane, view, row);
    size_t place = odd != NO_ID ? odd
                   : row == heat_view_row_of(view, cursor->container)
                       ? heat_view_place_of(view, cursor->container)
                       : (size_t)row * view->picture.per_row;
    *cursor = (struct cursor){
        cursor->at, view->heat->lanes.at[place].container, ROW_LANE, NO_ID, NO_STATE, NO_ID};
    pane_reveal_cursor(pane);
}

bool heat_cursor_move(struct pane *pane, int rows)
{
    const struct heat_view *view = heat_view_need(pane);
    if (view)
        go_to_row(pane, view,
                  CLAMP(heat_view_row_of(view, pane->position.cursor.container) + rows, 0,
                        view->picture.height - 1));
    return view != NULL;
}

bool heat_cursor_point(struct pane *pane, int line)
{
    const struct heat_view *view = heat_view_need(pane);
    if (!view)
        return false;
    int upper = heat_view_row_at(view, MIN(line * view->per_line, view->pixels - 1));
    int lower = heat_view_row_at(view, MIN((line + 1) * view->per_line, view->pixels) - 1);
    go_to_row(pane, view,
              odd_place(pane, view, upper) == NO_ID && odd_place(pane, view, lower) != NO_ID
                  ? lower
                  : upper);
    return true;
}
