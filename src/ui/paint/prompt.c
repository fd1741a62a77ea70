#include "ui/paint/painters.h"

static void paint_advice(struct frame *frame)
{
    const struct prompt *prompt = &frame->view->prompt;
    struct box line = frame_line(frame, frame->layout->detail);
    grid_fill(frame->grid, line, ' ', PLAIN_PEN);
    if (prompt->confirming)
        grid_write_short(frame->grid, &line, "The file exists. Replace it? (y/n)",
                         frame->theme->accent);
    else if (prompt->failed)
        frame_message(frame, line.y, prompt->error.error.message, frame->theme->error);
    else
        grid_write_short(frame->grid, &line, buffer_text(&prompt->advice), frame->theme->quiet);
}

/* The byte to start from, so that the caret is in view. */
static size_t scrolled_start(struct frame *frame, const struct editor *editor, int width)
{
    const char *before = frame_text(frame, "%.*s", (int)editor->caret, buffer_text(&editor->text));
    return (size_t)(grid_text_tail(frame->grid, before, width - 2) - before);
}

static struct pen pen_at(const struct frame *frame, size_t offset)
{
    const struct prompt *prompt = &frame->view->prompt;
    struct place fault = prompt->error.place;
    struct pen pen = PLAIN_PEN;
    if (prompt->failed && offset >= fault.offset && offset < fault.offset + fault.length) {
        pen = frame->theme->error;
        pen.style |= UNDERLINE;
    }
    if (offset == prompt->editor.caret && !prompt->confirming)
        pen.style |= REVERSE;
    return pen;
}

void paint_prompt(struct frame *frame)
{
    const struct prompt *prompt = &frame->view->prompt;
    const struct editor *editor = &prompt->editor;
    struct box line = frame_line(frame, frame->layout->hints);
    paint_advice(frame);
    grid_write(frame->grid, &line, frame_text(frame, "%s: ", prompt->title), frame->theme->key);
    const char *text = buffer_text(&editor->text);
    for (size_t at = scrolled_start(frame, editor, line.width); at < editor->text.length;) {
        int length = MAX(mblen(text + at, editor->text.length - at), 1);
        grid_write(frame->grid, &line, frame_text(frame, "%.*s", length, text + at),
                   pen_at(frame, at));
        at += (size_t)length;
    }
    grid_write(frame->grid, &line, " ", pen_at(frame, editor->text.length));
}
