/* Blocks of a few sizes that keep their addresses, are used again when given back, and are freed
 * together. A zeroed pool is empty. */
#pragma once

#include "base/array.h"

struct pool {
    ARRAY(char *) chunks;
    char *unused; /* the rest of the last chunk */
    size_t unused_bytes;
    ARRAY(struct spare_block *) spare; /* lists, by size in words */
};

/* The size must be a multiple of a pointer's. The block is not cleared. */
void *pool_take(struct pool *pool, size_t size);

void pool_give_back(struct pool *pool, void *block, size_t size);

void pool_free(struct pool *pool);
