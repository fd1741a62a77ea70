#include "cli/background_load.h"

#include "base/parallel.h"

struct background_load {
    const struct options *options;
    struct feed *feed;
    pthread_t thread;
};

static void finish(const struct background_load *load, struct trace *trace, time_ns load_time)
{
    struct job job = {.options = *load->options, .trace = trace, .load_time = load_time};
    struct buffer hint = {0};
    job_add_viewer_hint(&hint, &job);
    feed_finish(load->feed, trace, buffer_text(&hint));
    buffer_free(&hint);
}

static void *run(void *context)
{
    const struct background_load *load = context;
    struct import_options import = load->options->import;
    struct trace *trace;
    struct error err;
    time_ns start = monotonic_now();
    import.progress = (struct progress){feed_report, load->feed};
    import.previews = (struct preview_sink){feed_wants_preview, feed_put_preview, load->feed};
    while ((trace = import_trace(PATHS_OF(load->options->paths), &import, &err)) &&
           import.follows && trace->partial) {
        trace_free(trace);
        feed_restart(load->feed);
        feed_put_preview(load->feed, import_nothing(load->options->paths.at[0]), 0);
    }
    if (trace)
        finish(load, trace, monotonic_now() - start);
    else
        feed_finish(load->feed, NULL, err.message);
    return NULL;
}

struct background_load *background_load_start(const struct options *options, struct feed *feed)
{
    struct background_load *load = NEW(struct background_load, 1);
    *load = (struct background_load){.options = options, .feed = feed};
    if (parallel_start(&load->thread, run, load))
        return load;
    free(load);
    return NULL;
}

void background_load_free(struct background_load *load)
{
    pthread_join(load->thread, NULL);
    free(load);
}
