#include "import/replay/platform/tidy.h"

#include <ctype.h>

/* SimGrid skips dashes in pairs, so an arrow such as ---> does not end a comment. */
static size_t comment_length(struct slice text)
{
    for (size_t i = strlen("<!--"); i + 2 < text.length; i++) {
        if (text.at[i] != '-' || text.at[i + 1] != '-')
            continue;
        if (text.at[i + 2] == '>')
            return i + strlen("-->");
        i++;
    }
    return 0;
}

/* These two take nothing, and return false, if the end never comes. */

static bool drop_comment(struct buffer *out, struct slice *text)
{
    size_t length = comment_length(*text);
    for (size_t i = 0; i < length; i++)
        if (text->at[i] == '\n')
            buffer_add_byte(out, '\n');
    *text = slice_from(*text, length);
    return length > 0;
}

static bool copy_value(struct buffer *out, struct slice *text)
{
    const char *closing_quote = memchr(text->at + 1, text->at[0], text->length - 1);
    if (!closing_quote)
        return false;
    size_t length = (size_t)(closing_quote - text->at) + 1;
    buffer_add(out, (struct slice){text->at, length});
    *text = slice_from(*text, length);
    if (text->length > 0 && isalpha((unsigned char)text->at[0]))
        buffer_add_byte(out, ' ');
    return true;
}

void tidy_xml(struct buffer *out, struct slice text)
{
    bool in_tag = false;
    bool closed = true;
    while (text.length > 0 && closed) {
        char first = text.at[0];
        if (first == '<' && slice_skip(&(struct slice){text.at, text.length}, "<!--")) {
            closed = drop_comment(out, &text);
        } else if (in_tag && (first == '"' || first == '\'')) {
            closed = copy_value(out, &text);
        } else {
            in_tag = first == '<' || (in_tag && first != '>');
            buffer_add_byte(out, first);
            text = slice_from(text, 1);
        }
    }
    buffer_add(out, text); /* what is never closed is left for the parser to refuse */
}
