/* The efficiencies and the waiting of a diagnosis, as gauges. */
#include "ui/paint/painters.h"

#include <math.h>

/* A gauge is a title, a percentage and a bar. */
enum { TITLE_WIDTH = 18, PERCENT_WIDTH = 4, WIDEST_BAR = 30 };
enum { BAR_OFFSET = TITLE_WIDTH + PERCENT_WIDTH + 1, GAUGE_GAP = 2 };

static void paint_gauge(struct surface *surface, struct box line, const char *title, double share,
                        struct pen pen)
{
    grid_write_short(surface->grid, &(struct box){line.x, line.y, TITLE_WIDTH, 1}, title, pen);
    grid_write_right(surface->grid, &(struct box){line.x + TITLE_WIDTH, line.y, PERCENT_WIDTH, 1},
                     isnan(share) ? "?" : decimal_format_percent(share).text, pen);
    struct box bar = {line.x + BAR_OFFSET, line.y,
                      MIN(line.width - BAR_OFFSET - GAUGE_GAP, WIDEST_BAR), 1};
    grid_fill(surface->grid, bar, surface->theme->glyphs->gap, surface->theme->faint);
    bar.width = (int)lround(fmin(fmax(share, 0), 1) * bar.width);
    grid_fill(surface->grid, bar, surface->grid->ascii ? '#' : U'■', surface->theme->chart);
}

static void paint_waiting(struct surface *surface, const struct diagnosis *d, struct box line)
{
    double all = 0;
    struct box top = line;
    for (enum wait_kind kind = 0; kind < MPI_WAIT_KINDS; kind++) {
        line.y++;
        all += d->waited[kind];
        paint_gauge(surface, line, surface_text(surface, "  %s", wait_kind_title(kind)),
                    diagnosis_share(d, diagnosis_waited(d, kind)), PLAIN_PEN);
    }
    paint_gauge(surface, top, "Waiting", diagnosis_share(d, all), surface->theme->title);
}

void paint_efficiency(struct surface *surface, const struct diagnosis *d, int y)
{
    struct box line = surface_line(surface, y + 1);
    bool has_two_columns = line.width >= 2 * (BAR_OFFSET + GAUGE_GAP + 1);
    surface_rule(surface, y, "");
    line.width = MIN(has_two_columns ? line.width / 2 + 1 : line.width,
                     BAR_OFFSET + WIDEST_BAR + 2 * GAUGE_GAP);
    for (int factor = 0; factor < FACTORS && !isnan(d->efficiency[factor]); factor++)
        paint_gauge(surface, (struct box){line.x, line.y + factor, line.width, 1},
                    factor_names[factor].title, d->efficiency[factor],
                    factor == PARALLEL ? surface->theme->title : PLAIN_PEN);
    line.x += line.width;
    if (has_two_columns)
        paint_waiting(surface, d, line);
}
