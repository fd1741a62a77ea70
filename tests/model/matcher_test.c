#include "model/build/matcher.h"
#include "support/sample.h"

SUITE(matcher);

enum { SEEDS = 200, OFFERS = 400 };

struct offer {
    struct envelope envelope;
    enum side side;
    bool waiting;
};

static bool fits(struct envelope send, struct envelope receive)
{
    return send.context == receive.context && send.destination == receive.destination &&
           (receive.source == ANY || receive.source == send.source) &&
           (receive.tag == ANY || receive.tag == send.tag);
}

/* Looks through every earlier offer, oldest first. */
static uint32_t naive_offer(struct offer *offers, uint32_t id)
{
    struct offer *own = &offers[id];
    for (uint32_t i = 0; i < id; i++) {
        struct offer *other = &offers[i];
        if (other->waiting && other->side != own->side &&
            (own->side == SEND ? fits(own->envelope, other->envelope)
                               : fits(other->envelope, own->envelope))) {
            other->waiting = false;
            return i;
        }
    }
    own->waiting = true;
    return NO_ID;
}

static struct offer random_offer(int variety)
{
    return (struct offer){
        {random_below(variety), random_below(variety), random_below(variety), random_below(2)},
        (enum side)random_below(2),
        false};
}

Test(matcher, envelopes_pair_as_a_naive_scan_does)
{
    for (int seed = 0; seed < SEEDS; seed++) {
        random_seed(seed);
        struct matcher *matcher = matcher_new();
        struct offer offers[OFFERS];
        for (uint32_t id = 0; id < OFFERS; id++) {
            struct offer *offer = &offers[id];
            *offer = random_offer(1 + seed % 4);
            if (offer->side == RECEIVE && random_below(8) < seed % 5)
                offer->envelope.source = ANY;
            if (offer->side == RECEIVE && random_below(8) < seed % 3)
                offer->envelope.tag = ANY;
            uint32_t partner = matcher_offer_envelope(matcher, offer->envelope, offer->side, id);
            if (partner != naive_offer(offers, id))
                cr_assert_fail("seed %d, offer %u", seed, id);
        }
        matcher_free(matcher);
    }
}

Test(matcher, keys_pair_first_in_first_out)
{
    for (int seed = 0; seed < SEEDS; seed++) {
        random_seed(seed);
        struct matcher *matcher = matcher_new();
        struct offer offers[OFFERS];
        for (uint32_t id = 0; id < OFFERS; id++) {
            offers[id] = random_offer(1 + seed % 6);
            struct envelope e = offers[id].envelope;
            char *key = format("%d_%d_%0*d", e.source, e.destination, 1 + 20 * e.tag, e.tag);
            uint32_t partner =
                matcher_offer_key(matcher, (uint64_t)e.context, slice_of(key), offers[id].side, id);
            if (partner != naive_offer(offers, id))
                cr_assert_fail("seed %d, offer %u", seed, id);
        }
        matcher_free(matcher);
    }
}
