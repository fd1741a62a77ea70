/* Reads a platform file. */
#pragma once

#include "import/replay/settings.h"
#include "model/build/builder.h"
#include "simulate/platform/platform.h"

/* The file's settings are added to `settings`, which must outlive the platform. What is not
 * modelled is noted. NULL on failure. */
struct platform *platform_read(const char *path, struct settings *settings, struct error *err);

/* The built-in cluster: one host for each of the distinct names. */
struct platform *platform_builtin(const struct intern *names, int cores);

#define BUILTIN_NAME "the built-in cluster"
#define BUILTIN_DETAILS "1 Gflop/s, 1.25 GB/s, 10 us"
