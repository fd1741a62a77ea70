/* The prompt at the foot of the screen. It acts on the focused pane. */
#pragma once

#include "base/text.h"
#include "export/export.h"
#include "ui/state/pane.h"

enum prompt_kind {
    PROMPT_NONE,
    PROMPT_FILTER,
    PROMPT_SEARCH,
    PROMPT_GO,
    PROMPT_EXPORT,
    PROMPT_RERUN,
    PROMPT_WHAT_IF,
    PROMPT_SOURCES,
    PROMPTS
};

struct prompt {
    enum prompt_kind kind;
    const char *title;
    struct buffer advice;
    struct editor editor;
    bool failed, confirming;
    bool changed; /* and not yet followed */
    struct filter_error error;
    struct position before; /* restored, with `filter_before`, on cancelling */
    char *filter_before;
    bool was_zoomed;
    struct export_request export;
    history histories[PROMPTS];
};

/* What is typed, with the home folder for a leading "~/". The caller frees it. */
static inline char *prompt_typed_path(const struct prompt *prompt)
{
    const char *text = buffer_text(&prompt->editor.text);
    const char *home = getenv("HOME");
    return home && strncmp(text, "~/", 2) == 0 ? text_printf("%s%s", home, text + 1)
                                               : memory_string(text);
}
