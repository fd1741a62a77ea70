#include "export/json.h"

#include "base/text.h"

void json_add_string(struct buffer *out, const char *text)
{
    if (!text) {
        buffer_add_text(out, "null");
        return;
    }
    struct buffer scratch = {0};
    struct slice clean = text_clean(slice_of(text), &scratch);
    buffer_add_byte(out, '"');
    for (const char *at = clean.at; at < clean.at + clean.length; at++) {
        if (*at == '"' || *at == '\\' || *at == '\t') /* cleaning leaves no other control */
            buffer_add_byte(out, '\\');
        buffer_add_byte(out, (char)(*at == '\t' ? 't' : *at));
    }
    buffer_add_byte(out, '"');
    buffer_free(&scratch);
}
