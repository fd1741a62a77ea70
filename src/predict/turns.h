/* Re-times a run in which a master serves its workers as they come, so that the order of the stages
 * is not known beforehand. */
#pragma once

#include "predict/retime.h"

/* Sets `taken` and `taken_by`, and calls `settle` for each stage after its sources. False if the
 * new order deadlocks. */
bool turns_retime(struct retiming *retiming, void (*settle)(struct retiming *, uint32_t stage));

/* A dependency as it is with the turns given anew. Its source is NO_ID as long as its
 * request has not been taken. */
struct dependency turns_redirect(const struct retiming *retiming,
                                 const struct dependency *dependency);
