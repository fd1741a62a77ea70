/* The memory that a trace's sealed blocks lie in. A block stays where it is until the store is
 * freed, so other threads may read it while more are added. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct store;

struct store *store_new(void);
void store_free(struct store *store);

/* It then spills (base/spill.h) past its first few megabytes, and not only when memory is short. */
void store_spill_early(struct store *store);

/* Aligned for any number, and not zeroed. Several threads may ask at once. */
void *store_take(struct store *store, size_t size);

/* Moves an array's elements into the store. The array must then neither grow nor be freed. */
#define STORE_KEEP(store, array)                                                                   \
    ((array).at = store_keep(store, (array).at, (array).count * ARRAY_ELEMENT_SIZE(array)))
void *store_keep(struct store *store, void *block, size_t size);

/* Counts the heap that open blocks take, which is negative when one is freed. False, with nothing
 * counted, if the store would rather have the block itself. */
bool store_allows_heap(struct store *store, ptrdiff_t size);
