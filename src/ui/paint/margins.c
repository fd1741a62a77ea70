#include "ui/paint/painters.h"

/* A name that does not fit loses its middle, since its end is often what tells it apart. */
static void write_label(struct frame *frame, struct box *line, const char *text, struct pen pen)
{
    if (grid_text_width(frame->grid, text) > line->width) {
        int tail = line->width / 2;
        line->width -= tail;
        grid_write_short(frame->grid, line, text, pen);
        line->width += tail;
    }
    grid_write(frame->grid, line, grid_text_tail(frame->grid, text, line->width), pen);
}

static void paint_label(struct frame *frame, int index)
{
    const struct row *row = frame_row(frame, index);
    struct box bar = frame_bar(frame, index);
    struct box line = frame_label_line(frame, bar.y + (bar.height - 1) / 2);
    bool minor = row->kind == ROW_LEVEL || row->kind == ROW_VARIABLE;
    struct pen pen = minor               ? frame->theme->quiet
                     : row->has_children ? frame->theme->title
                                         : PLAIN_PEN;
    if (row == frame->focus.row) {
        pen = frame->theme->accent;
        grid_put(frame->grid, 0, line.y, '>', pen);
    }
    int indent = MIN(row_label_offset(row) - (row->has_children ? 2 : 0), line.width / 2);
    line.x += indent;
    line.width -= indent;
    if (row->has_children)
        grid_write(frame->grid, &line, row->kind == ROW_FOLDED ? "▸ " : "▾ ", frame->theme->quiet);
    buffer_clear(&frame->text);
    row_add_label(&frame->text, frame->trace, row);
    write_label(frame, &line, buffer_text(&frame->text), pen);
}

static void paint_scroll_bar(struct frame *frame)
{
    struct box lanes = frame->layout->lanes;
    int rows = (int)frame->view->rows.list.count;
    int shown = frame->end_row - frame->first_row;
    if (shown == rows)
        return;
    int length = MAX(1, lanes.height * shown / rows);
    int top = (int)((int64_t)(lanes.height - length) * frame->first_row / (rows - shown));
    int x = lanes.x + lanes.width;
    grid_fill(frame->grid, (struct box){x, lanes.y, 1, lanes.height},
              frame->theme->glyphs->lines[NORTH | SOUTH], frame->theme->faint);
    grid_fill(frame->grid, (struct box){x, lanes.y + top, 1, length}, frame->theme->glyphs->thumb,
              frame->theme->title);
}

void paint_margins(struct frame *frame)
{
    for (int row = frame->first_row; row < frame->end_row; row++)
        paint_label(frame, row);
    paint_scroll_bar(frame);
}
