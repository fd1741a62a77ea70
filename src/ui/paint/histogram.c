#include "ui/paint/painters.h"

/* Twice the length of a duration, so that each label clearly belongs to the mark at its left. */
enum { LABEL_SPACING = 18 };

static void paint_scale(struct surface *surface, const struct histogram *histogram, struct box line)
{
    int steps = MAX(1, line.width / LABEL_SPACING);
    if (histogram->shortest == histogram->longest) {
        line.x += line.width / 2 - (int)strlen("1.000 ms") / 2;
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

void paint_histogram(struct surface *surface, const struct histogram *histogram, struct box chart,
                     struct pen pen)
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
