/* Sums and ratios as text. Times are nanoseconds. */
#pragma once

#include "base/decimal.h"

enum quantity {
    QUANTITY_COUNT,
    QUANTITY_TIME,
    QUANTITY_SHARE,
    QUANTITY_RATIO,
    QUANTITY_BYTES,
    QUANTITY_BYTE_RATE
};

/* For people: "1,552", "3.548 ms", "48%", "1.07x", "512 KiB", "1.2 GiB/s". */
struct number_text quantity_format(enum quantity quantity, double amount);

/* The same with a sign: "+3.548 ms", "-12", or "0". */
struct number_text quantity_format_change(enum quantity quantity, double change);

/* For scripts: a whole number, or seconds or a fraction with nine decimals. */
void quantity_add_exact(struct buffer *out, enum quantity quantity, double amount);
