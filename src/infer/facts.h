/* What a trace's calls mean to MPI: what it states, completed by guesses that are marked as such.
 * docs/analysis.md describes each guess. */
#pragma once

#include "base/id_list.h"
#include "base/pair_map.h"
#include "base/progress.h"
#include "model/derive/time_map.h"
#include "model/iterations.h"
#include "model/mpi.h"
#include "model/query/filter.h"

struct collective {
    enum operation operation;
    uint32_t communicator;               /* NO_ID if unknown, and its members are then a guess */
    uint32_t first_member, member_count; /* in the order of their ranks in the communicator */
    uint32_t first_group; /* on an intercommunicator, how many members its first group has */
    uint32_t root;        /* counted from the first member; NO_ID if the trace has none */
    bool root_guessed;
    bool members_guessed; /* from times or messages, since it cannot have been on all ranks */
    bool
        members_doubtful; /* from the times of this round alone, so it may be several collectives */
};

/* A blocking probe, and the message that it is guessed to have waited for. */
struct probe {
    struct state_ref call;
    uint32_t link;
};

/* A one-sided call that cannot end before a call of another rank has begun. */
struct signal {
    struct state_ref from, to;
};

/* Time inside MPI that the trace does not show as one call: a poll loop, or an unrecorded call. */
struct hidden_call {
    struct span span;
    struct state_ref last; /* the state that ends a poll loop; NO_STATE for an unrecorded call */
};

/* Time in which a thread does not compute, because it waits for other threads of its rank. */
struct thread_wait {
    struct span span;
    struct state_ref state; /* such as an OpenMP barrier; NO_STATE for a thread that is idle */
    uint32_t barrier;       /* the same for all that meet there; or NO_ID */
    uint32_t waker;         /* outside a barrier, the thread that ends the wait; or NO_ID */
    time_ns woken_at;
};

/* An instant on a thread that another thread waits for, or starts at. */
struct handoff {
    time_ns at;
    uint32_t container;
};

/* The guesses about one container. Its ranges are in the order of time. */
struct container_facts {
    struct index_range hidden_calls, thread_waits, handoffs;
    uint32_t rank_lane; /* the container that stands for its rank, or NO_ID */
    uint32_t creator;   /* the thread that starts it, or NO_ID */
    time_ns created_at; /* if it has a creator */
};

/* By link: the guessed other call of one end. It overrides the trace unless its flags are 0. */
struct guessed_requests {
    ARRAY(struct state_ref) other_call;
    ARRAY(uint8_t) flags;
};

struct mpi_facts {
    const struct trace *trace;
    struct container_facts *containers;
    ARRAY(uint32_t) rank_lanes;          /* for each rank, its container with the most calls */
    struct guessed_requests requests[2]; /* by side */
    ARRAY(struct collective) collectives;
    ARRAY(struct request) members;
    ARRAY(struct probe) probes;
    ARRAY(struct signal) signals;
    ARRAY(struct hidden_call) hidden_calls;
    ARRAY(struct thread_wait) thread_waits;
    ARRAY(struct handoff) handoffs;
    uint32_t barrier_count;
    struct iterations iterations;
    const struct filter *step;      /* that marks them, or NULL; only while they are looked for */
    bool has_unnamed_communicators; /* some collectives are proven not to be on all ranks */
    uint64_t ungrouped_calls;       /* of collectives, for which some member has no call left */
    ARRAY(char *) caveats;          /* sentences on what the producer leaves unclear */
};

/* Walks all calls and links. `step` is NULL, or the valid terms that find what marks an iteration.
 * NULL if it is stopped. The trace must outlive the result. */
struct mpi_facts *mpi_facts_infer(const struct trace *trace, const char *step,
                                  struct progress progress);

/* The same guesses, for a trace that was derived through the maps. */
struct mpi_facts *mpi_facts_retime(const struct mpi_facts *facts, const struct trace *retimed,
                                   const struct time_maps *maps);

void mpi_facts_free(struct mpi_facts *facts);

/* One end of a message. */
struct request mpi_message_request(const struct mpi_facts *facts, uint32_t link, enum side side);

static inline struct request mpi_member(const struct mpi_facts *facts, struct collective collective,
                                        uint32_t index)
{
    return facts->members.at[collective.first_member + index];
}

/* The call's own span, or that of the whole poll loop which it ends. */
struct span mpi_call_span(const struct mpi_facts *facts, struct state_ref call);
