/* What the files that write an archive share. */
#pragma once

#include "export/otf2/tiers.h"
#include "export/output.h"
#include "otf2/library.h"
#include "otf2/own_archive.h"

enum attribute {
    ATTRIBUTE_MESSAGE,
    ATTRIBUTE_NOTES,
    ATTRIBUTE_SITE,
    ATTRIBUTE_COMMUNICATOR,
    ATTRIBUTE_LINE,
    ATTRIBUTE_PEER,
    ATTRIBUTE_PEER_TAG,
    ATTRIBUTES
};

struct id_pair {
    uint32_t first, second;
};

/* Numbers pairs of ids in the order of their first use, since readers expect ids without holes. */
struct numbering {
    struct pair_map number_of;
    ARRAY(struct id_pair) pairs;
};

static inline uint32_t number_for(struct numbering *numbering, uint32_t first, uint32_t second)
{
    uint32_t *number = pair_map_at(&numbering->number_of, first, second);
    if (*number == NO_ID) {
        *number = (uint32_t)numbering->pairs.count;
        ARRAY_PUSH(numbering->pairs, (struct id_pair){first, second});
    }
    return *number;
}

struct archive_writer {
    const struct selection *selection;
    const struct trace *trace;
    struct plan plan;
    struct call_marks facts;
    struct tiers tiers;
    struct span span;
    const char *folder, *name;
    OTF2_Archive *archive;
    struct progress progress;
    uint64_t records, expected;
    bool stopped;

    struct intern strings;
    struct numbering regions;       /* a value */
    struct numbering sites;         /* a string and a line */
    struct numbering metrics;       /* a variable's type */
    struct numbering parameters;    /* an event's type */
    struct numbering communicators; /* the trace's, or NO_ID for the world */
    struct numbering windows;       /* a communicator's number */
    struct pair_map places;         /* by a communicator's number and a process */

    size_t location;
    OTF2_EvtWriter *events; /* of that location */
    OTF2_AttributeList *attributes;
    uint64_t last_tick;
};

static inline uint32_t string_for(struct archive_writer *w, const char *text)
{
    return intern_add(&w->strings, slice_of(text));
}

/* A tick is a nanosecond. It cannot be negative. */
static inline uint64_t tick_of(const struct archive_writer *w, time_ns at)
{
    return (uint64_t)(at - MIN(w->span.from, 0));
}

/* communicators.c */

typedef ARRAY(uint64_t) world_places;

/* Those of its members that the archive has. An intercommunicator has two groups, and any other
 * only group 0. The caller frees them. */
world_places communicator_members(const struct archive_writer *w, uint32_t communicator, int group);
bool is_intercommunicator(const struct archive_writer *w, uint32_t communicator);

struct address {
    uint32_t communicator, rank;
    bool is_stated; /* otherwise the communicator is the world */
};

/* `process` may be NO_ID, which has no rank. */
struct address address_of(struct archive_writer *w, uint32_t communicator, uint32_t process);

/* The same, but on an intercommunicator a root in the caller's own group has a special rank. */
struct address address_of_root(struct archive_writer *w, uint32_t communicator, uint32_t process);

/* events.c */
void events_write(struct archive_writer *w, struct exported_location *location);

/* For the next event. Ticks must never go back. */
uint64_t next_tick(struct archive_writer *w, time_ns at);

/* mpi_events.c */
void mpi_events_after_enter(struct archive_writer *w, struct state_ref call, uint64_t tick);
void mpi_events_before_leave(struct archive_writer *w, struct state_ref call, uint64_t tick);
void mpi_events_write_half(void *context, uint32_t id, enum side side);

/* definitions.c */
void definitions_write(struct archive_writer *w);
