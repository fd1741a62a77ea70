/* Turns one rank's calls into the tracker's events, and follows its requests by their handles. */
#pragma once

#include "import/recording/handles.h"

/* A message, or a collective, that a call or a request takes part in. */
struct call_part {
    enum record_kind kind; /* RECORD_SEND, RECORD_RECEIVE or RECORD_COLLECTIVE */
    uint32_t handle;       /* its index among the rank's */
    struct mpi_event event;
};

struct recorded_request {
    ARRAY(struct call_part) parts;
    uint32_t next;       /* with the same handle, or in the list of free ones; or NO_ID */
    uint32_t collective; /* of a persistent collective: the value of its non-blocking call */
    bool is_persistent, is_active;
};

struct rank_calls {
    struct recording_loader *loader;
    struct rank_handles handles;
    ARRAY(struct recorded_request) requests;
    struct pair_map newest_request; /* by handle */
    uint32_t free_request;
    uint64_t last_id;
    bool is_paused, has_foreign_peers;

    /* The current call. */
    struct mpi_event base;
    const struct recorded_call *call;
    struct lane_stack *lane;
    ARRAY(struct call_part) parts;
    size_t next_awaited; /* among its records */
};

struct rank_calls rank_calls_make(struct recording_loader *l, uint32_t rank);
void rank_calls_free(struct rank_calls *calls);

/* Begins the call's state at `node`, unless recording is paused, and passes on what the call did.
 */
void rank_calls_add(struct rank_calls *calls, struct lane_stack *lane, uint32_t node,
                    const struct recorded_call *call);

void rank_calls_switch(struct rank_calls *calls, const struct lane_stack *lane,
                       const struct recorded_call *call);

/* one_sided.c: takes a record of the kind TARGET, EPOCH, PUT or GET. */
void one_sided_add(struct rank_calls *calls, const struct call_record *record);

/* Ends the window's transfers to one target, or to all for NO_ID. */
void one_sided_complete(struct rank_calls *calls, struct rank_handle *window, uint32_t target);

/* An event of the current call at its start or at its end, with nothing known yet. */
struct mpi_event rank_calls_event(const struct rank_calls *calls, enum mpi_event_kind kind,
                                  bool is_at_end);
