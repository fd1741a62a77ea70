/* How much more memory the process can take. */
#pragma once

#include <stdint.h>

/* The least of what `ulimit -d`, `ulimit -v`, the control group and the machine leave. */
uint64_t memory_room(void);

/* The memory that `ulimit -d` counts. */
uint64_t memory_in_use(void);

/* The part of that which control groups set. `list` names our groups, and they lie under `mount`.
 * UINT64_MAX if they set no limit. */
uint64_t memory_room_in_groups(const char *list, const char *mount);
