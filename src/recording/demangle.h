/* Turns the symbols of C++ and Fortran into the names that their programmers use. */
#pragma once

#include "base/buffer.h"

/* Appends the name without its parameters and the suffixes of the compiler's clones, as clean text.
 */
void demangle_add(struct buffer *out, const char *symbol);
