/* Paints the profile: a table with a bar for each row, and a histogram of the current row. */
#include "ui/panels/profile_state.h"

#include <math.h>

static const char *const axis_titles[PROFILE_AXES] = {[PROFILE_BY_OPERATION] = "operation",
                                                      [PROFILE_BY_RANK] = "rank",
                                                      [PROFILE_BY_PATH] = "call tree",
                                                      [PROFILE_BY_SITE] = "call site"};

/* Paints the part of a bar that lies between two times. */
static void paint_part(struct surface *surface, const struct table_plan *plan, struct box bar,
                       double from, double to, struct swatch swatch)
{
    double scale = plan->longest_bar > 0 ? bar.width / plan->longest_bar : 0;
    int first = (int)lround(from * scale);
    int last = (int)lround(fmin(to * scale, bar.width));
    grid_fill(surface->grid, (struct box){bar.x + first, bar.y, last - first, 1}, swatch.fill,
              swatch.pen);
}

static void paint_bar(struct surface *surface, const struct profile_state *state,
                      const struct profile_row *row, struct box bar)
{
    const struct table_plan *plan = &state->table;
    if (state->axis != PROFILE_BY_RANK) {
        struct swatch swatch = surface->document->swatches[profile_panel_value(state, row)];
        double time = profile_panel_bar_length(state, row);
        double waiting = state->axis == PROFILE_BY_PATH ? time * row->waiting / fmax(row->total, 1)
                                                        : row->waiting;
        grid_put(surface->grid, bar.x, bar.y, surface->theme->glyphs->tick,
                 (struct pen){swatch.pen.paper, SAME_COLOR, 0});
        paint_part(surface, plan, bar, 0, time, swatch);
        paint_part(surface, plan, bar, fmax(0, time - fmax(waiting, 0)), time,
                   palette_waiting(surface->theme, swatch));
        return;
    }
    struct swatch in_mpi = {{DEFAULT_COLOR, surface->theme->chart.ink, 0},
                            surface->theme->colors > 0 ? ' ' : 'M'};
    if (!plan->splits_by_mpi) {
        paint_part(surface, plan, bar, 0, row->own, in_mpi);
        return;
    }
    double all = row->computing + row->in_mpi;
    paint_part(surface, plan, bar, 0, row->computing, palette_computing(surface->theme));
    paint_part(surface, plan, bar, row->computing, all, in_mpi);
    paint_part(surface, plan, bar, all - row->waiting, all,
               palette_waiting(surface->theme, in_mpi));
}

static void paint_titles(struct surface *surface, const struct profile_state *state, int y)
{
    const struct theme *theme = surface->theme;
    const struct table_plan *table = &state->table;
    struct profile_columns columns = profile_columns();
    struct box bar = {1 + table->name_width, y, table->bar_width, 1};
    int x = bar.x + bar.width;
    grid_write_short(surface->grid, &(struct box){1, y, table->name_width - 1, 1},
                     axis_titles[state->axis], theme->title);
    grid_write_short(surface->grid, &bar,
                     table->splits_by_mpi             ? "computing, MPI"
                     : state->axis == PROFILE_BY_PATH ? "with callees"
                                                      : "own time",
                     theme->quiet);
    ARRAY_EACH (column, columns) {
        struct box cell = {x, y, table->widths[column - columns.at], 1};
        bool sorts = column == state->sorted_by;
        x += cell.width;
        grid_write_right(surface->grid, &cell,
                         surface_text(surface, "%s%s", sorts ? "▾" : "", column->key),
                         sorts ? theme->accent : theme->title);
    }
}

static void paint_row(struct surface *surface, const struct profile_state *state, int item, int y)
{
    const struct profile_row *row = &state->profile.rows.at[item];
    const struct table_plan *table = &state->table;
    struct profile_columns columns = profile_columns();
    struct pen pen = item == state->current ? surface_highlight(surface, y, 1) : PLAIN_PEN;
    struct box bar = {1 + table->name_width, y, table->bar_width, 1};
    int x = bar.x + bar.width;
    surface_add_target(surface, (struct box){0, y, surface->layout->width, 1}, item);
    struct box name = {1, y, table->name_width - 1, 1};
    profile_panel_label(&surface->text, state, surface->trace, row);
    if (state->axis == PROFILE_BY_SITE) /* its line comes last */
        paint_name(surface, &name, buffer_text(&surface->text), pen);
    else
        grid_write_short(surface->grid, &name, buffer_text(&surface->text), pen);
    paint_bar(surface, state, row, bar);
    ARRAY_EACH (column, columns) {
        struct box cell = {x, y, table->widths[column - columns.at], 1};
        struct number_text figure = quantity_format(column->quantity, column->figure(row));
        x += cell.width;
        grid_write_right(surface->grid, &cell,
                         isnan(column->figure(row)) ? "?"
                         : column->figure(row) == 0 ? "0"
                                                    : figure.text,
                         pen);
    }
}

static void write_spread(struct surface *surface, const struct profile_state *state,
                         const struct profile_row *row, int y)
{
    struct box line = surface_line(surface, y);
    if (state->axis == PROFILE_BY_RANK)
        surface_text(surface, "Computing %s; in MPI %s, of which waiting %s",
                     quantity_format(QUANTITY_TIME, row->computing).text,
                     quantity_format(QUANTITY_TIME, row->in_mpi).text,
                     quantity_format(QUANTITY_TIME, row->waiting).text);
    else
        surface_text(surface, "Per rank: %s to %s (%s), mean %s. Own time: %s",
                     quantity_format(QUANTITY_TIME, row->lane_least).text,
                     quantity_format(QUANTITY_TIME, row->lane_most).text,
                     trace_container(surface->trace, row->most_on)->label,
                     quantity_format(QUANTITY_TIME, row->lane_mean).text,
                     quantity_format(QUANTITY_TIME, row->own).text);
    grid_write_short(surface->grid, &line, buffer_text(&surface->text), PLAIN_PEN);
}

static void paint_durations(struct surface *surface, const struct profile_state *state)
{
    const struct profile_row *row = &state->profile.rows.at[state->current];
    struct box area = state->histogram_area;
    bool by_rank = state->axis == PROFILE_BY_RANK;
    struct pen pen = surface->theme->chart;
    if (!by_rank &&
        trace_value(surface->trace, profile_panel_value(state, row))->role != VALUE_COMPUTING &&
        trace_value(surface->trace, profile_panel_value(state, row))->role != VALUE_FUNCTION)
        pen.ink = surface->document->swatches[profile_panel_value(state, row)].pen.paper;
    surface_rule(
        surface, area.y,
        surface_text(surface, "Durations %s %s%s", by_rank ? "on" : "of",
                     by_rank ? trace_container(surface->trace, row->id)->label
                             : trace_value(surface->trace, profile_panel_value(state, row))->name,
                     state->histogram.logarithmic ? ", on a logarithmic scale" : ""));
    if (row->calls > 0)
        paint_histogram(surface, &state->histogram, profile_panel_chart(area), pen);
    write_spread(surface, state, row, area.y + area.height - 1);
}

void profile_panel_paint(struct surface *surface, const void *own)
{
    const struct profile_state *state = own;
    struct box body = layout_body(surface->layout);
    int count = (int)state->profile.rows.count;
    if (count == 0) {
        grid_write_paragraph(surface->grid,
                             (struct box){1, body.y + 1, body.width - 2, body.height - 1},
                             "There is no state in this window under this filter.", PLAIN_PEN);
        return;
    }
    paint_titles(surface, state, body.y);
    for (int item = state->top; item < MIN(count, state->top + state->table.height); item++)
        paint_row(surface, state, item, body.y + 1 + item - state->top);
    struct box corner = surface_line(surface, surface->layout->detail);
    if (state->histogram_area.height > 0) {
        paint_durations(surface, state);
        corner.y = state->histogram_area.y;
    }
    if (count > state->table.height)
        grid_write_right(surface->grid, &corner,
                         surface_text(surface, " row %d of %d ", state->current + 1, count),
                         surface->theme->quiet);
}
