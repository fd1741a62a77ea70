
#include "cli/commands.h"
#include "cli/job.h"

static void write_problems(const struct job *job, const void *unused, struct output *output)
{
    const struct trace *trace = job->trace;
    (void)unused;
    ARRAY_EACH (problem, trace->problems) {
        trace_add_origin(&output->text, trace, problem->origin);
        buffer_printf(&output->text, ": %s\n", problem->text);
    }
    for (enum anomaly_kind kind = 0; kind < ANOMALY_KINDS; kind++)
        if (trace->anomalies[kind].count > MOST_PROBLEMS)
            buffer_printf(&output->text, "and %s more: %s\n",
                          decimal_format_count(trace->anomalies[kind].count - MOST_PROBLEMS).text,
                          trace->anomalies[kind].description);
}

static enum status run(struct job *job, void *unused)
{
    enum status status = job_print(job, unused, write_problems);
    return job->trace->problems.count > 0 ? STATUS_FAILED : status;
}

const struct command check_command = {
    .name = "check",
    .summary = "list every problem, with its line",
    .doc = "List every problem of a trace as FILE:LINE: message. The status is 1 if there is any.",
    .checks_all = true,
    .run = run,
};
