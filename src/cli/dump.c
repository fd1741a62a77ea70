#include "export/dump.h"
#include "cli/commands.h"
#include "cli/job.h"

struct settings {
    struct dump_options dump;
    bool quiet;
};

static const struct argp_option options[] = {
    {.name = "float-precision", .key = 'l', .arg = "N", .doc = "Print N decimals (default 6)"},
    {.name = "user-defined", .key = 'u', .doc = "Add each record's user fields"},
    {.name = "quiet", .key = 'q', .doc = "Only read the trace"},
    {.name = "no-strict", .key = 'n', .doc = "No effect: old field names are always read"},
    {.name = "ignore-incomplete-links",
     .key = 'z',
     .doc = "No effect: half links are always left out"},
    {.name = "start", .key = 's', .arg = "T", .flags = OPTION_HIDDEN},
    {.name = "end", .key = 'e', .arg = "T", .flags = OPTION_HIDDEN},
    {0},
};

static error_t parse_decimals(struct settings *settings, const char *value)
{
    struct slice text = slice_of(value);
    int64_t decimals;
    if (!decimal_take_digits(&text, &decimals) || text.length > 0 || decimals > DECIMAL_MAX_PLACES)
        return options_refuse("-l takes a number from 0 to %d, not '%s'", DECIMAL_MAX_PLACES,
                              value);
    settings->dump.decimals = (int)decimals;
    return 0;
}

static error_t parse(int key, char *value, struct argp_state *state)
{
    struct settings *settings = state->input;
    if (key == ARGP_KEY_INIT)
        settings->dump.decimals = 6;
    if (key == 's' || key == 'e')
        return options_refuse("use --from and --to, which clip exactly, in place of -s and -e");
    if (key == 'l')
        return parse_decimals(settings, value);
    settings->dump.user_fields |= key == 'u';
    settings->quiet |= key == 'q';
    return key == 'u' || key == 'q' || key == 'n' || key == 'z' ? 0 : ARGP_ERR_UNKNOWN;
}

static void write_lines(const struct job *job, const void *dump, struct output *output)
{
    dump_write(job->selection, *(const struct dump_options *)dump, output);
}

static enum status run(struct job *job, void *input)
{
    const struct settings *settings = input;
    job_warn(job);
    return settings->quiet ? STATUS_DONE : job_print(job, &settings->dump, write_lines);
}

static const struct argp argp = {.options = options, .parser = parse};

static const struct destination *copies_to(const void *settings)
{
    static const struct destination standard_output = {.path = "-"};
    (void)settings;
    return &standard_output;
}

const struct command dump_command = {
    .name = "dump",
    .summary = "print the lines that pj_dump does",
    .doc = "Print the lines that pj_dump does, in the file's own time unit.",
    .argp = &argp,
    .settings_size = sizeof(struct settings),
    .run = run,
    .copies_to = copies_to,
};
