/* The states of one container and state type at one nesting depth, as columns. They never overlap,
 * so both time columns are sorted. */
#pragma once

#include "base/array.h"
#include "base/id.h"
#include "base/time.h"
#include "model/storage.h"

/* A value together with the values that enclose it. Numbered per level, so that the index stays
 * narrow in a trace with thousands of values. */
struct path {
    uint32_t value;
    uint32_t parent;   /* a path of the level above, or NO_ID */
    uint32_t count;    /* of states */
    bool has_instants; /* some have no length */
};

/* Row k holds the time spent under each id in the first k * stride states. */
struct totals {
    size_t stride, width;
    time_ns *rows; /* NULL for a level too short to need them */
};

struct level {
    uint32_t id, track, depth;
    size_t count STORAGE, capacity STORAGE;
    time_ns *start STORAGE, *end STORAGE;
    uint32_t *path STORAGE;
    uint32_t *parent STORAGE; /* the enclosing state in the level above; NULL at depth 0 */
    uint32_t *opening STORAGE, *closing STORAGE; /* user fields; NULL while no state has any */
    uint32_t *details STORAGE;                   /* of calls; likewise */
    uint32_t *line STORAGE; /* of a call that is the only one of its site; likewise */
    bool last_unfinished STORAGE;
    ARRAY(struct path) paths STORAGE;
    struct totals totals STORAGE; /* by path */
};

struct state_ref {
    uint32_t level, index;
};

#define NO_STATE ((struct state_ref){NO_ID, 0})

static inline bool state_exists(struct state_ref state)
{
    return state.level != NO_ID;
}

static inline bool state_equals(struct state_ref a, struct state_ref b)
{
    return a.level == b.level && a.index == b.index;
}

/* An order for sorting and searching: by level, and then by time. */
static inline int state_compare(struct state_ref a, struct state_ref b)
{
    return a.level != b.level ? COMPARE(a.level, b.level) : COMPARE(a.index, b.index);
}

STORAGE_ACCESS_BEGIN

/* No level is empty. */
static inline size_t level_count(const struct level *level)
{
    return level->count;
}

static inline struct span level_span(const struct level *level, size_t index)
{
    return (struct span){level->start[index], level->end[index]};
}

static inline uint32_t level_value(const struct level *level, size_t index)
{
    return level->paths.at[level->path[index]].value;
}

static inline uint32_t level_state_path(const struct level *level, size_t index)
{
    return level->path[index];
}

/* The index, in the level above, of the state that encloses this one. */
static inline size_t level_parent(const struct level *level, size_t index)
{
    return level->parent[index];
}

/* Whether the trace ended inside the level's last state. */
static inline bool level_is_unfinished(const struct level *level)
{
    return level->last_unfinished;
}

static inline size_t level_path_count(const struct level *level)
{
    return level->paths.count;
}

static inline struct path level_path(const struct level *level, size_t path)
{
    return level->paths.at[path];
}

STORAGE_ACCESS_END

/* Adds a state that opens at `at`, with no length and no fields yet. */
void level_append(struct level *level, time_ns at, uint32_t path, uint32_t parent);

/* Gives a state its entry in `opening`, `closing`, `details` or `line`. */
void level_set(struct level *level, uint32_t **column, size_t index, uint32_t id);

/* Room for running totals over `width` ids, and the way to start row `block + 1` from the one
 * before. */
struct totals totals_new(size_t states, size_t width);
time_ns *totals_next_row(struct totals *totals, size_t block);
/* Fills in the level's own. */
void level_add_up(struct level *level);

/* The states from `first` up to `last`, which is excluded. */
struct index_range {
    size_t first, last;
};

/* The states that overlap or touch the span. */
struct index_range level_touching(const struct level *level, struct span span);

void level_free(struct level *level);
