/* A progress bar on standard error, if that is a terminal. */
#pragma once

#include "export/output.h"

/* For one piece of work, which it also stops once a held signal has arrived. */
struct progress progress_line_start(void);
/* The same, or none for output that a terminal or a pager may be showing. */
struct progress progress_line_for(const struct destination *destination);
/* Call before anything else is printed. */
void progress_line_clear(void);
