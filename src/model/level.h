/* The states of one container and state type at one nesting depth. They never overlap,
 * so both time columns are sorted. */
#pragma once

#include "base/array.h"
#include "base/id.h"
#include "model/storage.h"
#include "model/table/table.h"

/* A value together with the values that enclose it. Numbered per level, so that the index stays
 * narrow in a trace with thousands of values. */
struct path {
    uint32_t value;
    uint32_t parent;   /* a path of the level above, or NO_ID */
    uint32_t count;    /* of states */
    bool has_instants; /* some have no length */
    time_ns time;      /* of them all */
};

struct state_row {
    time_ns start, length;
    uint32_t path;
    uint32_t parent;           /* the enclosing state in the level above; 0 at depth 0 */
    uint32_t opening, closing; /* user fields */
    uint32_t details;          /* of a call */
    uint32_t line;             /* of a call that is the only one of its site, or NO_ID */
};

enum state_column {
    STATE_START,
    STATE_LENGTH,
    STATE_PATH,
    STATE_PARENT,
    STATE_OPENING,
    STATE_CLOSING,
    STATE_DETAILS,
    STATE_LINE,
    STATE_COLUMNS
};

/* The extra bytes of some blocks hold each path's time up to the block's end: see level_totals. */
struct level {
    struct table states STORAGE;
    ARRAY(struct path) paths STORAGE;
    uint32_t counted STORAGE; /* the paths' counts and times are of so many states */
    uint32_t id, track, depth;
    bool is_outside_calls; /* known once the trace is whole: no MPI call holds any of its states */
    bool last_unfinished STORAGE, has_lines STORAGE;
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
    return level->states.count;
}

static inline struct span level_span(const struct level *level, size_t index)
{
    const struct block *block = table_block(&level->states, index / BLOCK_ROWS);
    time_ns start = block_get(block, index % BLOCK_ROWS, STATE_START);
    return (struct span){start, start + block_get(block, index % BLOCK_ROWS, STATE_LENGTH)};
}

static inline uint32_t level_state_path(const struct level *level, size_t index)
{
    return (uint32_t)table_get(&level->states, index, STATE_PATH);
}

static inline uint32_t level_value(const struct level *level, size_t index)
{
    return level->paths.at[level_state_path(level, index)].value;
}

/* The index, in the level above, of the state that encloses this one. */
static inline size_t level_parent(const struct level *level, size_t index)
{
    return (uint32_t)table_get(&level->states, index, STATE_PARENT);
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

struct level level_new(uint32_t id, uint32_t track, uint32_t depth, struct store *store);

/* Adds the last block to the paths' counts and times, and seals it. Call it when that block is full
 * and another state follows, and at the end. */
void level_seal_last(struct level *level);

/* How many states lie between two rows of running totals over so many ids. It grows with their
 * number, which keeps the totals within four bytes a state. */
size_t totals_stride(size_t width);

/* The time of each path in the first `row * totals_stride(paths)` states. Paths that come only
 * later are left out. */
struct totals_row {
    const time_ns *at;
    size_t count;
};

struct totals_row level_totals(const struct level *level, size_t row);

/* The first state that starts, or ends, at or after the time. They are cheapest near `guess`. */
size_t level_first_starting(const struct level *level, time_ns at, size_t guess);
size_t level_first_ending(const struct level *level, time_ns at, size_t guess);

/* The states from `first` up to `last`, which is excluded. */
struct index_range {
    size_t first, last;
};

/* The states that overlap or touch the span. */
struct index_range level_touching(const struct level *level, struct span span);

void level_free(struct level *level);
