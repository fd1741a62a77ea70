/* Under the profile: the current row's durations, and its spread across the ranks. */
#include "ui/paint/painters.h"

enum { LABELS = 8, LABEL_SPACING = 18 };

static void write_spread(struct surface *surface, const struct profile_row *row, int y)
{
    struct box line = surface_line(surface, y);
    if (surface->view->panels.axis == PROFILE_BY_RANK)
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

static void paint_scale(struct surface *surface, const struct histogram *histogram, struct box line)
{
    int steps = MAX(1, line.width / LABEL_SPACING);
    if (histogram->shortest == histogram->longest) {
        line.x += line.width / 2 - 4;
        grid_write(surface->grid, &line, time_format(histogram->longest).text,
                   surface->theme->quiet);
        return;
    }
    for (int step = 0; step < steps; step++) {
        int x = step * line.width / steps;
        grid_write(
            surface->grid, &(struct box){line.x + x, line.y, LABEL_SPACING, 1},
            surface_text(surface, "%lc%s", surface->theme->glyphs->boundary,
                         time_format(histogram_duration(histogram, (double)x / line.width)).text),
            surface->theme->quiet);
    }
    grid_write_right(surface->grid, &line, time_format(histogram->longest).text,
                     surface->theme->quiet);
}

static void paint_columns(struct surface *surface, const struct histogram *histogram,
                          struct box chart, struct pen pen)
{
    int width = chart.width / histogram->buckets;
    uint64_t most = 0;
    for (int i = 0; i < histogram->buckets; i++)
        most = MAX(most, histogram->counts[i]);
    for (int i = 0; i < histogram->buckets; i++)
        for (int x = i * width; x < (i + 1) * width; x++)
            surface_gauge(surface, (struct box){chart.x + x, chart.y, 1, chart.height},
                          (double)histogram->counts[i] / (double)most, pen);
    grid_write_right(surface->grid, &(struct box){0, chart.y, chart.x - 1, 1},
                     decimal_format_count(most).text, surface->theme->quiet);
    grid_write_right(surface->grid, &(struct box){0, chart.y + chart.height - 1, chart.x - 1, 1},
                     "calls", surface->theme->quiet);
    paint_scale(surface, histogram,
                (struct box){chart.x, chart.y + chart.height, width * histogram->buckets, 1});
}

void paint_histogram(struct surface *surface, const struct profile_row *row, struct box area)
{
    bool by_rank = surface->view->panels.axis == PROFILE_BY_RANK;
    struct box chart = {LABELS + 2, area.y + 1, area.width - LABELS - 3, area.height - 3};
    const struct histogram *histogram = analysis_cache_histogram(
        surface->view, row, MIN(chart.width / (chart.width > 120 ? 3 : 2), MOST_BUCKETS));
    struct pen pen = surface->theme->chart;
    if (!by_rank && trace_value(surface->trace, row->id)->role != VALUE_COMPUTING)
        pen.ink = surface->view->swatches[row->id].pen.paper;
    surface_rule(surface, area.y,
                 surface_text(surface, "Durations %s %s%s", by_rank ? "on" : "of",
                              by_rank ? trace_container(surface->trace, row->id)->label
                                      : trace_value(surface->trace, row->id)->name,
                              histogram->logarithmic ? ", on a logarithmic scale" : ""));
    if (row->calls > 0)
        paint_columns(surface, histogram, chart, pen);
    write_spread(surface, row, area.y + area.height - 1);
}
