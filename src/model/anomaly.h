/* Oddities of a trace that did not stop it from loading. */
#pragma once

#include <stdint.h>

enum anomaly_kind {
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
    ANOMALY_KINDS
};

struct anomaly {
    uint64_t count;
    uint64_t first_line;
};

void anomaly_note(struct anomaly *anomaly, uint64_t line);

/* The name that scripts see in `info --json`. */
const char *anomaly_name(enum anomaly_kind kind);

/* What was wrong and how it was read. */
const char *anomaly_description(enum anomaly_kind kind);
