/* How much more memory the process can take. */
#pragma once

#include <stdint.h>

/* The least of what `ulimit -d`, `ulimit -v`, the control group and the machine leave. */
uint64_t memory_room(void);
