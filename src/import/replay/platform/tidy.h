/* SimGrid's own XML parser is more lenient than the standard, and its examples rely on that. */
#pragma once

#include "base/buffer.h"

/* Appends the text without its comments, which may hold --, and with a blank between any two
 * attributes. Every line keeps its number. */
void tidy_xml(struct buffer *out, struct slice text);
