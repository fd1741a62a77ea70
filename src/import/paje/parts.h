/* A trace in several files. Each part is read once, after the file that names it, and starts from
 * that file's header. */
#pragma once

#include "base/intern.h"
#include "base/time.h"
#include "model/build/builder.h"

struct part {
    uint32_t file, parent; /* the latter is another part, or NO_ID */
    size_t first_definition, end_definition;
};

/* A container whose end waits until all that may fill it has been read. */
struct postponed_end {
    uint32_t container;
    time_ns at;
};

struct parts {
    ARRAY(struct part) list;
    uint32_t current;
    struct intern identities; /* device and inode */
    ARRAY(struct postponed_end) ends;
};

/* Starts with the trace's own file, which is file 0. */
void parts_init(struct parts *parts, const char *path);
void parts_free(struct parts *parts);

/* Adds a file that the current part names at `origin`, or notes that it is missing. */
void parts_add(struct parts *parts, struct builder *builder, struct slice name,
               struct origin origin);
