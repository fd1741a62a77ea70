/* Shares a few shades out among a trace's functions, so that those which touch on a time line, one
 * inside or after the other, get different ones. */
#pragma once

#include "model/trace.h"

/* By value: a number below `shades`, which is at most 16. The caller frees them. */
uint8_t *function_shades(const struct trace *trace, unsigned shades);
