/* Reads a file whose name comes from a trace, and which may therefore be anything. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

#include <stdint.h>

enum { LARGEST_SMALL_FILE = 16 << 20 };

/* Appends a regular file's bytes. It opens nothing else, since a device may act on that. */
bool small_file_read(const char *path, struct buffer *bytes, struct error *err);

/* Never 0. */
uint64_t small_file_hash(struct slice bytes);

/* Whether both exist, and the first was written after the second. */
bool file_is_newer(const char *path, const char *other);
