#include "base/text.h"
#include "cli/commands.h"
#include "cli/compare_options.h"
#include "cli/progress_line.h"
#include "cli/save.h"
#include "report/comparison_report.h"
#include "report/trials_report.h"
#include "ui/panels/panel.h"

#include <unistd.h>

struct compared {
    struct job jobs[RUNS]; /* they borrow the options of the command */
    struct buffer names[RUNS];
};

static bool wants_frame(const struct compare_settings *settings)
{
    const struct appearance *appearance = &settings->view.appearance;
    return !isatty(STDOUT_FILENO) && (appearance->width > 0 || appearance->keys);
}

bool compare_wants_viewer(const struct compare_settings *settings)
{
    return !compare_wants_report(settings) && !settings->figure.destination.path &&
           (isatty(STDOUT_FILENO) || wants_frame(settings));
}

enum status compare_show(struct job *job, const struct compare_settings *settings,
                         struct view_opening opening)
{
    return (wants_frame(settings) ? view_render : view_run)(job, &settings->view.appearance,
                                                            opening);
}

static void open_algorithms(struct app *app, void *settings)
{
    extern const struct panel algorithms_panel;
    app_pane(app)->document->tried_key = ((struct compare_settings *)settings)->tried_key;
    panel_open(app_pane(app), &algorithms_panel);
}

static enum status try_algorithms(struct job *job, struct compare_settings *settings)
{
    trial_list trials = {0};
    struct error err;
    enum status status = job_load(job, &compare_command, settings);
    if (status != STATUS_DONE)
        return status;
    if (compare_wants_viewer(settings) && run_can_be_simulated(job->run))
        return compare_show(job, settings, (struct view_opening){open_algorithms, settings});
    job_warn(job);
    bool is_done = trials_run(job->run, settings->tried_key, progress_line_start(), &trials, &err);
    progress_line_clear();
    if (!is_done)
        return report(run_can_be_simulated(job->run) ? STATUS_FAILED : STATUS_USAGE, "--try: %s",
                      err.message);
    struct buffer text = {0};
    (settings->json ? trials_report_write_json : trials_report_write_text)(&text, &trials,
                                                                           job->trace);
    status = job_print_text(job, &text);
    buffer_free(&text);
    trials_free(&trials);
    return status;
}

static enum status predict_second(struct compared *runs, struct compare_settings *settings)
{
    struct job *second = &runs->jobs[RUN_B];
    const struct run_source *source = &second->options.source;
    struct error err;
    struct run *first = runs->jobs[RUN_A].run;
    if (source->what_ifs.count == 0 && trace_can_be_replayed(first->trace))
        return report(STATUS_USAGE, "name a second trace, or give --what-if or --try");
    struct run *run =
        run_derive(first, source, compare_command.watch(&second->options, settings), &err);
    progress_line_clear();
    return run ? job_select(second, run)
               : report(err.blames_option ? STATUS_USAGE : STATUS_FAILED, "%s", err.message);
}

/* Only the second run has the changes of --what-if. Without any, one trace is set against its own
 * simulation. */
static enum status load_run(struct compared *runs, int run, const struct job *job,
                            struct compare_settings *settings)
{
    struct job *own = &runs->jobs[run];
    struct run_source *source = &own->options.source;
    bool is_prediction = run == RUN_B && job->options.source.paths.count == 1;
    own->options = job->options;
    own->options.has_replay_option = false; /* it is enough if one of the two is a replay */
    own->title = run == RUN_A ? "the first trace: " : is_prediction ? "" : "the second trace: ";
    if (run == RUN_A && source->paths.count == 1 && source->what_ifs.count == 0)
        source->import.replay = (struct replay_options){0};
    source->paths.at += run == RUN_A ? 0 : source->paths.count - 1;
    source->paths.count = 1;
    source->what_ifs.count = run == RUN_A ? 0 : source->what_ifs.count;
    if (source->what_ifs.count > 0)
        buffer_add_text(&runs->names[run],
                        is_prediction ? "The prediction" : "The prediction for ");
    else if (is_prediction)
        buffer_add_text(&runs->names[run], "The simulation");
    if (is_prediction)
        return predict_second(runs, settings);
    text_add_clean(&runs->names[run], slice_of(path_display_name(source->paths.at[0])));
    return job_load(own, &compare_command, settings);
}

static void open_second(struct app *app, void *second)
{
    if (!isatty(STDOUT_FILENO))
        job_warn(second);
    app_open_second(app, ((struct job *)second)->run);
    job_let_go(second);
}

static enum status save_figure(const struct compared *runs, struct compare_settings *settings)
{
    struct export_request *request = &settings->figure;
    struct buffer titles[RUNS] = {0};
    ARRAY(const char *) inputs = {0};
    for (int run = RUN_A; run < RUNS; run++) {
        const struct job *job = &runs->jobs[run];
        run_add_title(&titles[run], job->trace, buffer_text(&runs->names[run]),
                      span_length(job->trace->span));
        for (size_t i = 0; i < trace_inputs(job->trace).count; i++)
            ARRAY_PUSH(inputs, trace_inputs(job->trace).at[i]);
    }
    struct figure_options second = {.title = buffer_text(&titles[RUN_B]),
                                    .waits = job_find_waits(&runs->jobs[RUN_B]),
                                    .source = &runs->jobs[RUN_B].run->source};
    request->options.figure.source = &runs->jobs[RUN_A].run->source;
    request->options.source_folders = PATHS_OF(runs->jobs[RUN_A].options.source_folders);
    request->options.figure.waits = job_find_waits(&runs->jobs[RUN_A]);
    request->destination.inputs = PATHS_OF(inputs);
    request->options.trace_palette = settings->view.appearance.palette == PALETTE_TRACE;
    request->options.figure.show = (enum show)settings->view.appearance.show;
    request->options.figure.title = buffer_text(&titles[RUN_A]);
    request->options.figure.second = runs->jobs[RUN_B].selection;
    request->options.figure.second_options = &second;
    enum status status =
        save_file(runs->jobs[RUN_A].selection, request, &(struct export_result){0});
    *request = (struct export_request){0};
    buffer_free(&titles[RUN_A]);
    buffer_free(&titles[RUN_B]);
    ARRAY_FREE(inputs);
    return status;
}

/* A run that did not finish would pass for a fast one. */
static enum status check_limit(const struct comparison *comparison, double limit)
{
    if (comparison->doubt.length > 0)
        return report(STATUS_FAILED, "--fail-above cannot tell which run is faster, because %s",
                      buffer_text(&comparison->doubt));
    if (comparison_slowdown(comparison) <= limit)
        return STATUS_DONE;
    return report(STATUS_FAILED,
                  "the second run takes %+.2f%% against the first, and the limit is %+g%%",
                  100 * comparison_slowdown(comparison), 100 * limit);
}

static enum status print_report(const struct compared *runs,
                                const struct compare_settings *settings)
{
    const char *const names[RUNS] = {buffer_text(&runs->names[RUN_A]),
                                     buffer_text(&runs->names[RUN_B])};
    struct diagnosis *diagnoses[RUNS];
    struct buffer text = {0};
    for (int run = RUN_A; run < RUNS; run++)
        diagnoses[run] = job_diagnose(&runs->jobs[run]);
    struct comparison *comparison =
        comparison_new(diagnoses[RUN_A], diagnoses[RUN_B], progress_line_start());
    progress_line_clear();
    (settings->json ? comparison_report_write_json
                    : comparison_report_write_text)(&text, comparison, names);
    enum status status = job_print_text(&runs->jobs[RUN_A], &text);
    if (status == STATUS_DONE && settings->has_limit)
        status = check_limit(comparison, settings->limit);
    comparison_free(comparison);
    for (int run = RUN_A; run < RUNS; run++)
        diagnosis_free(diagnoses[run]);
    buffer_free(&text);
    return status;
}

static enum status present(struct compared *runs, const struct job *job,
                           struct compare_settings *settings)
{
    bool has_figure = settings->figure.destination.path != NULL;
    if (job->options.has_replay_option && !run_can_be_simulated(runs->jobs[RUN_A].run) &&
        !run_can_be_simulated(runs->jobs[RUN_B].run))
        report_warning(
            "neither is a replay trace, so the replay options have no effect without --platform");
    if (compare_wants_viewer(settings))
        return compare_show(&runs->jobs[RUN_A], settings,
                            (struct view_opening){open_second, &runs->jobs[RUN_B]});
    if (job->options.source.paths.count > 1)
        job_warn(&runs->jobs[RUN_A]);
    job_warn(&runs->jobs[RUN_B]);
    enum status status = has_figure ? save_figure(runs, settings) : STATUS_DONE;
    return status == STATUS_DONE && (!has_figure || compare_wants_report(settings))
               ? print_report(runs, settings)
               : status;
}

static enum status run(struct job *job, void *input)
{
    struct compare_settings *settings = input;
    struct compared runs = {0};
    if (settings->tries)
        return try_algorithms(job, settings);
    if (job->options.source.paths.count > RUNS)
        return compare_study(job, settings);
    enum status status = load_run(&runs, RUN_A, job, settings);
    if (status == STATUS_DONE)
        status = load_run(&runs, RUN_B, job, settings);
    if (status == STATUS_DONE)
        status = present(&runs, job, settings);
    for (int each = RUN_A; each < RUNS; each++) {
        job_let_go(&runs.jobs[each]);
        buffer_free(&runs.names[each]);
    }
    return status;
}

static struct progress watch(const struct options *options, void *settings)
{
    return compare_wants_viewer(settings) ? view_watch(options, settings) : progress_line_start();
}

static bool needs_link_order(const void *settings)
{
    return compare_wants_viewer(settings);
}

const struct command compare_command = {
    .name = "compare",
    .summary = "set two runs side by side, or study how more of them scale",
    .complete_help = compare_complete_help,
    .doc = "Compare two runs, A and B: as two panes in a terminal, and otherwise as a report. With "
           "--what-if, B is re-timed; if only one trace is named, B is its prediction or its "
           "simulation. Three runs or more, of one program at several sizes, are a scaling study.\v"
           "Examples:\n  ranklane compare before.paje after.otf2 --fail-above 5%\n"
           "  ranklane compare run --what-if 'scale:0.5 rank:7'\n"
           "  ranklane compare run --platform cluster.xml --try smpi/allreduce\n"
           "  ranklane compare run-16 run-64 run-256",
    .argp = &compare_argp,
    .settings_size = sizeof(struct compare_settings),
    .check = compare_check,
    .loads_itself = true,
    .needs_link_order = needs_link_order,
    .keeps_replay = true,
    .run = run,
    .watch = watch,
};
