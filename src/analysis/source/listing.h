/* A source file of the traced program, with the time that the run spent on each line. */
#pragma once

#include "analysis/waits.h"
#include "model/query/selection.h"
#include "model/query/site.h"

struct listed_line {
    const char *text; /* clean, and without tabs */
    /* Of all selected ranks together, and with all that the line calls. */
    double time, waiting;
    bool begins_function; /* its times are then those of the whole function */
};

struct listing {
    const char *file;      /* as the trace names it */
    char *path;            /* where it was found, from the root on; or NULL */
    struct buffer problem; /* a sentence: why it has no lines, or why they may be the wrong ones */
    ARRAY(struct listed_line) lines;
    struct arena texts;
    double longest; /* of the lines that begin no function */
};

enum source_reach {
    SOURCES_ANYWHERE,
    SOURCES_IN_FOLDERS, /* for lines that leave the machine: a trace can name any file */
};

/* file.c: looks for the file under the folders, where the trace says, and beside the trace. */
struct listing listing_open(const struct trace *trace, const char *file, struct paths folders,
                            enum source_reach reach);
void listing_free(struct listing *listing);

/* line_times.c. The times are incomplete if the watch is stopped. */
void listing_measure(struct listing *listing, const struct waits *waits,
                     const struct selection *selection, struct watch *watch);

/* The index of a site's line. One without a line stands at the start of its function. */
size_t listing_index_of(const struct listing *listing, const struct trace *trace, struct site site);
