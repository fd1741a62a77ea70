/* A file that appears whole or not at all, compressed if its name says so, or standard output. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "base/paths.h"
#include "base/progress.h"

struct destination {
    const char *path;    /* "-" is standard output */
    struct paths inputs; /* never replaced; "-" is standard input */
    bool replace;
    struct progress progress;
};

struct output {
    struct buffer text; /* writers append here */
    struct destination destination;
    uint64_t written; /* bytes */
    uint64_t records,
        expected; /* calls to output_continue, so far and in all; the latter may be 0 */
    int descriptor;
    const struct codec *codec; /* NULL for a plain file */
    void *encoder;
    int failure;                        /* an errno, or 0 */
    char *target, *staging, *temporary; /* NULL when writing directly */
};

/* Whether opening would fail only for want of `replace`. */
bool output_would_replace(const struct destination *destination);

/* Whether it is, or will be, a regular file and not a stream. */
bool output_is_file(const struct destination *destination);

/* Fails if writing would destroy the input, or a file without leave to. */
bool output_check(const struct destination *destination, struct error *err);

bool output_open(struct output *output, const struct destination *destination, struct error *err);

/* Call between records. False once a write has failed or the work was stopped. */
bool output_continue(struct output *output);

/* Puts the file in place, or removes it if anything failed. */
bool output_close(struct output *output, struct error *err);

/* Lets what does not fit in memory lie beside the output, whose disk has room for the like. */
void output_spill_beside(const struct destination *destination);
