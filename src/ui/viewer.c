#include "ui/viewer.h"

#include "ui/control/dispatch.h"
#include "ui/paint/screen.h"
#include "ui/screen/terminal.h"

void viewer_run(struct view *view, const char *keys)
{
    struct grid grid = {0};
    event_play(keys, dispatch_event, view);
    bool going = true;
    while (going && !view->quit) {
        struct box size = terminal_size();
        view_resize(view, size.width, size.height);
        paint_screen(&grid, view);
        terminal_show(&grid);
        going = terminal_wait(dispatch_event, view);
    }
    grid_free(&grid);
}

void viewer_play(struct view *view, const char *keys, struct grid *grid)
{
    event_play(keys, dispatch_event, view);
    paint_screen(grid, view);
}
