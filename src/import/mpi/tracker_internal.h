/* What the tracker's files share. */
#pragma once

#include "base/intern.h"
#include "base/pair_map.h"
#include "import/mpi/tracker.h"

struct sent_message {
    uint32_t link, container, label, serial, number;
    uint32_t gaps; /* that its process had before it */
    bool in_doubt; /* an earlier send of its process may be missing */
    bool is_taken; /* by a receive, which need not have completed */
};

/* A receive's place in the order of posting. Most formats give its envelope only when it completes.
 */
struct posted_receive {
    struct link_half half; /* its container is NO_ID until then */
    struct state_ref post; /* NO_STATE for a blocking one */
    uint32_t source;       /* a process */
    uint32_t serial, number, gaps;
    uint32_t communicator; /* as it was posted, with the tag; or NO_ID */
    int64_t tag;
    bool is_cancelled;
    bool is_met; /* it never completed, but its message was sent */
};

static inline bool receive_is_open(const struct posted_receive *receive)
{
    return receive->half.container == NO_ID && !receive->is_cancelled &&
           receive->communicator != NO_ID;
}

static inline bool receive_is_exact(const struct posted_receive *receive)
{
    return receive->source != NO_ID && receive->tag != ANY_TAG_POSTED;
}

/* A message that a call was waiting for when the trace ends. */
struct awaited_message {
    struct state_ref call;
    enum side side;
    uint32_t index; /* a link, or one of the process's receives */
    uint32_t receiver;
    int64_t tag;
    bool needs_only_one;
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
    ARRAY(struct mpi_event) deferred; /* those of its threads, until they can be merged by time */
    struct pair_map open[REQUEST_KINDS]; /* by a request's id */
    ARRAY(struct state_ref) collective_posts;
    ARRAY(struct open_transfer) transfers;
    ARRAY(struct sent_message) inbox; /* what was sent to it */
    ARRAY(struct posted_receive) receives;
    uint32_t *partners; /* for each receive, its index in the inbox or NO_ID */
    uint32_t gaps;      /* in its measurement so far */
    bool sends_in_doubt;
    size_t first_receive_in_doubt;    /* SIZE_MAX if none is */
    struct awaited_message last_send; /* that was blocking */
    ARRAY(struct awaited_message) awaited;
    struct span first_meeting, last_meeting; /* of its collectives that hold up all ranks */
    uint64_t meeting_count;

    bool has_ended;
    size_t checked_receives;       /* the sources of so many have ended */
    uint32_t queue, next_in_queue; /* of the processes that wait for its end; NO_ID ends it */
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
    bool was_stopped, has_cancelled_sends;
    struct buffer text;
};

static inline struct origin tracker_origin(const struct tracker *t, uint32_t container,
                                           uint32_t number)
{
    return (struct origin){
        .file = t->threads.at[container].file, .kind = t->setup.origin_kind, .number = number};
}

/* What a message's ends have in common, but for their receiver. */
struct channel {
    int64_t tag;
    uint32_t source, communicator;
};

static inline struct slice key_of(const struct channel *channel)
{
    return (struct slice){(const char *)channel, sizeof *channel};
}

/* False if it was cancelled. */
bool channel_of_send(const struct tracker *t, const struct sent_message *sent,
                     struct channel *channel);
struct channel channel_of_receive(const struct tracker *t, const struct posted_receive *receive);

/* By place in the inbox. The caller frees it. */
bool *list_paired_sends(const struct process *p);

/* end_keys.c. The receives come in their order, each with its link or NO_ID. */
struct end_counter {
    struct tracker *tracker;
    uint32_t receiver;
    struct intern channels;
    struct pair_map counts; /* by channel and side */
};
void end_keys_give_to_sends(struct end_counter *counter);
void end_keys_give_to_receive(struct end_counter *counter, size_t place, uint32_t link);
void end_counter_free(struct end_counter *counter);

/* Links the messages of each process that has now ended together with all its sources. Where ranks
 * talk to their neighbours, few messages are then held at once. */
void pairing_end_process(struct tracker *t, uint32_t id);

/* The steps of tracker_finish, in their order. */
void pairing_match(struct tracker *t);
void open_calls_settle(struct tracker *t);
void pairing_make_links(struct tracker *t);
