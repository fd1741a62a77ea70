/* Merges tracks, variables, events and link halves into one stream that is ordered by time. At
 * equal times, what was added first goes first. */
#pragma once

#include "export/ordered/plan.h"

/* Each function writes one record. Times arrive clipped to the window. */
struct record_sink {
    void (*create)(void *context, uint32_t container, time_ns at);
    void (*destroy)(void *context, uint32_t container, time_ns at);
    void (*state)(void *context, struct state_ref state, bool opens, time_ns at);
    void (*step)(void *context, const struct variable *variable, size_t step, time_ns at);
    void (*event)(void *context, uint32_t container, const struct event *event);
    void (*link_half)(void *context, uint32_t link, enum side side);
    bool (*may_continue)(void *context); /* asked before each record */
};

/* Set the first three, and leave the rest zeroed. */
struct merge {
    struct plan *plan;
    const struct record_sink *sink;
    void *context;
    ARRAY(struct merge_source) sources;
};

/* For the progress bar. */
uint64_t merge_count_records(const struct plan *plan);

void merge_add_creations(struct merge *merge);
void merge_add_ends(struct merge *merge);

/* With the halves that lie inside its states. */
void merge_add_track(struct merge *merge, uint32_t track);

/* The container's variables and events. */
void merge_add_series(struct merge *merge, uint32_t container);
void merge_add_loose_halves(struct merge *merge, struct index_range halves);

/* Writes all that was added, and leaves the merge empty. */
void merge_run(struct merge *merge);
