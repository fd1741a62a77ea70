/* Analyses a window of a trace where the whole does not fit in memory. */
#pragma once

#include "cli/job.h"

/* Call before the job's trace is analysed, and before it has a selection. If the analysis would not
 * fit, the filter's window takes the trace's place. It reports what it does, and what fails. */
enum status window_fit_job(struct job *job);
