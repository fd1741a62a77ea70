/* Loads a trace, recognising its format by content. */
#pragma once

#include "base/error.h"
#include "base/paths.h"
#include "base/progress.h"
#include "model/query/filter.h"
#include "model/trace.h"
#include "simulate/config.h"

#ifndef SIZE_LIMIT_BITS
#define SIZE_LIMIT_BITS 20
#endif

enum { MOST_RANKS = 1 << SIZE_LIMIT_BITS, MOST_HOSTS = 2 * MOST_RANKS }; /* of a replay */

enum dialect { DIALECT_AUTO, DIALECT_CURRENT, DIALECT_TAGLESS, DIALECT_NAMED };

struct replay_options {
    const char *platform, *hostfile, *deployment; /* any may be NULL */
    ARRAY(const char *) settings;                 /* KEY:VALUE */
    enum dialect dialect;
    enum simgrid_version simgrid;
    bool internals;
};

struct import_options {
    bool has_unit; /* overrides the unit that the producer is known to write */
    enum time_unit unit;
    bool no_repair;              /* links pair only as their keys say */
    struct progress progress;    /* stopping it gives a partial trace */
    const struct filter *needed; /* unless NULL, the ranks that it leaves out need not be read */
    const char *scratch_folder;  /* unless NULL, a large trace is kept in a nameless file there */
    struct replay_options replay;
};

/* The file, files or folder of one trace; "-" is standard input. NULL on
 * failure, with a message that starts with a file's name. */
struct trace *import_trace(struct paths paths, const struct import_options *options,
                           struct error *err);
