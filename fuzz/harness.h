/* What the fuzzers share: their input as a file, and using a trace as a user would. */
#pragma once

#include "import/import.h"

int LLVMFuzzerInitialize(const int *argc, char **const *argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The path of a file that holds the bytes, until the next call. */
const char *harness_file(const uint8_t *data, size_t size);

/* The same for a folder with files of these names, which end with NULL and never change. In the
 * bytes, "NEXT FILE" stands between two of them. */
const char *harness_folder(const char *const *names, const uint8_t *data, size_t size);

/* NULL if the trace is refused. */
struct trace *harness_load(const char *path, const struct import_options *options);

/* Draws frames under the filter, writes each export and simulates the run. A Paje export must load
 * again. */
void harness_use(const struct trace *trace, const char *filter);

/* Both, then frees the trace. */
void harness_load_and_use(const char *path, const struct import_options *options);
