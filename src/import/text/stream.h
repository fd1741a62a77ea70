/* The bytes of a file or of standard input, decompressed if need be. */
#pragma once

#include "base/progress.h"
#include "import/text/file_reader.h"

struct stream;

/* "-" is standard input. NULL on failure. */
struct stream *stream_open(const char *path, bool follows, struct error *err);
void stream_close(struct stream *stream);

/* Gives some bytes, which are valid until the next call. All that can be decoded is given before a
 * fault is. For INPUT_CUT, INPUT_DAMAGED and INPUT_FAILED, `err` says what is wrong. */
enum input_status stream_read(struct stream *stream, struct slice *bytes, struct error *err);

bool stream_may_stall(const struct stream *stream);
bool stream_is_compressed(const struct stream *stream);

/* Whether there may be enough of it to be worth a thread. */
bool stream_is_long(const struct stream *stream);

struct progress_update stream_progress(const struct stream *stream);

/* Makes a read that is waiting, on another thread, give up. */
void stream_abandon(struct stream *stream);
