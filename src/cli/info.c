#include "cli/commands.h"
#include "cli/job.h"
#include "report/summary.h"

static void write_summary(const struct job *job, const void *json, struct output *output)
{
    struct summary summary = {path_display_name(job->options.source.paths.at[0]),
                              buffer_text(&job->options.filter), job->selection,
                              counts_of(job->selection)};
    (*(const bool *)json ? summary_write_json : summary_write_text)(&output->text, &summary);
}

static enum status run(struct job *job, void *json)
{
    job_warn_of_request(job);
    return job_print(job, json, write_summary);
}

const struct command info_command = {
    .name = "info",
    .summary = "say what it holds, and what was odd",
    .doc = "Say what a trace holds, and what was odd in it.",
    .argp = &options_json_argp,
    .settings_size = sizeof(bool),
    .run = run,
};
