/* Counts the whole records of an archive's files. libotf2 ignores a short read: past a cut it takes
 * stale bytes for records, often for ever. So it is never asked for more than this count. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct file_extent {
    int failure; /* an errno, or 0 */
    bool is_whole;
    uint64_t records;
};

struct file_extent framing_of_events(const char *path, uint64_t chunk_size);
struct file_extent framing_of_definitions(const char *path, uint64_t chunk_size);

struct file_extent framing_of_anchor(const char *path);
