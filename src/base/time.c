#include "base/time.h"

#include "base/numeric.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

const char *time_unit_name(enum time_unit unit)
{
    static const char *const names[] = {"ns", "us", "ms", "s"};
    return names[unit / 3];
}

bool time_unit_parse(struct slice name, enum time_unit *unit)
{
    for (enum time_unit places = UNIT_NS; places <= UNIT_S; places += 3) {
        if (slice_is(name, time_unit_name(places))) {
            *unit = places;
            return true;
        }
    }
    return false;
}

enum time_unit time_unit_for(time_ns time)
{
    enum time_unit places = UNIT_S;
    while (places > UNIT_NS && time != 0 && llabs(time) < power_of_ten((int)places))
        places -= 3;
    return places;
}

time_ns time_round_step(int index)
{
    static const int multiples[] = {1, 2, 5};
    return multiples[index % 3] * power_of_ten(index / 3);
}

bool time_parse(struct slice text, time_ns *time)
{
    text = slice_trimmed(text);
    struct slice number = text;
    while (number.length > 0 && isalpha((unsigned char)number.at[number.length - 1]))
        number.length--;
    enum time_unit unit = UNIT_S;
    if (number.length < text.length && !time_unit_parse(slice_from(text, number.length), &unit))
        return false;
    return decimal_parse(slice_trimmed(number), (int)unit, time) == DECIMAL_OK;
}

struct number_text time_format_in(time_ns time, enum time_unit unit, time_ns resolution)
{
    int places = (int)unit;
    for (; places > 0 && resolution >= 10; resolution /= 10)
        places--;
    return decimal_format(time, (int)unit, places);
}

static struct number_text with_unit(time_ns time, time_ns resolution)
{
    enum time_unit unit = time_unit_for(time);
    struct number_text out;
    snprintf(out.text, sizeof out.text, "%.40s %s", time_format_in(time, unit, resolution).text,
             time_unit_name(unit));
    return out;
}

struct number_text time_format(time_ns time)
{
    return with_unit(time, time == 0 ? TIME_MAX : llabs(time) / 1000);
}

struct number_text time_format_instant(time_ns time, time_ns apart)
{
    return with_unit(time, time == 0 ? TIME_MAX : MIN(llabs(time) / 1000, apart / 10));
}

struct number_text time_format_exact(time_ns time)
{
    time_ns resolution = 1;
    while (resolution < power_of_ten(UNIT_S) && time % (resolution * 10) == 0)
        resolution *= 10;
    return with_unit(time, resolution);
}

struct number_text time_format_seconds(time_ns time)
{
    return decimal_format(time, UNIT_S, UNIT_S);
}
