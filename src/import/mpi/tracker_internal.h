/* What the tracker's files share. */
#pragma once

#include "base/pair_map.h"
#include "import/mpi/tracker.h"

struct sent_message {
    uint32_t link, serial, number;
    uint32_t gaps; /* that its process had before it */
    bool in_doubt; /* an earlier send of its process may be missing */
};

/* A receive's place in the order of posting. Its envelope comes only when it completes. */
struct posted_receive {
    struct link_half half; /* its container is NO_ID until then */
    struct state_ref post; /* NO_STATE for a blocking one */
    uint32_t source;       /* a process */
    uint32_t serial, number, gaps;
    bool is_cancelled;
};

struct open_transfer {
    uint32_t link;
    uint32_t earlier; /* with the same id, or NO_ID */
    struct link_half end;
    bool is_put, is_complete; /* the latter only at its origin */
};

enum request_kind {
    REQUEST_SEND,
    REQUEST_RECEIVE,
    REQUEST_COLLECTIVE,
    REQUEST_TRANSFER,
    REQUEST_KINDS
};

struct process {
    struct tracked_process is;
    uint32_t main;                    /* a container, or NO_ID */
    time_ns first_event;              /* TIME_MAX if it has none */
    ARRAY(struct mpi_event) deferred; /* those of its threads, until they can be merged by time */
    struct pair_map open[REQUEST_KINDS]; /* by the two halves of a request's id */
    ARRAY(struct state_ref) collective_posts;
    ARRAY(struct open_transfer) transfers;
    ARRAY(struct sent_message) inbox; /* what was sent to it */
    ARRAY(struct posted_receive) receives;
    uint32_t *partners; /* for each receive, its index in the inbox or NO_ID */
    uint32_t gaps;      /* in its measurement so far */
    bool sends_in_doubt;
    size_t first_receive_in_doubt; /* SIZE_MAX if none is */
    ARRAY(struct span) meetings;   /* its collectives that hold up all ranks, for aligning clocks */
    time_ns clock_shift;
};

struct tracked_thread {
    uint32_t process, file;
};

struct tracker {
    struct tracker_setup setup;
    struct builder *builder;
    ARRAY(struct process) processes;
    ARRAY(struct tracked_thread) threads; /* by container; the process is NO_ID for any other */
    uint32_t ranks;
    uint32_t message_type, transfer_type;
    uint32_t link_values[LINK_GET + 1]; /* by role */
    bool was_stopped;
    struct buffer text;
};

static inline struct origin tracker_origin(const struct tracker *t, uint32_t container,
                                           uint32_t number)
{
    return (struct origin){
        .file = t->threads.at[container].file, .kind = t->setup.origin_kind, .number = number};
}

/* The steps of tracker_finish, in their order. */
void pairing_match(struct tracker *t);
void clocks_repair(struct tracker *t);
void pairing_make_links(struct tracker *t);
