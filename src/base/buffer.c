#include "base/buffer.h"

#include "base/array.h"

#include <stdio.h>

void buffer_grow(struct buffer *buffer, size_t extra)
{
    buffer->at = array_grown(buffer->at, &buffer->capacity, buffer->length + extra + 1, 1);
}

void buffer_vprintf(struct buffer *buffer, const char *format, va_list arguments)
{
    char *text = NULL;
    int length = vasprintf(&text, format, arguments);
    buffer_add_text(buffer, memory_checked(length < 0 ? NULL : text));
    memory_free(text);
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
    memory_free(buffer->at);
    *buffer = (struct buffer){0};
}
