/* Loads an OTF2 archive. */
#pragma once

#include "import/import.h"

#define ANCHOR_EXTENSION ".otf2"

/* `anchor` ends in that extension. NULL on failure, with a message that starts with a file's name.
 */
struct trace *archive_load(const char *anchor, const struct import_options *options,
                           struct error *err);
