/* Quantities as platform files write them. */
#pragma once

#include "base/decimal.h"

enum quantity { SECONDS, BYTES_PER_SECOND, FLOPS };

/* "50us", "1.25GBps", "1Gf". A bare number is in the base unit. */
bool units_parse(struct slice text, enum quantity quantity, double *value);

const char *units_example(enum quantity quantity);

/* Digits alone, that fit 31 bits. */
bool units_parse_whole(struct slice text, int64_t *number);

/* For the end of a refusal: names the first character outside ASCII, since text copied from a web
 * page has dashes and blanks that look like the plain ones. Empty if there is none. */
struct number_text units_name_stray_character(struct slice text);
