/* Takes a line's arguments one by one. After a failure they all read as 0. */
#pragma once

#include "import/replay/script/grammar.h"

struct arguments {
    const struct script *script;
    const struct verb *verb;
    struct decode_notes *notes;
    const double *at;
    size_t left;
    struct error *err;
    bool failed;
};

void arguments_fail(struct arguments *arguments, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void arguments_remark(struct arguments *arguments, enum anomaly_kind kind, const char *text);

/* A remark on an approximation that changes the times. */
void arguments_distort(struct arguments *arguments, const char *text);

/* `what` names the argument in messages. */
double take_number(struct arguments *arguments, const char *what);
double take_amount(struct arguments *arguments, const char *what);
int64_t take_count(struct arguments *arguments, const char *what);
int32_t take_integer(struct arguments *arguments, const char *what);

/* One count for each rank. */
const double *take_counts(struct arguments *arguments, const char *what);

/* A rank less `base`, a name in the named dialect, or one of the special partners. */
int32_t take_partner(struct arguments *arguments, const char *what, int base);

/* These two have defaults. A type gives the bytes of one element, or UNKNOWN_SIZE. */
int32_t take_root(struct arguments *arguments);
int64_t take_type(struct arguments *arguments);

/* The highest number that SimGrid gives a predefined datatype. */
enum { LAST_TYPE = 59 };

/* Times the bytes of the largest of those and a million ranks, a count still fits 64 bits. */
#define LARGEST_COUNT 2e11
enum { LARGEST_TYPE = 32 };
