#include "cli/job.h"

static enum status load(struct job *job)
{
    struct filter_error err;
    job->trace = import_trace(PATHS_OF(job->options.paths), &job->options.import, &err.error);
    if (!job->trace)
        return report(STATUS_FAILED, "%s", err.error.message);
    if (job->options.has_replay_option && !job->trace->dialect)
        report_warning("this is no replay trace, so the replay options have no effect");
    job->selection = selection_new(job->trace, buffer_text(&job->options.filter), &err);
    if (!job->selection)
        return report(STATUS_USAGE, "%s",
                      filter_error_quote(&err, buffer_text(&job->options.filter)));
    return STATUS_DONE;
}

enum status job_run(const struct job_plan *plan, int argc, char **argv)
{
    struct job job = {0};
    enum status status = options_parse(&job.options, plan->argp, plan->settings, argc, argv);
    if (status == STATUS_DONE && plan->check)
        status = plan->check(&job.options, plan->settings);
    if (status == STATUS_DONE)
        status = load(&job);
    if (status == STATUS_DONE)
        status = plan->run(&job, plan->settings);
    selection_free(job.selection);
    trace_free(job.trace);
    options_free(&job.options);
    return status;
}

void job_warn_if_empty(const struct job *job)
{
    if (job->options.filter.length == 0)
        return;
    const char *advice = filter_advice(&job->selection->filter);
    struct census census = census_take(job->selection);
    bool empty = census_is_empty(&census);
    if (empty || (advice && census.states == 0))
        report_warning("the selection '%s' keeps %s%s%s", buffer_text(&job->options.filter),
                       empty ? "nothing" : "no state", advice ? ": " : "", advice ? advice : "");
}

void job_warn(const struct job *job)
{
    const struct problem *problem = trace_main_problem(job->trace);
    uint64_t count = trace_anomaly_count(job->trace);
    if (problem)
        report_warning("%s:%llu: %s%s%s%s", trace_file_name(job->trace, problem->origin.file),
                       (unsigned long long)problem->origin.line, problem->text,
                       count > 1 ? " (ranklane check lists all " : "",
                       count > 1 ? decimal_format_count(count).text : "", count > 1 ? ")" : "");
    job_warn_if_empty(job);
}

enum status job_print(const struct job *job, const void *settings,
                      void (*write)(const struct job *job, const void *settings,
                                    struct output *output))
{
    struct output output;
    struct error err;
    if (!output_open(&output,
                     &(struct destination){.path = "-", .inputs = PATHS_OF(job->trace->files)},
                     &err))
        return report(STATUS_FAILED, "%s", err.message);
    write(job, settings, &output);
    return output_close(&output, &err) ? STATUS_DONE : report(STATUS_FAILED, "%s", err.message);
}
