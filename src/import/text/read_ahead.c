#include "import/text/read_ahead.h"

#include "base/parallel.h"
#include "base/ring.h"

/* The batches together stay in the cache, and a wait is short enough for Esc. */
enum { BATCHES_PER_THREAD = 6, PATIENCE_NS = 20000000 };

struct read_ahead {
    struct read_ahead_setup setup;
    struct progress_update update;
    struct ring *ring;
    size_t threads, places;
    struct line_templates *templates; /* by thread */
    struct batch *batches;            /* by place */
};

static bool read_batch(void *context, size_t place)
{
    struct read_ahead *ahead = context;
    batch_read(&ahead->batches[place], ahead->setup.input);
    return ahead->batches[place].status == INPUT_LINE;
}

static void split_batch(void *context, size_t place, size_t thread)
{
    struct read_ahead *ahead = context;
    ahead->batches[place].splitter = thread;
    batch_split(&ahead->batches[place], &ahead->templates[thread], ahead->setup.advice);
    if (ahead->setup.prepare)
        ahead->setup.prepare(&ahead->batches[place]);
}

/* An input that may stall needs a helper even on one core, so that it can still be stopped. */
struct read_ahead *read_ahead_new(struct read_ahead_setup setup)
{
    struct read_ahead *ahead = NEW(struct read_ahead, 1);
    bool may_stall = input_may_stall(setup.input);
    size_t threads = MAX(input_is_long(setup.input) ? parallel_threads() : 1, may_stall ? 2U : 1U);
    size_t places = threads > 1 ? threads * BATCHES_PER_THREAD : 1;
    *ahead = (struct read_ahead){.setup = setup,
                                 .update = input_progress(setup.input),
                                 .threads = threads,
                                 .places = places,
                                 .templates = NEW(struct line_templates, threads),
                                 .batches = NEW(struct batch, places)};
    ahead->ring = ring_start(
        (struct ring_setup){threads - 1, places, read_batch, split_batch, ahead, !may_stall});
    return ahead;
}

void read_ahead_free(struct read_ahead *ahead)
{
    input_abandon(ahead->setup.input);
    ring_free(ahead->ring);
    for (size_t i = 0; i < ahead->threads; i++)
        line_templates_free(&ahead->templates[i]);
    for (size_t i = 0; i < ahead->places; i++)
        batch_free(&ahead->batches[i]);
    memory_free(ahead->batches);
    memory_free(ahead->templates);
    memory_free(ahead);
}

struct batch *read_ahead_next(struct read_ahead *ahead)
{
    size_t place;
    for (struct progress_update update = ahead->update;; update.is_idle = true) {
        if (!progress_report(ahead->setup.progress, update))
            return NULL;
        if (ring_take(ahead->ring,
                      update.is_idle && ahead->setup.sleeps_when_idle ? -1 : PATIENCE_NS, &place))
            break;
    }
    ahead->update = ahead->batches[place].update;
    return &ahead->batches[place];
}
