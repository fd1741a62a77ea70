/* Links: messages, and the other arrows that a trace can hold. */
#pragma once

#include "model/level.h"

enum side { SEND, RECEIVE };

static inline enum side side_opposite(enum side side)
{
    return side == SEND ? RECEIVE : SEND;
}

enum link_role {
    LINK_MESSAGE,
    LINK_MIGRATION, /* a process that moves between hosts */
    LINK_EDGE,      /* a network link of the platform, which has no place on a time line */
    LINK_PUT,       /* a one-sided transfer that its sender makes */
    LINK_GET,       /* one that its receiver makes */
};

static inline bool link_role_is_one_sided(unsigned role)
{
    return role == LINK_PUT || role == LINK_GET;
}

/* An unknown tag or size. */
#define NO_NUMBER INT64_MIN

/* What one half of a link says about it. Most halves repeat a few labels, so these are shared. */
struct link_label {
    int64_t tag, bytes;
    uint32_t owner, type, value, fields;
    uint32_t communicator; /* NO_ID if unknown */
    uint16_t role;         /* an enum link_role */
    uint16_t inferred;     /* paired by repair, not by key */
};

_Static_assert(sizeof(struct link_label) == 2 * 8 + 5 * 4 + 2 * 2,
               "labels are compared as bytes, so they must have no padding");

struct link_half {
    time_ns at;             /* a missing half has the other's time */
    uint32_t container;     /* NO_ID when the half is missing */
    uint32_t label;         /* a missing half has the other's label */
    struct state_ref state; /* the call that sent or received */
};

struct link {
    struct link_half half[2]; /* by side */
    const char *key;
};

static inline bool link_has(const struct link *link, enum side side)
{
    return link->half[side].container != NO_ID;
}

static inline bool link_is_paired(const struct link *link)
{
    return link_has(link, SEND) && link_has(link, RECEIVE);
}

/* From its earlier end to its later. */
static inline struct span link_span(const struct link *link)
{
    time_ns sent = link->half[SEND].at;
    time_ns received = link->half[RECEIVE].at;
    return sent < received ? (struct span){sent, received} : (struct span){received, sent};
}
