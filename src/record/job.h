/* What the ranks of a job do together, and all that needs a real process for each rank. */
#pragma once

#include <stdint.h>

/* After MPI has started: agrees on the folder, starts the recording, and compares the clocks.
 * `began` is when this rank entered Init. */
void job_begin(int64_t began);

/* Before MPI ends: compares the clocks again. */
void job_end(void);

/* After that, or at the exit of a process that never got there. */
void job_close(void);
