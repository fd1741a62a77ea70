/* Rebuilds a timeline from a time-independent trace, as SimGrid's smpirun would time it. */
#include "import/finish.h"
#include "import/format.h"

#include "import/preview.h"
#include "import/replay/files.h"
#include "import/replay/machine.h"
#include "import/replay/recorder.h"
#include "import/replay/script/program.h"
#include "import/text/locate.h"

extern const struct import_format replay_import;

/* What the files say, and the state of one simulation. */
struct replay {
    const struct replay_options *options;
    struct builder *builder;
    struct script script;
    struct machine machine;
    struct previewer previewer;
    struct error *err;
};

static bool read_deployed_files(struct replay *r, const char *deployment)
{
    struct placement *placement = &r->machine.placement;
    ARRAY(const char *) paths = {0};
    bool from_index;
    bool read = placement_read_deployment(placement, deployment, r->err);
    for (size_t i = 0; read && i < placement->requests.count; i++) {
        const struct host_request *request = &placement->requests.at[i];
        char *path = request->file ? locate_file(deployment, slice_of(request->file)) : NULL;
        if (path)
            ARRAY_PUSH(paths, arena_copy(&placement->texts, slice_of(path)));
        else if (request->file)
            error_set(r->err, "cannot find the action file '%s'", request->file);
        else
            error_set(
                r->err,
                "this actor names no action file; give the trace, and this with --deployment");
        read = path || builder_blame(r->builder, request->origin, r->err);
        memory_free(path);
    }
    read = read && files_read_paths(&r->script, PATHS_OF(paths), &from_index, r->err);
    ARRAY_FREE(paths);
    return read;
}

static bool read_script(struct replay *r, struct paths paths, struct source *opened)
{
    bool from_index = false;
    bool read = !opened ? files_read_paths(&r->script, paths, &from_index, r->err)
                : source_is_xml(opened)
                    ? read_deployed_files(r, opened->path)
                    : files_read_source(&r->script, opened, &from_index, r->err);
    if (read && r->script.actors.count == 0)
        return error_set(r->err, "%s: there is no action in this trace",
                         path_display_name(paths.at[0]));
    if (!read || !script_assign_ranks(&r->script, from_index, r->err))
        return false;
    script_find_cuts(&r->script);
    script_settle_dialect(&r->script, r->options->dialect);
    if (!script_validate(&r->script, r->err))
        return false;
    script_balance(&r->script);
    return true;
}

static void describe(const struct replay *r, struct builder *builder)
{
    struct buffer remark = {0};
    if (r->options->has_derived_size)
        buffer_printf(&remark, ", with derived datatypes of %s",
                      decimal_format_amount((uint64_t)r->options->derived_size, "byte").text);
    machine_describe(&r->machine, r->options, buffer_text(&remark), builder);
    builder_set_replay(builder, dialect_name(r->script.dialect), r->script.action_count);
    buffer_free(&remark);
}

static struct trace *preview(void *context)
{
    const struct replay *r = context;
    struct builder *copy = builder_copy(r->builder);
    builder_set_partial(copy);
    describe(r, copy);
    return import_finish(copy, (struct finish_hints){0});
}

static bool simulate(struct replay *r)
{
    struct recorder *recorder = recorder_new(&r->script);
    const struct machine *machine = &r->machine;
    for (int32_t rank = 0; rank < script_ranks(&r->script); rank++)
        recorder_add_rank(recorder, rank,
                          platform_name(machine->platform, machine->starts[rank].host));
    struct setup setup = {.program = script_program_new(&r->script),
                          .observer = recorder_observer(recorder),
                          .platform = machine->platform,
                          .starts = machine->starts,
                          .config = &machine->config,
                          .progress = previewer_progress(&r->previewer),
                          .internals = r->options->internals};
    struct origin fault;
    enum run_result result = engine_run(&setup, &fault, r->err);
    if (result == RUN_STOPPED)
        builder_set_partial(r->builder);
    script_program_free(&setup.program);
    recorder_free(recorder);
    return result != RUN_FAILED || builder_blame(r->builder, fault, r->err);
}

/* Only this format comes in several files. An XML file may be a deployment, which names them. */
static bool probe(const struct import_input *input)
{
    if (input->text)
        return source_is_xml(input->text) || files_is_actions_or_index(input->text);
    return input->paths.count > 1 || files_folder_has_trace(input->paths.at[0]);
}

struct trace *replay_simulate(struct replay *r, const struct import_options *options,
                              struct error *err)
{
    struct builder *builder = machine_configure(&r->machine, &options->replay, err);
    if (!builder)
        return NULL;
    r->options = &options->replay;
    r->err = err;
    r->builder = r->script.builder = import_set_up(builder, options);
    r->previewer = (struct previewer){options, true, preview, r};
    if (!simulate(r)) {
        builder_discard(r->builder);
        return NULL;
    }
    describe(r, r->builder);
    builder_at(r->builder,
               script_first_open_end(&r->script)); /* where the run is found not to end */
    struct trace *trace = import_finish(r->builder, (struct finish_hints){0});
    trace->format = replay_import.name;
    return trace;
}

void replay_free(struct replay *r)
{
    if (!r)
        return;
    script_free(&r->script);
    machine_free(&r->machine);
    memory_free(r);
}

static struct trace *load(const struct import_input *input, const struct import_options *options,
                          struct error *err)
{
    struct builder *builder = builder_new();
    struct replay *r = NEW(struct replay, 1);
    *r = (struct replay){.options = &options->replay,
                         .machine = machine_new(builder),
                         .builder = builder,
                         .script = {.builder = builder,
                                    .progress = options->progress,
                                    .derived_size = options->replay.has_derived_size
                                                        ? options->replay.derived_size
                                                        : UNKNOWN_SIZE},
                         .err = err};
    bool is_read = read_script(r, input->paths, input->text) &&
                   machine_read(&r->machine, r->options, &r->script, script_ranks(&r->script), err);
    struct trace *trace = is_read ? replay_simulate(r, options, err) : NULL;
    if (trace && options->kept_replay)
        *options->kept_replay = r;
    else
        replay_free(r);
    return trace;
}

const struct import_format replay_import = {
    .name = "replay",
    .summary = "a SimGrid replay trace (an index, action files or their folder)",
    .reads_folders = true,
    .has_no_mark = true,
    .probe = probe,
    .load = load,
};
