#include "cli/appearance.h"
#include "cli/commands.h"
#include "cli/progress_line.h"
#include "ui/screen/terminal.h"
#include "ui/viewer.h"

#include <unistd.h>

struct settings {
    struct appearance appearance; /* first, since it is also the argp's input */
    struct meter meter;
    const char *path;
};

/* The terminal is taken only once a load turns out to be long, so that errors do not flash it. */
static bool show_loading(void *context, struct headway headway)
{
    struct settings *settings = context;
    if (!meter_update(&settings->meter, headway, meter_now()) || !terminal_open(&(struct error){0}))
        return true;
    struct theme theme = appearance_theme(&settings->appearance, terminal_colors());
    return viewer_show_loading(&theme, &settings->meter, settings->path);
}

static struct progress watch(const struct options *options, void *input)
{
    struct settings *settings = input;
    settings->meter = meter_start(meter_now());
    settings->path = options->paths.at[0];
    return isatty(STDOUT_FILENO) ? (struct progress){show_loading, settings}
                                 : progress_line_start();
}

static enum status run(struct job *job, void *settings)
{
    const struct appearance *appearance = settings;
    struct error err;
    if (!isatty(STDOUT_FILENO))
        return render_frame(job, settings);
    if (!terminal_open(&err))
        return report(STATUS_FAILED, "%s", err.message);
    struct view *view = appearance_view(job, appearance, terminal_colors(), terminal_size());
    viewer_run(view, appearance->keys ? appearance->keys : "");
    terminal_close();
    view_free(view);
    return STATUS_DONE;
}

enum status view_command(int argc, char **argv)
{
    struct argp argp = appearance_argp;
    argp.doc = "Explore an MPI trace as a Gantt chart in the terminal; ? lists the keys.\n"
               "TRACE is a Paje file or a SimGrid replay trace (an index, action files or their "
               "folder), plain or compressed; - is standard input.\v"
               "Commands (each has its own --help):\n"
               "  ranklane [view] TRACE   the viewer\n"
               "  ranklane render TRACE   one frame as text\n"
               "  ranklane info TRACE     what the trace holds, and what was odd in it\n"
               "  ranklane check TRACE    every problem, as FILE:LINE: message\n"
               "  ranklane export TRACE   a selection as a Paje trace or as CSV\n"
               "  ranklane diagnose TRACE  who kept whom waiting\n"
               "  ranklane stats TRACE     time by operation or rank, messages by pair\n"
               "  ranklane dump TRACE     the lines that pj_dump prints\n\n"
               "Exit status: 0 done, 1 the input or output failed, 2 bad usage.";
    struct settings settings = {0};
    return job_run(
        &(struct job_plan){.argp = &argp, .settings = &settings, .run = run, .watch = watch}, argc,
        argv);
}
