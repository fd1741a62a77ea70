/* The requests that ranks have posted and not yet waited for: in the order of posting, and first
 * in, first out for each name. Every operation takes constant time. */
#pragma once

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
};

struct pending {
    ARRAY(struct pending_entry) entries;
    ARRAY(uint32_t) spare;
    struct chain *ranks;
    struct intern names;
    ARRAY(struct chain) by_name;
};

struct pending pending_new(int32_t ranks);
void pending_free(struct pending *pending);

/* With `as_oldest`, a wait for the latest request takes this one last. */
void pending_add(struct pending *pending, struct pending_request taken, bool as_oldest);

/* Each is false if there is none. */
bool pending_take_named(struct pending *pending, struct request_name name,
                        struct pending_request *taken);
bool pending_take_oldest(struct pending *pending, int32_t rank, struct pending_request *taken);
bool pending_take_latest(struct pending *pending, int32_t rank, struct pending_request *taken);

/* For a walk over a rank's entries: from ranks[rank].first, by in_rank.next. */
bool pending_take_entry(struct pending *p, uint32_t id, struct pending_request *taken);
