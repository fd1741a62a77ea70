#include "base/text.h"

#include "base/memory.h"
#include "base/numeric.h"

#include <ctype.h>
#include <iconv.h>
#include <stdint.h>
#include <wchar.h>

/* Printable ASCII needs no cleaning. Any other byte sets a top bit here. */
static bool text_is_plain(struct slice bytes)
{
    const uint64_t each = UINT64_C(0x0101010101010101);
    uint64_t odd = 0;
    for (size_t i = 0; bytes.length < sizeof odd && i < bytes.length; i++)
        odd |= (unsigned char)(bytes.at[i] - ' ') > '~' - ' ' ? 0x80 : 0;
    for (size_t i = 0; bytes.length >= sizeof odd && i < bytes.length; i += sizeof odd) {
        uint64_t word;
        memcpy(&word, bytes.at + MIN(i, bytes.length - sizeof word), sizeof word);
        odd |= word | (word + each) | (word - ' ' * each);
    }
    return (odd & 0x80 * each) == 0;
}

static bool is_harmless(wchar_t code)
{
    bool control = code < 0x20 || (code >= 0x7f && code < 0xa0);
    bool reorders = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    bool barred_from_xml = code == 0xfffe || code == 0xffff || (code >= 0xd800 && code <= 0xdfff);
    return !control && !reorders && !barred_from_xml && code <= 0x10ffff;
}

/* The length of the first character, or 0 if it is invalid or harmful. */
static size_t harmless_length(iconv_t decoder, struct slice bytes)
{
    wchar_t code = 0;
    char *in = (char *)bytes.at;
    char *out = (char *)&code;
    size_t in_left = bytes.length < 4 ? bytes.length : 4;
    size_t out_left = sizeof code;
    iconv(decoder, &in, &in_left, &out, &out_left);
    return is_harmless(code) ? (size_t)(in - bytes.at) : 0;
}

void text_add_clean(struct buffer *out, struct slice bytes)
{
    if (text_is_plain(bytes)) {
        buffer_add(out, bytes);
        return;
    }
    iconv_t decoder = iconv_open("WCHAR_T", "UTF-8"); /* built in: only memory can fail it */
    memory_checked((intptr_t)decoder == -1 ? NULL : decoder);
    while (bytes.length > 0) {
        size_t length = harmless_length(decoder, bytes);
        if (length > 0)
            buffer_add(out, (struct slice){bytes.at, length});
        else
            buffer_printf(out, "\\x%02X", (unsigned char)bytes.at[0]);
        bytes = slice_from(bytes, length > 0 ? length : 1);
    }
    iconv_close(decoder);
}

struct slice text_clean(struct slice bytes, struct buffer *scratch)
{
    if (text_is_plain(bytes))
        return bytes;
    buffer_clear(scratch);
    text_add_clean(scratch, bytes);
    return buffer_slice(scratch);
}

void text_add_alternative(struct buffer *out, const char *item, bool first, bool last)
{
    if (!first)
        buffer_add_text(out, last ? " or " : ", ");
    buffer_add_text(out, item);
}

char *text_printf(const char *format, ...)
{
    struct buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    return text.at ? text.at : memory_string("");
}

void text_add_lower_case(struct buffer *out, const char *text)
{
    for (const char *at = text; *at; at++)
        buffer_add_byte(out, (char)tolower((unsigned char)*at));
}

bool text_is_clean(struct slice bytes)
{
    struct buffer scratch = {0};
    bool is_clean = slice_equals(text_clean(bytes, &scratch), bytes);
    buffer_free(&scratch);
    return is_clean;
}
