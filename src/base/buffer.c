#include "base/buffer.h"

#include "base/array.h"

#include <stdio.h>

/* Lengthens the text by `extra` bytes and returns where they go. */
static char *extend(struct buffer *buffer, size_t extra)
{
    buffer->at = array_grown(buffer->at, &buffer->capacity, buffer->length + extra + 1, 1);
    buffer->length += extra;
    buffer->at[buffer->length] = '\0';
    return buffer->at + buffer->length - extra;
}

void buffer_add(struct buffer *buffer, struct slice bytes)
{
    if (bytes.length > 0)
        memcpy(extend(buffer, bytes.length), bytes.at, bytes.length);
}

void buffer_add_text(struct buffer *buffer, const char *text)
{
    buffer_add(buffer, slice_of(text));
}

void buffer_add_byte(struct buffer *buffer, char byte)
{
    *extend(buffer, 1) = byte;
}

void buffer_vprintf(struct buffer *buffer, const char *format, va_list arguments)
{
    char *text = NULL;
    int length = vasprintf(&text, format, arguments);
    buffer_add_text(buffer, memory_checked(length < 0 ? NULL : text));
    free(text);
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(buffer, format, arguments);
    va_end(arguments);
}

const char *buffer_text(const struct buffer *buffer)
{
    return buffer->at ? buffer->at : "";
}

struct slice buffer_slice(const struct buffer *buffer)
{
    return (struct slice){buffer_text(buffer), buffer->length};
}

void buffer_clear(struct buffer *buffer)
{
    buffer->length = 0;
    if (buffer->at)
        buffer->at[0] = '\0';
}

void buffer_free(struct buffer *buffer)
{
    free(buffer->at);
    *buffer = (struct buffer){0};
}
