/* Loads a trace, recognising its format by content. */
#pragma once

#include "base/error.h"
#include "model/trace.h"

struct import_options {
    bool has_unit; /* overrides the unit that the producer is known to write */
    enum time_unit unit;
    bool no_repair; /* links pair only as their keys say */
};

/* "-" is standard input. NULL on failure, with a message that starts with the file's name. */
struct trace *import_trace(const char *path, const struct import_options *options,
                           struct error *err);

/* How messages call the file. */
const char *import_display_name(const char *path);
