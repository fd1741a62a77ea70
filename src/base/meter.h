/* Decides when a progress bar is shown, and what it says. */
#pragma once

#include "base/buffer.h"
#include "base/progress.h"
#include "base/time.h"

struct meter {
    struct headway headway;
    time_ns now, due;
    time_ns since; /* when this kind of work began */
};

/* On a clock that never goes back. */
time_ns meter_now(void);
struct meter meter_start(time_ns now);
/* Whether it is time to draw: never for short work, and then several times a second. */
bool meter_update(struct meter *meter, struct headway headway, time_ns now);
/* "42%, 401.2 MiB, 612 MiB/s, 2 s left", or as much of that as is known. */
void meter_describe(const struct meter *meter, struct buffer *out);
