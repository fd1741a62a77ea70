#include "support/paje.h"

#include "export/export.h"
#include "import/import.h"

#define DEFINE(kind, id, fields) "%EventDef Paje" kind " " id "\n" fields "%EndEventDef\n"
#define FIELD(name) "% " name " string\n"
#define TIME "% Time date\n"
#define NAMED FIELD("Alias") FIELD("Type") FIELD("Name")
#define PLACED TIME FIELD("Type") FIELD("Container")
#define AMOUNT PLACED "% Value double\n"

/* clang-format off */
const char paje_header[] =
    DEFINE("DefineContainerType", "ctype", NAMED)
    DEFINE("DefineStateType", "stype", NAMED)
    DEFINE("DefineEventType", "etype", NAMED)
    DEFINE("DefineVariableType", "vtype", NAMED)
    DEFINE("DefineLinkType", "ltype", FIELD("Alias") FIELD("Type") FIELD("StartContainerType")
                                      FIELD("EndContainerType") FIELD("Name"))
    DEFINE("DefineEntityValue", "value", NAMED "% Color color\n")
    DEFINE("CreateContainer", "create", TIME FIELD("Alias") FIELD("Type") FIELD("Container")
                                        FIELD("Name"))
    DEFINE("DestroyContainer", "destroy", TIME FIELD("Type") FIELD("Name"))
    DEFINE("PushState", "push", PLACED FIELD("Value"))
    DEFINE("SetState", "set", PLACED FIELD("Value"))
    DEFINE("PopState", "pop", PLACED)
    DEFINE("ResetState", "reset", PLACED)
    DEFINE("NewEvent", "event", PLACED FIELD("Value"))
    DEFINE("SetVariable", "let", AMOUNT)
    DEFINE("AddVariable", "add", AMOUNT)
    DEFINE("SubVariable", "sub", AMOUNT)
    DEFINE("StartLink", "send", PLACED FIELD("Value") FIELD("StartContainer") FIELD("Key")
                                FIELD("Size"))
    DEFINE("EndLink", "recv", PLACED FIELD("Value") FIELD("EndContainer") FIELD("Key"))
    "ctype P 0 MPI\nstype S P MPI_STATE\netype E P MARK\nvtype V P LOAD\nltype L 0 P P MPI_LINK\n";
/* clang-format on */

char *paje_ranks(int count)
{
    struct buffer text = {0};
    for (int rank = 0; rank < count; rank++)
        buffer_printf(&text, "create 0 r%d P 0 rank-%d\n", rank, rank);
    keep(text.at, memory_free);
    return format("%s", buffer_text(&text));
}

static void release_trace(void *trace)
{
    trace_free(trace);
}

static const struct trace *load(const char *path, struct import_options options)
{
    struct error err;
    struct trace *trace = import_trace((struct paths){&path, 1}, &options, &err);
    cr_assert(trace, "%s", err.message);
    return keep(trace, release_trace);
}

const struct trace *load_file(const char *path)
{
    return load(path, (struct import_options){0});
}

const struct trace *load_unrepaired(const char *path)
{
    return load(path, (struct import_options){.no_repair = true});
}

const struct trace *load_records(int ranks, const char *records)
{
    write_file("trace.paje", format("%s%s%s", paje_header, paje_ranks(ranks), records));
    return load_file("trace.paje");
}

void write_with_header(const char *sed_script, const char *records)
{
    write_file("header", paje_header);
    write_file("trace.paje", format("%s%s", output_of("sed '%s' header", sed_script), records));
}

static void release_selection(void *selection)
{
    selection_free(selection);
}

const struct selection *select_from(const struct trace *trace, const char *filter)
{
    struct filter_error err;
    struct selection *selection = selection_new(trace, NULL, filter, &err);
    cr_assert(selection, "%s: %s", filter, err.error.message);
    return keep(selection, release_selection);
}

char *table_of(const struct selection *selection, const char *table)
{
    struct export_request request = {.destination = {.path = "table.csv", .replace = true}};
    cr_assert(export_format_for(request.destination.path, &request.format));
    while (strcmp(csv_table_name(request.options.table), table) != 0)
        request.options.table++;
    struct error err;
    struct export_result result;
    cr_assert(export_save(selection, &request, &result, &err), "%s", err.message);
    return strchr(read_file("table.csv"), '\n') + 1;
}
