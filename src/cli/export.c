#include "export/export.h"

#include "base/text.h"
#include "cli/commands.h"
#include "cli/figure_options.h"
#include "cli/save.h"

enum { KEY_FORMAT = 0x200, KEY_TABLE, KEY_FORCE, KEY_SHOW };

/* In the order of enum csv_table. */
#define TABLES "states|links|variables|events|waits|ends"

struct settings {
    struct export_request request;
    bool has_table, has_figure_option;
};

static const struct argp_option options[] = {
    {.name = "output", .key = 'o', .arg = "FILE", .doc = "Where to write; - is standard output"},
    {.name = "format",
     .key = KEY_FORMAT,
     .arg = "FORMAT",
     .doc = "The default goes by FILE's extension"},
    {.name = "table",
     .key = KEY_TABLE,
     .arg = TABLES,
     .doc = "What a CSV file lists (default states)"},
    {.name = "force", .key = KEY_FORCE, .doc = "Replace FILE if it exists"},

    {.name = "show",
     .key = KEY_SHOW,
     .arg = SHOW_WORDS,
     .doc = "What a figure's lanes show: states, or a heat map"},
    {0},
};

static void complete_help(struct command_help *help)
{
    figure_options_add(help);
    export_list_names(&help->choices);
    ARRAY_EACH (option, help->options)
        if (option->key == KEY_FORMAT)
            option->arg = buffer_text(&help->choices);
    buffer_add_text(&help->doc, "Save a selection in one of these formats: ");
    for (size_t i = 0; export_formats[i]; i++)
        text_add_alternative(&help->doc, export_formats[i]->title, i == 0, !export_formats[i + 1]);
}

static error_t parse_format(struct settings *settings, const char *value)
{
    struct buffer names = {0};
    int index;
    export_list_names(&names);
    error_t failure = options_choose("--format", buffer_text(&names), value, &index);
    settings->request.format = failure ? NULL : export_formats[index];
    buffer_free(&names);
    return failure;
}

static error_t parse_table(struct settings *settings, const char *value)
{
    int index;
    error_t failure = options_choose("--table", TABLES, value, &index);
    settings->request.options.table = (enum csv_table)index;
    settings->has_table = true;
    return failure;
}

static error_t parse_figure(struct settings *settings, int key, const char *value)
{
    struct figure_options *figure = &settings->request.options.figure;
    int show = (int)figure->show;
    error_t failure = key == KEY_SHOW ? options_choose("--show", SHOW_WORDS, value, &show)
                                      : figure_options_parse(figure, key, value);
    figure->show = (enum show)show;
    settings->has_figure_option |= failure != ARGP_ERR_UNKNOWN;
    return failure;
}

static error_t parse(int key, char *value, struct argp_state *state)
{
    struct settings *settings = state->input;
    switch (key) {

    case 'o':
        settings->request.destination.path = value;
        return 0;
    case KEY_FORMAT:
        return parse_format(settings, value);
    case KEY_TABLE:
        return parse_table(settings, value);
    case KEY_FORCE:
        settings->request.destination.replace = true;
        return 0;
    default:
        return parse_figure(settings, key, value);
    }
}

static const struct export_format *default_format(bool has_table)
{
    size_t i = 0;
    while (has_table && !export_formats[i]->holds_one_table)
        i++;
    return export_formats[i];
}

static enum status refuse_extension(const char *path)
{
    struct buffer names = {0};
    export_list_names(&names);
    report(STATUS_USAGE, "%s: the extension names no format; add --format %s", path,
           buffer_text(&names));
    buffer_free(&names);
    return STATUS_USAGE;
}

static enum status choose_format(struct settings *settings)
{
    struct export_request *request = &settings->request;
    if (!request->format) {
        request->format = default_format(settings->has_table);
        if (!export_format_for(request->destination.path, &request->format))
            return refuse_extension(request->destination.path);
    }
    if (settings->has_table && !request->format->holds_one_table)
        return report(STATUS_USAGE, "--table is for CSV");
    if (settings->has_figure_option && !request->format->is_figure)
        return report(
            STATUS_USAGE,
            "--show, --arrows, --critical-path, --width and --font-size are for SVG and HTML");
    return STATUS_DONE;
}

/* Refuses what it can before a long load. */
static enum status check(const struct options *shared, void *input)
{
    struct settings *settings = input;
    struct destination *destination = &settings->request.destination;
    struct error err;
    if (!destination->path || destination->path[0] == '\0')
        return report(STATUS_USAGE, "say where to write: -o FILE, or -o - for standard output");
    destination->inputs = PATHS_OF(shared->source.paths);
    enum status status = choose_format(settings);
    if (status == STATUS_DONE && !export_check(&settings->request, &err))
        return report(STATUS_FAILED, "%s", err.message);
    return status;
}

static enum status run(struct job *job, void *input)
{
    struct export_request *request = &((struct settings *)input)->request;
    struct export_result result;
    job->is_being_converted = request->format->holds_everything;
    job_warn(job);
    request->destination.inputs = trace_inputs(job->trace);
    request->options.figure.waits = export_needs_waits(request) ? job_find_waits(job) : NULL;
    request->options.figure.source = &job->run->source;
    request->options.source_folders = PATHS_OF(job->options.source_folders);
    bool keeps_lone_ends =
        request->format->holds_everything && selection_keeps_everything(job->selection);
    bool has_links = request->format->holds_one_table ? request->options.table == CSV_LINKS
                                                      : !request->format->is_report;
    uint64_t left_out = has_links && !keeps_lone_ends ? counts_of(job->selection).unmatched : 0;
    /* Nothing may fail after this, since the old file is then gone. */
    if (save_file(job->selection, request, &result) != STATUS_DONE)
        return STATUS_FAILED;
    if (result.loss)
        report_warning("%s", result.loss);
    if (left_out > 0)
        report_warning("left out %s with only one end",
                       decimal_format_amount(left_out, "link").text);
    return STATUS_DONE;
}

static bool needs_link_order(const void *settings)
{
    return ((const struct settings *)settings)->request.format->holds_everything;
}

static bool needs_end_keys(const void *settings)
{
    return ((const struct settings *)settings)->request.options.table == CSV_ENDS;
}

/* The causes of waits can lie anywhere. */
static const struct destination *copies_to(const void *settings)
{
    const struct export_request *request = &((const struct settings *)settings)->request;
    return export_needs_waits(request) ? NULL : &request->destination;
}

static const struct argp argp = {.options = options, .parser = parse};

const struct command export_command = {
    .name = "export",
    .summary = "save a part as a trace, a table, a figure or a report",
    .complete_help = complete_help,
    .doc = ". A name that ends in .gz, .zst, .xz or .bz2 is compressed.\v"
           "Example: ranklane export run.paje --rank 0-3 --from 1s --to 2s -o part.paje",
    .argp = &argp,
    .settings_size = sizeof(struct settings),
    .run = run,
    .check = check,
    .needs_link_order = needs_link_order,
    .needs_end_keys = needs_end_keys,
    .copies_to = copies_to,
};
