/* The lines of a file or of standard input, decompressed if need be. */
#pragma once

#include "import/text/stream.h"

#include <stdint.h>

struct input;

/* It holds the counts of an alltoallv on many ranks, yet stops a binary file early. */
enum { INPUT_LONGEST_LINE = 4 << 20 };

/* "-" is standard input. NULL on failure. */
struct input *input_open(const char *path, bool follows, struct error *err);
void input_close(struct input *input);

struct line {
    struct slice text; /* without line ending or byte-order mark; valid until the next line */
    uint64_t number;
    bool terminated;
};

enum input_status input_next(struct input *input, struct line *line, struct error *err);

/* The whole lines that have been read beyond the last one, with their endings. They are not
 * counted.
 */
struct slice input_take_ready_lines(struct input *input);

static inline struct slice input_strip(struct slice line)
{
    while (line.length > 0 && line.at[line.length - 1] == '\r')
        line.length--;
    if (line.length > 0 && line.at[0] == '\xef')
        slice_skip(&line, "\xef\xbb\xbf");
    return line;
}
/* Whether there may be enough of it to be worth a thread. */
bool input_is_long(const struct input *input);
struct progress_update input_progress(const struct input *input);
/* Whether a read can wait for ever. */
bool input_may_stall(const struct input *input);
bool input_is_compressed(const struct input *input);

/* Makes a read that is waiting, on another thread, give up. */
void input_abandon(struct input *input);
