/* Who sends how much to whom, as a heat map of senders by receivers. */
#include "analysis/matrix.h"
#include "ui/control/narrow.h"
#include "ui/panels/panel.h"

#include <math.h>

/* The senders' names lie left of the map, the scale right of it, and two lines of titles above. */
enum { LABELS_WIDTH = 11, SCALE_WIDTH = 16, TITLE_LINES = 2 };

/* A cell has room for the brackets of the cursor, and needs no more than it takes to hold a figure.
 */
enum { NARROWEST_CELL = 2, WIDEST_CELL = 10, TALLEST_CELL = 3 };

/* A map with more rows than this is read as a picture, so its cells stay nearly square. */
enum { MANY_ROWS = 20, SQUARE_CELL_ASPECT = 3 };

struct matrix_state {
    enum measure measure;
    int sender, receiver; /* the current cell */
    bool has_chosen_pair; /* until then the hottest is current */

    unsigned window_generation; /* that the matrix counts */
    struct matrix matrix;
    struct heat_map map;
    int largest_size; /* that the map was allowed */

    struct box first_cell; /* the top left one */
};

static void release(void *own)
{
    struct matrix_state *state = own;
    matrix_free(&state->matrix);
    memory_free(state->map.cells);
    state->map.cells = NULL;
}

static void find_hottest(struct matrix_state *state)
{
    const struct heat_map *map = &state->map;
    for (int cell = map->size * map->size; cell-- > 0;) {
        if (pair_amount(&map->cells[cell], state->measure) == map->most[state->measure] &&
            map->cells[cell].messages > 0) {
            state->sender = cell / map->size;
            state->receiver = cell % map->size;
        }
    }
}

/* The part of the body that is left for the cells. */
static struct box map_area(const struct layout *layout)
{
    struct box body = layout_body(layout);
    return (struct box){LABELS_WIDTH, body.y + TITLE_LINES, body.width - LABELS_WIDTH - SCALE_WIDTH,
                        body.height - TITLE_LINES};
}

static bool update(struct pane *pane)
{
    struct matrix_state *state = panel_state(pane);
    struct box area = map_area(&pane->layout);
    int largest_size = MIN(area.height, area.width / NARROWEST_CELL);
    if (!analysis_cache_need_window(pane))
        return false;
    if (state->window_generation != pane->analyses.window_generation) {
        release(state);
        struct watch watch = watch_start(pane->document->progress, "Adding up", 1);
        state->matrix =
            matrix_make(pane->document->run->analysis.waits, pane->analyses.window, &watch);
        if (!analysis_cache_unless_stopped(pane, !watch.is_stopped))
            return false;
        state->window_generation = pane->analyses.window_generation;
    }
    if (!state->map.cells || state->largest_size != largest_size) {
        memory_free(state->map.cells);
        state->map = matrix_bin(&state->matrix, largest_size);
        state->largest_size = largest_size;
    }
    if (!state->has_chosen_pair)
        find_hottest(state);
    return true;
}

static void move_by(struct matrix_state *state, int lines, int columns)
{
    state->sender = CLAMP(state->sender + lines, 0, state->map.size - 1);
    state->receiver = CLAMP(state->receiver + columns, 0, state->map.size - 1);
    state->has_chosen_pair |= lines != 0 || columns != 0;
}

static void move(struct pane *pane, int lines)
{
    move_by(panel_state(pane), lines, 0);
}

static void move_across(struct pane *pane, int columns)
{
    move_by(panel_state(pane), 0, columns);
}

static bool pick(struct pane *pane, int item)
{
    struct matrix_state *state = panel_state(pane);
    int size = MAX(state->map.size, 1);
    bool again = item == state->sender * size + state->receiver;
    move_by(state, item / size - state->sender, item % size - state->receiver);
    return again;
}

static void next_measure(struct pane *pane, int unused)
{
    (void)unused;
    struct matrix_state *state = panel_state(pane);
    state->measure = (state->measure + 1) % MEASURES;
}

static const struct container *lane_at(const struct matrix *matrix, const struct trace *trace,
                                       size_t place)
{
    return trace_container(trace, matrix->lanes.at[place]);
}

/* "0-3,7". False if some lane has no rank. */
static bool add_ranks(struct buffer *list, const struct matrix *matrix, const struct trace *trace,
                      struct index_range lanes)
{
    for (size_t first = lanes.first, last = first; first < lanes.last; first = ++last) {
        while (last + 1 < lanes.last && (int64_t)lane_at(matrix, trace, last + 1)->rank -
                                                lane_at(matrix, trace, last)->rank ==
                                            1)
            last++;
        if (lane_at(matrix, trace, first)->rank == NO_RANK)
            return false;
        buffer_printf(list, "%s%d", list->length > 0 ? "," : "",
                      lane_at(matrix, trace, first)->rank);
        if (last > first)
            buffer_printf(list, "-%d", lane_at(matrix, trace, last)->rank);
    }
    return true;
}

static void add_names(struct buffer *list, const struct matrix *matrix, const struct trace *trace,
                      struct index_range lanes)
{
    for (size_t place = lanes.first; place < lanes.last; place++) {
        buffer_add_text(list, list->length > 0 ? "|^" : "^");
        filter_add_literal(list, lane_at(matrix, trace, place)->label);
        buffer_add_byte(list, '$');
    }
}

static void filter_to_pair(struct pane *pane, int unused)
{
    (void)unused;
    const struct matrix_state *state = panel_state(pane);
    const struct matrix *matrix = &state->matrix;
    if (state->map.size == 0)
        return;
    struct index_range first =
        heat_map_lanes(&state->map, matrix, MIN(state->sender, state->receiver));
    struct index_range second =
        heat_map_lanes(&state->map, matrix, MAX(state->sender, state->receiver));
    second.first = MAX(second.first, first.last);
    struct buffer list = {0};
    struct buffer terms = {0};
    if (add_ranks(&list, matrix, pane->trace, first) &&
        add_ranks(&list, matrix, pane->trace, second)) {
        filter_add_term(&terms, "rank", buffer_text(&list));
        filter_add_term(&terms, "peer", buffer_text(&list));
    } else {
        buffer_clear(&list);
        add_names(&list, matrix, pane->trace, first);
        add_names(&list, matrix, pane->trace, second);
        filter_add_term(&terms, "container", buffer_text(&list));
    }
    narrow_filter(pane, buffer_text(&terms));
    buffer_free(&list);
    buffer_free(&terms);
}

static void prepare(struct pane *pane)
{
    struct matrix_state *state = panel_state(pane);
    struct box cell = map_area(&pane->layout);
    int size = MAX(state->map.size, 1);
    cell.height = CLAMP(cell.height / size, 1, TALLEST_CELL);
    cell.width = MIN(cell.width / size, WIDEST_CELL);
    if (size > MANY_ROWS)
        cell.width = MIN(cell.width, SQUARE_CELL_ASPECT * cell.height);
    state->first_cell = cell;
}

enum label_style {
    LABEL_OF_COLUMN, /* only the first rank: "0" */
    LABEL_OF_ROW,    /* "0–15" */
    LABEL_IN_FULL,   /* "ranks 0–15", or the name of a single lane */
};

static struct index_range lanes_of_bin(const struct matrix_state *state, int bin)
{
    return heat_map_lanes(&state->map, &state->matrix, bin);
}

/* Lanes without ranks go by the name of the first one. */
static const char *bin_label(struct surface *surface, const struct matrix_state *state, int bin,
                             enum label_style style)
{
    struct index_range lanes = lanes_of_bin(state, bin);
    const struct container *first = lane_at(&state->matrix, surface->trace, lanes.first);
    const struct container *last = lane_at(&state->matrix, surface->trace, lanes.last - 1);
    if (first->rank == NO_RANK || (style == LABEL_IN_FULL && first == last))
        return surface_text(surface, "%s%s", first->label, first == last ? "" : "…");
    if (style == LABEL_OF_COLUMN || last->rank <= first->rank)
        return surface_text(surface, "%d", first->rank);
    return surface_text(surface, "%s%d–%d", style == LABEL_IN_FULL ? "ranks " : "", first->rank,
                        last->rank);
}

/* Every so many columns have a label. The last one has the highest rank, and so the longest. */
static int columns_per_label(const struct surface *surface, const struct matrix_state *state)
{
    const struct container *lane =
        lane_at(&state->matrix, surface->trace, lanes_of_bin(state, state->map.size - 1).first);
    int widest = lane->rank == NO_RANK ? (int)strlen(lane->label)
                                       : (int)strlen(decimal_format(lane->rank, 0, 0).text);
    return (int)ceil_divide(MIN(widest + 1, WIDEST_CELL), state->first_cell.width);
}

static void paint_labels(struct surface *surface, const struct matrix_state *state)
{
    const struct theme *theme = surface->theme;
    struct box cell = state->first_cell;
    int step = columns_per_label(surface, state);
    for (int bin = 0; bin < state->map.size; bin++) {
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
               "receiver", theme->quiet);
}

static struct swatch heat_swatch(const struct theme *theme, int level)
{
    color paper = theme->heat[level].paper;
    return (struct swatch){{color_ink_on(paper), paper, 0}, theme->heat[level].fill};
}

static struct number_text amount_text(const struct matrix_state *state, double amount)
{
    return quantity_format(measure_quantity(state->measure), amount);
}

/* Figures appear only if the largest fits, so that a cell without one never looks like less. */
static void write_amount(struct surface *surface, const struct matrix_state *state, struct box line,
                         double amount, struct pen pen)
{
    struct number_text figure = amount_text(state, amount);
    int width = (int)strlen(figure.text);
    int largest = (int)strlen(amount_text(state, state->map.most[state->measure]).text);
    if (line.width <= NARROWEST_CELL || MAX(width, largest) >= line.width)
        return;
    line.x += (line.width - width) / 2;
    grid_write(surface->grid, &line, figure.text, pen);
}

static void paint_cell(struct surface *surface, const struct matrix_state *state, int sender,
                       int receiver)
{
    const struct theme *theme = surface->theme;
    int item = sender * state->map.size + receiver;
    double amount = pair_amount(&state->map.cells[item], state->measure);
    struct box box = state->first_cell;
    box.x += receiver * box.width;
    box.y += sender * box.height;
    struct swatch swatch = {theme->faint, ' '};
    if (amount > 0) {
        int level = (int)ceil(amount / state->map.most[state->measure] * HEAT_LEVELS) - 1;
        swatch = heat_swatch(theme, CLAMP(level, 0, HEAT_LEVELS - 1));
    }
    grid_fill(surface->grid, box, swatch.fill, swatch.pen);
    surface_add_target(surface, box, item);
    int y = box.y + (box.height - 1) / 2;
    if (amount > 0)
        write_amount(surface, state, (struct box){box.x, y, box.width, 1}, amount, swatch.pen);
    else
        grid_put(surface->grid, box.x + (box.width - 1) / 2, y, theme->glyphs->gap, swatch.pen);
    if (sender == state->sender && receiver == state->receiver) {
        struct pen pen = amount > 0 && theme->colors > 0
                             ? (struct pen){swatch.pen.ink, swatch.pen.paper, BOLD}
                             : theme->cursor;
        grid_put(surface->grid, box.x, y, '[', pen);
        grid_put(surface->grid, box.x + box.width - 1, y, ']', pen);
    }
}

static void paint_scale(struct surface *surface, const struct matrix_state *state)
{
    struct box cell = state->first_cell;
    double most = state->map.most[state->measure];
    struct box line = {cell.x + state->map.size * cell.width + 2, cell.y - 1, SCALE_WIDTH - 2, 1};
    grid_write(surface->grid, &(struct box){line.x, line.y++, line.width, 1},
               measure_name(state->measure), surface->theme->title);
    for (int level = HEAT_LEVELS; level-- > 0 && most > 0 && line.y < surface->layout->detail;) {
        double top = floor(most * (level + 1) / HEAT_LEVELS);
        struct swatch swatch = heat_swatch(surface->theme, level);
        if (top == floor(most * level / HEAT_LEVELS))
            continue; /* no whole number falls in it */
        grid_fill(surface->grid, (struct box){line.x, line.y, 2, 1}, swatch.fill, swatch.pen);
        grid_write_short(surface->grid, &(struct box){line.x + 3, line.y++, line.width - 3, 1},
                         surface_text(surface, "≤ %s", amount_text(state, top).text), PLAIN_PEN);
    }
    if (most <= 0)
        grid_write(surface->grid, &line,
                   state->measure == MEASURE_BYTES      ? "none recorded"
                   : state->measure >= MEASURE_TRANSFER ? "none measured"
                                                        : "none",
                   surface->theme->quiet);
}

static void write_pair(struct surface *surface, const struct matrix_state *state)
{
    const struct pair *pair = &state->map.cells[state->sender * state->map.size + state->receiver];
    struct box line = surface_line(surface, surface->layout->detail);
    struct buffer ends = {0};
    buffer_printf(&ends, "%s → ", bin_label(surface, state, state->sender, LABEL_IN_FULL));
    buffer_add_text(&ends, bin_label(surface, state, state->receiver, LABEL_IN_FULL));
    grid_write_short(surface->grid, &line, buffer_text(&ends), surface->theme->accent);
    buffer_free(&ends);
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

static void paint(struct surface *surface, const void *own)
{
    const struct matrix_state *state = own;
    struct box body = layout_body(surface->layout);
    int size = state->map.size;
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

// clang-format off
static const struct action actions[] = {
    {.keys = {K_ENTER}, .help = "Filter to the pair", .run = filter_to_pair,
     .hint = {.text = "filter to pair"}},
    {.keys = {'b'}, .help = "Next measure, such as bytes", .run = next_measure,
     .hint = {.text = "other measure"}},
    {.keys = {K_LEFT, 'h'}, .help = "Pick a receiver", .run = move_across, .argument = -1},
    {.keys = {K_RIGHT, 'l'}, .is_counterpart = true, .run = move_across, .argument = 1},
};
// clang-format on

const struct panel matrix_panel = {
    .title = "Matrix",
    .scope = SCOPE_WINDOW,
    .actions = ACTION_TABLE(actions),
    .applies = panel_is_alone,
    .state_size = sizeof(struct matrix_state),
    .release = release,
    .update = update,
    .prepare = prepare,
    .paint = paint,
    .move = move,
    .pick = pick,
};
