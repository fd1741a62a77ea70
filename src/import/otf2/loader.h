/* What the files that turn an archive's events into a trace share. */
#pragma once

#include "import/import.h"
#include "import/otf2/events.h"
#include "import/otf2/producer.h"
#include "model/build/builder.h"

/* A container is made when it is first needed, and gets its place in the tree and its life last. */
struct archive_lane {
    uint32_t container; /* NO_ID until then */
    struct span life;
};

struct open_frame {
    uint32_t value;
    enum operation operation;
    struct state_ref state;
    time_ns entered;
    bool is_unwound; /* only a call stack showed it, so no Leave will come */
};

struct metric_sample {
    time_ns at;
    double value;
};

struct metric_series {
    uint32_t metric, member;
    ARRAY(struct metric_sample) samples;
};

struct location_state {
    struct archive_lane own_lane; /* unused where it shares its process's */
    uint32_t container;           /* NO_ID before its first event */
    uint32_t track;               /* NO_ID before its first state */
    uint32_t file;
    bool is_wanted, has_ended, is_whole, lacks_definitions;
    struct span seen; /* from its first event to its latest */

    ARRAY(struct open_frame) stack;
    size_t call_depth; /* of the outermost open MPI call, from 1; or 0 */
    bool call_has_record, was_off;
    uint32_t cut_frames; /* ended early by a Leave out of order, whose own Leave may still come */
    struct span stall;   /* a flush or a gap, as far as it is not yet a state */
    enum value_role stall_role;

    ARRAY(struct metric_series) series;
    struct pair_map series_of; /* by metric and member */
};

/* An MPI event, with the call that it lies in. */
struct mpi_event {
    struct mpi_record record;
    time_ns at, call_began;
    struct state_ref call;
    uint32_t location, number;
    enum event_kind kind;
    enum operation operation;
};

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

struct process_state {
    struct archive_lane lane;
    bool is_wanted, has_threads;
    uint32_t unread_locations;
    ARRAY(struct mpi_event) deferred; /* those of its threads, until they can be merged by time */

    struct pair_map open[REQUEST_KINDS]; /* by the two halves of a request's id */
    ARRAY(struct state_ref) collective_posts;
    ARRAY(struct open_transfer) transfers;
    ARRAY(struct sent_message) inbox; /* what was sent to it */
    ARRAY(struct posted_receive) receives;
    uint32_t *partners; /* for each receive, its place in the inbox or NO_ID */

    uint32_t gaps; /* in its measurement so far */
    bool sends_in_doubt;
    size_t first_receive_in_doubt; /* SIZE_MAX if none is */
    ARRAY(struct span) meetings; /* its collectives that hold up all ranks, for repairing clocks */
    time_ns clock_shift;
};

struct loader {
    const struct import_options *options;
    struct builder *builder;
    struct definitions definitions;
    struct event_setup setup;
    const struct archive_producer *producer;
    bool is_own_archive, stopped;
    enum anomaly_kind unknown_record; /* damage, unless the archive is newer than libotf2 */
    struct error *failure;            /* it is set, and reading stops, if the system fails us */
    bool has_failed;
    ARRAY(uint32_t) frames;    /* of one calling context, the innermost first */
    struct pair_map variables; /* by container and type: how many series go there */

    struct archive_lane *nodes;
    struct process_state *processes;
    struct location_state *locations;
    ARRAY(uint32_t) location_of_container; /* NO_ID for one that has no events of its own */
    time_ns start;                         /* of the run, once all is read */

    uint32_t state_type, message_type, transfer_type;
    uint32_t link_values[LINK_GET + 1];     /* by role */
    uint32_t *region_values, *site_details; /* NO_ID until used */
    struct intern names;                    /* of types and values */
    struct pair_map types, values;          /* by kind or type, and name */
    struct pair_map communicators;          /* by definition, and process if each has its own */
    uint32_t *communicator_name_uses;       /* by string */
    struct buffer text;
};

static inline struct process_state *process_of_location(const struct loader *l, uint32_t location)
{
    return &l->processes[l->definitions.locations.at[location].process];
}

static inline struct origin event_origin(const struct loader *l, uint32_t location, uint32_t number)
{
    return (struct origin){
        .file = l->locations[location].file, .kind = ORIGIN_EVENT, .number = number};
}

/* lanes.c */
uint32_t node_container(struct loader *l, uint32_t node);
uint32_t process_container(struct loader *l, uint32_t process);
uint32_t location_container(struct loader *l, uint32_t location);

void lanes_finish(struct loader *l);

/* names.c: types, values and communicators, each made when it is first used. */
uint32_t type_named(struct loader *l, enum type_kind kind, struct slice name);
uint32_t value_named(struct loader *l, uint32_t type, struct slice name);
uint32_t region_add_value(struct loader *l, uint32_t region);
uint32_t site_details(struct loader *l, uint32_t site);
uint32_t communicator_for(struct loader *l, uint32_t definition, uint32_t process);

static inline uint32_t region_value(struct loader *l, uint32_t region)
{
    return l->region_values[region] != NO_ID ? l->region_values[region]
                                             : region_add_value(l, region);
}

/* stack.c */
void stack_enter(struct loader *l, uint32_t id, struct archive_event event, bool is_unwound);
void stack_pop(struct loader *l, uint32_t id, const struct archive_event *event);
void stack_apply_batch(struct loader *l, const struct event_batch *batch);
void stack_end_location(struct loader *l, uint32_t location);

/* contexts.c: brings the stack in line with the calling context of a sample or an Enter. */
void contexts_apply(struct loader *l, uint32_t location, const struct archive_event *event);

/* metrics.c */
void metrics_add(struct location_state *location, time_ns at, struct metric_reading reading);
void metrics_end_location(struct loader *l, uint32_t location);
void metrics_finish(struct loader *l);

/* requests.c */
void requests_add(struct loader *l, const struct mpi_event *event);
void requests_end_process(struct loader *l, struct process_state *process);

/* pairing.c, and between its two steps clocks.c */
void pairing_match(struct loader *l);
void clocks_repair(struct loader *l);
void pairing_make_links(struct loader *l);
