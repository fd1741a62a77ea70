/* Reads a job's trace once more, as it was or with a change. */
#pragma once

#include "cli/job.h"
#include "ui/state/loader.h"

/* How long the replay runs on an instant network, or -1. */
time_ns reload_instant_time(const struct job *job, struct progress progress, struct error *err);

/* Once the viewer has reloaded, the job has another trace and no selection. */
struct loader reload_loader(struct job *job);
