#include "ui/viewer.h"

#include "base/text.h"
#include "model/lanes/lanes.h"
#include "ui/control/arrivals.h"
#include "ui/dispatch.h"
#include "ui/draw.h"
#include "ui/paint/progress.h"
#include "ui/panels/panel.h"
#include "ui/screen/terminal.h"

#include <errno.h>
#include <sys/eventfd.h>
#include <wordexp.h>

struct session {
    struct app *app;
    struct grid grid;
    struct progress_meter meter;
};

static bool show_progress(void *context, struct progress_update update)
{
    struct session *session = context;
    if (!progress_meter_update(&session->meter, update, monotonic_now()))
        return true;
    paint_progress(&session->grid, &session->app->theme, &session->meter, "", "Esc stops");
    terminal_show(&session->grid);
    return !terminal_asks_to_stop();
}

static void handle(void *context, struct input_event event)
{
    struct session *session = context;
    session->meter = progress_meter_start(monotonic_now());
    lanes_check_open_files();
    dispatch_event(session->app, event);
}

/* A job that is stuck opens on who waits for whom, unless the user has already gone elsewhere. */
static void advance(struct app *app, int wake)
{
    extern const struct panel stuck_panel;
    ARRAY_EACH (document, app->documents)
        document_advance(*document, wake);
    if (!app->is_touched && stuck_panel.applies(app_pane(app)))
        panel_open(app_pane(app), &stuck_panel);
}

/* The variable may hold options too. The path begins with a slash, so it cannot pass for one. */
static void edit(struct app *app)
{
    const char *editor = getenv("VISUAL");
    editor = editor && *editor ? editor : getenv("EDITOR");
    ARRAY(char *) arguments = {0};
    wordexp_t words = {0};
    char *line = text_printf("+%zu", app->edit.line);
    int failure = EINVAL;
    editor = editor && *editor ? editor : "vi";
    if (wordexp(editor, &words, WRDE_NOCMD) == 0 && words.we_wordc > 0) {
        for (size_t i = 0; i < words.we_wordc; i++)
            ARRAY_PUSH(arguments, words.we_wordv[i]);
        ARRAY_PUSH(arguments, line);
        ARRAY_PUSH(arguments, app->edit.path);
        ARRAY_PUSH(arguments, NULL);
        failure = terminal_lend(arguments.at);
    }
    if (failure != 0)
        pane_warn(app_pane(app), "Cannot run the editor: %s. $EDITOR names it.", strerror(failure));
    app_look_for_sources(app, NULL);
    wordfree(&words);
    ARRAY_FREE(arguments);
    memory_free(line);
    memory_free(app->edit.path);
    app->edit.path = NULL;
}

void viewer_draw(struct app *app, struct grid *grid, int wake)
{
    advance(app, wake);
    draw_prepare(app);
    click_targets targets = draw_paint(grid, app);
    ARRAY_FREE(app->targets);
    app->targets = targets;
    lanes_check_open_files();
}

/* Keys that are played beforehand find a small trace analysed, as typed ones would. */
static void settle(struct app *app, int wake, const char *keys)
{
    if (keys[0] != '\0')
        advance(app, wake);
}

void viewer_run(struct app *app, const char *keys)
{
    struct session session = {.app = app};
    grid_reset(&session.grid, app->width, app->height, app->theme.glyph_set == GLYPHS_ASCII);
    app_set_progress(app, (struct progress){show_progress, &session});
    if (app->wake < 0)
        app->wake = eventfd(0, EFD_CLOEXEC);
    arrivals_note_end(app_pane(app));
    settle(app, app->wake, keys);
    event_play(keys, handle, &session);
    bool going = true;
    while (going && !app->quit) {
        if (app->edit.path)
            edit(app);
        struct box size = terminal_size();
        app_resize(app, size.width, size.height);
        time_ns start = monotonic_now();
        session.meter = progress_meter_start(start);
        bool has_grown = arrivals_take(app);
        viewer_draw(app, &session.grid, app->wake);
        if (has_grown && app->documents.at[0]->feed)
            feed_charge(app->documents.at[0]->feed, monotonic_now() - start);
        terminal_show(&session.grid);
        if (app->clipboard.length > 0)
            terminal_copy(buffer_slice(&app->clipboard));
        buffer_clear(&app->clipboard);
        going = !app->quit && terminal_wait(app->wake, handle, &session);
    }
    app_set_progress(app, (struct progress){0});
    grid_free(&session.grid);
}

void viewer_play(struct app *app, const char *keys, struct grid *grid)
{
    settle(app, -1, keys);
    event_play(keys, dispatch_event, app);
    viewer_draw(app, grid, -1);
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
