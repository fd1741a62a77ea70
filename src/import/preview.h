/* Makes previews of a load whenever its progress is reported and someone wants one. */
#pragma once

#include "import/import.h"

struct previewer {
    const struct import_options *options;

    bool goes_by_time; /* so the share that is done is about a share of the run's time */
    /* Finishes a copy of the builder (builder_copy). */
    struct trace *(*make)(void *context);
    void *context;
};

/* To be reported to in place of the options' own progress, wherever the builder may be copied. */
struct progress previewer_progress(struct previewer *previewer);
