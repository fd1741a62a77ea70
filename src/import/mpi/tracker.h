/* Turns the MPI events of a trace into links, requests and the details of collectives. It serves
 * every format that records events and leaves their pairing to the reader. */
#pragma once

#include "import/producers/producers.h"
#include "model/build/builder.h"

enum mpi_event_kind {
    TRACKED_SEND,
    TRACKED_ISEND,
    TRACKED_ISEND_COMPLETE,
    TRACKED_RECEIVE,
    TRACKED_IRECV,  /* its envelope may be unknown, and its peer NO_ID for any */
    TRACKED_IMRECV, /* takes over a request whose message a probe has matched */
    TRACKED_IRECV_COMPLETE,
    TRACKED_CANCEL,
    TRACKED_COLLECTIVE,
    TRACKED_COLLECTIVE_REQUEST,
    TRACKED_COLLECTIVE_COMPLETE,
    TRACKED_PUT,
    TRACKED_GET,
    TRACKED_TRANSFER_COMPLETE,
    TRACKED_TRANSFER_LANDED, /* at its target */
    TRACKED_AWAIT, /* the call never ended, and needs this request, or else its own blocking send */

    /* These say that messages may be missing from here on. */
    TRACKED_GAP,
    TRACKED_SENDS_IN_DOUBT,
    TRACKED_RECEIVES_IN_DOUBT,
};

enum { ANY_TAG_POSTED = -1 };

/* A loop that only polls runs for less than this between two polls, even in Python. */
enum { LONGEST_SPIN_NS = 3000 };

enum stated_protocol { PROTOCOL_UNKNOWN, PROTOCOL_IS_EAGER, PROTOCOL_IS_RENDEZVOUS };

/* What is absent or unknown is NO_ID or NO_NUMBER. */
struct mpi_event {
    enum mpi_event_kind kind;
    enum operation
        operation; /* of the call; OP_NONE if the event lies in another state or in none */
    time_ns at, call_began;
    struct state_ref call;
    uint32_t container, number; /* the latter is its place in the thread's file */
    uint64_t request;           /* unique in its process while it is open */
    int64_t tag, bytes;
    int64_t received; /* by a member of a collective, whose `bytes` are those that it sent */
    uint32_t communicator;
    uint32_t peer;   /* a process; of a collective, its root */
    uint32_t remote; /* the container at the other end of a one-sided transfer */
    uint32_t serial; /* the same at both ends of a message, in a format that says so */
    enum stated_protocol protocol;
    bool is_repaired;
};

struct tracked_process {
    int32_t rank;
    const char *name; /* for one without a rank; it must outlive the tracker */
    bool is_read;     /* messages to and from one that is not are left out */
    bool has_threads; /* so its events do not come in the order of time */
};

struct tracker_setup {
    struct builder *builder;
    const struct producer *producer;
    enum origin_kind origin_kind; /* of an event's number */
    bool gives_keys; /* to all messages, and keeps the ends whose other process is not read */
};

struct tracker;

/* It defines the types of the links. */
struct tracker *tracker_new(struct tracker_setup setup);

/* Processes are numbered from 0. All come before the first event. */
void tracker_add_process(struct tracker *tracker, struct tracked_process process);

/* A process's main thread comes first. */
void tracker_add_thread(struct tracker *tracker, uint32_t process, uint32_t container,
                        uint32_t file);

/* A thread's events come in their order. */
void tracker_add(struct tracker *tracker, const struct mpi_event *event);
void tracker_end_process(struct tracker *tracker, uint32_t id);

/* After all processes have ended: pairs the messages. A load that was stopped, or a job that did
 * not end, gets no complaints about lone ends. */
void tracker_finish(struct tracker *tracker, bool was_stopped);

/* For a preview: pairs the messages that have both ends so far, in a copy of the builder. */
void tracker_pair_in_copy(const struct tracker *tracker, struct builder *copy);

/* Whether some rank leaves the first or last collective of all ranks before another comes to it. */
bool tracker_doubts_clocks(const struct tracker *tracker);

void tracker_free(struct tracker *tracker);
