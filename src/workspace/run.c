#include "workspace/run.h"

#include "base/progress_meter.h"
#include "import/replay/machine.h"
#include "workspace/analyser.h"

#include <sys/stat.h>

void run_source_free(struct run_source *source)
{
    ARRAY_FREE(source->paths);
    ARRAY_FREE(source->what_ifs);
    ARRAY_FREE(source->import.replay.settings);
}

struct run_source run_source_copy(const struct run_source *source)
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
                        .source = run_source_copy(source),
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

void run_forget_analysis(struct run *run)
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
        run_forget_analysis(run);
        trace_free(run->own_trace);
        replay_free(run->replay);
        if (run->machine)
            machine_free(run->machine);
        memory_free(run->machine);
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

struct run *run_unless_stopped(struct run *run, struct error *err)
{
    if (!run || !run->trace->partial)
        return run;
    run_release(run);
    error_set(err, "stopped");
    return NULL;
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
    return run_replace_by_prediction(run_unless_stopped(fresh, err), &run->source, progress, err);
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

struct selection *run_begin_selection(struct run *run, const char *filter, struct progress progress,
                                      struct filter_error *err)
{
    struct filter parsed;
    if (!filter_parse(&parsed, filter, err))
        return NULL;
    bool names_iterations = filter_has(&parsed, TERM_ITERATION);
    filter_free(&parsed);
    if (!names_iterations || run_need(run, RUN_FACTS, progress))
        return selection_begin(
            run->trace, names_iterations ? &run->analysis.facts->iterations : NULL, filter, err);
    err->place = (struct place){0};
    error_set(&err->error, "stopped");
    return NULL;
}

struct selection *run_select(struct run *run, const char *filter, struct progress progress,
                             struct filter_error *err)
{
    return selection_finish(run_begin_selection(run, filter, progress, err), err);
}

void run_analyse_in_background(struct run *run, int wake)
{
    if (!run->analyser && !run->analysis.diagnosis)
        run->analyser = analyser_start(run->trace, run->analysis, wake);
}
