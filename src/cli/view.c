#include "cli/view.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/progress_line.h"
#include "import/format.h"
#include "ui/control/arrivals.h"
#include "ui/screen/terminal.h"
#include "ui/viewer.h"

#include <errno.h>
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
    settings->path = options->source.paths.at[0];
    return isatty(STDOUT_FILENO) ? (struct progress){show_loading, settings}
                                 : progress_line_start();
}

/* The job lets go of its run, so that one which the viewer replaces is freed. */
static struct app *open_on_terminal(struct job *job, const struct appearance *appearance,
                                    struct view_opening opening)
{
    struct error err;
    if (!terminal_open(&err)) {
        report(STATUS_FAILED, "%s", err.message);
        return NULL;
    }
    struct app *app =
        appearance_open_app(job, appearance, terminal_colors(), terminal_size(), opening);
    job_let_go(job);
    return app;
}

enum status view_run(struct job *job, const struct appearance *appearance,
                     struct view_opening opening)
{
    struct app *app = open_on_terminal(job, appearance, opening);
    if (!app)
        return STATUS_FAILED;
    viewer_run(app, appearance->keys ? appearance->keys : "");
    terminal_close();
    if (app_is_busy(app)) /* nobody should wait for work that is thrown away */
        _exit(STATUS_DONE);
    app_free(app);
    return STATUS_DONE;
}

struct arriving {
    struct feed *feed;
    struct feed_news first;
};

static void start_arrivals(struct app *app, void *context)
{
    const struct arriving *arriving = context;
    arrivals_start(app, arriving->feed, &arriving->first);
}

/* It returns only if the load has ended. */
static enum status run_while_loading(struct job *job, const struct appearance *appearance,
                                     struct arriving *arriving)
{
    job->run = arriving->first.run;
    job->selection = job->run ? run_select(job->run, buffer_text(&job->options.filter),
                                           (struct progress){0}, &(struct filter_error){0})
                              : NULL;
    if (!job->selection) {
        run_release(job->run);
        job->run =
            run_of_trace(import_nothing(job->options.source.paths.at[0]), &job->options.source);
    }
    struct app *app =
        open_on_terminal(job, appearance, (struct view_opening){start_arrivals, arriving});
    if (!app)
        _exit(STATUS_FAILED);
    viewer_run(app, appearance->keys ? appearance->keys : "");
    terminal_close();
    struct feed_news last = feed_take(arriving->feed, false);
    if (last.status.phase == FEED_FAILED)
        _exit((int)report(STATUS_FAILED, "%s", last.message.message));
    if (!app->documents.at[0]->trace->partial)
        job_warn_of_idle_options(&job->options, app->documents.at[0]->trace);
    if (app_is_busy(app))
        _exit(STATUS_DONE);
    app_free(app);
    return STATUS_DONE;
}

static enum status run_on_feed(struct job *job, const struct appearance *appearance,
                               struct feed *feed)
{
    feed_await_first(feed);
    struct arriving arriving = {feed, feed_take(feed, true)};
    if (arriving.first.status.phase == FEED_FAILED)
        return report(STATUS_FAILED, "%s", arriving.first.message.message);
    if (arriving.first.status.phase != FEED_DONE)
        return run_while_loading(job, appearance, &arriving);
    enum status status = job_select(job, arriving.first.run);
    return status == STATUS_DONE ? view_run(job, appearance, (struct view_opening){0}) : status;
}

/* These options speak of the whole run. */
static const char *option_needing_whole_run(const struct options *options,
                                            const struct appearance *appearance)
{
    struct filter filter;
    filter_parse(&filter, buffer_text(&options->filter), &(struct filter_error){0});
    bool reads_facts = filter_reads_facts(&filter);
    filter_free(&filter);
    return options->source.what_ifs.count > 0 ? "--what-if"
           : options->source.step             ? "--step"
           : appearance->view                 ? "--view"
           : reads_facts                      ? "a filter by iter:, comm: or site:"
                                              : NULL;
}

static enum status check(const struct options *options, void *input)
{
    const struct view_settings *settings = input;
    const char *obstacle = option_needing_whole_run(options, &settings->appearance);
    obstacle = options->source.import.replay.platform ? "--platform" : obstacle;
    if (settings->follows && !isatty(STDOUT_FILENO))
        return report(STATUS_USAGE, "--follow needs a terminal");
    if (settings->follows && obstacle)
        return report(STATUS_USAGE, "--follow cannot go with %s, which needs the whole run",
                      obstacle);
    const char *path = options->source.paths.at[0];
    if (settings->follows && strcmp(path, "-") != 0 && access(path, F_OK) != 0)
        return report(STATUS_FAILED, "%s: %s", path, strerror(errno));
    return STATUS_DONE;
}

static enum status load_first(struct job *job, struct view_settings *settings)
{
    enum status status = job_load(job, &view_command, settings);
    if (status != STATUS_DONE)
        return status;
    return (isatty(STDOUT_FILENO) ? view_run : view_render)(job, &settings->appearance,
                                                            (struct view_opening){0});
}

static enum status run(struct job *job, void *input)
{
    struct view_settings *settings = input;
    if (!isatty(STDOUT_FILENO) || option_needing_whole_run(&job->options, &settings->appearance) ||
        (settings->appearance.keys && !settings->follows))
        return load_first(job, settings);
    struct feed *feed = feed_start(&job->options.source, settings->follows);
    if (!feed)
        return settings->follows
                   ? report(STATUS_FAILED,
                            "--follow needs a thread, and the system has none to give")
                   : load_first(job, settings);
    enum status status = run_on_feed(job, &settings->appearance, feed);
    feed_free(feed);
    return status;
}

enum { KEY_FOLLOW = 0x600 };

static const struct argp_option own_options[] = {
    {.name = "follow",
     .key = KEY_FOLLOW,
     .doc = "Keep reading a recording, a Paje file or a pipe as it grows"},
    {0},
};

static error_t parse(int key, char *value, struct argp_state *state)
{
    if (key != KEY_FOLLOW)
        return appearance_argp.parser(key, value, state);
    ((struct view_settings *)state->input)->follows = true;
    return 0;
}

static const struct argp argp = {.options = own_options, .parser = parse};

static void complete_help(struct command_help *help)
{
    command_help_add_options(help, appearance_argp.options);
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
    .argp = &argp,
    .settings_size = sizeof(struct view_settings),
    .check = check,
    .loads_itself = true,
    .needs_link_order = job_always,
    .keeps_replay = true,
    .run = run,
    .watch = view_watch,
};
