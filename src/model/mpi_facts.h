/* What a trace's calls mean to MPI: their sites and communicators, the requests that they post and
 * complete, and the collectives that they take part in. An importer states what its format knows,
 * and import/infer guesses the rest and marks its guesses. Every table is a flat column of ids. */
#pragma once

#include "base/pair_map.h"
#include "base/progress.h"
#include "model/trace.h"

/* A line of the program. Names here are ids for trace_name. */
struct stated_site {
    uint32_t file;
    uint32_t line; /* 0 if unknown */
};

struct communicator {
    uint32_t name;
    uint32_t first_member, member_count;
    uint32_t first_group; /* of an intercommunicator, how many members it has; otherwise 0 */
};

/* What an importer can state about one call. Most calls repeat a few of these, so they are shared.
 */
struct call_details {
    uint32_t site, communicator; /* NO_ID if unknown */
    int32_t root;                /* of a collective, as a rank of the trace; or NO_RANK */
};

/* Only the store holds this, for a Wait that completes requests on more than one. */
#define SEVERAL_COMMUNICATORS (NO_ID - 1)

#define NO_CALL_DETAILS                                                                            \
    ((struct call_details){.site = NO_ID, .communicator = NO_ID, .root = NO_RANK})

/* One rank's part in a message or a collective. A blocking call both posts and completes it. */
struct request {
    struct state_ref post, completion; /* NO_STATE if unknown */
    bool guessed;                      /* the two calls were paired by inference */
    bool needs_receiver;               /* a send that cannot complete until its receive is posted */
    bool unknown_protocol; /* the calls are stated, but `needs_receiver` is left to inference */
};

struct collective {
    enum operation operation;
    uint32_t communicator;               /* NO_ID if unknown, and its members are then a guess */
    uint32_t first_member, member_count; /* in the order of their ranks in the communicator */
    uint32_t root; /* counted from the first member; NO_ID if the trace has none */
    bool root_guessed;
    bool members_guessed;  /* by their times, since it cannot have been on all ranks */
    bool members_doubtful; /* by its own times alone, so it may hold several collectives */
};

/* A blocking probe, and the message that it is guessed to have waited for. */
struct probe {
    struct state_ref call;
    uint32_t link;
};

/* Time inside MPI that the trace does not show as one call: a loop that polls, or a call that the
 * tracer left out. */
struct long_call {
    struct span span;
    uint32_t container;
    struct state_ref last; /* the state that ends the loop; NO_STATE for a call that was left out */
};

/* The run's repeating structure. Edge k is where iteration k begins, and the last edge is where
 * tear-down does. */
struct iterations {
    uint32_t count;       /* 0 if no structure was found */
    ARRAY(time_ns) edges; /* in rows of count + 1. The first row is the whole run's. */
    uint32_t *row_of;     /* by container */
};

/* A container that has no iterations of its own has the whole run's. */
static inline const time_ns *iteration_edges(const struct iterations *iterations,
                                             uint32_t container)
{
    return iterations->edges.at + (size_t)iterations->row_of[container] * (iterations->count + 1);
}

static inline struct span iteration_of_run(const struct iterations *iterations, uint32_t iteration)
{
    return (struct span){iterations->edges.at[iteration], iterations->edges.at[iteration + 1]};
}

static inline struct span iteration_span(const struct iterations *iterations, uint32_t container,
                                         uint32_t iteration)
{
    const time_ns *edges = iteration_edges(iterations, container);
    return (struct span){edges[iteration], edges[iteration + 1]};
}

struct mpi_facts;

/* One step of the inference. It adds its guesses through model/build/facts.h. */
typedef void inference_step(const struct trace *trace, struct mpi_facts *facts);

/* A link has the call that posted its send and the call that completed its receive. Such rows, by
 * link, add the other call of each non-blocking end. There may be fewer of them than links. */
struct request_row {
    struct state_ref other_call;
    uint32_t flags; /* 0 where there is no such call */
};

extern const struct row_layout request_layout;

/* The same for what is worked out later, which takes the place of what was stated. */
struct request_columns {
    ARRAY(struct state_ref) other_call;
    ARRAY(uint8_t) flags;
};

enum request_flag {
    REQUEST_KNOWN = 1,
    REQUEST_GUESSED = 2,
    REQUEST_NEEDS_RECEIVER = 4,
    REQUEST_UNKNOWN_PROTOCOL = 8,
};

struct mpi_facts {
    ARRAY(struct stated_site) sites STORAGE;
    ARRAY(struct communicator) communicators STORAGE;
    ARRAY(int32_t) communicator_members STORAGE;
    ARRAY(struct call_details) details STORAGE;
    struct table stated_requests[2] STORAGE; /* by side */
    struct request_columns requests[2] STORAGE;
    ARRAY(struct request) stated_collective_requests STORAGE;
    ARRAY(struct collective) collectives STORAGE;
    ARRAY(struct request) members STORAGE;
    ARRAY(struct probe) probes STORAGE;
    ARRAY(struct long_call) long_calls STORAGE;                      /* by container and time */
    struct pair_map long_call_of STORAGE;                            /* by its last state */
    inference_step *const *steps STORAGE, *const *next_step STORAGE; /* they end with NULL */

    bool states_requests; /* the importer does, so none is guessed */
    bool has_unknown_protocols;
    bool has_unnamed_communicators; /* some collectives are proven not to be on all ranks */
    struct iterations iterations;
    ARRAY(uint32_t) rank_lanes;         /* for each rank, its container with the most calls */
    uint64_t ungrouped_calls;           /* of collectives, for which some member has no call left */
    ARRAY(const char *) stated_caveats; /* sentences on what the producer leaves unclear */
    ARRAY(char *) caveats;              /* the same, as the inference finds them */
};

#ifdef BUILDING_MODEL
struct call_details stored_call_details(const struct trace *trace, struct state_ref call);
struct request_row request_to_row(struct request request, enum side side);
#endif

/* These facts are only ever stated, and are ready as soon as the trace is. */

struct call_details trace_call_details(const struct trace *trace, struct state_ref call);
uint32_t trace_site_count(const struct trace *trace);
struct stated_site trace_stated_site(const struct trace *trace, uint32_t site);
uint32_t trace_communicator_count(const struct trace *trace);
struct communicator trace_communicator(const struct trace *trace, uint32_t communicator);
int32_t trace_communicator_member(const struct trace *trace, uint32_t communicator, uint32_t index);

/* NULL for NO_ID. */
const char *trace_communicator_name(const struct trace *trace, uint32_t communicator);

bool trace_states_requests(const struct trace *trace);

/* False if the importer did not state this end of the message. */
bool trace_stated_request(const struct trace *trace, uint32_t link, enum side side,
                          struct request *request);

/* The requests of non-blocking collectives, for which the importer need not know the other members.
 */
uint32_t trace_stated_collective_request_count(const struct trace *trace);
struct request trace_stated_collective_request(const struct trace *trace, uint32_t index);

/* NULL past the last. */
const char *trace_stated_caveat(const struct trace *trace, size_t index);

/* The others come with their guesses. Only the analyses need those, so the first call makes them,
 * which walks all calls and links. NULL if it is stopped; a later call goes on from there. */
const struct mpi_facts *trace_mpi_facts(const struct trace *trace, struct progress progress);

/* One end of a message. */
struct request mpi_message_request(const struct trace *trace, const struct mpi_facts *facts,
                                   uint32_t link, enum side side);

uint32_t mpi_collective_count(const struct mpi_facts *facts);
struct collective mpi_collective(const struct mpi_facts *facts, uint32_t id);
struct request mpi_collective_member(const struct mpi_facts *facts, uint32_t member);

uint32_t mpi_probe_count(const struct mpi_facts *facts);
struct probe mpi_probe(const struct mpi_facts *facts, uint32_t id);

/* A container's long calls, in their order. */
struct index_range mpi_long_calls_of(const struct mpi_facts *facts, uint32_t container);
struct long_call mpi_long_call(const struct mpi_facts *facts, size_t id);

/* The call's own span, or that of the whole loop which it ends. */
struct span mpi_call_span(const struct trace *trace, const struct mpi_facts *facts,
                          struct state_ref call);

void mpi_facts_free(struct mpi_facts *facts);
