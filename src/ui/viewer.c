#include "ui/viewer.h"

#include "base/text.h"
#include "ui/control/dispatch.h"
#include "ui/control/panel.h"
#include "ui/control/prompt.h"
#include "ui/paint/progress.h"
#include "ui/paint/screen.h"
#include "ui/screen/terminal.h"

struct session {
    struct view *view;
    struct grid grid;
    struct progress_meter meter;
};

static bool show_progress(void *context, struct progress_update update)
{
    struct session *session = context;
    if (!progress_meter_update(&session->meter, update, monotonic_now()))
        return true;
    paint_progress(&session->grid, &session->view->theme, &session->meter, "", "Esc stops");
    terminal_show(&session->grid);
    return !terminal_asks_to_stop();
}

static void handle(void *context, struct input_event event)
{
    struct session *session = context;
    session->meter = progress_meter_start(monotonic_now());
    dispatch_event(session->view, event);
}

static void settle(struct view *view)
{
    prompt_settle(view);
    panel_settle(view);
}

void viewer_run(struct view *view, const char *keys)
{
    struct session session = {.view = view};
    grid_reset(&session.grid, view->width, view->height, view->theme.glyph_set == GLYPHS_ASCII);
    view->progress = (struct progress){show_progress, &session};
    event_play(keys, handle, &session);
    bool going = true;
    while (going && !view->quit) {
        struct box size = terminal_size();
        view_resize(view, size.width, size.height);
        session.meter = progress_meter_start(monotonic_now());
        settle(view);
        paint_screen(&session.grid, view);
        terminal_show(&session.grid);
        if (view->clipboard.length > 0)
            terminal_copy(buffer_slice(&view->clipboard));
        buffer_clear(&view->clipboard);
        going = terminal_wait(handle, &session);
    }
    view->progress = (struct progress){0};
    grid_free(&session.grid);
}

void viewer_play(struct view *view, const char *keys, struct grid *grid)
{
    event_play(keys, dispatch_event, view);
    settle(view);
    paint_screen(grid, view);
}

bool viewer_show_loading(const struct theme *theme, const struct progress_meter *meter,
                         const char *path)
{
    struct grid grid = {0};
    struct buffer name = {0};
    text_add_clean(&name, slice_of(basename(path_display_name(path))));
    grid_reset(&grid, terminal_size().width, terminal_size().height,
               theme->glyph_set == GLYPHS_ASCII);
    paint_progress(&grid, theme, meter, buffer_text(&name), "Esc stops, and shows what there is");
    terminal_show(&grid);
    buffer_free(&name);
    grid_free(&grid);
    return !terminal_asks_to_stop();
}
