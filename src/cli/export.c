#include "export/export.h"
#include "base/interrupt.h"
#include "cli/commands.h"
#include "cli/job.h"
#include "cli/progress_line.h"

enum { KEY_FORMAT = 0x200, KEY_TABLE, KEY_FORCE, UNSET = -1 };

/* In the order of enum export_format and enum csv_table. */
#define FORMATS "paje|csv"
#define TABLES "states|links|variables|events"

struct settings {
    struct export_request request;
    int format, table;
};

static const struct argp_option options[] = {
    {"output", 'o', "FILE", 0, "Where to write; - is standard output", 0},
    {"format", KEY_FORMAT, FORMATS, 0, "The default goes by FILE's extension", 0},
    {"table", KEY_TABLE, TABLES, 0, "What a CSV file lists (default states)", 0},
    {"force", KEY_FORCE, NULL, 0, "Replace FILE if it exists", 0},
    {0},
};

static error_t parse(int key, char *value, struct argp_state *state)
{
    struct settings *settings = state->input;
    switch (key) {
    case 'o':
        settings->request.destination.path = value;
        return 0;
    case KEY_FORMAT:
        return options_choose("--format", FORMATS, value, &settings->format);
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
        return report(STATUS_USAGE, "%s: the extension names no format; add --format " FORMATS,
                      path);
    if (settings->table != UNSET && request->format != EXPORT_CSV)
        return report(STATUS_USAGE, "--table is for CSV; a Paje trace holds all four");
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
    bool saved = export_save(job->selection, request, &altered, &err);
    progress_line_clear();
    interrupt_release(&held);
    if (!saved)
        return report(STATUS_FAILED, "%s", err.message);
    if (altered > 0)
        report_warning("Paje cannot hold a double quote within quotes: it became ' in %s",
                       decimal_format_amount(altered, "text").text);
    uint64_t unmatched = census_take(job->selection).unmatched;
    if (unmatched > 0 && (request->format == EXPORT_PAJE || request->table == CSV_LINKS))
        report_warning("left out %s with only one end",
                       decimal_format_amount(unmatched, "link").text);
    return STATUS_DONE;
}

enum status export_command(int argc, char **argv)
{
    const struct argp argp = {
        .options = options,
        .parser = parse,
        .doc = "Save a selection as a Paje trace that other tools open, or as a CSV table.\v"
               "Example: ranklane export run.paje --rank 0-3 --from 1s --to 2s -o part.paje"};
    struct settings settings = {.format = UNSET, .table = UNSET};
    return job_run(&(struct job_plan){.argp = &argp,
                                      .settings = &settings,
                                      .check = check,
                                      .run = run,
                                      .needs_only_selection = true},
                   argc, argv);
}
