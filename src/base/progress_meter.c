#include "base/progress_meter.h"

#include <math.h>
#include <time.h>

/* Shorter work seems instant, and a dozen frames a second seem smooth. */
enum { MILLISECOND = 1000000, FIRST_AFTER = 70 * MILLISECOND, THEN_EVERY = 80 * MILLISECOND };

time_ns monotonic_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (time_ns)now.tv_sec * 1000 * MILLISECOND + now.tv_nsec;
}

struct progress_meter progress_meter_start(time_ns now)
{
    return (struct progress_meter){.now = now, .due = now + FIRST_AFTER};
}

bool progress_meter_update(struct progress_meter *meter, struct progress_update update, time_ns now)
{
    if (!meter->update.work || strcmp(update.work, meter->update.work) != 0)
        meter->since = meter->now;
    meter->update = update;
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

void progress_meter_describe(const struct progress_meter *meter, struct buffer *out)
{
    struct progress_update update = meter->update;
    double seconds = (double)(meter->now - meter->since + 1) / 1e9;
    if (update.fraction >= 0)
        buffer_printf(out, "%.0f%%", floor(fmin(update.fraction, 1) * 100));
    if (update.bytes > 0)
        buffer_printf(
            out, "%s%s, %s/s", update.fraction >= 0 ? ", " : "",
            decimal_format_bytes((int64_t)update.bytes).text,
            decimal_format_bytes((int64_t)fmin((double)update.bytes / seconds, 1e15)).text);
    if (update.fraction > 0 && update.fraction < 1)
        add_time_left(out, seconds * (1 - update.fraction) / update.fraction);
}
