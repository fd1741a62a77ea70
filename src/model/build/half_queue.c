#include "model/build/half_queue.h"

#include "base/parallel.h"

/* Waking a thread costs as much as pairing a hundred halves, and the ring stays in the cache. */
enum { BATCH_HALVES = 1024, BATCHES = 8 };

struct half_batch {
    struct new_half halves[BATCH_HALVES];
    uint32_t key_lengths[BATCH_HALVES];
    size_t count;
    struct buffer keys;
};

struct half_queue {
    struct builder *builder;
    pthread_t thread;
    struct half_batch *filling;
    struct half_batch ring[BATCHES];
    pthread_mutex_t lock; /* over what follows */
    pthread_cond_t changed;
    size_t sent, paired; /* batches so far */
    bool is_closing;
};

static void pair_batch(struct builder *builder, struct half_batch *batch)
{
    const char *key = buffer_text(&batch->keys);
    for (size_t i = 0, count = batch->count; i < count; key += batch->key_lengths[i++])
        build_pair_half(builder, &batch->halves[i], (struct slice){key, batch->key_lengths[i]});
    batch->count = 0;
    buffer_clear(&batch->keys);
}

static void *pair_batches(void *context)
{
    struct half_queue *queue = context;
    pthread_mutex_lock(&queue->lock);
    while (!queue->is_closing) {
        if (queue->paired == queue->sent) {
            pthread_cond_wait(&queue->changed, &queue->lock);
            continue;
        }
        struct half_batch *batch = &queue->ring[queue->paired % BATCHES];
        pthread_mutex_unlock(&queue->lock);
        pair_batch(queue->builder, batch);
        pthread_mutex_lock(&queue->lock);
        queue->paired++;
        pthread_cond_signal(&queue->changed);
    }
    pthread_mutex_unlock(&queue->lock);
    return NULL;
}

struct half_queue *half_queue_start(struct builder *builder)
{
    if (parallel_threads() < THREADS_FOR_PAIRING)
        return NULL;
    struct half_queue *queue = NEW(struct half_queue, 1);
    queue->builder = builder;
    queue->filling = queue->ring;
    pthread_mutex_init(&queue->lock, NULL);
    pthread_cond_init(&queue->changed, NULL);
    if (parallel_start(&queue->thread, pair_batches, queue))
        return queue;
    free(queue);
    return NULL;
}

static void send_batch(struct half_queue *queue)
{
    pthread_mutex_lock(&queue->lock);
    queue->sent++;
    pthread_cond_signal(&queue->changed);
    while (queue->sent - queue->paired == BATCHES)
        pthread_cond_wait(&queue->changed, &queue->lock);
    queue->filling = &queue->ring[queue->sent % BATCHES];
    pthread_mutex_unlock(&queue->lock);
}

void half_queue_add(struct half_queue *queue, const struct new_half *half, struct slice key)
{
    struct half_batch *batch = queue->filling;
    batch->halves[batch->count] = *half;
    batch->key_lengths[batch->count] = (uint32_t)key.length;
    buffer_add(&batch->keys, key);
    if (++batch->count == BATCH_HALVES)
        send_batch(queue);
}

void half_queue_drain(struct half_queue *queue)
{
    if (!queue)
        return;
    pthread_mutex_lock(&queue->lock);
    while (queue->paired < queue->sent)
        pthread_cond_wait(&queue->changed, &queue->lock);
    pthread_mutex_unlock(&queue->lock);
    pair_batch(queue->builder, queue->filling);
}

void half_queue_finish(struct half_queue *queue)
{
    if (!queue)
        return;
    half_queue_drain(queue);
    pthread_mutex_lock(&queue->lock);
    queue->is_closing = true;
    pthread_cond_signal(&queue->changed);
    pthread_mutex_unlock(&queue->lock);
    pthread_join(queue->thread, NULL);
    for (size_t i = 0; i < BATCHES; i++)
        buffer_free(&queue->ring[i].keys);
    free(queue);
}
