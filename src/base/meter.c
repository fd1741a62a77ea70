#include "base/meter.h"

#include <math.h>
#include <time.h>

enum { MILLISECOND = 1000000, FIRST_AFTER = 70 * MILLISECOND, THEN_EVERY = 80 * MILLISECOND };

time_ns meter_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (time_ns)now.tv_sec * 1000 * MILLISECOND + now.tv_nsec;
}

struct meter meter_start(time_ns now)
{
    return (struct meter){.now = now, .due = now + FIRST_AFTER};
}

bool meter_update(struct meter *meter, struct headway headway, time_ns now)
{
    if (!meter->headway.work || strcmp(headway.work, meter->headway.work) != 0)
        meter->since = meter->now;
    meter->headway = headway;
    meter->now = now;
    if (now < meter->due)
        return false;
    meter->due = now + THEN_EVERY;
    return true;
}

static void add_time_left(struct buffer *out, double seconds)
{
    if (seconds < 100)
        buffer_printf(out, ", %.0f s left", ceil(seconds));
    else
        buffer_printf(out, ", %.0f min left", seconds / 60);
}

void meter_describe(const struct meter *meter, struct buffer *out)
{
    struct headway headway = meter->headway;
    double seconds = (double)(meter->now - meter->since + 1) / 1e9;
    if (headway.fraction >= 0)
        buffer_printf(out, "%.0f%%", floor(fmin(headway.fraction, 1) * 100));
    if (headway.bytes > 0)
        buffer_printf(
            out, "%s%s, %s/s", headway.fraction >= 0 ? ", " : "",
            decimal_format_bytes((int64_t)headway.bytes).text,
            decimal_format_bytes((int64_t)fmin((double)headway.bytes / seconds, 1e15)).text);
    if (headway.fraction > 0 && headway.fraction < 1)
        add_time_left(out, seconds * (1 - headway.fraction) / headway.fraction);
}
