#include "cli/view.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/progress_line.h"
#include "import/format.h"
#include "ui/screen/terminal.h"
#include "ui/viewer.h"

#include <unistd.h>

/* The terminal is taken only once a load turns out to be long, so that errors do not flash it. */
static bool show_loading(void *context, struct progress_update update)
{
    struct view_settings *settings = context;
    if (!progress_meter_update(&settings->meter, update, monotonic_now()) ||
        !terminal_open(&(struct error){0}))
        return true;
    struct theme theme = appearance_theme(&settings->appearance, terminal_colors());
    return viewer_show_loading(&theme, &settings->meter, settings->path);
}

struct progress view_watch(const struct options *options, void *input)
{
    struct view_settings *settings = input;
    settings->meter = progress_meter_start(monotonic_now());
    settings->path = options->paths.at[0];
    return isatty(STDOUT_FILENO) ? (struct progress){show_loading, settings}
                                 : progress_line_start();
}

enum status view_run(struct job *job, const struct appearance *appearance,
                     struct view_opening opening)
{
    struct error err;
    struct buffer hint = {0};
    if (!terminal_open(&err))
        return report(STATUS_FAILED, "%s", err.message);
    struct app *app =
        appearance_open_app(job, appearance, terminal_colors(), terminal_size(), opening);
    job_add_hint(&hint, job);
    if (hint.length > 0 && app_pane(app)->note.length == 0)
        pane_note(app_pane(app), "%s", buffer_text(&hint));
    buffer_free(&hint);

    viewer_run(app, appearance->keys ? appearance->keys : "");
    terminal_close();
    if (app_is_analysing(app)) /* nobody should wait for work that is thrown away */
        _exit(STATUS_DONE);
    app_free(app);
    return STATUS_DONE;
}

static enum status run(struct job *job, void *settings)
{
    return (isatty(STDOUT_FILENO) ? view_run : view_render)(job, settings,
                                                            (struct view_opening){0});
}

static void complete_help(struct command_help *help)
{
    buffer_add_text(
        &help->doc,
        "Explore an MPI trace as a Gantt chart in the terminal; ? lists the keys.\nTRACE is ");
    for (size_t i = 0; import_formats[i]; i++)
        text_add_alternative(&help->doc, import_formats[i]->summary, i == 0,
                             !import_formats[i + 1]);
}

const struct command view_command = {
    .name = "view",
    .summary = "explore the trace in the terminal",
    .complete_help = complete_help,
    .doc = ". A text file may be compressed, and - is standard input.",
    .argp = &appearance_argp,
    .settings_size = sizeof(struct view_settings),
    .run = run,
    .watch = view_watch,
};
