/* Finds the functions, files and lines of addresses in a program or a library on this machine. */
#pragma once

#include "base/buffer.h"

#include <stdbool.h>
#include <stdint.h>

struct symbols;

/* NULL unless the file is there and is still the build with that identity, or without libdw. */
struct symbols *symbols_open(const char *path, struct slice identity);
void symbols_close(struct symbols *symbols);

/* Appends the functions at the address, the outermost first and then those inlined into it. Each is
 * a tab and five fields between tabs: its name, the file and line of its definition, and the file
 * and line that it has reached. What is unknown is empty or 0. */
void symbols_describe(struct symbols *symbols, uint64_t address, struct buffer *out);
