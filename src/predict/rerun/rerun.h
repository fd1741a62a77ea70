/* Runs a recorded run again on a simulated machine. Its computing, and the calls that the simulator
 * does not model, keep their times. */
#pragma once

#include "predict/retime.h"
#include "simulate/engine.h"

/* What becomes of the messages, which the new times alone do not say. */
struct rerun {
    bool *is_eager;       /* by link. The caller frees it */
    struct buffer remark; /* on what was estimated or kept, for the name of the platform */
};

/* Takes the place of retiming_run. Of `machine`, only the platform, the config and each rank's
 * start count. False if the trace lacks what a simulation needs, or the work is stopped. */
bool rerun_simulate(struct retiming *retiming, const change_list *changes, struct setup machine,
                    struct rerun *rerun, struct error *err);
