/* Runs every rank's actions against the platform, and reports the timeline to the script's builder.
 */
#pragma once

#include "import/replay/config.h"
#include "import/replay/placement.h"

struct setup {
    const struct script *script;
    struct platform *platform;
    const struct placement *placement;
    const struct config *config;
    bool internals; /* the messages inside collectives are reported too */
};

/* A deadlock is no failure: it is noted, and the timeline ends there. */
bool engine_run(const struct setup *setup, struct error *err);
