#include "ui/paint/changes.h"

#include <math.h>

enum {
    NARROWEST_NAME = 12,
    WIDEST_NAME = 32,
    FIGURE_WIDTH = 12,
    PERCENT_WIDTH = 7,
    WIDEST_HALF_BAR = 30
};

/* Below the headings. */
static struct box list_box(const struct layout *layout)
{
    struct box body = layout_body(layout);
    return (struct box){1, body.y + 1, body.width - 2, body.height - 1};
}

struct change_list change_list_make(change_rows rows, const char *heading, enum quantity quantity)
{
    struct change_list list = {
        .rows = rows, .heading = heading, .quantity = quantity, .largest = 1};
    ARRAY_EACH (row, rows)
        list.largest = fmax(list.largest, fabs(change_of(row)));
    return list;
}

void change_list_move(struct change_list *list, const struct layout *layout, int lines)
{
    int height = list_box(layout).height;
    list->current = CLAMP(list->current + lines, 0, (int)list->rows.count - 1);
    list->top = list_scrolled(list->top, list->current, (int)list->rows.count, height);
}

static void write_column(struct surface *surface, struct box *line, int width, const char *text,
                         struct pen pen)
{
    if (line->width >= width)
        grid_write_right(surface->grid, &(struct box){line->x, line->y, width, 1}, text, pen);
    line->x += width;
    line->width -= width;
}

static void write_name(struct surface *surface, struct box *line, int width, const char *text,
                       struct pen pen)
{
    grid_write_short(surface->grid, &(struct box){line->x, line->y, width, 1}, text, pen);
    line->x += width;
    line->width -= width;
}

/* Less grows to the left of the middle, and more to the right. */
static void paint_bar(struct surface *surface, struct box line, double share)
{
    const struct theme *theme = surface->theme;
    int half = MIN((line.width - 3) / 2, WIDEST_HALF_BAR);
    if (half < 2)
        return;
    int middle = line.x + 2 + half;
    int length = isnan(share) ? 0 : (int)lround(fabs(share) * half);
    struct pen pen = {theme->changes[share < 0 ? 0 : CHANGE_LEVELS - 1].paper, SAME_COLOR, 0};
    grid_put(surface->grid, middle, line.y, theme->glyphs->lines[NORTH | SOUTH],
             (struct pen){theme->faint.ink, SAME_COLOR, 0});
    grid_fill(surface->grid,
              (struct box){share < 0 ? middle - length : middle + 1, line.y, length, 1},
              surface->grid->ascii ? '#' : U'■', pen);
}

static const char *percent_text(struct surface *surface, const struct change_row *row)
{
    const double largest = 9.99;
    double share = change_of(row) / row->values[RUN_A];
    if (isnan(share) || share == 0)
        return "";
    return isinf(share)      ? "new"
           : share > largest ? ">999%"
                             : surface_text(surface, "%+.*f%%", fabs(share) < 0.1, 100 * share);
}

static void paint_row(struct surface *surface, const struct change_list *list, int item,
                      struct box line, int names)
{
    const struct change_row *row = &list->rows.at[item];
    struct pen pen = item == list->current ? surface_highlight(surface, line.y, 1) : PLAIN_PEN;
    surface_add_target(surface, line, item);
    write_name(surface, &line, names, row->name, pen);
    for (int run = RUN_A; run < RUNS; run++)
        write_column(
            surface, &line, FIGURE_WIDTH,
            isnan(row->values[run]) ? "-" : quantity_format(list->quantity, row->values[run]).text,
            pen);
    pen.style |= BOLD;
    write_column(
        surface, &line, FIGURE_WIDTH,
        isnan(change_of(row)) ? "-" : quantity_format_change(list->quantity, change_of(row)).text,
        pen);
    write_column(surface, &line, PERCENT_WIDTH, percent_text(surface, row), pen);
    paint_bar(surface, line, change_of(row) / list->largest);
}

void paint_change_list(struct surface *surface, const struct change_list *list,
                       const char *const titles[RUNS])
{
    struct box box = list_box(surface->layout);
    struct box line = {box.x, box.y - 1, box.width, 1};
    int end = MIN(list->top + box.height, (int)list->rows.count);
    int names = MAX((int)strlen(list->heading), NARROWEST_NAME);
    for (int item = list->top; item < end; item++)
        names =
            MAX(names, grid_text_width_up_to(surface->grid, list->rows.at[item].name, WIDEST_NAME));
    names = CLAMP(box.width - 3 * FIGURE_WIDTH - PERCENT_WIDTH, NARROWEST_NAME,
                  MIN(names, WIDEST_NAME));
    write_name(surface, &line, names, list->heading, surface->theme->title);
    write_column(surface, &line, FIGURE_WIDTH, titles[RUN_A], surface->theme->title);
    write_column(surface, &line, FIGURE_WIDTH, titles[RUN_B], surface->theme->title);
    write_column(surface, &line, FIGURE_WIDTH, "change", surface->theme->title);
    for (int item = list->top; item < end; item++)
        paint_row(surface, list, item, (struct box){box.x, box.y + item - list->top, box.width, 1},
                  names);
    if (list->rows.count == 0)
        surface_write_centred(surface, surface->layout->height / 2, "Neither run has any.",
                              surface->theme->title);
}
