#include "ui/paint/painters.h"

static struct swatch swatch_of(const struct surface *surface, struct lane_cell cell)
{
    if (cell.value != NO_ID)
        return surface->document->swatches[cell.value];
    return cell.alive ? (struct swatch){surface->theme->faint, surface->theme->glyphs->gap}
                      : (struct swatch){PLAIN_PEN, ' '};
}

/* Neighbours that would look like one bar. */
static bool needs_boundary(const struct surface *surface, struct lane_cell left,
                           struct lane_cell cell)
{
    struct swatch before = swatch_of(surface, left);
    struct swatch here = swatch_of(surface, cell);
    return cell.value != NO_ID && left.value != NO_ID && left.tick == NO_ID &&
           (cell.begins || left.value != cell.value) && before.pen.paper == here.pen.paper &&
           before.fill == here.fill;
}

static void paint_cell(struct surface *surface, struct box column, struct lane_cell cell,
                       bool boundary, bool keeps_letter)
{
    const struct swatch *swatches = surface->document->swatches;
    const struct theme *theme = surface->theme;
    struct swatch swatch = swatch_of(surface, cell);
    struct box middle = {column.x, column.y + (column.height - 1) / 2, 1, 1};
    if (cell.waits && !keeps_letter)
        swatch = palette_waiting(theme, swatch);
    grid_fill(surface->grid, cell.value == NO_ID ? middle : column, swatch.fill, swatch.pen);

    if (cell.tick != NO_ID) {

        grid_fill(surface->grid, column, theme->glyphs->tick,
                  (struct pen){swatches[cell.tick].pen.paper, SAME_COLOR, 0});
    } else if (boundary) {
        grid_fill(surface->grid, column, theme->glyphs->boundary,
                  (struct pen){theme->boundary, SAME_COLOR, 0});
    } else if (cell.second != NO_ID) {
        surface_gauge(surface, column, cell.second_share,
                      (struct pen){swatches[cell.second].pen.paper, SAME_COLOR, 0});
    }
}

void paint_lane(struct surface *surface, const struct time_line_frame *frame, int row,
                bar_list *bars)
{
    struct box box = surface_bar(surface, row);
    const struct lane_cell *cells = frame->lanes.at[row - surface->first_row];
    bool was_dimmed = false;
    for (int i = 0; i < box.width; i++) {
        bool boundary = i > 0 && needs_boundary(surface, cells[i - 1], cells[i]);
        struct box column = {box.x + i, box.y, 1, box.height};
        bool begins = i == 0 || boundary || was_dimmed || cells[i].value != cells[i - 1].value;
        was_dimmed = frame->critical.path &&
                     paint_off_path(surface, &frame->critical, row, column, cells[i]);
        if (was_dimmed)
            continue;
        paint_cell(surface, column, cells[i], boundary, begins && surface->theme->colors == 0);
        if (frame->critical.path && cells[i].value == NO_ID && cells[i].alive)
            grid_fill(surface->grid, column, surface->theme->glyphs->shade, PLAIN_PEN);
        if (!cells[i].is_pure || cells[i].value == NO_ID)
            continue;
        if (begins || !cells[i - 1].is_pure)
            ARRAY_PUSH(*bars, (struct bar){{box.x + i, box.y + (box.height - 1) / 2, 0, 1},
                                           cells[i].value});
        ARRAY_LAST(*bars).line.width++;
    }
}
