/* A file opened as far as its first line that is no comment, by which its format is known. */
#pragma once

#include "base/buffer.h"
#include "import/text/read_ahead.h"
#include "import/text/tokens.h"

struct source {
    const char *path;
    struct input *input;
    struct line line;
    enum input_status status; /* of the last read */
    struct buffer comments;   /* those before the first line, each ended by a newline */

    struct progress progress; /* set it after opening, if the file may be long */

    token_list tokens;
    struct line_advice *advice; /* set it after opening to have lines numbered; closing frees it */
    void (*prepare)(struct batch *batch); /* likewise: see struct read_ahead_setup */
    bool is_followed;
    struct read_ahead *ahead; /* takes over after the first line */
    struct batch *batch;
    size_t next; /* of its lines */
};

/* Fails, with the file's name, if it cannot be read or holds no such line. Close it either way. */
bool source_open(struct source *source, const char *path, struct error *err);
/* The same, but every read waits at the end of a file for it to grow. */
bool source_follow(struct source *source, const char *path, struct error *err);
void source_close(struct source *source);

/* For a reader that goes through `batch` itself: takes the next one, and makes a line of that the
 * current one. The last line must be current before the next batch is taken. */
bool source_next_batch(struct source *source, struct error *err);
void source_move_to(struct source *source, size_t index);

/* Moves to the next line. */
bool source_next(struct source *source, struct error *err);

/* The same, past blank lines and comments. */
bool source_next_content(struct source *source, struct error *err);

/* The values of the current line, valid until the next. */
const token_list *source_tokens(struct source *source);
/* Puts "FILE:LINE: " before the message, and returns false. A compressed file is first read to its
 * end: if it is damaged, that is the likely cause, and it takes the place of the message. */
bool source_blame(struct source *source, struct error *err);

/* False for a line that is binary, UTF-16, or ends in a lone carriage return. */
bool source_is_text(const struct source *source);

bool source_is_xml(const struct source *source);

/* Says what the file is instead of a trace, going by its first line. Returns false. */
bool source_refuse(struct source *source, struct error *err);
