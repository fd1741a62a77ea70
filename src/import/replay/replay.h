/* Rebuilds a timeline from a time-independent trace, as SimGrid's smpirun would time it. */
#pragma once

#include "import/import.h"
#include "import/text/source.h"

/* `opened` is the one path, already open, or NULL for a folder or several files. */
struct trace *replay_import(struct paths paths, struct source *opened,
                            const struct import_options *options, struct error *err);
