/* The bytes of a file or a pipe as they are, and perhaps as they keep coming. */
#pragma once

#include "base/error.h"
#include "base/slice.h"

#include <sys/types.h>

enum input_status {
    INPUT_LINE, /* or, from a stream, some bytes */
    INPUT_END,
    INPUT_CUT,     /* compressed data ends too early. What came before has no known fault */
    INPUT_DAMAGED, /* compressed data is wrong, and what came before may be too */
    INPUT_FAILED,
    INPUT_STOPPED,  /* at the user's wish */
    INPUT_REPLACED, /* a followed file is no longer the one that was read */
};

enum { REMEMBERED_BYTES = 64 };

struct file_reader {
    const char *path;
    int descriptor;
    int64_t size; /* at first; negative unless it is a regular file */
    uint64_t bytes_read;
    bool follows;         /* its end is only the end so far */
    int abandon, changes; /* an eventfd and an inotify descriptor, or -1 */
    char last_bytes[REMEMBERED_BYTES];
    size_t last_count;
};

/* "-" is standard input. The path must outlive the reader. One that follows waits for a file that
 * is not there. */
bool file_reader_open(struct file_reader *reader, const char *path, bool follows,
                      struct error *err);
void file_reader_close(struct file_reader *reader);

/* Adds up to `room` bytes at `out + *count`. It sleeps while a pipe or a followed file has none. */
enum input_status file_reader_read(struct file_reader *reader, char *out, size_t room,
                                   size_t *count, struct error *err);

static inline bool file_reader_may_stall(const struct file_reader *reader)
{
    return reader->size < 0 || reader->follows;
}

/* Makes a read that is waiting, on another thread, give up. */
void file_reader_abandon(struct file_reader *reader);
