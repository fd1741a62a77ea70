/* Paints the matrix: its cells, their labels, the scale, and the figures of the current cell. */
#include "ui/panels/matrix_state.h"

#include <math.h>

enum label_style {
    LABEL_OF_COLUMN, /* only the first rank: "0" */
    LABEL_OF_ROW,    /* "0–15" */
    LABEL_IN_FULL,   /* "ranks 0–15", or the name of a single lane */
};

/* Lanes without ranks go by the name of the first one. */
static const char *bin_label(struct surface *surface, const struct matrix_state *state, int bin,
                             enum label_style style)
{
    struct index_range lanes = matrix_panel_lanes(state, bin);
    const struct container *first = matrix_panel_lane(state, lanes.first);
    const struct container *last = matrix_panel_lane(state, lanes.last - 1);
    if (first->rank == NO_RANK || (style == LABEL_IN_FULL && first == last))
        return surface_text(surface, "%s%s", first->label, first == last ? "" : "…");
    if (style == LABEL_OF_COLUMN || last->rank <= first->rank)
        return surface_text(surface, "%d", first->rank);
    return surface_text(surface, "%s%d–%d", style == LABEL_IN_FULL ? "ranks " : "", first->rank,
                        last->rank);
}

/* Every so many columns have a label. The last one has the highest rank, and so the longest. */
static int columns_per_label(const struct matrix_state *state)
{
    const struct container *lane =
        matrix_panel_lane(state, matrix_panel_lanes(state, state->size - 1).first);
    int widest = lane->rank == NO_RANK ? (int)strlen(lane->label)
                                       : (int)strlen(decimal_format(lane->rank, 0, 0).text);
    return (int)ceil_divide(MIN(widest + 1, WIDEST_CELL), state->first_cell.width);
}

static void paint_labels(struct surface *surface, const struct matrix_state *state)
{
    const struct theme *theme = surface->theme;
    struct box cell = state->first_cell;
    int step = columns_per_label(state);
    for (int bin = 0; bin < state->size; bin++) {
        struct box row = {1, cell.y + bin * cell.height + (cell.height - 1) / 2, cell.x - 2, 1};
        struct box column = {cell.x + bin * cell.width, cell.y - 1, step * cell.width - 1, 1};
        struct pen pen = bin == state->sender ? theme->accent : PLAIN_PEN;
        const char *label = bin_label(surface, state, bin, LABEL_OF_ROW);
        if (!grid_write_right(surface->grid, &row, label, pen))
            grid_write_short(surface->grid, &row, label, pen);
        label = bin_label(surface, state, bin, LABEL_OF_COLUMN);
        column.x += MAX(0, (cell.width - grid_text_width(surface->grid, label)) / 2);
        if (bin % step == 0)
            grid_write_short(surface->grid, &column, label,
                             bin == state->receiver ? theme->accent : PLAIN_PEN);
    }
    grid_write_right(surface->grid, &(struct box){1, cell.y - 1, cell.x - 2, 1}, "sender",
                     theme->quiet);
    grid_write(surface->grid, &(struct box){cell.x, cell.y - 2, surface->layout->width, 1},
               state->compares ? "receiver. Each cell is the change from A to B" : "receiver",
               theme->quiet);
}

static struct swatch heat_swatch(const struct theme *theme, int level)
{
    color paper = theme->heat[level].paper;
    return (struct swatch){{color_ink_on(paper), paper, 0}, theme->heat[level].fill};
}

static struct number_text amount_text(const struct matrix_state *state, double amount)
{
    return (state->compares ? quantity_format_change
                            : quantity_format)(measure_quantity(state->measure), amount);
}

/* Figures appear only if the largest fits, so that a cell without one never looks like less. */
static void write_amount(struct surface *surface, const struct matrix_state *state, struct box line,
                         double amount, struct pen pen)
{
    struct number_text figure = amount_text(state, amount);
    int width = (int)strlen(figure.text);
    int largest = (int)strlen(amount_text(state, state->most).text);
    if (line.width <= NARROWEST_CELL || MAX(width, largest) >= line.width)
        return;
    line.x += (line.width - width) / 2;
    grid_write(surface->grid, &line, figure.text, pen);
}

static void paint_cell(struct surface *surface, const struct matrix_state *state, int sender,
                       int receiver)
{
    const struct theme *theme = surface->theme;
    int item = sender * state->size + receiver;
    double amount = matrix_panel_amount(state, item);
    bool is_filled = state->compares ? !isnan(amount) : amount > 0;
    struct box box = state->first_cell;
    box.x += receiver * box.width;
    box.y += sender * box.height;
    struct swatch swatch = {theme->faint, ' '};
    if (is_filled && state->compares) {
        swatch = palette_change(theme, state->most > 0 ? amount / state->most : 0);
    } else if (is_filled) {
        int level = (int)ceil(amount / state->most * HEAT_LEVELS) - 1;
        swatch = heat_swatch(theme, CLAMP(level, 0, HEAT_LEVELS - 1));
    }
    grid_fill(surface->grid, box, swatch.fill, swatch.pen);
    surface_add_target(surface, box, item);
    int y = box.y + (box.height - 1) / 2;
    if (is_filled)
        write_amount(surface, state, (struct box){box.x, y, box.width, 1}, amount, swatch.pen);
    else
        grid_put(surface->grid, box.x + (box.width - 1) / 2, y, theme->glyphs->gap, swatch.pen);
    if (sender == state->sender && receiver == state->receiver) {
        struct pen pen = is_filled && theme->colors > 0
                             ? (struct pen){swatch.pen.ink, swatch.pen.paper, BOLD}
                             : theme->cursor;
        grid_put(surface->grid, box.x, y, '[', pen);
        grid_put(surface->grid, box.x + box.width - 1, y, ']', pen);
    }
}

static void write_step(struct surface *surface, struct box *line, struct swatch swatch,
                       const char *text)
{
    grid_fill(surface->grid, (struct box){line->x, line->y, 2, 1}, swatch.fill, swatch.pen);
    grid_write_short(surface->grid, &(struct box){line->x + 3, line->y++, line->width - 3, 1}, text,
                     PLAIN_PEN);
}

static void paint_scale(struct surface *surface, const struct matrix_state *state)
{
    struct box cell = state->first_cell;
    double most = state->most;
    struct box line = {cell.x + state->size * cell.width + 2, cell.y - 1, SCALE_WIDTH - 2, 1};
    grid_write(surface->grid, &(struct box){line.x, line.y++, line.width, 1},
               measure_name(state->measure), surface->theme->title);
    for (int level = CHANGE_LEVELS; state->compares && level-- > 0 && most > 0;) {
        double share = 2.0 * level / (CHANGE_LEVELS - 1) - 1;
        write_step(surface, &line, palette_change(surface->theme, share),
                   amount_text(state, share * most).text);
    }
    for (int level = HEAT_LEVELS;
         !state->compares && level-- > 0 && most > 0 && line.y < surface->layout->detail;) {
        double top = floor(most * (level + 1) / HEAT_LEVELS);
        struct swatch swatch = heat_swatch(surface->theme, level);
        if (top == floor(most * level / HEAT_LEVELS))
            continue; /* no whole number falls in it */
        write_step(surface, &line, swatch,
                   surface_text(surface, "≤ %s", amount_text(state, top).text));
    }
    if (most <= 0)
        grid_write(surface->grid, &line,
                   state->compares                      ? "no change"
                   : state->measure == MEASURE_BYTES    ? "none recorded"
                   : state->measure >= MEASURE_TRANSFER ? "none measured"
                                                        : "none",
                   surface->theme->quiet);
}

static void write_pair(struct surface *surface, const struct matrix_state *state)
{
    int cell = state->sender * state->size + state->receiver;
    const struct pair *pair = &state->maps[RUN_B].cells[cell];
    struct box line = surface_line(surface, surface->layout->detail);
    struct buffer ends = {0};
    buffer_printf(&ends, "%s → ", bin_label(surface, state, state->sender, LABEL_IN_FULL));
    buffer_add_text(&ends, bin_label(surface, state, state->receiver, LABEL_IN_FULL));
    grid_write_short(surface->grid, &line, buffer_text(&ends), surface->theme->accent);
    buffer_free(&ends);
    for (int run = RUN_A; state->compares && run < RUNS; run++) {
        double amount = pair_amount(&state->maps[run].cells[cell], state->measure);
        grid_write(
            surface->grid, &line,
            surface_text(surface, "  %c: %s", 'A' + run,
                         isnan(amount)
                             ? "-"
                             : quantity_format(measure_quantity(state->measure), amount).text),
            PLAIN_PEN);
    }
    if (state->compares)
        return;
    surface_text(surface, "  %s", decimal_format_amount((uint64_t)pair->messages, "message").text);
    if (pair->has_bytes)
        buffer_printf(&surface->text, ", %s", quantity_format(QUANTITY_BYTES, pair->bytes).text);
    if (pair->waiting > 0)
        buffer_printf(&surface->text, ", %s of waiting",
                      quantity_format(QUANTITY_TIME, pair->waiting).text);
    if (pair->measured.messages > 0)
        buffer_printf(&surface->text, ", %s each",
                      quantity_format(QUANTITY_TIME, pair_amount(pair, MEASURE_TRANSFER)).text);
    if (!isnan(pair_amount(pair, MEASURE_BANDWIDTH)))
        buffer_printf(
            &surface->text, " at %s",
            quantity_format(QUANTITY_BYTE_RATE, pair_amount(pair, MEASURE_BANDWIDTH)).text);
    grid_write_short(surface->grid, &line, buffer_text(&surface->text), PLAIN_PEN);
}

void matrix_panel_paint(struct surface *surface, const void *own)
{
    const struct matrix_state *state = own;
    struct box body = layout_body(surface->layout);
    int size = state->size;
    if (size == 0) {
        grid_write_paragraph(
            surface->grid, (struct box){1, body.y + 1, body.width - 2, body.height - 1},
            "No message is both sent and received in this window under this filter.", PLAIN_PEN);
        return;
    }
    paint_labels(surface, state);
    for (int item = 0; item < size * size; item++)
        paint_cell(surface, state, item / size, item % size);
    paint_scale(surface, state);
    write_pair(surface, state);
}
