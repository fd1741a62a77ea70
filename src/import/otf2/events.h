/* The events of a location, as a reading thread hands them on: with times in nanoseconds, and with
 * ids and ranks turned into places in the tables of definitions. */
#pragma once

#include "import/mpi/tracker.h"
#include "import/otf2/definitions.h"
#include "import/otf2/framing.h"

enum event_kind {
    EVENT_ENTER,     /* `first` is the region, and `second` the site or NO_ID */
    EVENT_LEAVE,     /* `first` is the region */
    EVENT_ALIVE,     /* only says that the location exists then */
    EVENT_UNDEFINED, /* it refers to something that is not defined */
    EVENT_UNKNOWN,   /* libotf2 does not know its kind */
    EVENT_BAD_TIME,  /* it has no usable time */
    EVENT_LINE,      /* `first` is the line of the replayed call that has just been entered */
    EVENT_PEER,      /* the two attributes that give the peer of that call */
    EVENT_SAMPLE,    /* for these two, `first` is a calling context */
    EVENT_CONTEXT_ENTER,
    EVENT_FLUSH, /* `first` indexes the batch's stops */
    EVENT_OFF,
    EVENT_ON,
    EVENT_METRIC,    /* `first` indexes the batch's readings */
    EVENT_PARAMETER, /* `first` and `second` are the ids of its name and its text */

    EVENT_MPI, /* `first` indexes the batch's MPI records, and `second` is an enum mpi_event_kind */
};

struct archive_event {
    time_ns at;
    uint32_t number; /* in its file, from 1 */
    uint32_t first, second;
    enum event_kind kind;
};

/* What is absent or unknown is NO_ID or NO_NUMBER. */
struct mpi_record {
    uint64_t request;
    int64_t tag, bytes, received;
    uint32_t communicator;
    uint32_t peer;   /* a location; of a collective, its root */
    uint32_t serial; /* these two are only in our own archives: see otf2/own_archive.h */
    uint32_t notes;
};

struct metric_reading {
    double value;
    uint32_t metric, member;
};

struct event_batch {
    uint32_t location;
    ARRAY(struct archive_event) events;
    ARRAY(struct mpi_record) records;
    ARRAY(struct metric_reading) readings;
    ARRAY(time_ns) stops;
    double share; /* of the location's events */
    bool is_last; /* of the location; only then is the rest filled in */
    struct file_extent event_file, definition_file;
    const char *failure;    /* libotf2's, or NULL */
    bool is_system_failure; /* and no fault of the file */
};

/* What is the same for all locations. */
struct event_setup {
    const struct definitions *definitions;
    const char *anchor;
    struct slice stem; /* the anchor's path without its extension */
    uint64_t event_chunk, definition_chunk;
    time_ns time_of_zero;
};

/* The caller frees it. */
char *location_path(const struct event_setup *setup, uint32_t location, const char *extension);
