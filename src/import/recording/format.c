/* Recognises a recording by its folder or any file in it, and follows one that grows. */
#include "base/folder.h"
#include "base/progress_meter.h"
#include "base/text.h"
#include "import/recording/loader.h"

#include <libgen.h>
#include <poll.h>

/* A followed recording is read anew after a pause of at least so many times the last reading's
 * cost. */
enum { PAUSES_PER_READING = 4, SHORTEST_PAUSE_MS = 1000, PAUSE_STEP_MS = 100 };

static bool has_mark(const struct source *source)
{
    struct slice line = source->line.text;
    return line.length > 3 && line.at[0] == RECORD_MARK &&
           slice_skip(&(struct slice){line.at + 3, line.length - 3}, RECORDING_MARK);
}

static bool probe(const struct import_input *input)
{
    const char *path = input->paths.at[0];
    if (input->paths.count > 1)
        return false;
    return input->text ? has_mark(input->text)
                       : folder_holds(path, "[0-9]*" RANK_EXTENSION) ||
                             folder_holds(path, "[0-9]*.0" CALLS_EXTENSION);
}

/* False if the load is stopped meanwhile. */
static bool pause_after(const struct import_options *options, time_ns cost)
{
    bool goes_on = true;
    for (time_ns left = MAX(PAUSES_PER_READING * cost / 1000000, SHORTEST_PAUSE_MS);
         goes_on && left > 0; left -= PAUSE_STEP_MS) {
        goes_on = progress_report(
            options->progress,
            (struct progress_update){.work = "Reading", .fraction = 1, .is_idle = true});
        poll(NULL, 0, PAUSE_STEP_MS);
    }
    return goes_on;
}

/* Each reading is whole, with its messages paired, so a running job can be diagnosed like a dead
 * one. */
static struct trace *follow(const char *folder, const struct import_options *options,
                            struct error *err)
{
    struct import_options quiet = *options;
    struct preview_sink sink = options->previews;
    quiet.previews = (struct preview_sink){0};
    quiet.progress = (struct progress){0};
    bool goes_on = true;
    for (time_ns shown = TIME_MIN;;) {
        time_ns began = monotonic_now();
        struct trace *trace = recording_load(folder, &quiet, err);
        if (!trace || trace_is_complete(trace) || !goes_on || !sink.wants)
            return trace;
        time_ns cost = monotonic_now() - began;
        struct progress_update update = {.work = "Reading", .fraction = 1};
        progress_report(options->progress, update);
        bool is_new = trace->span.to != shown;
        shown = trace->span.to;
        if (is_new && (sink.wants(sink.context, update) ||
                       (update.is_idle = true, sink.wants(sink.context, update))))
            sink.take(sink.context, trace, 0);
        else
            trace_free(trace);
        goes_on = pause_after(options, cost);
    }
}

static struct trace *load(const struct import_input *input, const struct import_options *options,
                          struct error *err)
{
    if (input->text && !path_is_file(input->paths.at[0])) {
        error_set(err, "%s: a recording is a folder, so it cannot be piped",
                  path_display_name(input->paths.at[0]));
        return NULL;
    }
    char *path = memory_string(input->paths.at[0]);
    path_trim_slashes(path);
    struct trace *trace = (options->follows ? follow : recording_load)(
        input->text ? dirname(path) : path, options, err);
    memory_free(path);
    return trace;
}

const struct import_format recording_import = {
    .name = "recording",
    .summary = "a recording",
    .reads_folders = true,
    .can_be_followed = true,
    .probe = probe,
    .load = load,
};
