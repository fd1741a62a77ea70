/* The filter language: terms such as `rank:0-3 op:recv !dur<1ms`, all of which must hold. */
#pragma once

#include "base/array.h"
#include "base/buffer.h"
#include "base/pattern.h"
#include "base/time.h"

enum term_kind {
    TERM_OP,
    TERM_CONTAINER,
    TERM_RANK,
    TERM_DURATION,
    TERM_TAG,
    TERM_SIZE,
    TERM_PEER,
    TERM_FROM,
    TERM_TO,
    TERM_SITE,
    TERM_COMMUNICATOR,
    TERM_ITERATION,
};

/* A selection keeps a bit for each term in one word. */
enum { FILTER_MAX_TERMS = 64 };

struct range {
    int64_t lowest, highest;
};

/* A stretch of the filter's text. */
struct place {
    size_t offset, length;
};

struct term {
    enum term_kind kind;
    bool negated;
    struct pattern *pattern;    /* for the terms that find names */
    ARRAY(struct range) ranges; /* for the others */
    struct place place;
};

/* A zeroed filter keeps everything. */
struct filter {
    ARRAY(struct term) terms;
};

struct filter_error {
    struct error error;
    struct place place; /* of the term at fault */
};

/* Puts the term at fault before the message, and returns that. */
const char *filter_error_quote(struct filter_error *err, const char *text);

/* On failure the filter is left empty. */
bool filter_parse(struct filter *filter, const char *text, struct filter_error *err);

/* Appends the term `name:value` to a filter's text, quoted so that it parses back. */
void filter_add_term(struct buffer *text, const char *name, const char *value);

/* Appends a pattern that finds just this text, wherever it stands. */
void filter_add_literal(struct buffer *pattern, const char *text);

/* Whether a number lies in one of the term's ranges, negation aside. */
bool filter_term_covers(const struct term *term, int64_t number);

/* Whether the number satisfies every term of this kind. */
bool filter_accepts(const struct filter *filter, enum term_kind kind, int64_t number);

bool filter_has(const struct filter *filter, enum term_kind kind);

/* The likely mistake in a filter that keeps no state, or NULL. */
const char *filter_advice(const struct filter *filter);

/* What `from:` and `to:` leave of all time. */
struct span filter_window(const struct filter *filter);

void filter_free(struct filter *filter);

/* Whether applying it asks for the trace's MPI facts, which takes an analysis. */
static inline bool filter_reads_facts(const struct filter *filter)
{
    return filter_has(filter, TERM_ITERATION) || filter_has(filter, TERM_COMMUNICATOR) ||
           filter_has(filter, TERM_SITE);
}
