/* What the viewer asks of whoever loaded its trace. Zeroed, it offers nothing. */
#pragma once

#include "analysis/compare/trials.h"
#include "base/error.h"
#include "base/progress.h"
#include "model/trace.h"

/* How a run differs from the one that it is made from. */
struct run_variant {
    const char *setting;  /* one more KEY:VALUE for a replay, or NULL */
    char *const *changes; /* as --what-if takes them */
    size_t change_count;
    struct span window; /* that it is cut to; or empty */
};

struct loader {
    void *context;
    /* Reads the trace again. NULL on failure. */
    struct trace *(*load)(void *context, struct progress progress, struct error *err);
    /* Takes that trace in place of the old one, which it frees. */
    void (*adopt)(void *context, struct trace *trace);

    /* Reads a variant of the run, which then belongs to `opened`. NULL on failure. */
    const struct trace *(*open_variant)(void *context, struct run_variant variant,
                                        struct progress progress, struct loader *opened,
                                        struct error *err);
    /* Frees the trace and the context. NULL if someone else owns them. */
    void (*close)(void *context);

    /* Replays the trace with each algorithm of its collectives. */
    bool (*try_algorithms)(void *context, struct progress progress, trial_list *trials,
                           struct error *err);
    /* Appends the words that a setting can start with, with a blank after each. */
    void (*list_settings)(struct buffer *out);

    /* Appends the shell command that opens the trace as it is now read, under the filter. */
    void (*add_command)(void *context, const char *filter, struct buffer *out);
    /* The same for it and a second run. False, with nothing added, if no command gives that pair.
     */
    bool (*add_pair_command)(void *context, void *second, const char *filter, struct buffer *out);
};
