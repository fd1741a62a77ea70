#include "simulate/network/pool.h"

#include "base/numeric.h"

#include <assert.h>

enum { CHUNK_BYTES = 64 * 1024 };

struct spare_block {
    struct spare_block *next;
};

static struct spare_block **spare_list(struct pool *pool, size_t size)
{
    assert(size > 0 && size % sizeof(void *) == 0);
    while (pool->spare.count <= size / sizeof(void *))
        ARRAY_PUSH(pool->spare, NULL);
    return &pool->spare.at[size / sizeof(void *)];
}

void *pool_take(struct pool *pool, size_t size)
{
    struct spare_block **list = spare_list(pool, size);
    struct spare_block *block = *list;
    if (block) {
        *list = block->next;
        return block;
    }
    if (pool->unused_bytes < size) {
        pool->unused_bytes = MAX((size_t)CHUNK_BYTES, size);
        pool->unused = memory_resized(NULL, pool->unused_bytes, 1);
        ARRAY_PUSH(pool->chunks, pool->unused);
    }
    pool->unused += size;
    pool->unused_bytes -= size;
    return pool->unused - size;
}

void pool_give_back(struct pool *pool, void *block, size_t size)
{
    struct spare_block **list = spare_list(pool, size);
    struct spare_block *spare = block;
    spare->next = *list;
    *list = spare;
}

void pool_free(struct pool *pool)
{
    ARRAY_EACH (chunk, pool->chunks)
        memory_free(*chunk);
    ARRAY_FREE(pool->chunks);
    ARRAY_FREE(pool->spare);
}
