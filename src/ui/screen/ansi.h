/* A grid as lines of text. */
#pragma once

#include "base/buffer.h"
#include "ui/screen/grid.h"

/* With `styled`, colours and styles are written as escape sequences. Trailing blanks are dropped.
 */
void ansi_write(struct buffer *out, const struct grid *grid, bool styled);
