/* The profile's table, with a bar for each row. */
#include "ui/paint/painters.h"

#include <math.h>

enum { WIDEST_NAME = 32, WIDEST_BAR = 60, MOST_COLUMNS = 16 };

struct plan {
    int name_width, bar_width;
    int widths[MOST_COLUMNS]; /* 0 for a column that is left out */
    double longest_bar;       /* the time that fills one */
};

static const char *name_of(const struct surface *surface, const struct profile_row *row)
{
    return surface->view->panels.axis == PROFILE_BY_RANK
               ? trace_container(surface->trace, row->id)->label
               : trace_value(surface->trace, row->id)->short_name;
}

static int width_of(const struct surface *surface, const struct profile_column *column)
{
    const profile_rows *rows = &surface->view->analyses.profile;
    double most = 0;
    ARRAY_EACH (row, *rows)
        most = fmax(most, column->figure(row));
    int figure = column->quantity == QUANTITY_TIME
                     ? (int)strlen("1.000 ms")
                     : (int)strlen(quantity_format(column->quantity, most).text);
    return MAX(figure, (int)strlen(column->key)) + 2;
}

static bool is_unknown(const struct surface *surface, const struct profile_column *column)
{
    const profile_rows *rows = &surface->view->analyses.profile;
    return rows->count > 0 && isnan(column->figure(rows->at));
}

/* The sorted column first, then the others by importance while they fit. */
static void choose_columns(const struct surface *surface, struct plan *plan, int room)
{
    int narrowest_bar = MIN(surface->view->panels.axis == PROFILE_BY_RANK ? 20 : 10, room / 3);
    room -= narrowest_bar;
    const struct panels *panels = &surface->view->panels;
    struct profile_columns columns = profile_columns();
    for (int wanted = MOST_COLUMNS; wanted > 0; wanted--) {
        ARRAY_EACH (column, columns) {
            int importance =
                column == panels->sorted_by ? MOST_COLUMNS : column->importance[panels->axis];
            if (importance != wanted || is_unknown(surface, column) ||
                width_of(surface, column) > room)
                continue;
            room -= plan->widths[column - columns.at] = width_of(surface, column);
        }
    }
    plan->bar_width = MIN(narrowest_bar + room, WIDEST_BAR);
}

static bool splits_by_mpi(const struct surface *surface)
{
    return surface->view->panels.axis == PROFILE_BY_RANK &&
           surface->view->analyses.waits->ranks.count > 0;
}

static struct plan make_plan(const struct surface *surface)
{
    struct plan plan = {.name_width = (int)strlen("operation")};
    int width = surface->layout->width - 2;
    ARRAY_EACH (row, surface->view->analyses.profile) {
        plan.name_width =
            MAX(plan.name_width, grid_text_width(surface->grid, name_of(surface, row)));
        plan.longest_bar = fmax(plan.longest_bar,
                                splits_by_mpi(surface) ? row->computing + row->in_mpi : row->own);
    }
    plan.name_width = MIN(plan.name_width, MIN(WIDEST_NAME, width / 4)) + 1;
    choose_columns(surface, &plan, width - plan.name_width);
    return plan;
}

/* Paints the part of a bar that lies between two times. */
static void paint_part(struct surface *surface, const struct plan *plan, struct box bar,
                       double from, double to, struct swatch swatch)
{
    double scale = plan->longest_bar > 0 ? bar.width / plan->longest_bar : 0;
    int first = (int)lround(from * scale);
    int last = (int)lround(fmin(to * scale, bar.width));
    grid_fill(surface->grid, (struct box){bar.x + first, bar.y, last - first, 1}, swatch.fill,
              swatch.pen);
}

static void paint_bar(struct surface *surface, const struct plan *plan,
                      const struct profile_row *row, struct box bar)
{
    if (surface->view->panels.axis == PROFILE_BY_OPERATION) {
        struct swatch swatch = surface->view->swatches[row->id];
        grid_put(surface->grid, bar.x, bar.y, surface->theme->glyphs->tick,
                 (struct pen){swatch.pen.paper, SAME_COLOR, 0});
        paint_part(surface, plan, bar, 0, row->own, swatch);
        paint_part(surface, plan, bar, fmax(0, row->own - row->waiting), row->own,
                   palette_waiting(surface->theme, swatch));
        return;
    }
    struct swatch in_mpi = {{DEFAULT_COLOR, surface->theme->chart.ink, 0},
                            surface->theme->colors > 0 ? ' ' : 'M'};
    if (!splits_by_mpi(surface)) {
        paint_part(surface, plan, bar, 0, row->own, in_mpi);
        return;
    }
    double all = row->computing + row->in_mpi;
    paint_part(surface, plan, bar, 0, row->computing, palette_computing(surface->theme));
    paint_part(surface, plan, bar, row->computing, all, in_mpi);
    paint_part(surface, plan, bar, all - row->waiting, all,
               palette_waiting(surface->theme, in_mpi));
}

/* A NULL row gives the titles. */
static void paint_row(struct surface *surface, const struct plan *plan,
                      const struct profile_row *row, int y, struct pen pen)
{
    const struct panels *panels = &surface->view->panels;
    struct profile_columns columns = profile_columns();
    bool by_rank = panels->axis == PROFILE_BY_RANK;
    struct box line = surface_line(surface, y);
    struct box bar = {line.x + plan->name_width, y, plan->bar_width, 1};
    grid_write_short(surface->grid, &(struct box){line.x, y, plan->name_width - 1, 1},
                     row       ? name_of(surface, row)
                     : by_rank ? "rank"
                               : "operation",
                     pen);
    int x = bar.x + bar.width;
    if (row)
        paint_bar(surface, plan, row, bar);
    else
        grid_write_short(surface->grid, &bar,
                         splits_by_mpi(surface) ? "computing, MPI" : "own time",
                         surface->theme->quiet);
    ARRAY_EACH (column, columns) {
        struct box cell = {x, y, plan->widths[column - columns.at], 1};
        bool sorts = !row && column == panels->sorted_by;
        x += cell.width;
        surface_text(surface, "%s%s", sorts ? "▾" : "",
                     row ? quantity_format(column->quantity, column->figure(row)).text
                         : column->key);
        grid_write_right(surface->grid, &cell,
                         row && column->figure(row) == 0 ? "0" : buffer_text(&surface->text),
                         sorts ? surface->theme->accent : pen);
    }
}

void paint_profile(struct surface *surface)
{
    const profile_rows *rows = &surface->view->analyses.profile;
    struct list_place *place = &surface->view->panels.profile;
    struct box body = layout_body(surface->layout);
    int count = (int)rows->count;
    if (count == 0) {
        surface_paragraph(surface, (struct box){1, body.y + 1, body.width - 2, 2},
                          "There is no state in this window under this filter.", PLAIN_PEN);
        return;
    }
    int below = body.height >= 12 ? CLAMP(body.height - count - 2, 6, 14) : 0;
    int height = body.height - 1 - below;
    struct plan plan = make_plan(surface);
    place->top = CLAMP(place->top, place->current - height + 1, place->current);
    place->top = CLAMP(place->top, 0, count - height);
    paint_row(surface, &plan, NULL, body.y, surface->theme->title);
    for (int item = place->top; item < MIN(count, place->top + height); item++) {
        int y = body.y + 1 + item - place->top;
        surface_add_target(surface, (struct box){0, y, body.width, 1}, item);
        paint_row(surface, &plan, &rows->at[item], y,
                  item == place->current ? surface_highlight(surface, y, 1) : PLAIN_PEN);
    }
    int y = body.y + 1 + MIN(height, count + 1);
    if (below > 0)
        paint_histogram(surface, &rows->at[place->current],
                        (struct box){0, y, body.width, below + 1});
    struct box corner = surface_line(surface, below > 0 ? y : surface->layout->detail);
    if (count > height)
        grid_write_right(surface->grid, &corner,
                         surface_text(surface, " row %d of %d ", place->current + 1, count),
                         surface->theme->quiet);
}
