#include "cli/job.h"

#include "base/progress_meter.h"
#include "base/text.h"
#include "cli/progress_line.h"
#include "workspace/command_line.h"

#include <unistd.h>

static struct run *read_run(const struct options *options, const struct command *command,
                            const void *settings, struct progress progress, struct error *err)
{
    struct run_source source = options->source;
    struct filter filter;
    filter_parse(&filter, buffer_text(&options->filter),
                 &(struct filter_error){0}); /* it was checked */
    source.import.needs_end_keys = command->needs_end_keys && command->needs_end_keys(settings);
    bool needs_all = source.what_ifs.count > 0 || source.import.replay.platform || source.step ||
                     filter_has(&filter, TERM_ITERATION) ||
                     (source.import.needs_end_keys && filter_has(&filter, TERM_PEER));
    const struct destination *destination =
        command->copies_to ? command->copies_to(settings) : NULL;
    if (destination)
        output_spill_beside(destination);
    source.import.needed = destination && !needs_all ? &filter : NULL;
    source.import.is_copied_out = destination != NULL;
    source.import.skips_link_order =
        !command->needs_link_order || !command->needs_link_order(settings);
    source.import.checks_all = command->checks_all;
    struct run *run = run_read(&source, command->keeps_replay, progress, err);
    filter_free(&filter);
    return run;
}

bool job_always(const void *settings)
{
    (void)settings;
    return true;
}

void job_warn_of_idle_options(const struct options *options, const struct trace *trace)
{
    const struct import_options *import = &options->source.import;
    if (options->has_replay_option && !trace_can_be_replayed(trace) && !import->replay.platform)
        report_warning(
            "this is no replay trace, so the replay options have no effect without --platform");
    else if (import->replay.internals && !trace_can_be_replayed(trace))
        report_warning("--internals has no effect on a recorded run");
    if (trace->first_input > 0 && (import->has_unit || import->no_repair))
        report_warning("--time-unit and --no-repair have no effect on a .lanes file; give them "
                       "when it is written");
}

enum status job_load(struct job *job, const struct command *command, void *settings)
{
    struct error err;
    struct progress progress =
        command->watch ? command->watch(&job->options, settings) : progress_line_start();
    struct run *run = read_run(&job->options, command, settings, progress, &err);
    run = run_replace_by_prediction(run, &job->options.source, progress, &err);
    progress_line_clear();
    return run ? job_select(job, run)
               : report(err.blames_option ? STATUS_USAGE : STATUS_FAILED, "%s%s",
                        job->title ? job->title : "", err.message);
}

enum status job_select(struct job *job, struct run *run)
{
    struct filter_error err;
    const char *filter = buffer_text(&job->options.filter);
    job->run = run;
    job->trace = run->trace;
    job_warn_of_idle_options(&job->options, run->trace);
    job->selection = run_select(run, filter, progress_line_start(), &err);
    bool lacks_steps = job->selection && run->source.step &&
                       run_need(run, RUN_FACTS, progress_line_start()) &&
                       run->analysis.facts->iterations.count == 0;
    progress_line_clear();
    if (lacks_steps)
        return report(STATUS_USAGE, "%s--step '%s' finds no call or function that a rank repeats",
                      job->title ? job->title : "", run->source.step);
    return job->selection ? STATUS_DONE
                          : report(STATUS_USAGE, "%s%s", job->title ? job->title : "",
                                   filter_error_quote(&err, filter));
}

void job_let_go(struct job *job)
{
    selection_free(job->selection);
    run_release(job->run);
    job->selection = NULL;
    job->run = NULL;
    job->trace = NULL;
}

void command_help_add_options(struct command_help *help, const struct argp_option *options)
{
    help->options.count--;
    for (const struct argp_option *option = options; option && (option->name || option->doc);
         option++)
        ARRAY_PUSH(help->options, *option);
    ARRAY_PUSH(help->options, (struct argp_option){0});
}

struct command_help command_help_make(const struct command *command)
{
    struct command_help help = {0};
    ARRAY_PUSH(help.options, (struct argp_option){0});
    command_help_add_options(&help, command->argp ? command->argp->options : NULL);
    if (command->complete_help)
        command->complete_help(&help);
    buffer_add_text(&help.doc, command->doc);
    return help;
}

void command_help_free(struct command_help *help)
{
    buffer_free(&help->doc);
    ARRAY_FREE(help->options);
    buffer_free(&help->choices);
}

enum status job_run(const struct command *command, int argc, char **argv)
{
    struct job job = {0};
    void *settings = memory_zeroed(1, MAX(command->settings_size, 1));
    struct argp argp = command->argp ? *command->argp : (struct argp){0};
    struct command_help help = command_help_make(command);
    argp.doc = buffer_text(&help.doc);
    argp.options = help.options.at;
    enum status status = options_parse(&job.options, &argp, settings, argc, argv);
    command_help_free(&help);
    if (status == STATUS_DONE && command->check)
        status = command->check(&job.options, settings);
    if (status == STATUS_DONE && !command->loads_itself)
        status = job_load(&job, command, settings);
    if (status == STATUS_DONE)
        status = command->run(&job, settings);
    job_let_go(&job);
    options_free(&job.options);
    memory_free(settings);
    return status;
}

/* The likely reason why a selection keeps no state, if there is one. */
static void add_advice(struct buffer *out, const struct selection *selection)
{
    const struct trace *trace = selection->trace;
    const char *advice = filter_advice(&selection->filter);
    if (advice)
        buffer_printf(out, ": %s", advice);
    else if (selection->window.from > trace->span.to || selection->window.to < trace->span.from)
        buffer_printf(out, ": the trace runs from %s to %s, and a bare number is seconds",
                      time_format_exact(trace->span.from).text,
                      time_format_exact(trace->span.to).text);
    else if (filter_has(&selection->filter, TERM_RANK) && count_ranks(trace, NULL) == 0)
        buffer_add_text(out, ": the trace has no ranks, so pick its lanes with --container");
}

static void warn_if_empty(const struct job *job)
{
    if (job->options.filter.length == 0)
        return;
    struct buffer advice = {0};
    struct counts counts = counts_of(job->selection);
    bool empty = counts_is_empty(&counts);
    if (counts.states == 0)
        add_advice(&advice, job->selection);
    if (empty || advice.length > 0)
        report_warning("the selection '%s' keeps %s%s", buffer_text(&job->options.filter),
                       empty ? "nothing" : "no state", buffer_text(&advice));
    buffer_free(&advice);
}

void job_warn_of_request(const struct job *job)
{
    if (job->options.source.what_ifs.count > 0 && job->trace->doubt)
        report_warning("%s", job->trace->doubt);
    warn_if_empty(job);
}

void job_warn(const struct job *job)
{
    const struct problem *problem = trace_main_problem(job->trace);
    uint64_t count = trace_anomaly_count(job->trace);
    struct buffer text = {0};
    if (problem) {
        trace_add_origin(&text, job->trace, problem->origin);
        buffer_printf(&text, ": %s", problem->text);
        if (count > 1)
            buffer_printf(&text, " (ranklane check lists all %s)",
                          decimal_format_count(count).text);
        report_warning("%s", buffer_text(&text));
    }
    buffer_clear(&text);
    command_line_add_replay_hint(&text, job->run);
    if (text.length > 0)
        report(STATUS_DONE, "hint: %s", buffer_text(&text));
    buffer_clear(&text);
    if (isatty(STDERR_FILENO) && !job->is_being_converted)
        command_line_add_lanes_hint(&text, job->run);
    if (text.length > 0)
        report(STATUS_DONE, "hint: %s", buffer_text(&text));
    buffer_free(&text);
    job_warn_of_request(job);
}

const struct waits *job_find_waits(const struct job *job)
{
    run_need(job->run, RUN_WAITS, progress_line_start());
    progress_line_clear();
    return job->run->analysis.waits;
}

struct diagnosis *job_diagnose(const struct job *job)
{
    const struct waits *waits = job_find_waits(job);
    struct diagnosis *diagnosis = diagnosis_new(waits, job->selection, progress_line_start());
    progress_line_clear();
    return diagnosis;
}

static enum status print(const struct job *job, struct paths inputs, const void *settings,
                         void (*write)(const struct job *job, const void *settings,
                                       struct output *output))
{
    struct output output;
    struct error err;
    struct destination destination = {.path = "-", .inputs = inputs};
    destination.progress = progress_line_for(&destination);
    if (!output_open(&output, &destination, &err))
        return report(STATUS_FAILED, "%s", err.message);
    write(job, settings, &output);
    bool closed = output_close(&output, &err);
    progress_line_clear();
    return closed ? STATUS_DONE : report(STATUS_FAILED, "%s", err.message);
}

enum status job_print(const struct job *job, const void *settings,
                      void (*write)(const struct job *job, const void *settings,
                                    struct output *output))
{
    return print(job, trace_inputs(job->trace), settings, write);
}

static void write_text(const struct job *job, const void *text, struct output *output)
{
    (void)job;
    buffer_add(&output->text, buffer_slice(text));
}

enum status print_text(struct paths inputs, const struct buffer *text)
{
    return print(NULL, inputs, text, write_text);
}

enum status job_print_text(const struct job *job, const struct buffer *text)
{
    return print_text(trace_inputs(job->trace), text);
}
