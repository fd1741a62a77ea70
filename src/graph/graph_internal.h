/* What the files that build a run's graph share. The rules first say which call depends on which.
 * The lanes are then laid out as stages, and the rules' edges become dependencies between those. */
#pragma once

#include "graph/graph.h"

/* Each state, thread wait and meeting has a slot. It first holds these marks and a count of
 * dependencies, and once its lane is laid out, the last stage before it. */
enum {
    SLOT_SYNCHRONISES = 1U << 30,
    SLOT_LACKS_PARTNER = 1U << 29,
    SLOT_HAS_SENDER = 1U << 28,
    SLOT_IS_PARTIAL = 1U << 27,
    SLOT_DEPENDENCIES = SLOT_IS_PARTIAL - 1,
};
#define SLOT_IS_LAID_OUT (1U << 31)

/* The start of a call, or a meeting. */
struct point {
    uint32_t slot; /* NO_ID for one that is in no lane */
    time_ns at;
};

#define NO_POINT ((struct point){NO_ID, TIME_MIN})

struct edge {
    uint32_t target; /* a slot */
    uint32_t subject;
    struct point source, own; /* see struct dependency */
    enum dependency_kind kind;
};

struct meeting {
    time_ns at;
    struct state_ref last; /* the call of the last member to come */
};

enum protocol {
    PROTOCOL_EAGER,
    PROTOCOL_RENDEZVOUS,
    PROTOCOL_BY_SIZE, /* until protocols.c has judged it */
    PROTOCOL_BY_WAIT, /* its size suggests eager, but its own times may show otherwise */
};

/* What the rules need of one link. Its durations count from when both ends were posted. */
struct message {
    time_ns posted[2];               /* by side */
    uint32_t post[2], completion[2]; /* slots */
    float bound;                     /* the transfer took no longer than this */
    float sending;                   /* until the send was complete; negative if it was before */
    uint8_t size_class, protocol;
    uint8_t send_call;               /* an operation */
    bool is_guessed, needs_receiver; /* of the send's request */
    bool is_paired;                  /* and received by a call that is no collective */
    bool is_lone;                    /* a message with only one end */
    bool sender_waits;               /* the receive was posted while the send was being completed */
};

struct graph_builder {
    struct run_graph *graph;
    const struct trace *trace;
    const struct mpi_facts *facts;
    struct watch watch;
    size_t *first_slot; /* by level */
    ARRAY(uint32_t) slots;
    uint32_t first_thread_slot, first_meeting_slot;
    struct message *messages; /* by link */
    ARRAY(struct edge) edges; /* all but those of messages */
    ARRAY(struct meeting) meetings;
    uint32_t *filled; /* by stage: its dependencies so far */
    id_list cuts;     /* stages, each followed by its dependency that closes a cycle */
    bool has_lone_sends;
};

static inline uint32_t graph_slot(const struct graph_builder *b, struct state_ref call)
{
    return state_exists(call) ? (uint32_t)(b->first_slot[call.level] + call.index) : NO_ID;
}

static inline struct point graph_point(const struct graph_builder *b, struct state_ref call)
{
    return state_exists(call)
               ? (struct point){graph_slot(b, call), trace_state_span(b->trace, call).from}
               : NO_POINT;
}

static inline void graph_mark(struct graph_builder *b, uint32_t slot, uint32_t marks)
{
    if (slot != NO_ID)
        b->slots.at[slot] |= marks;
}

/* edges.c: before the layout. A meeting's members are edges of the kind ON_ARRIVAL. */
void graph_count_edge(struct graph_builder *b, const struct edge *edge);
void graph_add_edge(struct graph_builder *b, struct edge edge);
struct point graph_add_meeting(struct graph_builder *b, struct meeting meeting);

/* edges.c: after the layout. The stage of a point that is in no lane is NO_ID. */
struct posting graph_posting(const struct graph_builder *b, struct point point);
void graph_fill_edge(struct graph_builder *b, const struct edge *edge);
void graph_fill_dependency(struct graph_builder *b, uint32_t stage, struct dependency dependency,
                           struct posting source, struct posting own);

/* Sizes within a fifth of each other share a class. */
enum { SIZE_CLASSES = 256 };

static inline uint8_t graph_size_class(int64_t bytes)
{
    enum { CLASSES_IN_OCTAVE = 4, ALL_ALIKE_BYTES = 64 };
    uint64_t size = (uint64_t)MAX(bytes, ALL_ALIKE_BYTES);
    uint64_t octave = 63 - (uint64_t)__builtin_clzll(size);
    return bytes < 0
               ? 0
               : (uint8_t)(octave * CLASSES_IN_OCTAVE + (size >> (octave - 2)) % CLASSES_IN_OCTAVE);
}

/* Each may leave its work half done once the watch is stopped. graph.c gives their order. */
typedef void graph_step(struct graph_builder *b);
graph_step graph_find_channels, graph_read_messages, graph_judge_protocols, graph_count_messages,
    graph_add_signals, graph_add_thread_waits, graph_lay_out_stages, graph_find_workers,
    graph_fill_edges, graph_fill_thread_waits, graph_add_up_unexplained, graph_find_masters,
    graph_settle_transfers, graph_cut_cycles;

/* These run on another thread, beside a step. */
typedef void graph_errand(struct graph_builder *b, struct watch *watch);
graph_errand graph_add_collectives, graph_put_in_order;

/* The dependencies on messages of the calls in those slots. */
void graph_fill_messages(struct graph_builder *b, struct index_range slots, struct watch *watch);
