/* Seeded random traces and filters, with a plain account of each to check the real model against.
 */
#pragma once

#include "support/paje.h"

enum { OPERATIONS = 5 };
extern const char *const operation_names[OPERATIONS];

void random_seed(int seed);

/* From 0 up to the bound, which is excluded. */
int random_below(int64_t bound);

struct plain_state {
    int rank, operation, parent; /* an index, or -1 */
    struct span span;
};

struct plain_half {
    int state;
    time_ns at;
};

struct plain_link {
    struct plain_half half[2];
    int tag, bytes;
};

/* Each is both an event and a step of the rank's variable, which lasts until `until`. */
struct plain_mark {
    int rank, amount;
    time_ns at, until;
};

struct sample {
    int ranks;
    time_ns end;                      /* all ranks live from 0 to here */
    ARRAY(struct plain_state) states; /* parents first */
    ARRAY(struct plain_link) links;   /* the key of link N ends with _N */
    ARRAY(struct plain_mark) marks;
    const struct trace *trace;
};

const struct sample *sample_make(int most_states_per_rank);

struct plain_filter {
    unsigned ranks, wanted, barred; /* bit sets; no `wanted` means no such term */
    time_ns shortest;
    struct span window;
    int tag, peer, fewest_bytes; /* -1 for no such term */
    const char *text;
};

struct plain_filter filter_make(const struct sample *sample);

bool plain_has_rank(const struct plain_filter *filter, int rank);
bool plain_has_span(const struct plain_filter *filter, struct span span);
bool plain_has_state(const struct plain_filter *filter, const struct plain_state *state);

/* By operation, tag, size and peer only. */
bool plain_link_passes(const struct plain_filter *filter, const struct sample *sample,
                       const struct plain_link *link);

static inline int plain_rank(const struct sample *sample, const struct plain_link *link, int side)
{
    return sample->states.at[link->half[side].state].rank;
}
