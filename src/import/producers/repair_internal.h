/* What the files of the repair share. */
#pragma once

#include "import/producers/repair.h"
#include "model/build/matcher.h"

/* One half of an MPI link, with what its key and its call say about it. */
struct loose_half {
    struct link_half half;
    uint32_t link;
    enum side side;
    struct envelope envelope;
    int64_t peer_number;       /* as the key has it */
    uint32_t literal, partner; /* the half that its key pairs it with, and the repair; or NO_ID */
    uint32_t channel;
    time_ns posted; /* of a receive; with the next, its place in the order of posting */
    uint32_t posted_index;
    bool in_sendrecv, in_replay;
    bool written_when_posted; /* an end in an Isendrecv, which belongs in a later Wait */
    bool alone_in_call;
    bool phantom; /* to or from MPI_PROC_NULL */
    bool dropped; /* a phantom or a duplicate */
};

typedef ARRAY(struct loose_half) loose_halves;

/* In repair_keys.c. Empty if no key is broken in a way that can be repaired. */
loose_halves repair_read_halves(const struct builder *builder, const struct trace *trace,
                                int64_t simgrid_version);

/* In repair_match.c. Sets each `partner`. */
void repair_match(loose_halves *halves);

/* In repair_silent.c. After that, corrects for the receives that a Test completed. */
void repair_tested_receives(const struct trace *trace, loose_halves *halves);
bool repair_may_have_tested_receives(const struct trace *trace);

/* In repair_isendrecv.c. After that, moves each end that was written when posted to its Wait. */
void repair_move_early_ends(const struct trace *trace, loose_halves *halves);

/* The numbers of the halves, sorted. The caller frees them. */
uint32_t *repair_sorted(const loose_halves *halves,
                        int (*compare)(const struct loose_half *a, const struct loose_half *b));
