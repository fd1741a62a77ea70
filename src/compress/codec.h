/* The compression formats, each behind the same two streaming steps. */
#pragma once

#include "base/slice.h"

/* A step takes from the front of `in`, and fills `out` from `filled` onwards. */
struct codec_buffers {
    struct slice in;
    char *out;
    size_t filled, size;
    bool finish; /* for an encoder: no more input will come */
};

enum codec_status {
    CODEC_GOING,
    CODEC_ENDED,   /* the member is complete, and its checksum was right */
    CODEC_DAMAGED, /* it cannot be decoded, or its checksum is wrong */
};

struct coder {
    void *(*open)(void);
    enum codec_status (*step)(void *state, struct codec_buffers *buffers);
    void (*close)(void *state);
};

/* An encoder writes a checksum, and nothing that differs between runs. */
struct codec {
    const char *name, *suffix;
    /* Whether a member can start with these bytes, which may be fewer than its signature has. */
    bool (*can_start)(struct slice bytes);
    struct coder decoder, encoder;
};

extern const struct codec gzip_codec, zstd_codec, xz_codec, bzip2_codec;

/* No signature is longer. */
enum { LONGEST_SIGNATURE = 6 };

/* Both return NULL if there is none. The bytes must not be empty. */
const struct codec *codec_for_bytes(struct slice bytes);
const struct codec *codec_for_path(const char *path);

/* For the codecs' own files. */

/* Whether the two agree as far as the shorter one goes. */
bool codec_bytes_fit(struct slice bytes, struct slice signature);

/* Notes how much input and room a library has left. */
void codec_advance(struct codec_buffers *buffers, size_t input_left, size_t room_left);

/* The libraries fail to start only for want of memory. */
void codec_require_memory(bool had_enough);

/* Of the ending that asks for a compression, or 0. */
size_t codec_suffix_length(const char *path);

/* The path without that ending and without its extension. */
struct slice path_stem(const char *path);
