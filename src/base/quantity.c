#include "base/quantity.h"

#include "base/time.h"

#include <math.h>
#include <stdio.h>

struct number_text quantity_format(enum quantity quantity, double amount)
{
    struct number_text out;
    int64_t whole = llround(fmin(amount, (double)DECIMAL_LIMIT));
    switch (quantity) {
    case QUANTITY_COUNT:
        return decimal_format_count((uint64_t)whole);
    case QUANTITY_TIME:
        return time_format(whole);
    case QUANTITY_SHARE:
        return decimal_format_percent(amount);
    case QUANTITY_BYTES:
        return decimal_format_bytes(whole);
    case QUANTITY_BYTE_RATE:
        out = decimal_format_bytes(whole);
        snprintf(strchr(out.text, '\0'), sizeof out.text - strlen(out.text), "/s");
        return out;
    default:
        snprintf(out.text, sizeof out.text, "%.*fx", amount < 100 ? 2 : 0, amount);
        return out;
    }
}

void quantity_add_exact(struct buffer *out, enum quantity quantity, double amount)
{
    bool whole =
        quantity == QUANTITY_COUNT || quantity == QUANTITY_BYTES || quantity == QUANTITY_BYTE_RATE;
    buffer_printf(out, "%.*f", whole ? 0 : UNIT_S,
                  quantity == QUANTITY_TIME ? amount / 1e9 : amount);
}

struct number_text quantity_format_change(enum quantity quantity, double change)
{
    struct number_text text = {"0"};
    if (change != 0)
        snprintf(text.text, sizeof text.text, "%c%.60s", change < 0 ? '-' : '+',
                 quantity_format(quantity, fabs(change)).text);
    return text;
}
