/* A .lanes file in memory, and the checks that each block passes before it is first read. */
#pragma once

#include "model/lanes/layout.h"

#include <time.h>

struct mapped_table {
    struct block_source source; /* first, since that is what the table points to */
    const struct mapped_file *file;
    struct listed_table listed;
    const struct block_place *places;
};

struct mapped_file {
    const struct trace *trace;
    char *name; /* as messages give it */
    int descriptor;
    const char *bytes;
    size_t size;
    struct timespec modified;
    struct lanes_footer footer;    /* a copy, which stays as it was when the file changes */
    struct mapped_file *next_open; /* in the list that lanes_check_open_files walks */
    uint64_t end_of_blocks;
    ARRAY(struct mapped_table) tables;
};

/* NULL on failure. */
struct mapped_file *mapped_file_open(const char *path, struct error *err);

/* It may be NULL. */
void mapped_file_close(struct mapped_file *file);

/* The block, or NULL with the reason. */
struct block *mapped_block(const struct mapped_table *mapped, size_t number, struct error *err);

/* A block_source's `fetch`. */
struct block *mapped_fetch(const struct table *table, size_t number);

/* Whether the bytes have that checksum. */
bool mapped_checksum_holds(const struct mapped_file *file, uint64_t offset, size_t size,
                           uint64_t checksum);

/* In block_rules.c. Whether every id in the block refers to something, and its times are in order.
 * A checksum shows damage; this keeps a file that something else wrote from leading us astray. */
bool block_fits_trace(const struct trace *trace, struct listed_table listed, size_t number,
                      const struct block *block);
bool state_is_in_trace(const struct trace *trace, struct state_ref state);
