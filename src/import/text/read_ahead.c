#include "import/text/read_ahead.h"

#include "base/parallel.h"

#include <time.h>

/* The batches together stay in the cache, and a wait is short enough for Esc. */
enum { BATCHES_PER_THREAD = 6, PATIENCE_NS = 20000000, SECOND_NS = 1000000000 };

struct splitter {
    struct read_ahead *ahead;
    struct line_templates templates;
    pthread_t thread;
};

struct place {
    struct batch batch;
    bool is_ready;
};

struct read_ahead {
    struct read_ahead_setup setup;
    struct progress_update update;
    struct splitter *splitters; /* the first is the caller's thread */
    size_t helpers;
    struct place *ring;
    size_t ring_size;
    pthread_mutex_t reading; /* over the input. It is taken before the other */
    pthread_mutex_t lock;    /* over what follows, and each place's flag */
    pthread_cond_t has_room, has_batch;
    size_t claimed, released; /* batches so far */
    bool holds_batch, has_ended, is_closing;
};

/* The first batches hold the header, whose advice the later ones should not miss. */
static size_t room_left(const struct read_ahead *ahead)
{
    return ahead->released + MIN(ahead->released + 1, ahead->ring_size) - ahead->claimed;
}

/* Once the ring is full a helper sleeps until half is free, since waking it is costly. */
static bool is_worth_waking(const struct read_ahead *ahead)
{
    return 2 * room_left(ahead) >= MIN(ahead->released + 1, ahead->ring_size);
}

/* Call with the input's lock, which it gives up. False if there is no room, or no more input. */
static bool prepare_batch(struct splitter *splitter)
{
    struct read_ahead *ahead = splitter->ahead;
    pthread_mutex_lock(&ahead->lock);
    bool may = !ahead->has_ended && !ahead->is_closing && room_left(ahead) > 0;
    struct place *place = may ? &ahead->ring[ahead->claimed++ % ahead->ring_size] : NULL;
    pthread_mutex_unlock(&ahead->lock);
    if (place)
        batch_read(&place->batch, ahead->setup.input);
    if (place && place->batch.status != INPUT_LINE) {
        pthread_mutex_lock(&ahead->lock);
        ahead->has_ended = true;
        pthread_mutex_unlock(&ahead->lock);
    }
    pthread_mutex_unlock(&ahead->reading);
    if (!place)
        return false;
    place->batch.splitter = (size_t)(splitter - ahead->splitters);
    batch_split(&place->batch, &splitter->templates, ahead->setup.advice);
    pthread_mutex_lock(&ahead->lock);
    place->is_ready = true;
    pthread_mutex_unlock(&ahead->lock);
    pthread_cond_signal(&ahead->has_batch);
    return true;
}

static bool await_room(struct read_ahead *ahead)
{
    pthread_mutex_lock(&ahead->lock);
    while (!ahead->has_ended && !ahead->is_closing && !is_worth_waking(ahead))
        pthread_cond_wait(&ahead->has_room, &ahead->lock);
    bool goes_on = !ahead->has_ended && !ahead->is_closing;
    pthread_mutex_unlock(&ahead->lock);
    return goes_on;
}

static void *help(void *context)
{
    struct splitter *splitter = context;
    do
        pthread_mutex_lock(&splitter->ahead->reading);
    while (prepare_batch(splitter) || await_room(splitter->ahead));
    return NULL;
}

/* An input that may stall needs a helper even on one core, so that it can still be stopped. */
static size_t helpers_for(const struct input *input)
{
    size_t threads = input_is_long(input) ? parallel_threads() : 1;
    return MAX(threads - 1, input_may_stall(input) ? 1U : 0U);
}

struct read_ahead *read_ahead_new(struct read_ahead_setup setup)
{
    struct read_ahead *ahead = NEW(struct read_ahead, 1);
    size_t wanted = helpers_for(setup.input);
    *ahead = (struct read_ahead){.setup = setup,
                                 .update = input_progress(setup.input),
                                 .splitters = NEW(struct splitter, wanted + 1),
                                 .ring_size = wanted > 0 ? (wanted + 1) * BATCHES_PER_THREAD : 1,
                                 .reading = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP,
                                 .lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP,
                                 .has_room = PTHREAD_COND_INITIALIZER,
                                 .has_batch = PTHREAD_COND_INITIALIZER};
    ahead->ring = NEW(struct place, ahead->ring_size);
    for (size_t i = 0; i <= wanted; i++)
        ahead->splitters[i].ahead = ahead;
    for (struct splitter *next = ahead->splitters + 1;
         ahead->helpers < wanted && parallel_start(&next->thread, help, next); next++)
        ahead->helpers++;
    return ahead;
}

void read_ahead_free(struct read_ahead *ahead)
{
    input_abandon(ahead->setup.input);
    pthread_mutex_lock(&ahead->lock);
    ahead->is_closing = true;
    pthread_mutex_unlock(&ahead->lock);
    pthread_cond_broadcast(&ahead->has_room);
    for (size_t i = 0; i <= ahead->helpers; i++) {
        if (i > 0)
            pthread_join(ahead->splitters[i].thread, NULL);
        line_templates_free(&ahead->splitters[i].templates);
    }
    for (size_t i = 0; i < ahead->ring_size; i++)
        batch_free(&ahead->ring[i].batch);
    memory_free(ahead->ring);
    memory_free(ahead->splitters);
    memory_free(ahead);
}

static struct place *next_place(const struct read_ahead *ahead)
{
    return &ahead->ring[ahead->released % ahead->ring_size];
}

static void release_batch(struct read_ahead *ahead)
{
    pthread_mutex_lock(&ahead->lock);
    next_place(ahead)->is_ready = false;
    ahead->released++;
    bool wakes = is_worth_waking(ahead);
    pthread_mutex_unlock(&ahead->lock);
    if (wakes)
        pthread_cond_broadcast(&ahead->has_room);
}

static bool is_ready(struct read_ahead *ahead)
{
    pthread_mutex_lock(&ahead->lock);
    bool ready = next_place(ahead)->is_ready;
    pthread_mutex_unlock(&ahead->lock);
    return ready;
}

static struct timespec soon(void)
{
    struct timespec at;
    clock_gettime(CLOCK_REALTIME, &at);
    at.tv_sec += (at.tv_nsec + PATIENCE_NS) / SECOND_NS;
    at.tv_nsec = (at.tv_nsec + PATIENCE_NS) % SECOND_NS;
    return at;
}

/* False after a short wait in vain. */
static bool await_batch(struct read_ahead *ahead, bool is_patient)
{
    bool joins_in = ahead->helpers == 0 || !input_may_stall(ahead->setup.input);
    while (joins_in && !is_ready(ahead) && pthread_mutex_lock(&ahead->reading) == 0 &&
           prepare_batch(ahead->splitters))
        continue;
    struct timespec limit = soon();
    pthread_mutex_lock(&ahead->lock);
    for (int failure = 0; failure == 0 && !next_place(ahead)->is_ready;)
        failure = is_patient ? pthread_cond_wait(&ahead->has_batch, &ahead->lock)
                             : pthread_cond_timedwait(&ahead->has_batch, &ahead->lock, &limit);
    bool ready = next_place(ahead)->is_ready;
    pthread_mutex_unlock(&ahead->lock);
    return ready;
}

struct batch *read_ahead_next(struct read_ahead *ahead)
{
    if (ahead->holds_batch)
        release_batch(ahead);
    for (struct progress_update update = ahead->update;; update.is_idle = true) {
        if (!progress_report(ahead->setup.progress, update))
            return NULL;
        if (await_batch(ahead, update.is_idle && ahead->setup.sleeps_when_idle))
            break;
    }
    ahead->holds_batch = true;
    ahead->update = next_place(ahead)->batch.update;
    return &next_place(ahead)->batch;
}
