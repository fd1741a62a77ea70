/* The lines of a file or of standard input, decompressed if need be. */
#pragma once

#include "base/error.h"
#include "base/slice.h"

#include <stdint.h>

struct input;

enum { INPUT_LONGEST_LINE = 4 << 20 };

/* "-" is standard input. NULL on failure. */
struct input *input_open(const char *path, struct error *err);
void input_close(struct input *input);

enum input_status {
    INPUT_LINE,
    INPUT_END,
    INPUT_CUT,    /* compressed data that is damaged or ends too early; `err` says how */
    INPUT_FAILED, /* see `err` */
};

struct line {
    struct slice text; /* without line ending or byte-order mark; valid until the next line */
    uint64_t number;
    bool terminated;
};

enum input_status input_next(struct input *input, struct line *line, struct error *err);
