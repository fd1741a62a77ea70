#include "base/text.h"
#include "cli/commands.h"
#include "cli/job.h"

#include <inttypes.h>

static void write_problems(const struct job *job, const void *unused, struct output *output)
{
    const struct trace *trace = job->trace;
    (void)unused;
    ARRAY_EACH (problem, trace->problems) {
        text_add_clean(&output->text, slice_of(trace_file_name(trace, problem->origin.file)));
        buffer_printf(&output->text, ":%" PRIu64 ": %s\n", problem->origin.line, problem->text);
    }
    for (enum anomaly_kind kind = 0; kind < ANOMALY_KINDS; kind++)
        if (trace->anomalies[kind].count > MOST_PROBLEMS)
            buffer_printf(&output->text, "and %s more: %s\n",
                          decimal_format_count(trace->anomalies[kind].count - MOST_PROBLEMS).text,
                          anomaly_description(kind));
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
    .run = run,
};
