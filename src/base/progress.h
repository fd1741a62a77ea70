/* Lets the caller of long work watch it and stop it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct progress_update {
    const char *work; /* "Reading"; a string that lasts */
    double fraction;  /* done; negative if that is unknown */
    uint64_t bytes;   /* so far, or 0 for work that has none */
    bool is_idle;     /* all that has arrived is done, and the work waits for more */
};

struct progress {
    bool (*report)(void *context, struct progress_update update); /* false stops; may be NULL */
    void *context;
};

/* Call every millisecond or so, from the thread that was given the progress. False to stop. */
static inline bool progress_report(struct progress progress, struct progress_update update)
{
    return !progress.report || progress.report(progress.context, update);
}
