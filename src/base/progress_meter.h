/* Decides when a progress bar is shown, and what it says. */
#pragma once

#include "base/buffer.h"
#include "base/progress.h"
#include "base/time.h"

struct progress_meter {
    struct progress_update update;
    time_ns now, due;
    time_ns since; /* when this kind of work began */
};

/* On a clock that never goes back. */
time_ns monotonic_now(void);
struct progress_meter progress_meter_start(time_ns now);
/* Whether it is time to draw: never for short work, and then several times a second. */
bool progress_meter_update(struct progress_meter *meter, struct progress_update update,
                           time_ns now);
/* "42%, 401.2 MiB, 612 MiB/s, 2 s left", or as much of that as is known. */
void progress_meter_describe(const struct progress_meter *meter, struct buffer *out);
