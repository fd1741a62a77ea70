#include "import/otf2/streams.h"

#include "base/parallel.h"
#include "import/otf2/location_reader.h"

/* One builder cannot keep more readers busy. Each runs this many batches ahead of it. */
enum { STREAMS = 3, AHEAD = 4 };

struct stream {
    ARRAY(uint32_t) locations;
    struct location_reader *reader;
    struct event_batch batches[AHEAD];
    bool has_thread; /* otherwise the builder's thread reads */
    pthread_t thread;

    pthread_mutex_t lock;
    pthread_cond_t changed;
    size_t filled, released;
    bool has_ended, must_stop;
};

struct streams {
    struct stream each[STREAMS];
    size_t turn;
    struct stream *lent; /* the one whose batch the builder has, or NULL */
};

static void *read_ahead(void *context)
{
    struct stream *s = context;
    pthread_mutex_lock(&s->lock);
    while (!s->must_stop && !s->has_ended) {
        if (s->filled - s->released == AHEAD) {
            pthread_cond_wait(&s->changed, &s->lock);
            continue;
        }
        pthread_mutex_unlock(&s->lock);
        bool has_more = location_reader_fill(s->reader, &s->batches[s->filled % AHEAD]);
        pthread_mutex_lock(&s->lock);
        s->filled += has_more;
        s->has_ended = !has_more;
        pthread_cond_signal(&s->changed);
    }
    pthread_mutex_unlock(&s->lock);
    return NULL;
}

struct streams *streams_new(const struct event_setup *setup, const uint32_t *locations,
                            size_t count)
{
    struct streams *streams = NEW(struct streams, 1);
    for (size_t i = 0; i < count; i++)
        ARRAY_PUSH(streams->each[i % STREAMS].locations, locations[i]);
    for (struct stream *s = streams->each; s < streams->each + STREAMS; s++) {
        s->reader = location_reader_new(setup, s->locations.at, s->locations.count);
        pthread_mutex_init(&s->lock, NULL);
        pthread_cond_init(&s->changed, NULL);
        s->has_thread = s->locations.count > 0 && parallel_threads() > 1 &&
                        parallel_start(&s->thread, read_ahead, s);
    }
    return streams;
}

static const struct event_batch *take(struct stream *s)
{
    if (!s->has_thread)
        return location_reader_fill(s->reader, s->batches) ? s->batches : NULL;
    pthread_mutex_lock(&s->lock);
    while (s->filled == s->released && !s->has_ended)
        pthread_cond_wait(&s->changed, &s->lock);
    bool has_batch = s->filled > s->released;
    pthread_mutex_unlock(&s->lock);
    return has_batch ? &s->batches[s->released % AHEAD] : NULL;
}

static void release(struct stream *s, bool must_stop)
{
    pthread_mutex_lock(&s->lock);
    s->released++;
    s->must_stop = must_stop;
    pthread_cond_signal(&s->changed);
    pthread_mutex_unlock(&s->lock);
}

const struct event_batch *streams_next(struct streams *streams)
{
    if (streams->lent)
        release(streams->lent, false);
    const struct event_batch *batch = NULL;
    for (int tried = 0; tried < STREAMS && !batch; tried++) {
        struct stream *s = &streams->each[streams->turn++ % STREAMS];
        batch = take(s);
        streams->lent = batch ? s : NULL;
    }
    return batch;
}

void streams_free(struct streams *streams)
{
    for (struct stream *s = streams->each; s < streams->each + STREAMS; s++) {
        release(s, true);
        if (s->has_thread)
            pthread_join(s->thread, NULL);
        location_reader_free(s->reader);
        for (struct event_batch *batch = s->batches; batch < s->batches + AHEAD; batch++) {
            ARRAY_FREE(batch->events);
            ARRAY_FREE(batch->records);
            ARRAY_FREE(batch->readings);
            ARRAY_FREE(batch->stops);
        }
        ARRAY_FREE(s->locations);
        pthread_mutex_destroy(&s->lock);
        pthread_cond_destroy(&s->changed);
    }
    memory_free(streams);
}
