#include "base/csv_cell.h"

void csv_cell_add(struct buffer *out, const char *text)
{
    bool quoted = strpbrk(text, ",\"") != NULL;
    if (quoted)
        buffer_add_byte(out, '"');
    if (text[0] != '\0' && strchr("=+-@", text[0]))
        buffer_add_byte(out, '\''); /* or a spreadsheet would run it as a formula */
    for (const char *quote; (quote = strchr(text, '"')); text = quote + 1) {
        buffer_add(out, (struct slice){text, (size_t)(quote - text)});
        buffer_add_text(out, "\"\"");
    }
    buffer_add_text(out, text);
    if (quoted)
        buffer_add_byte(out, '"');
}
