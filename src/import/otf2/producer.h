/* What each tool that writes OTF2 leaves out or gets wrong. */
#pragma once

#include "import/otf2/definitions.h"

struct archive_producer {
    const char *name;       /* NULL if the archive's own word for it will do */
    const char *omission;   /* describes the messages that it records only in part; may be NULL */
    const char *caveat;     /* for the diagnosis; may be NULL */
    const char *wrapper;    /* a region around all of a thread's work, which is no function */
    enum family unrecorded; /* calls whose messages it does not record, or FAMILY_LOCAL */
    bool maps_ids;          /* a location cannot be read rightly without its own definitions */
    bool merges_communicators;
    bool misplaces_last_leave;
    bool has_false_lengths;           /* a receive does not give the length of its message */
    bool has_false_counts;            /* of a location's events */
    bool confuses_intercommunicators; /* it names the wrong peers on them */
    bool needs_clock_repair;
};

const struct archive_producer *archive_producer_of(const char *creator,
                                                   const struct definitions *definitions);
