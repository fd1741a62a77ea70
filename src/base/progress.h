/* Lets the caller of long work stop it. */
#pragma once

#include <stdbool.h>

struct progress {
    bool (*should_stop)(void *context); /* may be NULL */
    void *context;
};

static inline bool progress_should_stop(struct progress progress)
{
    return progress.should_stop && progress.should_stop(progress.context);
}
