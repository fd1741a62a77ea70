/* Finds the files that a trace names. */
#pragma once

#include "base/folder.h"
#include "base/slice.h"

/* Where a regular file lies that another one names, wherever that was recorded. The caller frees
 * it. NULL if it is nowhere. */
char *locate_file(const char *referrer, struct slice name);

/* The same for a file whose place is known. Either may have been compressed since. */
char *locate_with_extension(const char *stem, const char *extension);
