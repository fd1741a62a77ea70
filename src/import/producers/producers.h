/* The tools that write traces: how each is recognised, and what it leaves out or gets wrong. A rule
 * that rests on a tool's habit applies only where its row says so. */
#pragma once

#include "base/slice.h"
#include "base/time.h"
#include "model/operation.h"

/* Where a file shows its producer. */
enum sign {
    SIGN_COMMENT, /* the start of a comment in a Paje file */
    SIGN_TYPE,    /* the name or alias of a type in a Paje file */
    SIGN_CREATOR, /* the start of an archive's creator */
    SIGN_STRING,  /* a string of an archive that names no creator */
    SIGNS
};

enum { MOST_SIGNS = 3 };

struct producer {
    const char *name; /* NULL if the file's own word for it will do, or if it is only a guess */
    const char *signs[SIGNS][MOST_SIGNS];
    const char *caveat;             /* for the diagnosis; may be NULL */
    const char *caveat_if_unpaired; /* the same, where messages lack an end */

    /* In an archive. */
    const char *omission;   /* describes the messages that it records only in part; may be NULL */
    const char *wrapper;    /* a region around all of a thread's work, which is no function */
    enum family unrecorded; /* calls whose messages it does not record, or FAMILY_LOCAL */
    bool maps_ids;          /* a location cannot be read rightly without its own definitions */
    bool merges_communicators;
    bool misplaces_last_leave;
    bool has_false_lengths;           /* a receive does not give the length of its message */
    bool has_false_counts;            /* of a location's events */
    bool confuses_intercommunicators; /* it names the wrong peers on them */
    bool has_local_clocks;            /* each rank counts from its own start */

    /* In any format. A collective's sizes are those of one peer's block where this says so, and
     * otherwise the totals over all peers. */
    bool sends_in_blocks, receives_in_blocks;

    /* All its computing has a state, so a gap is a call that it left out, and it
     * writes the probes that find nothing as computing. */
    bool states_all_computing;
    bool is_simulated; /* so all ranks have one clock */

    /* In a Paje file. */
    bool mark_is_tag;  /* in the field Mark, which the other tools of Akypuera use as a counter */
    bool pushes_first; /* see import/paje/deferred_pushes.h */
    bool ends_lanes;   /* it destroys every container, so a file that does not is cut off */
    bool ends_calls;   /* it leaves no call open, unless the run was killed */
    bool is_ranklane;
    enum time_unit unit;
};

/* It has no habits. */
extern const struct producer unknown_producer;

/* The first producer with a sign that `fits`, or else the unknown one. */
const struct producer *producer_find(enum sign sign, bool (*fits)(const char *text, void *context),
                                     void *context);

/* The same for a sign that the text starts with. It moves the text past that. */
const struct producer *producer_by_start(enum sign sign, struct slice *text);
