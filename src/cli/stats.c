#include "report/stats.h"
#include "cli/commands.h"
#include "cli/job.h"
#include "cli/progress_line.h"

enum { KEY_BY = 0x200, KEY_JSON, KEY_CSV };

/* In the order of enum stats_grouping. */
#define GROUPINGS "op|rank|pair|path|site|iteration"

struct settings {
    int grouping;
    enum table_style style;
};

static const struct argp_option options[] = {
    {.name = "by", .key = KEY_BY, .arg = GROUPINGS, .doc = "What a row stands for (default op)"},
    {.name = "json", .key = KEY_JSON, .doc = "Print a JSON array with an object for each row"},
    {.name = "csv", .key = KEY_CSV, .doc = "Print CSV"},
    {0},
};

static error_t parse(int key, char *value, struct argp_state *state)
{
    struct settings *settings = state->input;
    if (key == KEY_BY)
        return options_choose("--by", GROUPINGS, value, &settings->grouping);
    if (key != KEY_JSON && key != KEY_CSV)
        return ARGP_ERR_UNKNOWN;
    enum table_style style = key == KEY_JSON ? TABLE_JSON : TABLE_CSV;
    if (settings->style != TABLE_TEXT && settings->style != style)
        return options_refuse("give --json or --csv, not both");
    settings->style = style;
    return 0;
}

static void write_table(const struct job *job, const void *input, struct output *output)
{
    const struct settings *settings = input;
    const struct waits *waits = job_find_waits(job);
    if (settings->grouping == STATS_BY_ITERATION && waits->facts->iterations.count == 0)
        report_warning("no iterations were found: the ranks' calls repeat no common loop");
    if (job->trace->predicted && settings->style == TABLE_TEXT)
        buffer_printf(&output->text, "These times are predicted, for %s.\n\n",
                      job->trace->predicted);
    else if (job->trace->predicted)
        report(STATUS_DONE, "these times are predicted, for %s", job->trace->predicted);
    stats_write(&output->text, waits, job->selection, (enum stats_grouping)settings->grouping,
                settings->style, progress_line_start());
    progress_line_clear();
}

static enum status run(struct job *job, void *settings)
{
    job_warn(job);
    return job_print(job, settings, write_table);
}

static const struct argp argp = {.options = options, .parser = parse};

const struct command stats_command = {
    .name = "stats",
    .summary = "add up time and messages",
    .doc = "Add up a selection's time by operation, rank, call path, call site or iteration, or "
           "its messages "
           "by sender and receiver.",
    .argp = &argp,
    .settings_size = sizeof(struct settings),
    .run = run,
};
