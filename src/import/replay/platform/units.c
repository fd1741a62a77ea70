#include "import/replay/platform/units.h"

#include "base/array.h"
#include "base/numeric.h"

#include <ctype.h>
#include <libxml/xmlstring.h>
#include <math.h>
#include <stdio.h>

/* Case matters: mbps is not MBps. */
static bool drop_suffix(struct slice *text, const char *suffix)
{
    size_t length = strlen(suffix);
    bool found =
        text->length >= length && memcmp(text->at + text->length - length, suffix, length) == 0;
    text->length -= found ? length : 0;
    return found;
}

/* The scales below are 0 for an unknown unit. */

static double prefix_scale(struct slice prefix, double base)
{
    const char *letters = base == 1000 ? "kMGTPEZY" : "KMGTPEZY";
    const char *found = prefix.length == 1 ? strchr(letters, prefix.at[0]) : NULL;
    return found ? pow(base, (double)(found - letters + 1)) : prefix.length == 0 && base == 1000;
}

static double time_scale(struct slice unit)
{
    static const struct {
        const char *name;
        double seconds;
    } units[] = {
        {.name = "w", .seconds = 604800}, {.name = "d", .seconds = 86400},
        {.name = "h", .seconds = 3600},   {.name = "m", .seconds = 60},
        {.name = "s", .seconds = 1},      {.name = "ms", .seconds = 1e-3},
        {.name = "us", .seconds = 1e-6},  {.name = "ns", .seconds = 1e-9},
        {.name = "ps", .seconds = 1e-12},
    };
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (slice_equals(unit, slice_of(units[i].name)))
            return units[i].seconds;
    return 0;
}

static double bandwidth_scale(struct slice unit)
{
    double bytes = drop_suffix(&unit, "Bps") ? 1 : drop_suffix(&unit, "bps") ? 0.125 : 0;
    double base = drop_suffix(&unit, "i") ? 1024 : 1000;
    return bytes * prefix_scale(unit, base);
}

static double speed_scale(struct slice unit)
{
    static const char *const words[] = {"",     "kilo", "mega", "giga", "tera",
                                        "peta", "exa",  "zeta", "yotta"};
    if (drop_suffix(&unit, "f"))
        return prefix_scale(unit, 1000);
    bool spelled_out = drop_suffix(&unit, "flops");
    for (size_t i = 0; spelled_out && i < COUNT_OF(words); i++)
        if (slice_is(unit, words[i]))
            return pow(1000, (double)i);
    return 0;
}

bool units_parse(struct slice text, enum quantity quantity, double *value)
{
    static double (*const scales[])(struct slice unit) = {time_scale, bandwidth_scale, speed_scale};
    text = slice_trimmed(text);
    struct slice number = text;
    while (number.length > 0 && isalpha((unsigned char)number.at[number.length - 1]))
        number.length--;
    double scale =
        number.length == text.length ? 1 : scales[quantity](slice_from(text, number.length));
    if (scale == 0 || !decimal_parse_real(slice_trimmed(number), value))
        return false;
    *value *= scale;
    return isfinite(*value);
}

const char *units_example(enum quantity quantity)
{
    static const char *const examples[] = {"a time such as 50us",
                                           "a bandwidth above 0 such as 125MBps",
                                           "a speed above 0 such as 1Gf"};
    return examples[quantity];
}

/* SimGrid takes the digits that a number starts with, so 2.0 and 2.5 are both 2. */
bool units_parse_whole(struct slice text, int64_t *number)
{
    double real;
    text = slice_trimmed(text);
    if (!decimal_parse_real(text, &real) || real < 0)
        return false;
    if (!slice_skip(&text, "+"))
        slice_skip(&text, "-");
    return decimal_take_digits(&text, number) && *number <= INT32_MAX;
}

struct number_text units_name_stray_character(struct slice text)
{
    enum { LONGEST_CHARACTER = 4 };
    struct number_text note = {0};
    while (text.length > 0 && isascii((unsigned char)text.at[0]))
        text = slice_from(text, 1);
    int length = (int)MIN(text.length, LONGEST_CHARACTER);
    int character = length > 0 ? xmlGetUTF8Char((const unsigned char *)text.at, &length) : -1;
    if (character > 0)
        snprintf(note.text, sizeof note.text, "; it holds the character U+%04X, which is not ASCII",
                 (unsigned)character);
    return note;
}
