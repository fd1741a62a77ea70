/* The runs that are made from another: predicted, simulated, or replayed with other settings. */
#include "workspace/run.h"

#include "import/replay/machine.h"
#include "predict/predict.h"

#include <assert.h>
#include <strings.h>

bool run_source_simulates(const struct run_source *source, const struct trace *trace)
{
    return source->import.replay.platform && !trace_can_be_replayed(trace);
}

bool run_can_be_simulated(const struct run *run)
{
    return run->source.import.replay.platform || trace_can_be_replayed(run->trace);
}

struct description {
    const struct machine *machine;
    const struct replay_options *options;
    struct builder *builder; /* NULL once it is finished */
};

static struct trace *describe(void *context, const char *remark)
{
    struct description *d = context;
    struct builder *builder = d->builder;
    d->builder = NULL;
    machine_describe(d->machine, d->options, remark, builder);
    builder_end_input(builder);
    return builder_finish(builder);
}

/* The machine's files are read once, as they may be pipes. */
static bool need_machine(struct run *base, const struct replay_options *options, struct error *err)
{
    size_t ranks = base->analysis.facts->rank_lanes.count;
    if (base->machine)
        return true;
    if (ranks == 0)
        return error_set(err, "%s cannot be simulated, because it has no MPI ranks",
                         path_display_name(base->source.paths.at[0]));
    struct machine machine = machine_new(builder_new());
    if (machine_read(&machine, options, NULL, (int32_t)ranks, err))
        base->machine = memory_copy(&machine, 1, sizeof machine);
    else
        machine_free(&machine);
    return base->machine != NULL;
}

static bool simulate(struct run *base, const struct run_source *source, struct derivation how,
                     struct prediction *prediction, struct error *err)
{
    const struct replay_options *options = &source->import.replay;
    if (!need_machine(base, options, err))
        return false;
    struct machine *machine = base->machine;
    struct description description = {machine, options, machine_configure(machine, options, err)};
    struct target_machine target = {
        path_display_name(base->source.paths.at[0]),
        {.platform = machine->platform, .starts = machine->starts, .config = &machine->config},
        describe,
        &description};
    bool is_done =
        description.builder && predict(base->analysis.graph, source->what_ifs.at,
                                       source->what_ifs.count, &target, how, prediction, err);
    if (description.builder)
        builder_discard(description.builder);
    return is_done;
}

struct run *run_derive(struct run *run, const struct run_source *source, struct progress progress,
                       struct error *err)
{
    struct run *base = run->is_derived ? run->parent : run;
    assert(base);
    struct derivation how = {.spills_early = run->source.import.is_copied_out,
                             .skips_link_order = run->source.import.skips_link_order,
                             .progress = progress};
    struct prediction prediction;
    if (!run_need(base, RUN_GRAPH, progress)) {
        error_set(err, "stopped before the trace was re-timed");
        return NULL;
    }
    if (run_source_simulates(source, base->trace)
            ? !simulate(base, source, how, &prediction, err)
            : !predict(base->analysis.graph, source->what_ifs.at, source->what_ifs.count, NULL, how,
                       &prediction, err))
        return NULL;
    struct run_source own = base->source;
    own.what_ifs = source->what_ifs;
    if (!trace_can_be_replayed(base->trace))
        own.import.replay = source->import.replay;
    struct run *derived = run_of_trace(prediction.trace, &own);
    derived->analysis.facts = prediction.facts;
    derived->parent = run_hold(base);
    derived->is_derived = true;
    derived->load_time = base->load_time;
    return derived;
}

struct run *run_predict(struct run *run, const char *const *changes, size_t count,
                        struct progress progress, struct error *err)
{
    struct run_source source = run_source_copy(&run->source);
    for (size_t i = 0; i < count; i++)
        ARRAY_PUSH(source.what_ifs, changes[i]);
    struct run *predicted = run_derive(run, &source, progress, err);
    run_source_free(&source);
    return predicted;
}

struct run *run_replace_by_prediction(struct run *run, const struct run_source *source,
                                      struct progress progress, struct error *err)
{
    if (!run || (source->what_ifs.count == 0 && !run_source_simulates(source, run->trace)))
        return run;
    struct run *predicted = run_derive(run, source, progress, err);
    run_forget_analysis(run);
    run_release(run);
    return predicted;
}

/* The new setting takes the place of an old one of its key. */
static void put_setting(struct replay_options *options, const char *setting)
{
    size_t kept = 0;
    ARRAY_EACH (old, options->settings)
        if (strpbrk(*old, ", ") || strncasecmp(*old, setting, strcspn(setting, ":") + 1) != 0)
            options->settings.at[kept++] = *old;
    options->settings.count = kept;
    ARRAY_PUSH(options->settings, setting);
}

static struct run *replay_again(struct run *reader, const struct run_source *source,
                                struct progress progress, struct error *err)
{
    struct run_source unchanged = *source;
    unchanged.what_ifs.count = 0;
    unchanged.import.progress = progress;
    struct trace *trace = replay_simulate(reader->replay, &unchanged.import, err);
    struct run *replayed = trace ? run_of_trace(trace, &unchanged) : NULL;
    if (replayed)
        replayed->parent = run_hold(reader);
    return run_replace_by_prediction(run_unless_stopped(replayed, err), source, progress, err);
}

struct run *run_with_setting(struct run *run, const char *setting, struct progress progress,
                             struct error *err)
{
    struct run *reader = run;
    while (reader->parent && !reader->replay)
        reader = reader->parent;
    if (!config_check(setting, err) ||
        !(reader->replay || run_source_simulates(&run->source, run->trace) ||
          error_set(err, NEEDS_PLATFORM)))
        return NULL;
    struct run_source source = run_source_copy(&run->source);
    put_setting(&source.import.replay, setting);
    struct run *again = reader->replay ? replay_again(reader, &source, progress, err)
                                       : run_derive(run, &source, progress, err);
    run_source_free(&source);
    return again;
}
