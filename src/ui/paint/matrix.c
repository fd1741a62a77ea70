/* The heat map of senders by receivers. */
#include "ui/paint/painters.h"

#include <math.h>

enum { WIDEST_CELL = 10, TALLEST_CELL = 3 };

struct chart {
    struct surface *surface;
    const struct heat_map *map;
    const struct panels *panels;
    struct box first; /* the top left cell */
    double most;
};

/* "7", "0–15", or for lanes without ranks the first one's name. */
static void add_bin_label(struct buffer *out, const struct chart *chart, int bin, bool in_full)
{
    const struct matrix *matrix = &chart->surface->view->analyses.matrix;
    struct index_range lanes = heat_map_lanes(chart->map, matrix, bin);
    const struct container *first =
        trace_container(chart->surface->trace, matrix->lanes.at[lanes.first]);
    const struct container *last =
        trace_container(chart->surface->trace, matrix->lanes.at[lanes.last - 1]);
    if (first->rank == NO_RANK || (in_full && first == last))
        buffer_printf(out, "%s%s", first->label, first == last ? "" : "…");
    else if (last->rank > first->rank)
        buffer_printf(out, "%s%d–%d", in_full ? "ranks " : "", first->rank, last->rank);
    else
        buffer_printf(out, "%d", first->rank);
}

static const char *bin_label(const struct chart *chart, int bin)
{
    buffer_clear(&chart->surface->text);
    add_bin_label(&chart->surface->text, chart, bin, false);
    return buffer_text(&chart->surface->text);
}

/* Columns are named by their first rank, and only every few if that is all that fits. */
static void paint_labels(const struct chart *chart)
{
    struct surface *surface = chart->surface;
    struct box cell = chart->first;
    int widest = MIN((int)strcspn(bin_label(chart, chart->map->size - 1), "–"), WIDEST_CELL - 1);
    int step = (int)ceil_divide(widest + 1, cell.width);
    for (int bin = 0; bin < chart->map->size; bin++) {
        struct box row = {1, cell.y + bin * cell.height + (cell.height - 1) / 2, cell.x - 2, 1};
        struct box column = {cell.x + bin * cell.width, cell.y - 1, step * cell.width - 1, 1};
        struct pen pen = bin == chart->panels->sender ? surface->theme->accent : PLAIN_PEN;
        const char *label = bin_label(chart, bin);
        if (!grid_write_right(surface->grid, &row, label, pen))
            grid_write_short(surface->grid, &row, label, pen);
        char *dash = strstr(surface->text.at, "–");
        if (dash)
            *dash = '\0';
        column.x += MAX(0, (cell.width - grid_text_width(surface->grid, label)) / 2);
        if (bin % step == 0)
            grid_write_short(surface->grid, &column, label,
                             bin == chart->panels->receiver ? surface->theme->accent : PLAIN_PEN);
    }
    grid_write_right(surface->grid, &(struct box){1, cell.y - 1, cell.x - 2, 1}, "sender",
                     surface->theme->quiet);
    grid_write(surface->grid, &(struct box){cell.x, cell.y - 2, surface->layout->width, 1},
               "receiver", surface->theme->quiet);
}

static struct swatch heat_swatch(const struct theme *theme, int level)
{
    color paper = theme->heat[level].paper;
    return (struct swatch){{color_ink_on(paper), paper, 0}, theme->heat[level].fill};
}

static void paint_cell(const struct chart *chart, int sender, int receiver)
{
    struct surface *surface = chart->surface;
    int item = sender * chart->map->size + receiver;
    double amount = chart->map->cells[item].amounts[chart->panels->measure];
    struct box box = chart->first;
    box.x += receiver * box.width;
    box.y += sender * box.height;
    struct swatch swatch = {surface->theme->faint, ' '};
    if (amount > 0)
        swatch =
            heat_swatch(surface->theme, CLAMP((int)ceil(amount / chart->most * HEAT_LEVELS) - 1, 0,
                                              HEAT_LEVELS - 1));
    grid_fill(surface->grid, box, swatch.fill, swatch.pen);
    surface_add_target(surface, box, item);
    const char *text = surface_text(
        surface, "%s",
        amount > 0 ? quantity_format(measure_quantity(chart->panels->measure), amount).text : "");
    int y = box.y + (box.height - 1) / 2;
    if (amount <= 0)
        grid_put(surface->grid, box.x + (box.width - 1) / 2, y, surface->theme->glyphs->gap,
                 swatch.pen);
    else if (box.width > 2 &&
             (int)strlen(
                 quantity_format(measure_quantity(chart->panels->measure), chart->most).text) <
                 box.width &&
             (int)strlen(text) < box.width)
        grid_write(surface->grid,
                   &(struct box){box.x + (box.width - (int)strlen(text)) / 2, y, box.width, 1},
                   text, swatch.pen);
    if (sender == chart->panels->sender && receiver == chart->panels->receiver) {
        swatch.pen = amount > 0 && surface->theme->colors > 0
                         ? (struct pen){swatch.pen.ink, swatch.pen.paper, BOLD}
                         : surface->theme->cursor;
        grid_put(surface->grid, box.x, y, '[', swatch.pen);
        grid_put(surface->grid, box.x + box.width - 1, y, ']', swatch.pen);
    }
}

static void paint_scale(const struct chart *chart)
{
    struct surface *surface = chart->surface;
    enum measure measure = chart->panels->measure;
    struct box line = {chart->first.x + chart->map->size * chart->first.width + 2,
                       chart->first.y - 1, MATRIX_SCALE - 2, 1};
    grid_write(surface->grid, &(struct box){line.x, line.y++, line.width, 1}, measure_name(measure),
               surface->theme->title);
    for (int level = HEAT_LEVELS;
         level-- > 0 && chart->most > 0 && line.y < surface->layout->detail;) {
        double top = floor(chart->most * (level + 1) / HEAT_LEVELS);
        struct swatch swatch = heat_swatch(surface->theme, level);
        if (top == floor(chart->most * level / HEAT_LEVELS))
            continue; /* no whole number falls in it */
        grid_fill(surface->grid, (struct box){line.x, line.y, 2, 1}, swatch.fill, swatch.pen);
        grid_write_short(
            surface->grid, &(struct box){line.x + 3, line.y++, line.width - 3, 1},
            surface_text(surface, "≤ %s", quantity_format(measure_quantity(measure), top).text),
            PLAIN_PEN);
    }
    if (chart->most <= 0)
        grid_write(surface->grid, &line, measure == MEASURE_BYTES ? "none recorded" : "none",
                   surface->theme->quiet);
}

static void write_pair(const struct chart *chart)
{
    struct surface *surface = chart->surface;
    const struct pair *pair =
        &chart->map->cells[chart->panels->sender * chart->map->size + chart->panels->receiver];
    struct box line = surface_line(surface, surface->layout->detail);
    buffer_clear(&surface->text);
    add_bin_label(&surface->text, chart, chart->panels->sender, true);
    buffer_add_text(&surface->text, " → ");
    add_bin_label(&surface->text, chart, chart->panels->receiver, true);
    grid_write_short(surface->grid, &line, buffer_text(&surface->text), surface->theme->accent);
    surface_text(surface, "  %s",
                 decimal_format_amount((uint64_t)pair->amounts[MEASURE_MESSAGES], "message").text);
    if (pair->has_bytes)
        buffer_printf(&surface->text, ", %s",
                      quantity_format(QUANTITY_BYTES, pair->amounts[MEASURE_BYTES]).text);
    if (pair->amounts[MEASURE_WAITING] > 0)
        buffer_printf(&surface->text, ", %s of waiting",
                      quantity_format(QUANTITY_TIME, pair->amounts[MEASURE_WAITING]).text);
    grid_write_short(surface->grid, &line, buffer_text(&surface->text), PLAIN_PEN);
}

void paint_matrix(struct surface *surface)
{
    const struct heat_map *map = &surface->view->analyses.heat_map;
    struct box body = layout_body(surface->layout);
    if (map->size == 0) {
        surface_paragraph(surface, (struct box){1, body.y + 1, body.width - 2, 3},
                          "No message is both sent and received in this window under this filter.",
                          PLAIN_PEN);
        return;
    }
    int height = CLAMP((body.height - 2) / map->size, 1, TALLEST_CELL);
    int width = MIN((body.width - MATRIX_LABELS - MATRIX_SCALE) / map->size, WIDEST_CELL);
    struct chart chart = {
        surface,
        map,
        &surface->view->panels,
        {MATRIX_LABELS, body.y + 2, map->size > 20 ? MIN(width, 3 * height) : width, height},
        map->most[surface->view->panels.measure]};
    paint_labels(&chart);
    for (int item = 0; item < map->size * map->size; item++)
        paint_cell(&chart, item / map->size, item % map->size);
    paint_scale(&chart);
    write_pair(&chart);
}
