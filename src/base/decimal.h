/* Decimal text to and from scaled integers, exactly and whatever the locale. */
#pragma once

#include "base/buffer.h"

#include <stdint.h>

/* The largest magnitude accepted, chosen so that the difference of two values still fits. */
#define DECIMAL_LIMIT INT64_C(4000000000000000000)

enum decimal_status { DECIMAL_OK, DECIMAL_MALFORMED, DECIMAL_TOO_LARGE };

/* Reads [sign] digits [. digits] [e [sign] digits] times 10^scale, rounded to nearest. */
enum decimal_status decimal_parse(struct slice text, int scale, int64_t *value);

/* Takes a run of digits off the front of `text`. False if there is none or it is too large. */
bool decimal_take_digits(struct slice *text, int64_t *value);

/* Each byte holds the value of a digit, and the lowest byte the first. */
static inline uint32_t decimal_of_eight_digits(uint64_t bytes)
{
    bytes = (bytes * 10 + (bytes >> 8)) & UINT64_C(0x00ff00ff00ff00ff);
    bytes = (bytes * 100 + (bytes >> 16)) & UINT64_C(0x0000ffff0000ffff);
    return (uint32_t)(bytes * 10000 + (bytes >> 32));
}

/* Reads a finite floating-point number. */
bool decimal_parse_real(struct slice text, double *value);

/* Short text returned by value, so that it can be used inside a printf call. */
struct number_text {
    char text[64];
};

enum { DECIMAL_MAX_PLACES = 30 };

/* value / 10^scale with `places` decimals; halves round away from zero. */
struct number_text decimal_format(int64_t value, int scale, int places);

/* The same, appended. */
void decimal_add(struct buffer *out, int64_t value, int scale, int places);

/* The shortest of 15 or 17 digits that reads back as the same number. */
struct number_text decimal_format_real(double value);

/* 1,234,567 */
struct number_text decimal_format_count(uint64_t count);

/* 800 B, 1.5 KiB, 512 MiB */
struct number_text decimal_format_bytes(int64_t bytes);

/* "48%", or "<1%" rather than a misleading zero. */
struct number_text decimal_format_percent(double fraction);

/* "1 state", "1,552 states" */
struct number_text decimal_format_amount(uint64_t count, const char *noun);
