/* Text as one cell of an RFC 4180 table. */
#pragma once

#include "base/buffer.h"

/* Quotes it if it must be, and keeps a spreadsheet from running it. */
void csv_cell_add(struct buffer *out, const char *text);
