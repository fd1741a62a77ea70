/* What a trace states about its MPI calls: their sites, communicators and sizes, and the requests
 * that they post and complete. `infer` guesses what it leaves out. */
#pragma once

#include "model/trace.h"

/* A line of the program. Names here are ids for trace_name. */
struct stated_site {
    uint32_t file;
    uint32_t line; /* 0 if unknown */
};

/* How often the samples of a function, on all ranks together, fell on one of its lines. */
struct sampled_line {
    uint32_t function; /* a value */
    uint32_t site, count;
};

/* What a source file held when the run was recorded. */
struct source_hash {
    uint32_t file;
    uint64_t hash; /* 0 if it had already changed since the program was built */
};

struct communicator {
    uint32_t name;
    uint32_t first_member, member_count;
    uint32_t first_group; /* of an intercommunicator, how many members it has; otherwise 0 */
};

enum peer_role {
    PEER_NONE,
    PEER_TARGET,       /* of a one-sided call */
    PEER_LOCKED_ALONE, /* the same, of an exclusive lock */
    /* These are of a call that was still going on when the trace ends. */
    PEER_UNKNOWN,
    PEER_SENDER,   /* of a message that has not been sent */
    PEER_RECEIVER, /* which has not posted its receive */
    PEER_ROLES
};

/* The one rank that a call is aimed at, or waits for in vain. */
struct call_peer {
    uint32_t role;
    int32_t rank; /* NO_RANK for any, or for all targets */
    int32_t tag;  /* negative for any */
};

/* What an importer can state about one call. Most calls repeat a few of these, so they are shared.
 */
struct call_details {
    uint32_t site, communicator; /* NO_ID if unknown */
    int32_t root;                /* of a collective, as a rank of the trace; or NO_RANK */
    uint32_t has_sizes;          /* a flag */
    struct call_peer peer;
    uint32_t unused;  /* details are compared as bytes, so they must have no padding */
    int64_t bytes[2]; /* by side: what this member of a collective sent and received */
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

/* A link has the call that posted its send and the call that completed its receive. Such rows, by
 * link, add the other call of each non-blocking end. There may be fewer of them than links. */
struct request_row {
    struct state_ref other_call;
    uint32_t flags; /* 0 where there is no such call */
};

extern const struct row_layout request_layout;

enum request_flag {
    REQUEST_KNOWN = 1,
    REQUEST_GUESSED = 2,
    REQUEST_NEEDS_RECEIVER = 4,
    REQUEST_UNKNOWN_PROTOCOL = 8,
};

struct mpi_records {
    ARRAY(struct stated_site) sites STORAGE;
    ARRAY(struct sampled_line) sampled_lines STORAGE;
    ARRAY(struct source_hash) source_hashes STORAGE;
    ARRAY(struct communicator) communicators STORAGE;
    ARRAY(int32_t) communicator_members STORAGE;
    ARRAY(struct call_details) details STORAGE;
    struct table stated_requests[2] STORAGE; /* by side */
    ARRAY(struct request) stated_collective_requests STORAGE;
    ARRAY(const char *) stated_caveats STORAGE; /* sentences on what the producer leaves unclear */
    bool has_request_records STORAGE;           /* so no message's request is guessed */
    bool has_end_keys STORAGE;        /* a key names one message, in any part of the run */
    bool lacks_send_requests STORAGE; /* those records are of receives only */
    bool has_unknown_protocols STORAGE;
};

#ifdef BUILDING_MODEL
struct call_details stored_call_details(const struct trace *trace, struct state_ref call);
void mpi_records_free(struct mpi_records *mpi);
#endif

struct call_details trace_call_details(const struct trace *trace, struct state_ref call);
uint32_t trace_site_count(const struct trace *trace);
struct stated_site trace_stated_site(const struct trace *trace, uint32_t site);

/* NULL past the last. */
const struct sampled_line *trace_sampled_line(const struct trace *trace, size_t index);

/* NULL if it was not recorded. */
const struct source_hash *trace_source_hash(const struct trace *trace, const char *file);

uint32_t trace_communicator_count(const struct trace *trace);
struct communicator trace_communicator(const struct trace *trace, uint32_t communicator);
int32_t trace_communicator_member(const struct trace *trace, uint32_t communicator, uint32_t index);

/* NULL for NO_ID. */
const char *trace_communicator_name(const struct trace *trace, uint32_t communicator);

/* Whether a replay ran its collectives on all ranks, whatever communicators the program has. */
static inline bool trace_lost_communicators(const struct trace *trace)
{
    return trace->platform && trace_communicator_count(trace) == 0;
}

bool trace_has_request_records(const struct trace *trace);
bool trace_has_end_keys(const struct trace *trace);
bool trace_lacks_send_requests(const struct trace *trace);

/* Whether it says which Wait completes an Isend. */
static inline bool trace_states_sends(const struct trace *trace)
{
    return trace_has_request_records(trace) && !trace_lacks_send_requests(trace);
}

/* False if the importer did not state this end of the message. */
bool trace_stated_request(const struct trace *trace, uint32_t link, enum side side,
                          struct request *request);

/* The requests of non-blocking collectives, for which the importer need not know the other members.
 */
uint32_t trace_stated_collective_request_count(const struct trace *trace);
struct request trace_stated_collective_request(const struct trace *trace, uint32_t index);

/* NULL past the last. */
const char *trace_stated_caveat(const struct trace *trace, size_t index);

/* One end of a message, as far as the trace states it or the call that holds it shows. */
struct request trace_request(const struct trace *trace, uint32_t link, enum side side);

struct request_row request_to_row(struct request request, enum side side);
struct request request_from_row(const struct trace *trace, uint32_t link, enum side side,
                                struct request_row row);
