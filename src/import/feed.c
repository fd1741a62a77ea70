#include "import/feed.h"

#include "base/parallel.h"

#include <time.h>

enum { RING = 8, PATIENCE_NS = 20000000, SECOND_NS = 1000000000 };

struct feed {
    struct input *input;
    struct phrases *phrases;
    struct progress progress;
    struct headway headway;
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
static bool await_room(struct feed *feed)
{
    pthread_mutex_lock(&feed->lock);
    bool full = feed->filled - feed->released == RING;
    while (full && !feed->closing && feed->filled - feed->released > RING / 2)
        pthread_cond_wait(&feed->changed, &feed->lock);
    bool going = !feed->closing;
    pthread_mutex_unlock(&feed->lock);
    return going;
}

static void *read_ahead(void *context)
{
    struct feed *feed = context;
    bool more = true;
    for (size_t next = 0; more && await_room(feed); next++) {
        batch_fill(&feed->ring[next % RING], feed->input, feed->phrases);
        more = feed->ring[next % RING].status == INPUT_LINE;
        pthread_mutex_lock(&feed->lock);
        feed->filled++;
        pthread_mutex_unlock(&feed->lock);
        pthread_cond_broadcast(&feed->changed);
    }
    return NULL;
}

struct feed *feed_new(struct input *input, struct phrases *phrases, struct progress progress)
{
    struct feed *feed = NEW(struct feed, 1);
    feed->input = input;
    feed->phrases = phrases;
    feed->progress = progress;
    feed->headway = input_headway(input);
    pthread_mutex_init(&feed->lock, NULL);
    pthread_cond_init(&feed->changed, NULL);
    feed->threaded = input_is_long(input) && parallel_start(&feed->thread, read_ahead, feed);
    return feed;
}

void feed_free(struct feed *feed)
{
    if (feed->threaded) {
        input_abandon(feed->input);
        pthread_mutex_lock(&feed->lock);
        feed->closing = true;
        pthread_mutex_unlock(&feed->lock);
        pthread_cond_broadcast(&feed->changed);
        pthread_join(feed->thread, NULL);
    }
    for (size_t i = 0; i < RING; i++)
        batch_free(&feed->ring[i]);
    pthread_cond_destroy(&feed->changed);
    pthread_mutex_destroy(&feed->lock);
    free(feed);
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
static bool await_batch(struct feed *feed)
{
    struct timespec limit = soon();
    pthread_mutex_lock(&feed->lock);
    feed->released = feed->taken;
    if (feed->filled - feed->released == RING / 2)
        pthread_cond_broadcast(&feed->changed);
    bool patient = true;
    while (patient && feed->filled == feed->taken)
        patient = pthread_cond_timedwait(&feed->changed, &feed->lock, &limit) == 0;
    bool ready = feed->filled > feed->taken;
    pthread_mutex_unlock(&feed->lock);
    return ready;
}

struct batch *feed_next(struct feed *feed)
{
    do {
        if (!progress_report(feed->progress, feed->headway))
            return NULL;
    } while (feed->threaded && !await_batch(feed));
    struct batch *batch = &feed->ring[feed->threaded ? feed->taken++ % RING : 0];
    if (!feed->threaded)
        batch_fill(batch, feed->input, feed->phrases);
    feed->headway = batch->headway;
    return batch;
}
