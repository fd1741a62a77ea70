#include "harness.h"

#include "base/progress_meter.h"
#include "export/dump.h"
#include "export/format.h"
#include "ui/viewer.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { INPUT, EXPORT, FILES };

int LLVMFuzzerInitialize(const int *argc, char **const *argv)
{
    (void)argc, (void)argv;
    setlocale(LC_CTYPE, "C.UTF-8");
    return 0;
}

static const char *memory_file(int which, const void *data, size_t size)
{
    static char paths[FILES][32];
    static int descriptors[FILES];
    if (descriptors[which] == 0) {
        descriptors[which] = memfd_create("fuzz", 0);
        snprintf(paths[which], sizeof paths[which], "/proc/self/fd/%d", descriptors[which]);
    }
    if (ftruncate(descriptors[which], 0) != 0 ||
        pwrite(descriptors[which], data, size, 0) != (ssize_t)size)
        abort();
    return paths[which];
}

const char *harness_file(const uint8_t *data, size_t size)
{
    return memory_file(INPUT, data, size);
}

struct trace *harness_load(const char *path, const struct import_options *options)
{
    struct error err;
    return import_trace((struct paths){.at = &path, .count = 1}, options, &err);
}

static void draw(struct run *run, const char *filter)
{
    static const char *const tour[] = {
        "",           "X . m Enter + + +", "j M z Space F", "p Down", "Enter 0 End c w W",
        "Tab Down b", "Enter Tab Tab",     "Enter d",       "Enter",  "0 s",
        "s S j",      "s S I >",           "s S-Tab"};
    static const char *const tour_of_pair[] = {
        "t o +", "Tab", "Tab", "Tab", "d", "Enter", "C balance;overlap;latency:+1us Enter"};
    struct filter_error err;
    struct app *app = app_open(&(struct app_setup){.run = run,
                                                   .filter = filter,
                                                   .theme = theme_make(256, GLYPHS_BRAILLE, false),
                                                   .width = 60,
                                                   .height = 20},
                               &err);
    struct grid grid = {0};
    for (size_t i = 0; i < COUNT_OF(tour); i++)
        viewer_play(app, tour[i], &grid);
    app_open_second(app, run);
    for (size_t i = 0; i < COUNT_OF(tour_of_pair); i++)
        viewer_play(app, tour_of_pair[i], &grid);
    grid_free(&grid);
    app_free(app);
}

static void export_and_reload(const struct selection *selection, const struct run *run)
{
    struct output output = {.destination.path = "-", .descriptor = -1};
    struct export_options options = {
        .table = CSV_WAITS, .figure = {.waits = run->analysis.waits, .source = &run->source}};
    dump_write(selection, (struct dump_options){6, true}, &output);
    struct export_options of_ends = {.table = CSV_ENDS};
    for (size_t i = 1; export_formats[i]; i++) {
        const struct export_format *format = export_formats[i];
        if (!format->write) /* an archive needs a folder */
            continue;
        format->write(selection, options, &output);
        if (format->holds_one_table)
            format->write(selection, of_ends, &output);
    }
    buffer_clear(&output.text);
    export_formats[0]->write(selection, (struct export_options){0}, &output); /* Paje */
    if (output.failure == 0) { /* it all stayed in the buffer */
        struct trace *again = harness_load(memory_file(EXPORT, output.text.at, output.text.length),
                                           &(struct import_options){0});
        if (!again)
            abort();
        trace_free(again);
    }
    buffer_free(&output.text);
}

static void simulate(struct run *run)
{
    struct run_source source = run->source;
    source.import.replay.platform = SOURCE_DIR "/data/replay/platform.xml";
    if (run_source_simulates(&source, run->trace))
        run_release(run_derive(run, &source, (struct progress){0}, &(struct error){0}));
}

static void use(const struct trace *trace, const char *filter)
{
    struct filter_error err;
    struct run *run = run_of_trace(
        NULL, &(struct run_source){.paths = {.at = (const char *[]){"fuzz"}, .count = 1}});
    run->trace = trace;
    struct selection *selection = run_select(run, filter, (struct progress){0}, &err);
    if (selection && run_need(run, RUN_WAITS, (struct progress){0})) {
        draw(run, filter);
        export_and_reload(selection, run);
        simulate(run);
    }
    selection_free(selection);
    run_release(run);
}

/* Using a trace takes a hundred times as long as parsing it. So after the seeds, or the one input
 * that repeats a fault, it gets only a third of the time. */
void harness_use(const struct trace *trace, const char *filter)
{
    enum { ALWAYS_USED = 300, PARTS_OF_TIME = 3 };
    static uint64_t uses;
    static time_ns next_use;
    time_ns start = monotonic_now();
    if (uses >= ALWAYS_USED && start < next_use)
        return;
    use(trace, filter);
    uses++;
    next_use = start + PARTS_OF_TIME * (monotonic_now() - start);
}

void harness_load_and_use(const char *path, const struct import_options *options)
{
    struct trace *trace = harness_load(path, options);
    if (trace)
        harness_use(trace, "");
    trace_free(trace);
}
