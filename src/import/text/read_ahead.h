/* Hands over an input's lines in batches, in their order. For a long input, other threads read,
 * decompress and split the next few batches meanwhile. The caller's thread joins in whenever it
 * would have to wait for them. */
#pragma once

#include "import/text/batch.h"

struct read_ahead;

struct read_ahead_setup {
    struct input *input;              /* nothing else may read it until the read_ahead is freed */
    const struct line_advice *advice; /* NULL leaves the lines without numbers */
    struct progress progress;
    bool sleeps_when_idle; /* the input itself can be told to stop, so the progress need not be
                              asked */
    void (*prepare)(struct batch *batch); /* runs on the thread that has split it; may be NULL */
};

struct read_ahead *read_ahead_new(struct read_ahead_setup setup);
void read_ahead_free(struct read_ahead *ahead);

/* Valid until the next call, which must not follow a batch that ends the input. NULL if the
 * progress says to stop. */
struct batch *read_ahead_next(struct read_ahead *ahead);
