#include "model/table/store.h"

#include "base/array.h"
#include "base/numeric.h"
#include "base/spill.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>

/* Chunks double up to their usual size. They ask for no huge pages: a virtual machine hands free
 * ones back to its host, and then takes four times as long to fill them as to fill small ones. */
enum { FIRST_CHUNK = 16 << 10, USUAL_CHUNK = 2 << 20, ALIGNMENT = 8, MOST_CHUNKS = 1024 };

/* A trace that needs less than these is not worth a file. */
enum { SEALED_IN_MEMORY = 8 << 20, OPEN_IN_MEMORY = 24 << 20, LEAST_OPEN = 1 << 20 };

struct chunk {
    char *at;
    size_t size;
};

struct store {
    pthread_mutex_t lock;
    ARRAY(struct chunk) chunks;
    size_t used, total; /* of the last chunk, and the sizes of all */
    bool spills_early;
    atomic_ptrdiff_t open_bytes;
};

struct store *store_new(void)
{
    struct store *store = NEW(struct store, 1);
    pthread_mutex_init(&store->lock, NULL);
    return store;
}

void store_free(struct store *store)
{
    ARRAY_EACH (chunk, store->chunks)
        memory_free(chunk->at);
    ARRAY_FREE(store->chunks);
    pthread_mutex_destroy(&store->lock);
    memory_free(store);
}

void store_spill_early(struct store *store)
{
    store->spills_early = true;
}

static struct chunk new_chunk(struct store *store, size_t needed)
{
    size_t size = MAX(needed, MAX(store->total, (size_t)FIRST_CHUNK));
    if (size >= USUAL_CHUNK)
        size = MAX(needed, MAX(store->total / MOST_CHUNKS, (size_t)USUAL_CHUNK));
    bool spills =
        size >= USUAL_CHUNK && store->spills_early && store->total + size > SEALED_IN_MEMORY;
    char *at = spills ? spill_take(size) : NULL;
    return (struct chunk){at ? at : memory_resized(NULL, size, 1), size};
}

/* The file keeps what a full chunk holds, so its pages need not count as ours. */
static void add_chunk(struct store *store, size_t needed)
{
    if (store->chunks.count > 1 && spill_size(store->chunks.at[store->chunks.count - 2].at) > 0)
        madvise(store->chunks.at[store->chunks.count - 2].at,
                store->chunks.at[store->chunks.count - 2].size, MADV_DONTNEED);
    ARRAY_PUSH(store->chunks, new_chunk(store, needed));
    store->total += ARRAY_LAST(store->chunks).size;
    store->used = 0;
}

void *store_take(struct store *store, size_t size)
{
    size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    pthread_mutex_lock(&store->lock);
    if (store->chunks.count == 0 || store->used + size > ARRAY_LAST(store->chunks).size)
        add_chunk(store, size);
    char *at = ARRAY_LAST(store->chunks).at + store->used;
    store->used += size;
    pthread_mutex_unlock(&store->lock);
    return at;
}

void *store_keep(struct store *store, void *block, size_t size)
{
    void *kept = size > 0 ? memcpy(store_take(store, size), block, size) : NULL;
    memory_free(block);
    return kept;
}

bool store_allows_heap(struct store *store, ptrdiff_t size)
{
    enum { PARTS_OF_ALLOWANCE = 4 };
    if (size > 0 && store->open_bytes > LEAST_OPEN &&
        (store->open_bytes > (ptrdiff_t)(spill_heap_allowance() / PARTS_OF_ALLOWANCE) ||
         (store->spills_early && store->open_bytes > OPEN_IN_MEMORY)))
        return false;
    store->open_bytes += size;
    return true;
}
