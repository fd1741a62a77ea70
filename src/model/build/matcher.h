/* Pairs the two halves of each message, whichever arrives first. A half takes the oldest waiting
 * half of the other side that fits it, or else waits. Each offer takes constant time, and memory
 * follows the number of halves that are waiting. */
#pragma once

#include "model/link.h"

enum { ANY = INT32_MIN };

struct envelope {
    int32_t source, destination, tag; /* a receive may give ANY as its source or tag */
    int32_t context;                  /* keeps unrelated traffic apart */
};

struct matcher;

struct matcher *matcher_new(void);

/* Both return the id of the half that this one pairs with, or NO_ID if it now waits as `id`. */
uint32_t matcher_offer_key(struct matcher *matcher, uint64_t scope, struct slice key,
                           enum side side, uint32_t id);
uint32_t matcher_offer_envelope(struct matcher *matcher, struct envelope envelope, enum side side,
                                uint32_t id);

struct scoped_key {
    uint64_t scope;
    struct slice key;
};

enum { FETCHED_AT_ONCE = 32 };

/* Brings into the cache what offering up to so many keys will read. Lists the waiting halves that
 * they probably pair with, and returns their number. */
size_t matcher_fetch_ahead(const struct matcher *matcher, const struct scoped_key *keys,
                           size_t count, uint32_t *ids);

/* The send that a receive with this envelope would pair with, or NO_ID. */
uint32_t matcher_peek_send(struct matcher *matcher, struct envelope envelope);

void matcher_free(struct matcher *matcher);
