/* What the files that turn an archive's events into a trace share. */
#pragma once

#include "import/import.h"
#include "import/mpi/tracker.h"
#include "import/otf2/events.h"
#include "import/producers/producers.h"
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

struct process_state {
    struct archive_lane lane;
    bool is_wanted;
    uint32_t unread_locations;
};

struct loader {
    const struct import_options *options;
    struct builder *builder;
    struct definitions definitions;
    struct event_setup setup;
    const struct producer *producer;
    struct tracker *tracker; /* NULL in a preview */
    bool is_own_archive, stopped;
    enum anomaly_kind unknown_record; /* damage, unless the archive is newer than libotf2 */
    struct error *failure;            /* it is set, and reading stops, if the system fails us */
    bool has_failed;
    ARRAY(uint32_t) frames;    /* of one calling context, the innermost first */
    struct pair_map variables; /* by container and type: how many series go there */

    struct archive_lane *nodes;
    struct process_state *processes;
    struct location_state *locations;
    time_ns start; /* of the run, once all is read */

    uint32_t state_type;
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
