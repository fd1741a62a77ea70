/* Appends records to a file through a shared mapping, so that each survives SIGKILL at once. */
#pragma once

#include "recording/format.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <sys/types.h>

/* One thread at a time may use it. */
struct stream {
    uint8_t *cursor, *block_end;
    uint8_t *_Atomic window;
    _Atomic size_t window_size;
    off_t window_offset;
    ino_t inode;
    _Atomic int file;
    struct stream *next;
    uint8_t spare[RECORDING_BLOCK]; /* takes the records once the file cannot */
};

/* Creates the file, which must not exist. False with errno set. The stream must never be freed. */
bool stream_open(struct stream *stream, const char *path);
void stream_close(struct stream *stream);

/* Seals the current block. If there is no room for another, it stops the recording. */
void stream_next_block(struct stream *stream);

/* Limits the size of all streams of the process together. */
void streams_limit(int64_t bytes);

/* Starts sending what all streams hold to the file system, where other hosts can see it. */
void streams_flush(void);

/* For a handler of SIGBUS. If the address lies in a stream, that is cut loose from its file. */
bool streams_rescue(const void *address);

static inline uint8_t *stream_reserve(struct stream *stream, size_t size)
{
    if (__builtin_expect((size_t)(stream->block_end - stream->cursor) < size, 0))
        stream_next_block(stream);
    return stream->cursor + 1;
}

/* The kind is written last, so a reader never sees half of a record. */
static inline void stream_commit(struct stream *stream, enum record_kind kind, uint8_t *end)
{
    __atomic_store_n(stream->cursor, (uint8_t)kind, __ATOMIC_RELEASE);
    stream->cursor = end;
}

static inline uint8_t *encode_numbers(uint8_t *at, const int64_t *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint64_t rest = (uint64_t)numbers[i] << 1 ^ (numbers[i] < 0 ? UINT64_MAX : 0);
        for (; rest >= 0x80; rest >>= 7)
            *at++ = (uint8_t)(rest | 0x80);
        *at++ = (uint8_t)rest;
    }
    return at;
}

static inline void stream_put(struct stream *stream, enum record_kind kind, const int64_t *numbers,
                              size_t count)
{
    stream_commit(
        stream, kind,
        encode_numbers(stream_reserve(stream, 1 + count * LONGEST_NUMBER), numbers, count));
}

/* A longer text than the format allows loses its end. */
void stream_put_text(struct stream *stream, enum record_kind kind, const char *text,
                     const int64_t *numbers, size_t count);

#define NUMBERS(...)                                                                               \
    (const int64_t[]){__VA_ARGS__}, sizeof((const int64_t[]){__VA_ARGS__}) / sizeof(int64_t)
#define PUT(stream, kind, ...) stream_put(stream, RECORD_##kind, NUMBERS(__VA_ARGS__))
#define PUT_TEXT(stream, kind, text, ...)                                                          \
    stream_put_text(stream, RECORD_##kind, text, NUMBERS(__VA_ARGS__))
