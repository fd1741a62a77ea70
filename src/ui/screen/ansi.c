#include "ui/screen/ansi.h"

#include <wchar.h>

static bool same_pen(struct pen a, struct pen b)
{
    return a.ink == b.ink && a.paper == b.paper && a.style == b.style;
}

/* The first digit of the codes that set each. */
enum layer { INK = 3, PAPER = 4 };

static void add_color(struct buffer *out, enum layer layer, color index)
{
    if (index > WHITE)
        buffer_printf(out, ";%d8;5;%d", layer, index);
    else if (index >= 0)
        buffer_printf(out, ";%d%d", layer, index);
}

static void change_pen(struct buffer *out, struct pen *current, struct pen pen)
{
    if (same_pen(*current, pen))
        return;
    *current = pen;
    buffer_printf(out, "\033[0%s%s%s", pen.style & BOLD ? ";1" : "",
                  pen.style & UNDERLINE ? ";4" : "", pen.style & REVERSE ? ";7" : "");
    add_color(out, INK, pen.ink);
    add_color(out, PAPER, pen.paper);
    buffer_add_byte(out, 'm');
}

static bool is_blank(struct cell cell, bool styled)
{
    return cell.glyph == ' ' && (!styled || same_pen(cell.pen, PLAIN_PEN));
}

void ansi_write(struct buffer *out, const struct grid *grid, bool styled)
{
    for (int y = 0; y < grid->height; y++) {
        int width = grid->width;
        while (width > 0 && is_blank(*grid_at(grid, width - 1, y), styled))
            width--;
        struct pen pen = PLAIN_PEN;
        for (int x = 0; x < width; x++) {
            struct cell cell = *grid_at(grid, x, y);
            if (styled)
                change_pen(out, &pen, cell.pen);
            if (cell.glyph != 0)
                buffer_printf(out, "%lc", (wint_t)cell.glyph);
        }
        change_pen(out, &pen, PLAIN_PEN);
        buffer_add_byte(out, '\n');
    }
}
