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

enum { MOST_RANKS = 1 << SIZE_LIMIT_BITS, MOST_HOSTS = 2 * MOST_RANKS };

enum dialect { DIALECT_AUTO, DIALECT_CURRENT, DIALECT_TAGLESS, DIALECT_NAMED };

struct replay_options {
    const char *platform, *hostfile, *deployment; /* any may be NULL */
    ARRAY(const char *) settings;                 /* KEY:VALUE */
    enum dialect dialect;
    enum simgrid_version simgrid;
    bool internals, has_derived_size;
    int64_t derived_size; /* the bytes of one element of a derived datatype */
};

/* Gets what has been read so far, on the thread that loads. Zeroed, it wants nothing. */
struct preview_sink {
    bool (*wants)(void *context, struct progress_update update);
    /* The trace is its own. It covers about that share of the run's time; 0 if that is unknown. */
    void (*take)(void *context, struct trace *trace, double share);
    void *context;
};

struct replay;

struct import_options {
    bool has_unit; /* overrides the unit that the producer is known to write */
    enum time_unit unit;
    bool no_repair;              /* links pair only as their keys say */
    struct progress progress;    /* stopping it gives a partial trace */
    const struct filter *needed; /* unless NULL, the ranks that it leaves out need not be read */
    bool needs_end_keys;         /* a message with an end among those keeps it, and gets a key */
    bool checks_all;             /* of a file that would be checked only where it is read */
    bool is_copied_out;          /* it is only written out again, so it need not stay in memory */
    bool skips_link_order;       /* it will be neither drawn nor saved as .lanes */
    struct replay **kept_replay; /* unless NULL, it gets what a replay's files say */
    struct preview_sink previews;
    /* The end of a file is waited at. The load then ends only with a pipe, or with a partial trace
     * if the file is replaced. */
    bool follows;
    struct replay_options replay;
};

/* The file, files or folder of one trace; "-" is standard input. NULL on
 * failure, with a message that starts with a file's name. */
struct trace *import_trace(struct paths paths, const struct import_options *options,
                           struct error *err);

/* A preview from before the first record. */
struct trace *import_nothing(const char *path);

/* Simulates a kept replay again. Of its options, only the settings may differ. */
struct trace *replay_simulate(struct replay *replay, const struct import_options *options,
                              struct error *err);

void replay_free(struct replay *replay);
