#include "base/ring.h"

#include "base/memory.h"
#include "base/numeric.h"
#include "base/parallel.h"

#include <time.h>

struct worker {
    struct ring *ring;
    pthread_t thread;
};

struct ring {
    struct ring_setup setup;
    struct worker *workers; /* the first is the taker */
    size_t started;
    pthread_mutex_t filling; /* it is taken before the other */
    pthread_mutex_t lock;    /* over what follows */
    pthread_cond_t has_room, has_batch;
    bool *is_ready;           /* by place */
    size_t claimed, released; /* batches so far */
    bool holds_batch, has_ended;
};

/* It widens batch by batch, since what the taker learns from the first ones, such as a header, can
 * help with refining the rest. */
static size_t reach(const struct ring *ring)
{
    return MIN(ring->released + 1, ring->setup.places);
}

static size_t room_left(const struct ring *ring)
{
    return ring->released + reach(ring) - ring->claimed;
}

/* Once the ring is full a helper sleeps until half is free, since waking it is costly. */
static bool is_worth_waking(const struct ring *ring)
{
    return 2 * room_left(ring) >= reach(ring);
}

/* False if there is no room, or no more input. */
static bool prepare_batch(struct worker *worker)
{
    struct ring *ring = worker->ring;
    pthread_mutex_lock(&ring->filling);
    pthread_mutex_lock(&ring->lock);
    bool may = !ring->has_ended && room_left(ring) > 0;
    size_t place = may ? ring->claimed++ % ring->setup.places : 0;
    pthread_mutex_unlock(&ring->lock);
    if (may && !ring->setup.fill(ring->setup.context, place)) {
        pthread_mutex_lock(&ring->lock);
        ring->has_ended = true;
        pthread_mutex_unlock(&ring->lock);
    }
    pthread_mutex_unlock(&ring->filling);
    if (!may)
        return false;
    if (ring->setup.refine)
        ring->setup.refine(ring->setup.context, place, (size_t)(worker - ring->workers));
    pthread_mutex_lock(&ring->lock);
    ring->is_ready[place] = true;
    pthread_mutex_unlock(&ring->lock);
    pthread_cond_signal(&ring->has_batch);
    return true;
}

static bool await_room(struct ring *ring)
{
    pthread_mutex_lock(&ring->lock);
    while (!ring->has_ended && !is_worth_waking(ring))
        pthread_cond_wait(&ring->has_room, &ring->lock);
    bool goes_on = !ring->has_ended;
    pthread_mutex_unlock(&ring->lock);
    return goes_on;
}

static void *help(void *context)
{
    struct worker *worker = context;
    while (prepare_batch(worker) || await_room(worker->ring))
        continue;
    return NULL;
}

struct ring *ring_start(struct ring_setup setup)
{
    struct ring *ring = NEW(struct ring, 1);
    *ring = (struct ring){.setup = setup,
                          .workers = NEW(struct worker, setup.helpers + 1),
                          .filling = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP,
                          .lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP,
                          .has_room = PTHREAD_COND_INITIALIZER,
                          .has_batch = PTHREAD_COND_INITIALIZER,
                          .is_ready = NEW(bool, setup.places)};
    for (size_t i = 0; i <= setup.helpers; i++)
        ring->workers[i].ring = ring;
    for (struct worker *next = ring->workers + 1;
         ring->started < setup.helpers && parallel_start(&next->thread, help, next); next++)
        ring->started++;
    return ring;
}

void ring_free(struct ring *ring)
{
    pthread_mutex_lock(&ring->lock);
    ring->has_ended = true;
    pthread_mutex_unlock(&ring->lock);
    pthread_cond_broadcast(&ring->has_room);
    for (size_t i = 1; i <= ring->started; i++)
        pthread_join(ring->workers[i].thread, NULL);
    memory_free(ring->is_ready);
    memory_free(ring->workers);
    memory_free(ring);
}

static void release_batch(struct ring *ring)
{
    pthread_mutex_lock(&ring->lock);
    ring->is_ready[ring->released++ % ring->setup.places] = false;
    bool wakes = is_worth_waking(ring);
    pthread_mutex_unlock(&ring->lock);
    if (wakes)
        pthread_cond_broadcast(&ring->has_room);
}

static bool await_batch(struct ring *ring, size_t place, time_ns patience)
{
    const time_ns second = 1000000000;
    struct timespec limit = {0};
    if (patience > 0) {
        clock_gettime(CLOCK_REALTIME, &limit);
        limit = (struct timespec){limit.tv_sec + (limit.tv_nsec + patience) / second,
                                  (limit.tv_nsec + patience) % second};
    }
    pthread_mutex_lock(&ring->lock);
    for (int failure = patience == 0; failure == 0 && !ring->is_ready[place];)
        failure = patience < 0 ? pthread_cond_wait(&ring->has_batch, &ring->lock)
                               : pthread_cond_timedwait(&ring->has_batch, &ring->lock, &limit);
    bool is_ready = ring->is_ready[place];
    pthread_mutex_unlock(&ring->lock);
    return is_ready;
}

bool ring_take(struct ring *ring, time_ns patience, size_t *place)
{
    if (ring->holds_batch)
        release_batch(ring);
    *place = ring->released % ring->setup.places;
    while ((ring->started == 0 || ring->setup.taker_helps) && !await_batch(ring, *place, 0) &&
           prepare_batch(ring->workers))
        continue;
    return ring->holds_batch = await_batch(ring, *place, patience);
}
