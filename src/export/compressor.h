/* Compresses what is written to a file whose name asks for it. */
#pragma once

#include "base/slice.h"

struct archive;

/* The length of the name's ".gz", ".zst", ".xz" or ".bz2", or 0. */
size_t compressor_suffix_length(const char *path);

/* Each returns 0 or an errno. The path must have such a suffix. Close it even if opening fails. */
int compressor_open(struct archive **compressor, const char *path, int descriptor);
int compressor_write(struct archive *compressor, struct slice bytes);
int compressor_close(struct archive *compressor);
