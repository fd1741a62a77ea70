#include "cli/commands.h"
#include "cli/job.h"
#include "export/summary.h"

enum { KEY_JSON = 0x200 };

static const struct argp_option options[] = {
    {"json", KEY_JSON, NULL, 0, "Print one JSON object", 0},
    {0},
};

static error_t parse(int key, char *value, struct argp_state *state)
{
    (void)value;
    if (key != KEY_JSON)
        return ARGP_ERR_UNKNOWN;
    *(bool *)state->input = true;
    return 0;
}

static void write_summary(const struct job *job, const void *json, struct output *output)
{
    struct summary summary = {path_display_name(job->options.paths.at[0]),
                              buffer_text(&job->options.filter), job->selection,
                              census_take(job->selection)};
    (*(const bool *)json ? summary_write_json : summary_write_text)(&output->text, &summary);
}

static enum status run(const struct job *job, void *json)
{
    job_warn_if_empty(job);
    return job_print(job, json, write_summary);
}

enum status info_command(int argc, char **argv)
{
    const struct argp argp = {.options = options,
                              .parser = parse,
                              .doc = "Say what a trace holds, and what was odd in it."};
    bool json = false;
    return job_run(&(struct job_plan){.argp = &argp, .settings = &json, .run = run}, argc, argv);
}
