/* Memory that lies in a nameless file. The kernel can page it out, and `ulimit -d` does not count
 * it. Large blocks go there once the heap has taken half of what was free, so that no result
 * depends on how much that was. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* In place of $TMPDIR or /var/tmp. Call it before there are threads. */
void spill_set_folder(const char *folder);

/* The bytes that the heap may grow by. */
uint64_t spill_heap_allowance(void);

/* Whether a new block of this size would take the heap past its allowance. */
bool spill_is_due(size_t size);

/* A zeroed block for memory_free. NULL if the folder has no room. */
void *spill_take(size_t size);

/* The size of a block from spill_take, and 0 for any other. */
size_t spill_size(const void *block);

/* False, doing nothing, for a block that is not from spill_take. */
bool spill_free(void *block);
