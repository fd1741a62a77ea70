/* A line of text being typed, with readline's common keys and a history. */
#pragma once

#include "base/array.h"
#include "base/buffer.h"

#include <stdint.h>

typedef ARRAY(char *) history;

struct editor {
    struct buffer text; /* UTF-8 */
    size_t caret;       /* in bytes */
    history *history;
    size_t recalled;     /* the history's count while on a fresh line */
    struct buffer draft; /* that line, while an older one is shown */
};

/* Starts on a zeroed or used editor. */
void editor_begin(struct editor *editor, const char *text, history *lines);
void editor_set(struct editor *editor, const char *text);

/* Returns whether the text may have changed. */
bool editor_handle(struct editor *editor, uint32_t key);

void editor_free(struct editor *editor);

void history_add(history *lines, const char *line);
void history_free(history *lines);
