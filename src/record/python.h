/* The lines of a Python script as the stack of a call that comes through mpi4py. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Whether mpi4py made the call with these return addresses, the innermost first. */
bool python_is_caller(const uintptr_t *addresses, unsigned depth);

/* The innermost frame of the script, or NO_FRAME. */
uint32_t python_frames(void);
