#include "cli/messages.h"

#include "base/text.h"
#include "cli/progress_line.h"
#include "ui/screen/terminal.h"

#include <stdio.h>

enum status report(enum status status, const char *format, ...)
{
    struct buffer raw = {0};
    struct buffer clean = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&raw, format, arguments);
    va_end(arguments);
    text_add_clean(&clean, buffer_slice(&raw));
    terminal_close();
    progress_line_clear();
    fprintf(stderr, "ranklane: %s\n", buffer_text(&clean));
    buffer_free(&raw);
    buffer_free(&clean);
    return status;
}
