/* Finds the files that a trace names. */
#pragma once

#include "base/slice.h"

/* Where a regular file lies that another one names, wherever that was recorded. The caller frees
 * it. NULL if it is nowhere. */
char *locate_file(const char *referrer, struct slice name);

bool path_is_file(const char *path);
bool path_is_folder(const char *path);
