/* Quantities as platform files write them. */
#pragma once

#include "base/slice.h"

enum quantity { SECONDS, BYTES_PER_SECOND, FLOPS };

/* "50us", "1.25GBps", "1Gf". A bare number is in the base unit. */
bool units_parse(struct slice text, enum quantity quantity, double *value);

const char *units_example(enum quantity quantity);
