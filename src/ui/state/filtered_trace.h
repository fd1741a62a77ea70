/* A trace under a filter: the indexes and counts that are made once for all its frames. */
#pragma once

#include "model/query/counts.h"
#include "model/query/link_index.h"
#include "model/query/seek.h"
#include "model/query/time_by_value.h"

/* What filtered_trace_mix needs of each lane, packed close. */
struct lane_source {
    uint32_t track;
    struct span life;
};

struct filtered_trace {
    const char *filter; /* the selection's */
    struct selection *selection;
    struct time_by_value *times;
    struct link_index *links;
    struct counts counts;        /* without the links */
    struct span extent;          /* the trace within the filter's window */
    uint32_t *lane_track;        /* by container: the track that its lane shows, or NO_ID */
    struct lane_source *sources; /* by position */
    bool has_calls;              /* some lane shows MPI calls */
    bool has_ranks;              /* the trace has MPI calls, whether or not the filter keeps them */
};

/* It takes the selection. False, with nothing to free, if that is NULL. */
bool filtered_trace_make(struct filtered_trace *filtered, struct selection *selection);
void filtered_trace_free(struct filtered_trace *filtered);

/* Containers by their position in the trace's order; `last` is excluded. */
struct lanes {
    uint32_t first, last;
};

/* The levels that the container's lane shows. */
struct level_set filtered_trace_lane_levels(const struct filtered_trace *filtered,
                                            uint32_t container);

struct mix {
    struct shares shares;
    double gap, total; /* time outside any selected state, and all time that the lanes exist */
};

/* What the lanes did in the span. The shares lie in the filtered trace's own scratch space, and are
 * valid until the next mix is taken. */
struct mix filtered_trace_mix(struct filtered_trace *filtered, struct lanes lanes,
                              struct span span);
struct mix filtered_trace_level_mix(struct filtered_trace *filtered, uint32_t level,
                                    struct span span);

/* Of what has been added to `times`, for lanes that exist for `total` in all. */
struct mix filtered_trace_take_mix(const struct filtered_trace *filtered, double total);

/* A copy that lasts, with the largest share first. */
struct mix mix_sorted_copy(struct mix mix);
void mix_free(struct mix *copy);
