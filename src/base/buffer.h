/* Growable text, always terminated. A zeroed buffer is empty. */
#pragma once

#include "base/slice.h"

#include <stdarg.h>

struct buffer {
    char *at;
    size_t length, capacity;
};

void buffer_grow(struct buffer *buffer, size_t extra);

/* Lengthens the text by `extra` bytes and returns where they go. */
static inline char *buffer_extend(struct buffer *buffer, size_t extra)
{
    if (!buffer->at || buffer->length + extra >= buffer->capacity)
        buffer_grow(buffer, extra);
    char *place = buffer->at + buffer->length;
    buffer->length += extra;
    place[extra] = '\0';
    return place;
}

static inline void buffer_add(struct buffer *buffer, struct slice bytes)
{
    if (bytes.length > 0)
        memcpy(buffer_extend(buffer, bytes.length), bytes.at, bytes.length);
}

static inline void buffer_add_text(struct buffer *buffer, const char *text)
{
    buffer_add(buffer, slice_of(text));
}

static inline void buffer_add_byte(struct buffer *buffer, char byte)
{
    *buffer_extend(buffer, 1) = byte;
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void buffer_vprintf(struct buffer *buffer, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));

/* Valid until the buffer next changes. */
const char *buffer_text(const struct buffer *buffer);
struct slice buffer_slice(const struct buffer *buffer);

void buffer_clear(struct buffer *buffer);
void buffer_free(struct buffer *buffer);
