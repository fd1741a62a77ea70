#include "import/text/read_ahead.h"

#include "base/parallel.h"

#include <time.h>

/* The batches together stay in the cache, and a wait is short enough for Esc. */
enum { RING = 8, PATIENCE_NS = 20000000, SECOND_NS = 1000000000 };

struct read_ahead {
    struct input *input;
    struct line_templates *templates;
    struct progress progress;
    struct progress_update update;
    struct batch ring[RING];
    bool threaded;
    size_t taken;
    pthread_t thread;
    pthread_mutex_t lock; /* over what follows */
    pthread_cond_t changed;
    size_t filled, released;
    bool closing;
};

/* Once the ring is full the reader sleeps until half is free, since waking it is costly. */
static bool await_room(struct read_ahead *ahead)
{
    pthread_mutex_lock(&ahead->lock);
    bool full = ahead->filled - ahead->released == RING;
    while (full && !ahead->closing && ahead->filled - ahead->released > RING / 2)
        pthread_cond_wait(&ahead->changed, &ahead->lock);
    bool going = !ahead->closing;
    pthread_mutex_unlock(&ahead->lock);
    return going;
}

static void *fill_ring(void *context)
{
    struct read_ahead *ahead = context;
    bool more = true;
    for (size_t next = 0; more && await_room(ahead); next++) {
        batch_fill(&ahead->ring[next % RING], ahead->input, ahead->templates);
        more = ahead->ring[next % RING].status == INPUT_LINE;
        pthread_mutex_lock(&ahead->lock);
        ahead->filled++;
        pthread_mutex_unlock(&ahead->lock);
        pthread_cond_broadcast(&ahead->changed);
    }
    return NULL;
}

struct read_ahead *read_ahead_new(struct input *input, struct line_templates *templates,
                                  struct progress progress)
{
    struct read_ahead *ahead = NEW(struct read_ahead, 1);
    ahead->input = input;
    ahead->templates = templates;
    ahead->progress = progress;
    ahead->update = input_progress(input);
    pthread_mutex_init(&ahead->lock, NULL);
    pthread_cond_init(&ahead->changed, NULL);
    ahead->threaded = input_is_long(input) && parallel_start(&ahead->thread, fill_ring, ahead);
    return ahead;
}

void read_ahead_free(struct read_ahead *ahead)
{
    if (ahead->threaded) {
        input_abandon(ahead->input);
        pthread_mutex_lock(&ahead->lock);
        ahead->closing = true;
        pthread_mutex_unlock(&ahead->lock);
        pthread_cond_broadcast(&ahead->changed);
        pthread_join(ahead->thread, NULL);
    }
    for (size_t i = 0; i < RING; i++)
        batch_free(&ahead->ring[i]);
    pthread_cond_destroy(&ahead->changed);
    pthread_mutex_destroy(&ahead->lock);
    free(ahead);
}

static struct timespec soon(void)
{
    struct timespec at;
    clock_gettime(CLOCK_REALTIME, &at);
    at.tv_sec += (at.tv_nsec + PATIENCE_NS) / SECOND_NS;
    at.tv_nsec = (at.tv_nsec + PATIENCE_NS) % SECOND_NS;
    return at;
}

/* False after a short wait in vain, so that a stalled pipe can still be stopped. */
static bool await_batch(struct read_ahead *ahead)
{
    struct timespec limit = soon();
    pthread_mutex_lock(&ahead->lock);
    ahead->released = ahead->taken;
    if (ahead->filled - ahead->released == RING / 2)
        pthread_cond_broadcast(&ahead->changed);
    bool patient = true;
    while (patient && ahead->filled == ahead->taken)
        patient = pthread_cond_timedwait(&ahead->changed, &ahead->lock, &limit) == 0;
    bool ready = ahead->filled > ahead->taken;
    pthread_mutex_unlock(&ahead->lock);
    return ready;
}

struct batch *read_ahead_next(struct read_ahead *ahead)
{
    do {
        if (!progress_report(ahead->progress, ahead->update))
            return NULL;
    } while (ahead->threaded && !await_batch(ahead));
    struct batch *batch = &ahead->ring[ahead->threaded ? ahead->taken++ % RING : 0];
    if (!ahead->threaded)
        batch_fill(batch, ahead->input, ahead->templates);
    ahead->update = batch->update;
    return batch;
}
