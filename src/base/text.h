/* Makes untrusted bytes safe to print. */
#pragma once

#include "base/buffer.h"

/* Appends the bytes as valid UTF-8 without control characters. Each other byte is
 * spelled \xNN, so different names stay different. */
void text_add_clean(struct buffer *out, struct slice bytes);

/* The bytes themselves if they are plain, else their clean form, held in `scratch`. */
struct slice text_clean(struct slice bytes, struct buffer *scratch);

/* Appends the text in small letters, for names that meet whatever their case. */
void text_add_lower_case(struct buffer *out, const char *text);

/* Appends one item of a list such as "a, b or c". */
void text_add_alternative(struct buffer *out, const char *item, bool first, bool last);

/* Whether the byte goes on with a UTF-8 character, and so is no place to cut. */
static inline bool is_continuation_byte(char byte)
{
    return (byte & 0xc0) == 0x80;
}

/* A new string, which the caller frees. */
char *text_printf(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Whether cleaning would leave it as it is. */
bool text_is_clean(struct slice bytes);
