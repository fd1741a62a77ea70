/* The analyses that follow a pane's filter. Each is made on first use, and kept while it holds. */
#pragma once

#include "analysis/diagnosis.h"

struct pane;

/* Zeroed, it holds nothing. */
struct analysis_cache {
    const struct diagnosis *diagnosis; /* its own, or that of the whole run */
    struct diagnosis *own_diagnosis;
    struct selection
        *diagnosed; /* the filter within `diagnosed_range`, or NULL if no range is marked */
    struct span diagnosed_range;
    unsigned diagnosis_generation; /* grows with each new one */

    struct critical_path path; /* of the filter's time; it has no containers until it is needed */

    struct selection *window; /* the filter within `limits` */
    struct span limits;
    unsigned window_generation; /* grows with each new window, so that panels know to count again */
};

/* Returns `is_done`, and leaves a note if that is false. */
bool analysis_cache_unless_stopped(struct pane *pane, bool is_done);

/* These return false, and leave a note, if the user stops the work or it cannot be done. */
bool analysis_cache_need_waits(struct pane *pane);
bool analysis_cache_need_path(struct pane *pane);
bool analysis_cache_need_diagnosis(struct pane *pane);

/* Selects the marked range or the time on screen, and finds the waits. */
bool analysis_cache_need_window(struct pane *pane);

/* Call before the filter or the trace goes. */
void analysis_cache_clear(struct analysis_cache *cache);
