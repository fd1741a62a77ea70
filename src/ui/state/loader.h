/* What the viewer asks of whoever loaded its trace. Zeroed, it offers nothing. */
#pragma once

#include "base/error.h"
#include "base/progress.h"
#include "model/trace.h"

struct loader {
    void *context;
    /* Reads the trace again; `setting` is one more KEY:VALUE for a replay, or NULL. NULL on
     * failure. */
    struct trace *(*load)(void *context, const char *setting, struct progress progress,
                          struct error *err);
    /* Takes that trace and setting in place of the old trace, which it frees. */
    void (*adopt)(void *context, struct trace *trace, const char *setting);

    /* Appends the shell command that opens the trace as it is now read, under the filter. */
    void (*add_command)(void *context, const char *filter, struct buffer *out);
    const char *example_setting; /* a KEY:VALUE that `load` takes, for the prompt to show */
};
