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
    uint32_t key;             /* for trace_link_key */
};

struct link_row {
    time_ns sent, flight;
    struct link_row_half {
        uint32_t container, label;
        struct state_ref state;
    } half[2];
    uint32_t key;
};

/* Those of a half come twice: for the send, and HALF_COLUMNS later for the receive. */
enum link_column_id {
    LINK_SENT,
    LINK_FLIGHT,
    LINK_CONTAINER,
    LINK_LABEL,
    LINK_LEVEL,
    LINK_INDEX,
    HALF_COLUMNS = 4,
    LINK_KEY = LINK_CONTAINER + 2 * HALF_COLUMNS,
    LINK_COLUMNS
};

extern const struct row_layout link_layout;

/* Where it is inlined, only the columns that the caller uses are read. */
__attribute__((always_inline)) static inline struct link_half
link_half_in(const struct block *block, size_t row, enum side side)
{
    int half = (int)side * HALF_COLUMNS;
    return (struct link_half){.at = block_get(block, row, LINK_SENT) +
                                    (side == SEND ? 0 : block_get(block, row, LINK_FLIGHT)),
                              .container = (uint32_t)block_get(block, row, half + LINK_CONTAINER),
                              .label = (uint32_t)block_get(block, row, half + LINK_LABEL),
                              .state = {(uint32_t)block_get(block, row, half + LINK_LEVEL),
                                        (uint32_t)block_get(block, row, half + LINK_INDEX)}};
}

__attribute__((always_inline)) static inline struct link link_in(const struct block *block,
                                                                 size_t row)
{
    return (struct link){{link_half_in(block, row, SEND), link_half_in(block, row, RECEIVE)},
                         (uint32_t)block_get(block, row, LINK_KEY)};
}

static inline struct link_row link_to_row(const struct link *link)
{
    const struct link_half *send = &link->half[SEND];
    const struct link_half *receive = &link->half[RECEIVE];
    return (struct link_row){send->at,
                             receive->at - send->at,
                             {{send->container, send->label, send->state},
                              {receive->container, receive->label, receive->state}},
                             link->key};
}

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
