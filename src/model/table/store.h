/* The memory that a trace's sealed blocks lie in. A block stays where it is until the store is
 * freed, so other threads may read it while more are added. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct store;

struct store *store_new(void);
void store_free(struct store *store);

/* Past its first few megabytes, the store then grows in a nameless file in that folder, which the
 * kernel can page out. Where the folder has no room, it grows in memory as before. */
void store_spill_into(struct store *store, const char *folder);

/* Aligned for any number, and not zeroed. Several threads may ask at once. */
void *store_take(struct store *store, size_t size);

/* Counts the heap that open blocks take, which is negative when one is freed. False, with nothing
 * counted, if a store that spills would rather have the block itself. */
bool store_allows_heap(struct store *store, ptrdiff_t size);
