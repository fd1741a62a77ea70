#include "ui/state/editor.h"

#include "ui/screen/event.h"

#include <wctype.h>

void editor_set(struct editor *editor, const char *text)
{
    buffer_clear(&editor->text);
    buffer_add_text(&editor->text, text);
    editor->caret = editor->text.length;
}

void editor_begin(struct editor *editor, const char *text, history *lines)
{
    editor_set(editor, text);
    editor->history = lines;
    editor->recalled = lines->count;
}

/* The start of the character before or after the caret. */
static size_t neighbour(const struct editor *editor, int direction)
{
    const char *text = buffer_text(&editor->text);
    size_t at = editor->caret;
    size_t limit = direction < 0 ? 0 : editor->text.length;
    while (at != limit) {
        at = direction < 0 ? at - 1 : at + 1;
        if ((text[at] & 0xc0) != 0x80)
            break;
    }
    return at;
}

static size_t word_start(const struct editor *editor)
{
    const char *text = buffer_text(&editor->text);
    size_t at = editor->caret;
    while (at > 0 && text[at - 1] == ' ')
        at--;
    while (at > 0 && text[at - 1] != ' ')
        at--;
    return at;
}

/* `key` is 0 to insert nothing. */
static bool replace(struct editor *editor, size_t from, size_t to, uint32_t key)
{
    struct buffer text = {0};
    buffer_add(&text, (struct slice){buffer_text(&editor->text), from});
    if (key != 0)
        buffer_printf(&text, "%lc", (wint_t)key);
    editor->caret = text.length;
    buffer_add(&text, slice_from(buffer_slice(&editor->text), to));
    buffer_free(&editor->text);
    editor->text = text;
    return true;
}

static bool recall(struct editor *editor, int direction)
{
    const history *lines = editor->history;
    if (editor->recalled == (direction < 0 ? 0 : lines->count))
        return false;
    if (editor->recalled == lines->count) {
        buffer_clear(&editor->draft);
        buffer_add(&editor->draft, buffer_slice(&editor->text));
    }
    editor->recalled = direction < 0 ? editor->recalled - 1 : editor->recalled + 1;
    editor_set(editor, editor->recalled < lines->count ? lines->at[editor->recalled]
                                                       : buffer_text(&editor->draft));
    return true;
}

static bool move_caret(struct editor *editor, size_t to)
{
    editor->caret = to;
    return false;
}

bool editor_handle(struct editor *editor, uint32_t key)
{
    size_t caret = editor->caret;
    switch (key) {
    case K_LEFT:
    case CONTROL('b'):
        return move_caret(editor, neighbour(editor, -1));
    case K_RIGHT:
    case CONTROL('f'):
        return move_caret(editor, neighbour(editor, 1));
    case K_HOME:
    case CONTROL('a'):
        return move_caret(editor, 0);
    case K_END:
    case CONTROL('e'):
        return move_caret(editor, editor->text.length);
    case K_UP:
    case CONTROL('p'):
        return recall(editor, -1);
    case K_DOWN:
    case CONTROL('n'):
        return recall(editor, 1);
    case K_BACKSPACE:
    case CONTROL('h'):
        return replace(editor, neighbour(editor, -1), caret, 0);
    case K_DELETE:
    case CONTROL('d'):
        return replace(editor, caret, neighbour(editor, 1), 0);
    case CONTROL('w'):
        return replace(editor, word_start(editor), caret, 0);
    case CONTROL('u'):
        return replace(editor, 0, caret, 0);
    case CONTROL('k'):
        return replace(editor, caret, editor->text.length, 0);
    default:
        return key < K_UP && iswprint(key) && replace(editor, caret, caret, key);
    }
}

void editor_free(struct editor *editor)
{
    buffer_free(&editor->text);
    buffer_free(&editor->draft);
}

void history_add(history *lines, const char *line)
{
    if (line[0] != '\0' && (lines->count == 0 || strcmp(ARRAY_LAST(*lines), line) != 0))
        ARRAY_PUSH(*lines, memory_string(line));
}

void history_free(history *lines)
{
    ARRAY_EACH (line, *lines)
        memory_free(*line);
    ARRAY_FREE(*lines);
}
