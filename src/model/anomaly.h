/* Oddities of a trace that did not stop it from loading. */
#pragma once

#include "base/time.h"
#include "model/origin.h"

enum anomaly_kind {
    ANOMALY_DAMAGED,
    ANOMALY_BAD_DEFINITION,
    ANOMALY_UNKNOWN_RECORD,
    ANOMALY_SHORT_RECORD,
    ANOMALY_MISSING_FIELD,
    ANOMALY_EXTRA_VALUE,
    ANOMALY_BAD_NUMBER,
    ANOMALY_TRUNCATED,
    ANOMALY_UNDEFINED_TYPE,
    ANOMALY_UNKNOWN_CONTAINER,
    ANOMALY_CONTAINER_REDEFINED,
    ANOMALY_USED_AFTER_END,
    ANOMALY_POP_WITHOUT_PUSH,
    ANOMALY_TIME_GOES_BACK,
    ANOMALY_UNMATCHED_LINK,
    ANOMALY_BACKWARD_LINK,
    ANOMALY_INFERRED_LINK,
    ANOMALY_MISSING_FILE,
    ANOMALY_DEADLOCK,
    ANOMALY_COLLECTIVE_MISMATCH,
    ANOMALY_NEVER_RECEIVED,
    ANOMALY_RECEIVE_TOO_SMALL,
    ANOMALY_UNMATCHED_WAIT,
    ANOMALY_OLD_DIALECT,
    ANOMALY_APPROXIMATED,
    ANOMALY_NOT_MODELLED,
    ANOMALY_UNDEFINED_ID,
    ANOMALY_BAD_NESTING,
    ANOMALY_NOT_RECORDED,
    ANOMALY_SHIFTED_CLOCK,
    ANOMALY_UNFINISHED,
    ANOMALY_NEWER_RECORD,
    ANOMALY_KINDS
};

/* One occurrence. */
struct problem {
    enum anomaly_kind kind;
    struct origin origin;
    const char *text;   /* the whole message */
    const char *detail; /* what that says beyond its kind and its lane, or NULL */
    uint32_t container; /* with `at`, the nearest place on the time line; NO_ID if there is none */
    time_ns at;
};

/* Past this many of a kind, problems are only counted, so that a broken file takes little memory.
 */
enum { MOST_PROBLEMS = 10000 };

struct anomaly {
    uint64_t count;
    const char *description; /* what was wrong and how it was read */
    struct problem first;
};

/* The name that scripts see in `info --json`. */
const char *anomaly_name(enum anomaly_kind kind);

/* The description that applies unless an importer has a better one. */
const char *anomaly_description(enum anomaly_kind kind);
