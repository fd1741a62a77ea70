/* Where in a trace's files something was read. */
#pragma once

#include "base/decimal.h"
#include "base/numeric.h"

enum origin_kind {
    ORIGIN_LINE,  /* of a text file */
    ORIGIN_EVENT, /* of a binary file */
    ORIGIN_FILE,  /* the file as a whole */
};

struct origin {
    uint32_t file; /* one of the trace's */
    enum origin_kind kind;
    uint64_t number; /* of the line or event, from 1 */
};

static inline struct origin origin_line(uint32_t file, uint64_t line)
{
    return (struct origin){.file = file, .kind = ORIGIN_LINE, .number = line};
}

static inline int origin_compare(struct origin a, struct origin b)
{
    return a.file != b.file ? COMPARE(a.file, b.file) : COMPARE(a.number, b.number);
}

/* "line 12", "event 12" or "whole file". */
struct number_text origin_place(struct origin origin);

/* Appends "NAME:12", "NAME: event 12" or "NAME", as clean text. */
void origin_add(struct buffer *out, const char *file_name, struct origin origin);
