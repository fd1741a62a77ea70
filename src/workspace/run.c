#include "workspace/run.h"

#include "base/progress_meter.h"
#include "import/replay/settings.h"
#include "predict/predict.h"
#include "workspace/analyser.h"

#include <strings.h>
#include <sys/stat.h>

void run_source_free(struct run_source *source)
{
    ARRAY_FREE(source->paths);
    ARRAY_FREE(source->what_ifs);
    ARRAY_FREE(source->import.replay.settings);
}

/* What only steers one load is left out. */
static struct run_source copy_source(const struct run_source *source)
{
    struct run_source copy = *source;
    ARRAY_UNSHARE(copy.paths);
    ARRAY_UNSHARE(copy.what_ifs);
    ARRAY_UNSHARE(copy.import.replay.settings);
    copy.import.progress = (struct progress){0};
    copy.import.previews = (struct preview_sink){0};
    copy.import.needed = NULL;
    copy.import.kept_replay = NULL;
    copy.import.follows = false;
    return copy;
}

struct run *run_of_trace(struct trace *trace, const struct run_source *source)
{
    struct run *run = NEW(struct run, 1);
    *run = (struct run){.trace = trace,
                        .own_trace = trace,
                        .source = copy_source(source),
                        .analysis.step = source->step,
                        .holders = 1};
    ARRAY_EACH (change, run->source.what_ifs)
        *change = arena_copy(&run->texts, slice_of(*change));
    ARRAY_EACH (setting, run->source.import.replay.settings)
        *setting = arena_copy(&run->texts, slice_of(*setting));
    return run;
}

struct run *run_hold(struct run *run)
{
    run->holders++;
    return run;
}

static void forget_analysis(struct run *run)
{
    if (run->analyser)
        run->analysis = analyser_finish(run->analyser);
    run->analyser = NULL;
    run_analysis_free(&run->analysis);
}

void run_release(struct run *run)
{
    while (run && --run->holders == 0) {
        struct run *parent = run->parent;
        forget_analysis(run);
        trace_free(run->own_trace);
        replay_free(run->replay);
        run_source_free(&run->source);
        arena_free(&run->texts);
        memory_free(run);
        run = parent;
    }
}

struct run *run_read(const struct run_source *source, bool keeps_replay, struct progress progress,
                     struct error *err)
{
    struct replay *replay = NULL;
    struct run_source unchanged = *source;
    unchanged.what_ifs.count = 0;
    unchanged.import.progress = progress;
    unchanged.import.kept_replay = keeps_replay ? &replay : NULL;
    time_ns start = monotonic_now();
    struct trace *trace = import_trace(PATHS_OF(source->paths), &unchanged.import, err);
    if (!trace)
        return NULL;
    struct run *run = run_of_trace(trace, &unchanged);
    run->replay = replay;
    run->load_time = monotonic_now() - start;
    return run;
}

/* All changes apply to the run as it was read, so that one command line repeats them. */
struct run *run_predict(struct run *run, const char *const *changes, size_t count,
                        struct progress progress, struct error *err)
{
    struct run *base = run->source.what_ifs.count > 0 ? run->parent : run;
    struct run_source source = copy_source(&run->source);
    struct derivation how = {.spills_early = source.import.is_copied_out,
                             .skips_link_order = source.import.skips_link_order,
                             .progress = progress};
    struct prediction prediction;
    struct run *predicted = NULL;
    for (size_t i = 0; i < count; i++)
        ARRAY_PUSH(source.what_ifs, changes[i]);
    if (!run_need(base, RUN_GRAPH, progress)) {
        error_set(err, "stopped before the trace was re-timed");
    } else if (predict(base->analysis.graph, source.what_ifs.at, source.what_ifs.count, how,
                       &prediction, err)) {
        predicted = run_of_trace(prediction.trace, &source);
        predicted->analysis.facts = prediction.facts;
        predicted->parent = run_hold(base);
        predicted->load_time = base->load_time;
    }
    run_source_free(&source);
    return predicted;
}

struct run *run_replace_by_prediction(struct run *run, const struct run_source *source,
                                      struct progress progress, struct error *err)
{
    if (!run || source->what_ifs.count == 0)
        return run;
    struct run *predicted =
        run_predict(run, source->what_ifs.at, source->what_ifs.count, progress, err);
    forget_analysis(run);
    run_release(run);
    return predicted;
}

/* A run that is only partly there would pass for a short one. */
static struct run *unless_stopped(struct run *run, struct error *err)
{
    if (!run || !run->trace->partial)
        return run;
    run_release(run);
    error_set(err, "stopped");
    return NULL;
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

struct run *run_with_setting(struct run *run, const char *setting, struct progress progress,
                             struct error *err)
{
    struct run *reader = run;
    while (reader->parent && !reader->replay)
        reader = reader->parent;
    if (!config_check(setting, err) ||
        !(reader->replay || error_set(err, "only a replay trace can be run with other settings")))
        return NULL;
    struct run_source source = copy_source(&run->source);
    put_setting(&source.import.replay, setting);
    source.what_ifs.count = 0;
    source.import.progress = progress;
    struct trace *trace = replay_simulate(reader->replay, &source.import, err);
    struct run *simulated = trace ? run_of_trace(trace, &source) : NULL;
    run_source_free(&source);
    if (simulated)
        simulated->parent = run_hold(reader);
    return run_replace_by_prediction(unless_stopped(simulated, err), &run->source, progress, err);
}

static bool is_stream(const char *path)
{
    struct stat status;
    return strcmp(path, "-") == 0 ||
           (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
}

bool run_can_be_reloaded(const struct run *run, struct error *err)
{
    struct paths inputs = trace_inputs(run->trace);
    for (const char *const *file = inputs.at; file < inputs.at + inputs.count; file++)
        if (is_stream(*file))
            return error_set(err, "%s is a pipe, and cannot be read again",
                             path_display_name(*file));
    return true;
}

struct run *run_reload(const struct run *run, struct progress progress, struct error *err)
{
    struct run *fresh =
        run_can_be_reloaded(run, err) ? run_read(&run->source, true, progress, err) : NULL;
    return run_replace_by_prediction(unless_stopped(fresh, err), &run->source, progress, err);
}

bool run_collect(struct run *run)
{
    if (run->analyser && analyser_is_done(run->analyser)) {
        run->analysis = analyser_finish(run->analyser);
        run->analyser = NULL;
    }
    return run->analyser != NULL;
}

bool run_need(struct run *run, enum run_stage stage, struct progress progress)
{
    if (run_analysis_has(&run->analysis, stage))
        return true;
    if (run->analyser)
        analyser_await(run->analyser, progress);
    return !run_collect(run) && run_analysis_complete(&run->analysis, run->trace, stage, progress);
}

struct selection *run_select(struct run *run, const char *filter, struct progress progress,
                             struct filter_error *err)
{
    struct filter parsed;
    if (!filter_parse(&parsed, filter, err))
        return NULL;
    bool names_iterations = filter_has(&parsed, TERM_ITERATION);
    filter_free(&parsed);
    if (!names_iterations || run_need(run, RUN_FACTS, progress))
        return selection_new(run->trace, names_iterations ? &run->analysis.facts->iterations : NULL,
                             filter, err);
    err->place = (struct place){0};
    error_set(&err->error, "stopped");
    return NULL;
}

void run_analyse_in_background(struct run *run, int wake)
{
    if (!run->analyser && !run->analysis.diagnosis)
        run->analyser = analyser_start(run->trace, run->analysis, wake);
}
