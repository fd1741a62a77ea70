/* MPI's own rule: receives, in the order of posting, each take the oldest send that fits. */
#include "import/producers/repair_internal.h"

#include "base/numeric.h"

/* The halves with one envelope. */
struct channel {
    int64_t surplus; /* sends that no exact receive needs */
    bool disturbed;  /* its keys cannot be trusted */
    bool untagged;   /* its receives say tag 0 whatever they got */
};

struct rematch {
    loose_halves *halves;
    struct channel *channels;
    struct matcher *open, *reserved; /* sends; those that wildcards must leave alone */
};

struct ordering {
    const loose_halves *halves;
    int (*compare)(const struct loose_half *a, const struct loose_half *b);
};

static int compare_numbers(const void *left, const void *right, void *context)
{
    const struct ordering *ordering = context;
    uint32_t a = *(const uint32_t *)left;
    uint32_t b = *(const uint32_t *)right;
    int order = ordering->compare(&ordering->halves->at[a], &ordering->halves->at[b]);
    return order != 0 ? order : COMPARE(a, b);
}

uint32_t *repair_sorted(const loose_halves *halves,
                        int (*compare)(const struct loose_half *a, const struct loose_half *b))
{
    uint32_t *order = NEW(uint32_t, halves->count);
    for (uint32_t i = 0; i < halves->count; i++)
        order[i] = i;
    qsort_r(order, halves->count, sizeof *order, compare_numbers,
            &(struct ordering){halves, compare});
    return order;
}

static int compare_by_posting(const struct loose_half *a, const struct loose_half *b)
{
    if (a->side != b->side)
        return COMPARE(a->side, b->side);
    return a->posted != b->posted ? COMPARE(a->posted, b->posted)
                                  : COMPARE(a->posted_index, b->posted_index);
}

static void open_channels(struct rematch *r)
{
    struct intern envelopes = {0};
    r->channels = NEW(struct channel, r->halves->count);
    ARRAY_EACH (half, *r->halves) {
        half->channel = intern_add(
            &envelopes, (struct slice){(const char *)&half->envelope, sizeof half->envelope});

        r->channels[half->channel].surplus += half->dropped ? 0 : half->side == SEND ? 1 : -1;
    }
    intern_free(&envelopes);
}

static void judge_channels(struct rematch *r)
{
    ARRAY_EACH (half, *r->halves) {
        struct channel *channel = &r->channels[half->channel];
        const struct loose_half *literal =
            half->literal == NO_ID ? NULL : &r->halves->at[half->literal];
        channel->untagged |= half->in_replay && half->side == RECEIVE && half->envelope.tag == 0 &&
                             channel->surplus < 0;
        channel->disturbed |= channel->untagged || half->in_sendrecv ||
                              (literal ? literal->channel != half->channel || literal->dropped
                                       : half->side == RECEIVE);
    }
}

static time_ns ended_by(const struct loose_half *receive)
{
    return receive->written_when_posted ? TIME_MAX : receive->half.at;
}

/* The oldest send that fits, if it was sent before the receive ended. */
static uint32_t take_send(struct rematch *r, struct matcher *matcher, struct envelope envelope,
                          time_ns ended)
{
    uint32_t send = matcher_peek_send(matcher, envelope);
    if (send == NO_ID || r->halves->at[send].half.at > ended)
        return NO_ID;
    return matcher_offer_envelope(matcher, envelope, RECEIVE, NO_ID);
}

static uint32_t take_exact(struct rematch *r, const struct loose_half *receive)
{
    uint32_t send = take_send(r, r->reserved, receive->envelope, ended_by(receive));
    return send != NO_ID ? send : take_send(r, r->open, receive->envelope, ended_by(receive));
}

/* The order of posting is partly a guess, so a wildcard never takes what an exact receive needs. */
static uint32_t take_any(struct rematch *r, struct envelope envelope, time_ns ended)
{
    for (uint32_t send; (send = take_send(r, r->open, envelope, ended)) != NO_ID;) {
        struct channel *channel = &r->channels[r->halves->at[send].channel];
        if (channel->untagged || channel->surplus-- > 0) {
            channel->disturbed = true;
            return send;
        }
        matcher_offer_envelope(r->reserved, r->halves->at[send].envelope, SEND, send);
    }
    return NO_ID;
}

static uint32_t find_send(struct rematch *r, const struct loose_half *receive)
{
    struct envelope envelope = receive->envelope;
    if (r->channels[receive->channel].untagged) {
        uint32_t send = receive->alone_in_call ? take_exact(r, receive) : NO_ID;
        if (send != NO_ID)
            return send;
        envelope.tag = ANY;
    }
    return envelope.source == ANY || envelope.tag == ANY ? take_any(r, envelope, ended_by(receive))
                                                         : take_exact(r, receive);
}

void repair_match(loose_halves *halves)
{
    struct rematch r = {.halves = halves, .open = matcher_new(), .reserved = matcher_new()};
    open_channels(&r);
    judge_channels(&r);
    uint32_t *order = repair_sorted(halves, compare_by_posting);
    for (size_t i = 0; i < halves->count; i++) {
        struct loose_half *half = &halves->at[order[i]];
        if (half->dropped)
            continue;
        if (half->side == SEND)
            matcher_offer_envelope(r.open, half->envelope, SEND, order[i]);
        else if ((half->partner = find_send(&r, half)) != NO_ID)
            halves->at[half->partner].partner = order[i];
    }
    ARRAY_EACH (half, *halves)
        if (!r.channels[half->channel].disturbed && !half->dropped)
            half->partner = half->literal;
    memory_free(order);
    matcher_free(r.open);
    matcher_free(r.reserved);
    memory_free(r.channels);
}
