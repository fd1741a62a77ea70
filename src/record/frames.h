/* Numbers the frames of the process's call stacks, and defines each in the rank's file when it is
 * first met. Any thread may call these. They return NO_FRAME once memory has run out. */
#pragma once

#include <stdint.h>

uint32_t frame_of_address(uint32_t caller, uintptr_t address);

/* `name` must be the same pointer each time. */
uint32_t frame_of_call(uint32_t caller, const char *name);

/* A line of a script. `function` is its name, a tab and its file. */
uint32_t frame_of_script(uint32_t caller, const char *function, int first_line, int line);
