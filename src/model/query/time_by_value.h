/* Sums the time that selected states hold within a span, by the `display_id` of their value. The
 * cost depends on the number of levels and values, not on the number of states in the span. */
#pragma once

#include "model/query/selection.h"

struct time_by_value;

struct share {
    uint32_t value;
    double time;
};

/* Walks the states only if the selection is by duration. The selection must outlive it. */
struct time_by_value *time_by_value_new(const struct selection *selection);
void time_by_value_free(struct time_by_value *times);

/* The same, but an MPI call keeps the time of what it calls, such as a write to a file. NULL where
 * that makes no difference. */
struct time_by_value *time_by_value_of_whole_calls(const struct selection *selection);

/* Calls `work` for each number below `count`, on several threads if that many spans in all are
 * worth it. Each call gets sums of its own over the same indexes. No two numbers may use one track.
 */
typedef void time_by_value_work(void *context, struct time_by_value *own, size_t number);
void time_by_value_each(const struct time_by_value *times, size_t count, size_t spans,
                        time_by_value_work *work, void *context);

/* Adds each instant to the innermost selected state that holds it. Spans that follow one another
 * are the cheapest. */
void time_by_value_add_track(struct time_by_value *times, uint32_t track_id, struct span span);

/* Adds what was taken from another, such as a thread's own. */
void time_by_value_add_share(struct time_by_value *times, struct share share);

/* Adds the whole time of the level's selected states, whatever is nested in them. */
void time_by_value_add_level(struct time_by_value *times, uint32_t level, struct span span);

/* Adds to each of `totals` the track's time in the values for which `counts` is set, from some
 * moment up to that edge. The edges rise, and lie in the window. It reads every state once, and
 * returns false without doing so where asking span by span would be cheaper. */
bool time_by_value_sweep(const struct time_by_value *times, uint32_t track_id, const bool *counts,
                         const time_ns *edges, size_t count, time_ns *totals);

struct shares {
    struct share *at; /* in no order; the caller may sort them */
    size_t count;
};

/* The values with any time since the last take. Valid until the next one. */
struct shares time_by_value_take(struct time_by_value *times);

uint64_t time_by_value_state_count(const struct time_by_value *times);
/* Whether the selection keeps any of the level's values. */
bool time_by_value_level_shows(const struct time_by_value *times, uint32_t level);

/* What a container's lane shows: its first track in which the filter keeps something, or else its
 * first. NO_ID if it has none, or is not selected. */
uint32_t time_by_value_lane_track(const struct time_by_value *times, uint32_t container);

/* Whether some of those values have states of no length, which add no time. */
bool time_by_value_level_has_instants(const struct time_by_value *times, uint32_t level);

/* For sorting: the largest share first. */
int share_compare(const void *left, const void *right);
