#include "cli/job.h"

#include "base/progress_meter.h"
#include "base/text.h"
#include "cli/command_line.h"
#include "cli/progress_line.h"
#include "cli/variant.h"
#include "cli/what_if.h"
#include "cli/window.h"

#include <sys/stat.h>
#include <unistd.h>

static struct trace *import(const struct command *command, void *settings,
                            const struct options *options, struct error *err)
{
    struct import_options import = options->import;
    struct filter filter;
    filter_parse(&filter, buffer_text(&options->filter),
                 &(struct filter_error){0}); /* it was checked */
    bool needs_all = options->what_ifs.count > 0 || filter_has(&filter, TERM_ITERATION);
    const struct destination *destination =
        command->copies_to ? command->copies_to(settings) : NULL;
    char *scratch_folder = destination ? output_scratch_folder(destination) : NULL;
    import.needed = destination && !needs_all ? &filter : NULL;
    import.scratch_folder = scratch_folder;
    import.checks_all = command->checks_all;
    import.progress = command->watch ? command->watch(options, settings) : progress_line_start();
    struct trace *trace = import_trace(PATHS_OF(options->paths), &import, err);
    progress_line_clear();
    filter_free(&filter);
    free(scratch_folder);
    return trace;
}

bool job_always_analyses(const void *settings)
{
    (void)settings;
    return true;
}

static bool needs_analysis(const struct job *job, const struct command *command,
                           const void *settings)
{
    return job->options.what_ifs.count > 0 || (command->analyses && command->analyses(settings));
}

void job_warn_of_idle_options(const struct job *job)
{
    const struct import_options *import = &job->options.import;
    if (job->options.has_replay_option && !trace_can_be_replayed(job->trace))
        report_warning("this is no replay trace, so the replay options have no effect");
    if (job->trace->first_input > 0 && (import->has_unit || import->no_repair))
        report_warning("--time-unit and --no-repair have no effect on a .lanes file; give them "
                       "when it is written");
}

enum status job_load(struct job *job, const struct command *command, void *settings)
{
    struct error err;
    time_ns start = monotonic_now();
    job->trace = import(command, settings, &job->options, &err);
    job->load_time = monotonic_now() - start;
    if (!job->trace)
        return report(STATUS_FAILED, "%s%s", job->title ? job->title : "", err.message);
    if (needs_analysis(job, command, settings) && window_fit_job(job) != STATUS_DONE)
        return STATUS_FAILED;
    return job_select(job);
}

enum status job_select(struct job *job)
{
    struct filter_error err;
    const char *title = job->title ? job->title : "";
    if (!what_if_apply(job->trace, &job->options, (struct progress){0}, &err.error))
        return report(STATUS_USAGE, "%s%s", title, err.error.message);
    job_warn_of_idle_options(job);
    job->selection = selection_new(job->trace, buffer_text(&job->options.filter), &err);
    if (!job->selection)
        return report(STATUS_USAGE, "%s%s", title,
                      filter_error_quote(&err, buffer_text(&job->options.filter)));
    return STATUS_DONE;
}

void job_free(struct job *job)
{
    selection_free(job->selection);
    trace_free(job->trace);
    options_free(&job->options);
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
    job_free(&job);
    free(settings);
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

void job_warn_if_empty(const struct job *job)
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

static void offer_file(struct buffer *out, const char *trace, const char *option, const char *name)
{
    struct stat status;
    bool is_folder = stat(trace, &status) == 0 && S_ISDIR(status.st_mode);
    int length = is_folder ? (int)strlen(trace) : (int)(basename(trace) - trace);
    char *path = text_printf("%.*s%s%s", length, trace,
                             length > 0 && trace[length - 1] != '/' ? "/" : "", name);
    if (strcmp(trace, "-") != 0 && stat(path, &status) == 0 && S_ISREG(status.st_mode)) {
        buffer_add_text(out,
                        out->length == 0 ? "To replay with what lies beside the trace, add" : "");
        command_line_add_option(out, option, path);
    }
    free(path);
}

static void add_replay_hint(struct buffer *out, const struct job *job)
{
    const struct replay_options *replay = &job->options.import.replay;
    if (!trace_can_be_replayed(job->trace))
        return;
    if (!replay->platform)
        offer_file(out, job->options.paths.at[0], "--platform", "platform.xml");
    if ((replay->platform || out->length > 0) && !replay->hostfile && !replay->deployment)
        offer_file(out, job->options.paths.at[0], "--hostfile", "hostfile");
}

static void add_lanes_hint(struct buffer *out, const struct job *job)
{
    const time_ns slow = (time_ns)1000 * 1000 * 1000;
    if (job->load_time >= slow && job->trace->first_input == 0 && !job->trace->partial &&
        variant_can_read_again(job, &(struct error){0})) {
        buffer_add_text(out, "To reopen this at once: ");
        command_line_add_conversion(out, &job->options);
    }
}

void job_add_viewer_hint(struct buffer *out, const struct job *job)
{
    add_replay_hint(out, job);
    if (out->length == 0)
        add_lanes_hint(out, job);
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
    if (job->options.what_ifs.count > 0 && job->trace->doubt)
        report_warning("%s", job->trace->doubt);
    buffer_clear(&text);
    add_replay_hint(&text, job);
    if (text.length > 0)
        report(STATUS_DONE, "hint: %s", buffer_text(&text));
    buffer_clear(&text);
    if (isatty(STDERR_FILENO) && !job->is_being_converted)
        add_lanes_hint(&text, job);
    if (text.length > 0)
        report(STATUS_DONE, "hint: %s", buffer_text(&text));
    buffer_free(&text);
    job_warn_if_empty(job);
}

struct waits *job_find_waits(const struct job *job)
{
    struct waits *waits = waits_find(job->trace, progress_line_start());
    progress_line_clear();
    return waits;
}

enum status job_print(const struct job *job, const void *settings,
                      void (*write)(const struct job *job, const void *settings,
                                    struct output *output))
{
    struct output output;
    struct error err;
    struct destination destination = {.path = "-", .inputs = trace_inputs(job->trace)};
    destination.progress = progress_line_for(&destination);
    if (!output_open(&output, &destination, &err))
        return report(STATUS_FAILED, "%s", err.message);
    write(job, settings, &output);
    bool closed = output_close(&output, &err);
    progress_line_clear();
    return closed ? STATUS_DONE : report(STATUS_FAILED, "%s", err.message);
}

static void write_text(const struct job *job, const void *text, struct output *output)
{
    (void)job;
    buffer_add(&output->text, buffer_slice(text));
}

enum status job_print_text(const struct job *job, const struct buffer *text)
{
    return job_print(job, text, write_text);
}
