/* Says which row of a profile a state counts for. */
#pragma once

#include "base/pair_map.h"
#include "model/query/site.h"

enum profile_axis {
    PROFILE_BY_OPERATION,
    PROFILE_BY_RANK,
    PROFILE_BY_PATH,
    PROFILE_BY_SITE,
    PROFILE_AXES
};

struct profile_group {
    uint32_t value;
    uint32_t parent; /* of a path: the path without its last value. Otherwise NO_ID. */
    struct site site;
};

/* By operation and by rank, a group's id is its value. Others are numbered as they are met. */
struct profile_groups {
    const struct trace *trace;
    enum profile_axis axis;
    ARRAY(struct profile_group) list;
    /* Paje defines a type and its values again for each type of container, such as a thread. These
     * map each definition to the first equal one. */
    uint32_t *first_types, *first_values;
    uint32_t **paths; /* by level and the level's own path: a number that holds for all levels */
    uint32_t level_count, path_count;
    struct pair_map site_group_of; /* by that number and a stated site */
    struct intern sites;
};

struct profile_groups profile_groups_make(const struct trace *trace, enum profile_axis axis);

/* The trace may be gone by then. */
void profile_groups_free(struct profile_groups *groups);

uint32_t profile_site_group(struct profile_groups *groups, const struct level *level, size_t index);

/* By site it is NO_ID for a function, and for any other state that is no call and has no site
 * stated. */
static inline uint32_t profile_group_of(struct profile_groups *groups, const struct level *level,
                                        size_t index)
{
    if (groups->axis == PROFILE_BY_SITE)
        return profile_site_group(groups, level, index);
    return groups->axis == PROFILE_BY_PATH
               ? groups->paths[level->id][level_state_path(level, index)]
               : groups->first_values[level_value(level, index)];
}

/* Appends "main;solve;MPI_Send", as flame graphs write a stack. */
void profile_add_path(struct buffer *out, const struct profile_groups *groups, uint32_t group);
