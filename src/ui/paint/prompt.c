#include "ui/paint/painters.h"

static void paint_advice(struct surface *surface, const struct prompt *prompt)
{
    struct box line = surface_line(surface, surface->grid->height - 2);
    grid_fill(surface->grid, line, ' ', PLAIN_PEN);
    if (prompt->confirming)
        grid_write_short(surface->grid, &line, "The file exists. Replace it? (y/n)",
                         surface->theme->accent);
    else if (prompt->failed)
        surface_message(surface, line.y, prompt->error.error.message, surface->theme->error);
    else
        grid_write_short(surface->grid, &line, buffer_text(&prompt->advice), surface->theme->quiet);
}

/* The byte to start from, so that the caret is in view. */
static size_t scrolled_start(struct surface *surface, const struct editor *editor, int width)
{
    const char *before =
        surface_text(surface, "%.*s", (int)editor->caret, buffer_text(&editor->text));
    return (size_t)(grid_text_tail(surface->grid, before, width - 2) - before);
}

static struct pen pen_at(const struct surface *surface, const struct prompt *prompt, size_t offset)
{
    struct place fault = prompt->error.place;
    struct pen pen = PLAIN_PEN;
    if (prompt->failed && offset >= fault.offset && offset < fault.offset + fault.length) {
        pen = surface->theme->error;
        pen.style |= UNDERLINE;
    }
    if (offset == prompt->editor.caret && !prompt->confirming)
        pen.style |= REVERSE;
    return pen;
}

void paint_prompt(struct surface *surface, const struct prompt *prompt)
{
    const struct editor *editor = &prompt->editor;
    struct box line = surface_line(surface, surface->grid->height - 1);
    paint_advice(surface, prompt);
    grid_write(surface->grid, &line, surface_text(surface, "%s: ", prompt->title),
               surface->theme->key);
    const char *text = buffer_text(&editor->text);
    for (size_t at = scrolled_start(surface, editor, line.width); at < editor->text.length;) {
        int length = MAX(mblen(text + at, editor->text.length - at), 1);
        grid_write(surface->grid, &line, surface_text(surface, "%.*s", length, text + at),
                   pen_at(surface, prompt, at));
        at += (size_t)length;
    }
    grid_write(surface->grid, &line, " ", pen_at(surface, prompt, editor->text.length));
}
