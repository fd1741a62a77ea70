/* The requests that ranks have posted and not yet waited for: in the order of posting, and first
 * in, first out for each name. No operation walks over a rank's requests each time. */
#pragma once

#include "base/heap.h"
#include "base/intern.h"

/* How a wait names a request. */
struct request_name {
    int32_t rank, source, destination, tag;
};

/* A request, or NO_ID where a test has already seen one end. */
struct pending_request {
    uint32_t request;
    struct request_name name;
};

struct chain {
    uint32_t first, last;
};

struct neighbours {
    uint32_t previous, next;
};

struct pending_entry {
    struct pending_request taken;
    uint32_t name;
    struct neighbours in_rank, in_name;
    int64_t order; /* rises along the rank's chain; 0 once it is taken */
    bool done;
};

struct pending_rank {
    struct chain chain;
    size_t requests; /* the entries that are not NO_ID */
    /* The entries that are done, by order, and some that have been taken since. It is kept only
     * from the first wait for any request until the chain is empty. */
    struct heap done;
    bool keeps_done;
};

struct pending {
    ARRAY(struct pending_entry) entries;
    ARRAY(uint32_t) spare;
    ARRAY(struct pending_rank) ranks;
    ARRAY(uint32_t) entry_of; /* by request, or NO_ID */
    int64_t added;
    struct intern names;
    ARRAY(struct chain) by_name;
};

struct pending pending_new(int32_t ranks);
void pending_free(struct pending *pending);

/* With `as_oldest`, a wait for the latest request takes this one last. */
void pending_add(struct pending *pending, struct pending_request taken, bool as_oldest);

/* Does nothing for a request that is not pending. */
void pending_mark_done(struct pending *pending, uint32_t request);

/* Each is false if there is none. */
bool pending_take_named(struct pending *pending, struct request_name name,
                        struct pending_request *taken);
bool pending_take_oldest(struct pending *pending, int32_t rank, struct pending_request *taken);
bool pending_take_latest(struct pending *pending, int32_t rank, struct pending_request *taken);
bool pending_take_oldest_done(struct pending *pending, int32_t rank, struct pending_request *taken);

bool pending_has_request(const struct pending *pending, int32_t rank);

/* The rank must have one. This walks past the entries that are NO_ID. */
uint32_t pending_oldest_request(const struct pending *pending, int32_t rank);
