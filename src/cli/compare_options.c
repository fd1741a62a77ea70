#include "cli/compare_options.h"

#include "cli/figure_options.h"
#include "workspace/trials.h"

#include <unistd.h>

enum { KEY_JSON = 0x500, KEY_FAIL_ABOVE, KEY_TRY, KEY_FORCE, KEY_PROBLEM };

static const struct argp_option options[] = {
    {.name = "json", .key = KEY_JSON, .doc = "Print the report as one JSON object"},
    {.name = "fail-above",
     .key = KEY_FAIL_ABOVE,
     .arg = "PERCENT",
     .doc = "Print the report, and exit with 1 if B takes more than this much longer, as in 5%"},
    {.name = "try",
     .key = KEY_TRY,
     .arg = "KEY",
     .flags = OPTION_ARG_OPTIONAL,
     .doc = "Simulate each algorithm of a collective, such as smpi/allreduce, or of all that "
            "the trace calls"},
    {.name = "problem",
     .key = KEY_PROBLEM,
     .arg = PROBLEM_WORDS,
     .doc = "In a scaling study, whether the problem grows with the ranks"},
    {.name = "output",
     .key = 'o',
     .arg = "FILE",
     .doc = "Save the runs as one SVG figure or HTML report"},
    {.name = "force", .key = KEY_FORCE, .doc = "Replace FILE if it exists"},
    {0},
};

void compare_complete_help(struct command_help *help)
{
    command_help_add_options(help, appearance_argp.options);
    figure_options_add(help);
}

static error_t parse_limit(struct compare_settings *settings, const char *value)
{
    struct slice number = slice_of(value);
    bool has_sign = number.length > 0 && number.at[number.length - 1] == '%';
    number.length -= has_sign ? 1U : 0U;
    settings->has_limit = true;
    if (!decimal_parse_real(number, &settings->limit) ||
        (!has_sign && settings->limit != 0 && settings->limit < 1))
        return options_refuse("--fail-above takes a percentage, such as 5%% or 0.5%%, not '%s'",
                              value);
    settings->limit /= 100;
    return 0;
}

/* argp takes an optional value only after '=', so the next word is looked at here. */
static error_t parse_try(struct compare_settings *settings, const char *value,
                         struct argp_state *state)
{
    const char *next = state->next < state->argc ? state->argv[state->next] : "-";
    struct error err;
    if (!value && next[0] != '-' && access(next, F_OK) != 0) {
        value = next;
        state->next++;
    }
    settings->tries = true;
    settings->tried_key = value;
    return !value || trials_check_key(value, &err) ? 0 : options_refuse("--try: %s", err.message);
}

static error_t parse(int key, char *value, struct argp_state *state)
{
    struct compare_settings *settings = state->input;
    error_t failure;
    switch (key) {
    case KEY_JSON:
        settings->json = true;
        return 0;
    case KEY_FAIL_ABOVE:
        return parse_limit(settings, value);
    case KEY_TRY:
        return parse_try(settings, value, state);
    case KEY_PROBLEM:
        return options_choose("--problem", PROBLEM_WORDS, value, &settings->problem);
    case 'o':
        settings->figure.destination.path = value;
        return 0;
    case KEY_FORCE:
        settings->figure.destination.replace = true;
        return 0;
    default:
        failure = figure_options_parse(&settings->figure.options.figure, key, value);
        return failure == ARGP_ERR_UNKNOWN ? appearance_argp.parser(key, value, state) : failure;
    }
}

const struct argp compare_argp = {.options = options, .parser = parse};

static enum status check_figure(const struct options *shared, struct compare_settings *settings)
{
    struct export_request *request = &settings->figure;
    struct error err;
    for (size_t i = 0; !request->format || !request->format->is_figure; i++)
        request->format = export_formats[i];
    if (!export_format_for(request->destination.path, &request->format) ||
        !request->format->is_figure)
        return report(
            STATUS_USAGE,
            "%s: several runs can only be saved as a figure or a report, whose name ends in "
            ".svg or .html",
            request->destination.path);
    if (strcmp(request->destination.path, "-") == 0 && (settings->json || settings->has_limit))
        return report(STATUS_USAGE, "the figure and the report cannot both go to standard output");
    request->destination.inputs = PATHS_OF(shared->source.paths);
    return export_check(request, &err) ? STATUS_DONE : report(STATUS_FAILED, "%s", err.message);
}

enum status compare_check(const struct options *shared, void *input)
{
    struct compare_settings *settings = input;
    size_t count = shared->source.paths.count;
    size_t pipes = 0;
    ARRAY_EACH (path, shared->source.paths)
        pipes += strcmp(*path, "-") == 0;
    if (count > 2 && settings->has_limit)
        return report(STATUS_USAGE, "--fail-above takes two traces, not %zu", count);
    if (count <= 2 && settings->problem != PROBLEM_AUTO)
        return report(STATUS_USAGE, "--problem is for a scaling study, of three traces or more");
    if (settings->tries && (count > 1 || settings->has_limit || settings->figure.destination.path))
        return report(STATUS_USAGE, "--try takes one trace, and neither --fail-above nor -o");
    if (count == 1 && !settings->tries && shared->source.what_ifs.count == 0 &&
        !shared->source.import.replay.platform)
        return report(
            STATUS_USAGE,
            "name a second trace (- is standard input), or give --what-if, --platform or --try");
    if (pipes > 1)
        return report(STATUS_USAGE, "only one of the traces can come from standard input");
    return settings->figure.destination.path ? check_figure(shared, settings) : STATUS_DONE;
}
