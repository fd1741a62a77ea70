#include "base/json.h"

#include "base/text.h"
#include <math.h>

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

void json_add_quantity(struct buffer *out, enum quantity quantity, double amount)
{
    if (isfinite(amount))
        quantity_add_exact(out, quantity, amount);
    else
        buffer_add_text(out, "null");
}
