#include "export/export.h"
#include "base/interrupt.h"
#include "cli/commands.h"
#include "cli/job.h"
#include "cli/progress_line.h"
#include "ui/screen/palette.h"

enum { KEY_FORMAT = 0x200, KEY_TABLE, KEY_FORCE, UNSET = -1 };

/* In the order of enum csv_table. */
#define TABLES "states|links|variables|events"

struct settings {
    struct export_request request;
    int format, table;
};

static const struct argp_option options[] = {
    {"output", 'o', "FILE", 0, "Where to write; - is standard output", 0},
    {"format", KEY_FORMAT, EXPORT_FORMAT_NAMES, 0, "The default goes by FILE's extension", 0},
    {"table", KEY_TABLE, TABLES, 0, "What a CSV file lists (default states)", 0},
    {"force", KEY_FORCE, NULL, 0, "Replace FILE if it exists", 0},
    {0},
};

static error_t parse(int key, char *value, struct argp_state *state)
{
    struct settings *settings = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        settings->format = settings->table = UNSET;
        return 0;
    case 'o':
        settings->request.destination.path = value;
        return 0;
    case KEY_FORMAT:
        return options_choose("--format", EXPORT_FORMAT_NAMES, value, &settings->format);
    case KEY_TABLE:
        return options_choose("--table", TABLES, value, &settings->table);
    case KEY_FORCE:
        settings->request.destination.replace = true;
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static enum status choose_format(struct settings *settings)
{
    struct export_request *request = &settings->request;
    const char *path = request->destination.path;
    request->format = settings->table == UNSET ? EXPORT_PAJE : EXPORT_CSV;
    request->table = settings->table == UNSET ? CSV_STATES : (enum csv_table)settings->table;
    if (settings->format != UNSET)
        request->format = (enum export_format)settings->format;
    else if (!export_format_for(path, &request->format))
        return report(STATUS_USAGE,
                      "%s: the extension names no format; add --format " EXPORT_FORMAT_NAMES, path);
    if (settings->table != UNSET && request->format != EXPORT_CSV)
        return report(STATUS_USAGE, "--table is for CSV; the other formats hold all four");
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
    destination->inputs = PATHS_OF(shared->paths);
    enum status status = choose_format(settings);
    if (status == STATUS_DONE && !output_check(destination, &err))
        return report(STATUS_FAILED, "%s", err.message);
    return status;
}

static enum status run(struct job *job, void *input)
{
    struct export_request *request = &((struct settings *)input)->request;
    struct error err;
    uint64_t altered;
    job_warn(job);
    request->destination.inputs = PATHS_OF(job->trace->files);
    sigset_t held;
    sigemptyset(&held);
    if (output_is_file(&request->destination)) /* an interrupt must first remove the partial file */
        held = interrupt_hold();
    request->destination.progress = progress_line_for(&request->destination);
    uint32_t *colors = palette_for_figure(job->trace, false);
    request->colors = colors;
    bool saved = export_save(job->selection, request, &altered, &err);
    free(colors);
    progress_line_clear();
    interrupt_release(&held);
    if (!saved)
        return report(STATUS_FAILED, "%s", err.message);
    if (altered > 0)
        report_warning("Paje cannot hold a double quote within quotes: it became ' in %s",
                       decimal_format_amount(altered, "text").text);
    uint64_t unmatched = counts_of(job->selection).unmatched;
    if (unmatched > 0 && (request->format != EXPORT_CSV || request->table == CSV_LINKS))
        report_warning("left out %s with only one end",
                       decimal_format_amount(unmatched, "link").text);
    return STATUS_DONE;
}

static const struct argp argp = {.options = options, .parser = parse};

const struct command export_command = {
    .name = "export",
    .summary = "save a part as Paje, CSV, JSON or SVG",
    .doc = "Save a selection as a Paje trace, a CSV table, JSON for Perfetto, or an SVG figure. A "
           "name that ends in .gz, .zst, .xz or .bz2 is compressed.\v"
           "Example: ranklane export run.paje --rank 0-3 --from 1s --to 2s -o part.paje",
    .argp = &argp,
    .settings_size = sizeof(struct settings),
    .run = run,
    .check = check,
    .needs_only_selection = true,
};
