#include "base/decimal.h"

#include "base/array.h"
#include "base/numeric.h"

#include <math.h>
#include <stdio.h>

static bool is_digit(char c)
{
    return (unsigned char)(c - '0') <= 9;
}

static bool take_minus(struct slice *text)
{
    bool minus = text->length > 0 && text->at[0] == '-';
    if (minus || (text->length > 0 && text->at[0] == '+'))
        *text = slice_from(*text, 1);
    return minus;
}

bool decimal_take_digits(struct slice *text, int64_t *value)
{
    size_t i = 0;
    int64_t number =
        0; /* a store through `value` might alias the text, and would have it reloaded */
    for (; i < text->length && is_digit(text->at[i]); i++) {
        if (number >= DECIMAL_LIMIT / 10)
            return false;
        number = number * 10 + (text->at[i] - '0');
    }
    *value = number;
    *text = slice_from(*text, i);
    return i > 0;
}

/* digits * 10^exponent. Nineteen digits are kept, and the first one dropped, for rounding. */
struct mantissa {
    uint64_t digits;
    int64_t exponent;
    int first_dropped;
};

static bool take_mantissa(struct slice *text, struct mantissa *number)
{
    const uint64_t full = UINT64_C(1000000000000000000);
    bool after_point = false;
    size_t i = 0;
    *number = (struct mantissa){.first_dropped = -1};
    for (; i < text->length; i++) {
        char c = text->at[i];
        if (is_digit(c) && number->digits < full) {
            number->digits = number->digits * 10 + (uint64_t)(c - '0');
            number->exponent -= after_point;
        } else if (is_digit(c)) {
            number->exponent += !after_point;
            if (number->first_dropped < 0)
                number->first_dropped = c - '0';
        } else if (c == '.' && !after_point) {
            after_point = true;
        } else {
            break;
        }
    }
    *text = slice_from(*text, i);
    return i > (size_t)after_point;
}

static bool add_exponent(struct slice text, struct mantissa *number)
{
    int64_t exponent;
    if (!slice_skip(&text, "e"))
        return false;
    bool minus = take_minus(&text);
    if (!decimal_take_digits(&text, &exponent) || text.length > 0)
        return false;
    number->exponent += minus ? -exponent : exponent;
    return true;
}

/* The nearest integer, or something above DECIMAL_LIMIT. */
static uint64_t nearest_integer(struct mantissa number)
{
    uint64_t value = number.digits;
    if (value == 0 || number.exponent < -19)
        return 0;
    if (number.exponent < 0)
        return (value / (uint64_t)power_of_ten((int)-number.exponent - 1) + 5) / 10;
    for (int64_t i = 0; i < number.exponent; i++) {
        if (value > DECIMAL_LIMIT / 10)
            return UINT64_MAX;
        value *= 10;
    }
    return value + (number.first_dropped >= 5);
}

/* Eight digits at once, if that is what follows. A trace's times have six to nine decimals. */
static inline bool take_eight_digits(const char *at, uint64_t *digits)
{
    const uint64_t each = UINT64_C(0x0101010101010101);
    uint64_t bytes;
    memcpy(&bytes, at, sizeof bytes);
    bytes ^= '0' * each;
    if ((bytes | (bytes + 6 * each)) & 0xf0 * each)
        return false;
    *digits = *digits * 100000000 + decimal_of_eight_digits(bytes);
    return true;
}

/* The usual form, digits with a point and no more decimals than are kept, needs no rounding. */
static inline bool parse_exact(struct slice text, int scale, int64_t *value)
{
    uint64_t digits = 0;
    size_t point = 0;
    for (; point < text.length && is_digit(text.at[point]); point++)
        digits = digits * 10 + (uint64_t)(text.at[point] - '0');
    size_t decimals = text.length - MIN(point + 1, text.length);
    if (point == 0 || point + (size_t)scale > 18 || decimals > (size_t)scale ||
        (point < text.length && text.at[point] != '.'))
        return false;
    size_t next = point + 1;
    if (decimals >= 8 && take_eight_digits(text.at + next, &digits))
        next += 8;
    for (; next < text.length; next++) {
        if (!is_digit(text.at[next]))
            return false;
        digits = digits * 10 + (uint64_t)(text.at[next] - '0');
    }
    *value = (int64_t)digits * power_of_ten(scale - (int)decimals);
    return true;
}

__attribute__((noinline)) static enum decimal_status parse_any(struct slice text, int scale,
                                                               int64_t *value)
{
    struct mantissa number;
    bool minus = take_minus(&text);
    if (!take_mantissa(&text, &number) || (text.length > 0 && !add_exponent(text, &number)))
        return DECIMAL_MALFORMED;
    number.exponent += scale;
    uint64_t magnitude = nearest_integer(number);
    if (magnitude > DECIMAL_LIMIT)
        return DECIMAL_TOO_LARGE;
    *value = minus ? -(int64_t)magnitude : (int64_t)magnitude;
    return DECIMAL_OK;
}

enum decimal_status decimal_parse(struct slice text, int scale, int64_t *value)
{
    return parse_exact(text, scale, value) ? DECIMAL_OK : parse_any(text, scale, value);
}

bool decimal_parse_real(struct slice text, double *value)
{
    char copy[400]; /* room for any double in %f notation */
    char *end;
    if (text.length == 0 || text.length >= sizeof copy)
        return false;
    memcpy(copy, text.at, text.length);
    copy[text.length] = '\0';
    *value = strtod(copy, &end); /* LC_NUMERIC is never set */
    return end == copy + text.length && isfinite(*value);
}

/* A number laid out for printing: `digits` of `magnitude`, then `zeros` more. */
struct printed {
    uint64_t magnitude;
    int digits, decimals, zeros; /* `decimals` are among the digits */
    bool minus;
    size_t length;
};

static struct printed lay_out(int64_t value, int scale, int places)
{
    struct printed p = {value < 0 ? -(uint64_t)value : (uint64_t)value,
                        0,
                        MIN(scale, places),
                        MAX(places - scale, 0),
                        value < 0,
                        0};
    if (places < scale) {
        uint64_t dropped = (uint64_t)power_of_ten(scale - places);
        p.magnitude = (p.magnitude + dropped / 2) / dropped;
    }
    for (p.digits = p.decimals + 1;
         p.digits < 19 && p.magnitude >= (uint64_t)power_of_ten(p.digits);)
        p.digits++;
    p.length = (size_t)p.minus + (size_t)p.digits + (size_t)p.zeros + (places > 0);
    return p;
}

/* Writes the last `count` digits before `end`, two at a time, and returns what is left. */
static uint64_t print_digits(char *end, uint64_t number, int count)
{
    static const char pairs[] = "00010203040506070809101112131415161718192021222324"
                                "25262728293031323334353637383940414243444546474849"
                                "50515253545556575859606162636465666768697071727374"
                                "75767778798081828384858687888990919293949596979899";
    for (; count >= 2; count -= 2, number /= 100)
        memcpy(end -= 2, &pairs[number % 100 * 2], 2);
    if (count == 0)
        return number;
    end[-1] = (char)('0' + number % 10);
    return number / 10;
}

static void print(char *text, struct printed p)
{
    char *point = text + p.minus + p.digits - p.decimals;
    uint64_t whole = p.magnitude;
    if (p.decimals + p.zeros > 0) {
        *point = '.';
        print_digits(text + p.length, 0, p.zeros);
        whole = print_digits(point + 1 + p.decimals, whole, p.decimals);
    }
    print_digits(point, whole, p.digits - p.decimals);
    if (p.minus)
        *text = '-';
}

struct number_text decimal_format(int64_t value, int scale, int places)
{
    struct number_text out;
    struct printed printed = lay_out(value, scale, places);
    print(out.text, printed);
    out.text[printed.length] = '\0';
    return out;
}

void decimal_add(struct buffer *out, int64_t value, int scale, int places)
{
    struct printed printed = lay_out(value, scale, places);
    print(buffer_extend(out, printed.length), printed);
}

struct number_text decimal_format_real(double value)
{
    if (value > 0 && value < 1e15 && value == floor(value))
        return decimal_format((int64_t)value, 0, 0);
    struct number_text out;
    snprintf(out.text, sizeof out.text, "%.15g", value);
    if (strtod(out.text, NULL) != value)
        snprintf(out.text, sizeof out.text, "%.17g", value);
    return out;
}

struct number_text decimal_format_count(uint64_t count)
{
    struct number_text digits = decimal_format((int64_t)count, 0, 0);
    struct number_text out = {0};
    size_t length = strlen(digits.text);
    char *at = out.text;
    for (size_t i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0)
            *at++ = ',';
        *at++ = digits.text[i];
    }
    return out;
}

struct number_text decimal_format_bytes(int64_t bytes)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB"};
    double amount = (double)bytes;
    size_t unit = 0;
    for (; amount >= 1024 && unit + 1 < COUNT_OF(units); unit++)
        amount /= 1024;
    struct number_text out;
    snprintf(out.text, sizeof out.text, "%.*f %s", amount != floor(amount), amount, units[unit]);
    return out;
}

struct number_text decimal_format_amount(uint64_t count, const char *noun)
{
    struct number_text out;
    snprintf(out.text, sizeof out.text, "%.26s %.34s%s", decimal_format_count(count).text, noun,
             count == 1 ? "" : "s");
    return out;
}

struct number_text decimal_format_percent(double fraction)
{
    struct number_text out = {"<1%"};
    if (fraction >= 0.005 || fraction <= 0)
        snprintf(out.text, sizeof out.text, "%.0f%%", fmax(fraction, 0) * 100);
    return out;
}
