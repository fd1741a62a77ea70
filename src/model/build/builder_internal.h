/* What the builder's own files share. */
#pragma once

#include "base/numeric.h"
#include "base/pair_map.h"
#include "model/build/builder.h"
#include "model/build/matcher.h"

struct container_draft {
    enum container_phase phase;
    uint32_t first_child, next_sibling;
    uint32_t depth;
    uint32_t last_track; /* the one used last: a shortcut past the map of tracks */
    uint32_t call_track; /* where its messages look for their state */
    time_ns last_event;
    bool has_unsorted_events;
};

struct track_draft {
    uint32_t container;
    uint32_t open;   /* the open states are the last ones of this many levels */
    uint32_t top;    /* the level of the innermost, or NO_ID */
    bool is_in_call; /* the innermost is known to be a call */
    time_ns latest;  /* of any change */
    struct state_ref last_closed;
    time_ns latest_half; /* of the links that were tied to its open states */
};

struct change {
    time_ns at;
    double amount;
    uint32_t fields, relative;
};

struct variable_draft {
    struct table changes;
    size_t folded; /* so many of them are in the variable's steps */
    time_ns latest;
    bool is_unsorted;
};

struct link_block_draft {
    uint8_t lone;      /* links that wait for a half. The block is sealed once it has none */
    bool needs_review; /* a half may not lie in the state that it names */
};

/* It is reported only if no repair has changed it. */
struct backward_link {
    uint32_t link;
    struct origin first, second; /* of its halves, as they came */
};

/* A link of which only one half has come. */
struct lone_half {
    uint32_t link; /* NO_ID in a spare slot */
    struct origin origin;
};

/* A half as it comes in, with all that pairing needs to know of the states. */
struct new_half {
    struct link_half half;
    struct origin origin;
    uint64_t scope; /* its key counts only among halves of the same */
    enum side side;
    bool lies_in_state; /* for sure */
};

/* What a call's details become when it gets a communicator and a root. */
struct details_change {
    uint32_t before, communicator;
    int32_t root;
    uint32_t after;
    bool is_known;
};

/* A run has few more distinct tags and sizes than this in use at one time. */
enum { RECENT_LABELS = 256, RECENT_DETAILS = 16, RECENT_CHANGES = 64, RECENT_PATHS = 256 };

struct builder {
    struct trace *trace;
    struct origin origin;
    uint32_t last_container; /* with the time, where the last record happened */
    time_ns last_time;
    size_t placed;            /* the problems from here on are of the current line */
    struct pair_map unplaced; /* by file and line: problems that have no place on the time line */
    const char *passed_limit;
    bool skips_link_order, input_ended, has_orderly_end, has_ended_in_call, closes_every_call;
    double delay; /* of all events that were moved to keep their order */

    struct pair_map slot_of_link; /* once the input has ended */

    bool all_links_need_review;
    size_t dropped_links;
    ARRAY(struct container_draft) containers;
    ARRAY(struct track_draft) tracks;
    ARRAY(struct variable_draft) variables;
    struct pair_map track_of, variable_of; /* by container and type */
    struct pair_map context_of;            /* a number for each level and parent path */
    uint32_t context_count;
    struct pair_map path_of; /* by context and value */
    struct buffer scratch;
    struct pair_map label_of_hash;
    struct intern sites, details; /* these number the distinct ones */
    uint32_t recent_labels[RECENT_LABELS];
    uint32_t recent_details[RECENT_DETAILS];
    struct details_change recent_changes[RECENT_CHANGES];
    uint32_t recent_paths[RECENT_PATHS]; /* by value: ranks mostly number their paths alike */

    struct matcher *matcher;
    ARRAY(struct lone_half) lone_halves; /* the matcher knows them by their slot here */
    ARRAY(uint32_t) spare_slots;
    ARRAY(struct backward_link) backward_links;
    ARRAY(struct link_block_draft) link_blocks;
    struct buffer clean_key;
};

static inline void span_cover(struct span *span, time_ns at)
{
    span->from = MIN(span->from, at);
    span->to = MAX(span->to, at);
}

/* Says where on the time line the current record happens, for its problems. */
static inline void build_place(struct builder *b, uint32_t container, time_ns at)
{
    b->last_container = container;
    b->last_time = at;
    for (; b->placed < b->trace->problems.count; b->placed++) {
        b->trace->problems.at[b->placed].container = container;
        b->trace->problems.at[b->placed].at = at;
    }
}

/* Stretches the container's life over something that happens in it. */
static inline void build_touch(struct builder *b, uint32_t container, time_ns at)
{
    struct span *life = &b->trace->containers.at[container].life;
    build_place(b, container, at);
    if (at > life->to && b->containers.at[container].phase == CONTAINER_ENDED)
        builder_note(b, ANOMALY_USED_AFTER_END);
    span_cover(life, at);
}

/* The last state of a level, whose block is always open until the input ends. */
static inline struct state_row *build_last_state(const struct level *level)
{
    return (struct state_row *)(void *)level->states.last;
}

static inline struct link_half build_missing_half(struct link_half other)
{
    return (struct link_half){
        .at = other.at, .container = NO_ID, .label = other.label, .state = NO_STATE};
}

/* `key` is a number among the trace's keys, or NO_ID. */
static inline void build_set_key(struct builder *b, uint32_t link, uint32_t key)
{
    ((struct link_row *)table_edit(&b->trace->links, link))->key = key;
}

void build_add_root(struct builder *b);

/* Gives the track its level of this depth, unless it has that. It must have those above. */
uint32_t build_level(struct trace *trace, uint32_t track, uint32_t depth);

/* For making one trace from another, which must outlive it. The builder has that one's types,
 * values, sites and communicators under the same ids, and no records. */
struct builder *build_with_definitions(const struct trace *trace);
void build_share_texts(struct trace *copy,
                       const struct trace *trace); /* link keys and user fields */
void build_copy_problems(struct trace *copy, const struct trace *trace);

/* Replaces a link. */
void build_put_link(struct builder *b, uint32_t id, const struct link *link);

/* Does now what finishing a copy would otherwise do again each time. */
void build_fold_changes(struct builder *b);
void build_list_final_links(struct builder *b);

void build_close_states(struct builder *b, uint32_t container, time_ns at);

/* The call that a message sent or received now belongs to, or NO_STATE. */
struct state_ref build_current_call(const struct builder *b, uint32_t container, time_ns at);

/* In the order that they must run. */
void build_finish_containers(struct builder *b);
void build_finish_states(struct builder *b);
void build_index_lone_halves(struct builder *b);
void build_finish_links(struct builder *b);
void build_finish_series(struct builder *b);
void build_judge_run(struct builder *b);
void build_finish_problems(struct builder *b);
