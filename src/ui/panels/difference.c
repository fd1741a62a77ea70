/* A heat map of which ranks changed in which iterations. */
#include "analysis/compare/difference.h"
#include "base/quantity.h"
#include "ui/control/jump.h"
#include "ui/panels/panel.h"
#include "ui/state/pair.h"

#include <math.h>

enum { LABELS_WIDTH = 12, THICKEST_ROW = 3 };

struct difference_state {
    enum difference_measure measure;
    unsigned generation; /* of the comparison that the map is from, or 0 */
    struct box area;     /* that the map was made for */
    struct difference_map map;
    int row, column;
};

static void release(void *own)
{
    difference_map_free(&((struct difference_state *)own)->map);
}

/* Between the axis and the scale. */
static struct box map_area(const struct layout *layout)
{
    struct box body = layout_body(layout);
    return (struct box){LABELS_WIDTH, body.y + 1, body.width - LABELS_WIDTH - 1, body.height - 2};
}

/* It opens on the largest change. */
static bool update(struct pane *pane)
{
    struct difference_state *state = panel_state(pane);
    const struct comparison *comparison = pair_need_comparison(pane->pair);
    struct box area = map_area(&pane->layout);
    if (!comparison || (state->generation == pane->pair->generation &&
                        area.width == state->area.width && area.height == state->area.height))
        return comparison != NULL;
    release(state);
    state->map = difference_map_make(comparison, state->measure, area.width, area.height);
    state->generation = pane->pair->generation;
    state->area = area;
    state->row = state->map.largest / MAX(state->map.width, 1);
    state->column = state->map.largest % MAX(state->map.width, 1);
    return true;
}

static void move(struct pane *pane, int lines)
{
    struct difference_state *state = panel_state(pane);
    state->row = CLAMP(state->row + lines, 0, state->map.height - 1);
}

static void move_across(struct pane *pane, int columns)
{
    struct difference_state *state = panel_state(pane);
    state->column = CLAMP(state->column + columns, 0, state->map.width - 1);
}

static bool pick(struct pane *pane, int item)
{
    struct difference_state *state = panel_state(pane);
    int width = MAX(state->map.width, 1);
    bool again = item == state->row * width + state->column;
    move(pane, item / width - state->row);
    move_across(pane, item % width - state->column);
    return again;
}

static void next_measure(struct pane *pane, int unused)
{
    (void)unused;
    struct difference_state *state = panel_state(pane);
    state->measure = (state->measure + 1) % DIFFERENCE_MEASURES;
    state->generation = 0;
}

static const struct difference_cell *current_cell(const struct difference_state *state)
{
    return &state->map.cells[state->row * state->map.width + state->column];
}

static void zoom(struct pane *pane, int unused)
{
    (void)unused;
    const struct difference_state *state = panel_state(pane);
    if (state->map.height == 0)
        return;
    uint32_t lane = current_cell(state)->lanes[pair_run_of(pane)];
    struct span span =
        difference_map_span(&state->map, pane->analyses.diagnosis, lane, state->column);
    if (state->map.by_iteration)
        pane->pair->tie = TIE_ITERATION;
    jump_and_zoom(pane, (struct trace_location){lane, span, NO_STATE}, span);
}

static struct box cell_box(const struct difference_state *state, int row, int column)
{
    struct box area = state->area;
    int thickness = CLAMP(area.height / state->map.height, 1, THICKEST_ROW);
    int left = column * area.width / state->map.width;
    return (struct box){area.x + left, area.y + row * thickness,
                        (column + 1) * area.width / state->map.width - left, thickness};
}

static void paint_cell(struct surface *surface, const struct difference_state *state, int row,
                       int column)
{
    int item = row * state->map.width + column;
    double share = difference_of(&state->map.cells[item]) / state->map.scale;
    struct swatch swatch = palette_change(surface->theme, share);
    struct box box = cell_box(state, row, column);
    grid_fill(surface->grid, box, swatch.fill, swatch.pen);
    surface_add_target(surface, box, item);
    swatch.pen.style = surface->theme->colors > 0 ? BOLD : REVERSE;
    if (row == state->row && column == state->column)
        grid_put(surface->grid, box.x + box.width / 2, box.y + box.height / 2,
                 surface->theme->glyphs->cross, swatch.pen);
}

static int32_t current_rank(const struct surface *surface, const struct difference_state *state)
{
    return trace_container(surface->trace, current_cell(state)->lanes[pair_run_of(surface->pane)])
        ->rank;
}

static void paint_steps(struct surface *surface, const struct difference_state *state)
{
    enum { LABEL_SPACING = 8, PERCENT = 100 };
    struct box area = state->area;
    int64_t steps = state->map.by_iteration ? (int64_t)state->map.steps : PERCENT;
    int64_t stride = 1;
    if (state->map.by_iteration) {
        area.x = cell_box(state, 0, 1).x;
        area.width = cell_box(state, 0, state->map.width - 1).x - area.x;
    }
    for (int i = 1; stride * area.width < steps * LABEL_SPACING; i++)
        stride = time_round_step(i);
    grid_write_right(surface->grid, &(struct box){1, area.y - 1, LABELS_WIDTH - 2, 1},
                     state->map.by_iteration ? "iteration" : "% of run", surface->theme->quiet);
    for (int64_t step = 0; step < steps; step += stride) {
        int x = area.x + (int)(step * area.width / steps);
        if (grid_text_width(surface->grid,
                            surface_text(surface, "%lc%lld", surface->theme->glyphs->boundary,
                                         (long long)step)) <= surface->layout->width - x)
            grid_write(surface->grid, &(struct box){x, area.y - 1, LABEL_SPACING, 1},
                       buffer_text(&surface->text), surface->theme->quiet);
    }
}

static void paint_labels(struct surface *surface, const struct difference_state *state)
{
    const struct difference_map *map = &state->map;
    for (int row = 0; row < map->height; row++) {
        struct box box = cell_box(state, row, 0);
        bool is_current = row == state->row;
        grid_write_short(
            surface->grid, &(struct box){0, box.y + box.height / 2, LABELS_WIDTH - 1, 1},
            surface_text(surface, "%c" RANK_PREFIX "%d", is_current ? '>' : ' ',
                         is_current ? current_rank(surface, state) : map->first_ranks[row]),
            is_current         ? surface->theme->accent
            : map->per_row > 1 ? surface->theme->quiet
                               : PLAIN_PEN);
    }
}

static const char *measure_word(const struct difference_state *state)
{
    return state->measure == DIFFERENCE_WAITING ? "waiting" : "computing";
}

static void paint_scale(struct surface *surface, const struct difference_state *state)
{
    struct box line = surface_line(surface, surface->layout->detail - 1);
    struct number_text most = quantity_format(QUANTITY_TIME, state->map.scale);
    grid_write(surface->grid, &line, surface_text(surface, "B's %s", measure_word(state)),
               surface->theme->title);
    grid_write(surface->grid, &line, surface_text(surface, "  %s less ", most.text), PLAIN_PEN);
    for (int level = 0; level < CHANGE_LEVELS; level++) {
        struct swatch swatch =
            palette_change(surface->theme, (2.0 * level + 1) / CHANGE_LEVELS - 1);
        grid_write(surface->grid, &line, surface_text(surface, "%lc%lc", swatch.fill, swatch.fill),
                   swatch.pen);
    }
    grid_write(surface->grid, &line, surface_text(surface, " %s more  ", most.text), PLAIN_PEN);
    if (state->map.per_row > 1)
        grid_write_right(surface->grid, &line,
                         surface_text(surface, "%zu ranks a row", state->map.per_row),
                         surface->theme->quiet);
}

static void paint_details(struct surface *surface, const struct difference_state *state)
{
    const struct difference_cell *cell = current_cell(state);
    bool is_edge = difference_map_is_edge(&state->map, state->column);
    struct index_range steps =
        is_edge ? (struct index_range){0} : difference_map_steps(&state->map, state->column);
    struct box line = surface_line(surface, surface->layout->detail);
    grid_write(surface->grid, &line,
               surface_text(surface, RANK_PREFIX "%d", current_rank(surface, state)),
               surface->theme->accent);
    if (is_edge)
        surface_text(surface,
                     state->column == 0 ? "  before the iterations" : "  after the iterations");
    else if (!state->map.by_iteration)
        surface_text(surface, "  at %zu%% of each run", 100 * steps.first / state->map.steps);
    else if (steps.last - steps.first == 1)
        surface_text(surface, "  iteration %zu", steps.first);
    else
        surface_text(surface, "  each of iterations %zu-%zu", steps.first, steps.last - 1);
    buffer_printf(&surface->text, "  %s → %s (%s)",
                  quantity_format(QUANTITY_TIME, cell->times[RUN_A]).text,
                  quantity_format(QUANTITY_TIME, cell->times[RUN_B]).text,
                  quantity_format_change(QUANTITY_TIME, difference_of(cell)).text);
    grid_write_short(surface->grid, &line, buffer_text(&surface->text), PLAIN_PEN);
}

static void paint(struct surface *surface, const void *own)
{
    const struct difference_state *state = own;
    if (state->map.height == 0) {
        surface_write_centred(surface, surface->layout->height / 2,
                              "The runs have no rank in common.", surface->theme->title);
        return;
    }
    for (int item = 0; item < state->map.width * state->map.height; item++)
        paint_cell(surface, state, item / state->map.width, item % state->map.width);
    paint_steps(surface, state);
    paint_labels(surface, state);
    paint_scale(surface, state);
    paint_details(surface, state);
}

static const char *choice(const void *own, uint32_t key)
{
    const struct difference_state *state = own;
    return key == 'b' ? measure_word(state) : NULL;
}

// clang-format off
static const struct action actions[] = {
    {.keys = {K_ENTER}, .help = "Zoom both runs to the cell", .run = zoom, .hint = {.text = "zoom"}},
    {.keys = {'b'}, .help = "Computing or waiting", .run = next_measure,
     .hint = {.text = "computing or waiting"}},
    {.keys = {K_LEFT, 'h'}, .help = "Pick a column", .run = move_across, .argument = -1},
    {.keys = {K_RIGHT, 'l'}, .is_counterpart = true, .run = move_across, .argument = 1},
};
// clang-format on

const struct panel difference_panel = {
    .title = "Difference",
    .scope = SCOPE_FILTER,
    .actions = ACTION_TABLE(actions),
    .applies = panel_is_paired,
    .state_size = sizeof(struct difference_state),
    .release = release,
    .update = update,
    .paint = paint,
    .move = move,
    .pick = pick,
    .choice = choice,
};
