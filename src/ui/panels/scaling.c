/* A scaling study: its verdict, its two plots, and its table. */
#include "analysis/scaling/plot.h"
#include "ui/paint/painters.h"
#include "ui/paint/strokes.h"
#include "ui/panels/panel.h"

#include <math.h>

enum {
    WIDEST_TEXT = 140,
    LOWEST_PLOT = 7,
    TALLEST_PLOT = 26,
    WIDEST_PLOT = 70,
    FEWEST_TABLE_LINES = 5
};
enum {
    TICK_WIDTH = 6,
    LABEL_WIDTH = 7,
    FIGURE_WIDTH = 10,
    NARROWEST_TITLE = 20,
    WIDEST_TITLE = 70
};

struct scaling_state {
    int top;       /* the first line of the table on screen */
    int first_run; /* the first column, where not all fit */
    struct box verdict, plots, table;
};

static bool applies(const struct pane *pane)
{
    return pane->document->study != NULL;
}

static bool has_heading(const struct study *study, const struct study_row *row)
{
    return row > study->rows.at && row->section != row[-1].section;
}

static int line_count(const struct study *study)
{
    int count = 0;
    ARRAY_EACH (row, study->rows)
        count += 1 + has_heading(study, row);
    return count;
}

/* The excess has a column too. */
static int runs_shown(const struct study *study, int width)
{
    return CLAMP((width - NARROWEST_TITLE) / FIGURE_WIDTH - 1, 1, (int)study->runs.count);
}

static void prepare(struct pane *pane)
{
    struct scaling_state *state = panel_state(pane);
    const struct study *study = pane->document->study;
    struct grid ruler = theme_ruler(pane->theme);
    struct box body = layout_body(&pane->layout);
    int width = MAX(MIN(body.width - 2, WIDEST_TEXT), 1);
    int words = MIN(grid_text_height(&ruler, buffer_text(&study->verdict), width), body.height);
    int rest = body.height - words;
    int plots = rest < LOWEST_PLOT + FEWEST_TABLE_LINES
                    ? 0
                    : CLAMP(rest - line_count(study) - 1, LOWEST_PLOT, TALLEST_PLOT);
    state->verdict = (struct box){1, body.y, width, words};
    state->plots = (struct box){1, body.y + words, body.width - 2, plots};
    state->table = (struct box){1, body.y + words + plots, body.width - 2, rest - plots};
    state->top = CLAMP(state->top, 0, MAX(line_count(study) - state->table.height + 1, 0));
    state->first_run =
        CLAMP(state->first_run, 0, (int)study->runs.count - runs_shown(study, state->table.width));
}

static struct point place_in(struct box area, double x, double height)
{
    return (struct point){0.5 + x * (area.width - 1), 0.5 + (1 - height) * (area.height - 1)};
}

static void paint_curve(struct surface *surface, const struct study_plot *plot, struct box area,
                        bool is_ideal)
{
    struct strokes strokes = strokes_new(area);
    struct pen pen = is_ideal ? surface->theme->quiet : surface->theme->chart;
    struct point last = {NAN, NAN};
    for (size_t run = 0; run < plot->study->runs.count; run++) {
        struct plot_point point = study_plot_point(plot, run);
        struct point own = place_in(area, point.x, is_ideal ? point.ideal : point.measured);
        if (!isnan(last.y + own.y))
            strokes_diagonal(&strokes, last, own);
        last = own;
    }
    for (int y = 0; y < area.height; y++) {
        for (int x = 0; x < area.width; x++) {
            uint32_t glyph = strokes_glyph(&strokes, surface->theme->glyphs, x, y);
            if (glyph != 0)
                grid_put(surface->grid, area.x + x, area.y + y,
                         surface->theme->glyph_set == GLYPHS_BRAILLE ? glyph : '.', pen);
        }
    }
    strokes_free(&strokes);
}

/* The sizes stand in the last line of the box. */
static void paint_speedups(struct surface *surface, const struct study *study, struct box box)
{
    struct study_plot plot = study_plot_of(study);
    struct box area = {box.x + TICK_WIDTH, box.y, box.width - TICK_WIDTH - 4, box.height - 1};
    int free_from = 0;
    for (size_t i = 0; i < plot.tick_count; i++) {
        struct box line = {box.x, area.y + (int)place_in(area, 0, plot.ticks[i].height).y,
                           TICK_WIDTH - 1, 1};
        grid_fill(surface->grid, line, ' ', PLAIN_PEN);
        grid_write_right(surface->grid, &line, plot.ticks[i].label.text, surface->theme->quiet);
    }
    paint_curve(surface, &plot, area, true);
    paint_curve(surface, &plot, area, false);
    for (size_t run = 0; run < study->runs.count; run++) {
        struct plot_point point = study_plot_point(&plot, run);
        struct point at = place_in(area, point.x, point.measured);
        struct number_text label = study_run_label(study, run);
        int length = (int)strlen(label.text);
        struct box below = {area.x + (int)at.x - length / 2, area.y + area.height, length, 1};
        if (!isnan(at.y))
            grid_put(surface->grid, area.x + (int)at.x, area.y + (int)at.y,
                     surface->grid->ascii ? 'o' : U'●', surface->theme->chart);
        if (below.x >= free_from) {
            free_from = below.x + length + 1;
            grid_write(surface->grid, &below, label.text, surface->theme->quiet);
        }
    }
}

/* Of more runs than lines, the smallest and the largest ones are shown. The legend is of the
 * largest. */
static void paint_accounts(struct surface *surface, const struct study *study, struct box box)
{
    int count = MIN((int)study->runs.count, box.height - 1);
    int pitch = (box.height - 1) / count;
    struct box legend = {box.x + LABEL_WIDTH, box.y + box.height - 1, box.width - LABEL_WIDTH, 1};
    int width = box.width - LABEL_WIDTH;
    for (int i = 0; i < count; i++) {
        size_t run = i == 0 ? 0 : study->runs.count - (size_t)(count - i);
        int y = box.y + i * pitch;
        grid_write_right(surface->grid, &(struct box){box.x, y, LABEL_WIDTH - 1, 1},
                         study_run_label(study, run).text, surface->theme->quiet);
        for (enum account_line line = 0; line < LINE_START_UP; line++) {
            int from = (int)lround(measured_share_up_to(&study->runs.at[run], line) * width);
            int to = (int)lround(measured_share_up_to(&study->runs.at[run], line + 1) * width);
            struct swatch swatch = swatch_of_line(surface->theme, line);
            struct box part = {box.x + LABEL_WIDTH + from, y, to - from, MAX(pitch - 1, 1)};
            grid_fill(surface->grid, part, swatch.fill, swatch.pen);
            if (i == count - 1 && line > LINE_COMPUTING && to > from)
                paint_legend_entry(surface, &legend, swatch, line_names[line].title,
                                   study->runs.at[run].lines[line] / study->runs.at[run].focus);
            if ((int)strlen(line_names[line].title) < part.width)
                grid_write(surface->grid, &part,
                           surface_text(surface, " %s", line_names[line].title), swatch.pen);
        }
    }
}

static void paint_plots(struct surface *surface, const struct study *study, struct box box)
{
    int half = MIN(box.width / 2, WIDEST_PLOT);
    if (half < TICK_WIDTH + 2 * LABEL_WIDTH)
        return;
    surface_rule(surface, box.y, study_plot_of(study).title);
    grid_write(surface->grid, &(struct box){box.x + half + LABEL_WIDTH - 1, box.y, half, 1},
               " Where the time went ", surface->theme->title);
    paint_speedups(surface, study, (struct box){box.x, box.y + 1, half, box.height - 1});
    paint_accounts(surface, study,
                   (struct box){box.x + half, box.y + 1, MIN(box.width - half, 2 * WIDEST_PLOT),
                                box.height - 1});
}

/* With no row, it writes the heads of the columns. */
static void paint_row(struct surface *surface, const struct scaling_state *state,
                      const struct study_row *row, int y)
{
    const struct study *study = surface->document->study;
    int shown = runs_shown(study, state->table.width);
    int title = MIN(state->table.width - (shown + 1) * FIGURE_WIDTH, WIDEST_TITLE);
    struct pen pen = !row || row == study->limit.line || row == study->limit.site
                         ? surface->theme->title
                         : PLAIN_PEN;
    struct box line = {state->table.x, y, title, 1};
    if (row)
        grid_write_short(surface->grid, &line, surface_text(surface, " %s", row->title), pen);
    for (int i = 0; i <= shown; i++) {
        size_t run = (size_t)state->first_run + (size_t)i;
        struct number_text text = {""};
        if (i < shown)
            text = row ? study_format(row, run) : study_run_label(study, run);
        else if (!row || !isnan(row->excess))
            text = row ? quantity_format_change(QUANTITY_TIME, row->excess)
                       : (struct number_text){"excess"};
        grid_write_right(
            surface->grid,
            &(struct box){state->table.x + title + i * FIGURE_WIDTH, y, FIGURE_WIDTH, 1},
            surface_text(surface, " %s", text.text),
            row && i < shown && study_is_poor(row, run) ? surface->theme->error : pen);
    }
}

static void paint_table(struct surface *surface, const struct scaling_state *state)
{
    const struct study *study = surface->document->study;
    struct box table = state->table;
    int y = table.y + 1 - state->top;
    surface_rule(surface, table.y, study_size_title(study));
    paint_row(surface, state, NULL, table.y);
    ARRAY_EACH (row, study->rows) {
        if (has_heading(study, row) && y > table.y && y < table.y + table.height)
            grid_write_short(surface->grid, &(struct box){table.x, y, table.width, 1},
                             section_titles[row->section], surface->theme->accent);
        y += has_heading(study, row);
        if (y > table.y && y < table.y + table.height)
            paint_row(surface, state, row, y);
        y++;
    }
    int below = y - table.y - table.height;
    struct box detail = surface_line(surface, surface->layout->detail);
    grid_write_right(surface->grid, &detail,
                     below > 0 ? surface_text(surface, "  %d more below", below) : "",
                     surface->theme->quiet);
    grid_write_short(surface->grid, &detail, "The other panels show the largest run.",
                     surface->theme->quiet);
}

static void paint(struct surface *surface, const void *own)
{
    const struct scaling_state *state = own;
    const struct study *study = surface->document->study;
    grid_write_paragraph(surface->grid, state->verdict, buffer_text(&study->verdict),
                         surface->theme->title);
    if (state->plots.height > 0)
        paint_plots(surface, study, state->plots);
    if (state->table.height > 0)
        paint_table(surface, state);
}

static void move(struct pane *pane, int lines)
{
    struct scaling_state *state = panel_state(pane);
    int count = line_count(pane->document->study);
    state->top += CLAMP(lines, -count, count);
}

static void shift(struct pane *pane, int runs)
{
    ((struct scaling_state *)panel_state(pane))->first_run += runs;
}

// clang-format off
static const struct action actions[] = {
    {.keys = {K_LEFT, 'h'}, .run = shift, .argument = -1, .help = "Scroll the runs"},
    {.keys = {K_RIGHT, 'l'}, .is_counterpart = true, .run = shift, .argument = 1},
};
// clang-format on

const struct panel scaling_panel = {
    .title = "Scaling",
    .scope = SCOPE_FILE,
    .actions = ACTION_TABLE(actions),
    .applies = applies,
    .state_size = sizeof(struct scaling_state),
    .prepare = prepare,
    .paint = paint,
    .move = move,
};
