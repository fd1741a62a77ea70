#include "cli/commands.h"
#include "cli/view.h"
#include "ui/screen/ansi.h"
#include "ui/viewer.h"

#include <unistd.h>

enum { DEFAULT_WIDTH = 120, DEFAULT_HEIGHT = 40 };

/* The keys may reload the trace, so they are played before the output is opened. */
static void paint_frame(struct job *job, const struct appearance *appearance,
                        struct view_opening opening, struct buffer *text)
{
    bool styled =
        appearance->color == COLOR_AUTO ? isatty(STDOUT_FILENO) : appearance->color != COLOR_NEVER;
    struct box size = {0, 0, DEFAULT_WIDTH, DEFAULT_HEIGHT};
    if (appearance->width > 0)
        size = (struct box){0, 0, appearance->width, appearance->height};
    struct app *app = appearance_open_app(job, appearance, styled ? 256 : 0, size, opening);
    struct grid grid = {0};

    viewer_play(app, appearance->keys ? appearance->keys : "", &grid);
    ansi_write(text, &grid, app->theme.colors > 0);
    grid_free(&grid);
    app_free(app);
}

enum status view_render(struct job *job, const struct appearance *appearance,
                        struct view_opening opening)
{
    job_warn(job);
    struct buffer text = {0};
    paint_frame(job, appearance, opening, &text);
    enum status status = job_print_text(job, &text);
    buffer_free(&text);
    return status;
}

static enum status run(struct job *job, void *settings)
{
    return view_render(job, settings, (struct view_opening){0});
}

const struct command render_command = {
    .name = "render",
    .summary = "print one frame as text",
    .doc = "Print one frame of the viewer as text.\v"
           "KEYS are separated by blanks. Each is a key's name (Enter, Esc, Space, Tab, Up, PgDn, "
           "C-u), a mouse event at a column and row (Press:20,5, Drag:, Release:, WheelUp:, "
           "WheelDown:), or text to type.",
    .argp = &appearance_argp,
    .settings_size = sizeof(struct appearance),
    .needs_link_order = job_always,
    .keeps_replay = true,
    .run = run,
};
