/* The pictures of a diagnosis: its account as one bar, and a finding's evidence. */
#include "ui/paint/painters.h"

#include "palette/value_color.h"

#include <math.h>

/* Left of a chart stands its scale, or the names of its ranks. */
enum { SCALE_WIDTH = 9, FIGURE_WIDTH = 9 };

struct swatch swatch_of_line(const struct theme *theme, enum account_line line)
{
    color paper = account_colors[line];
    if (line == LINE_COMPUTING)
        return palette_computing(theme);
    if (theme->colors < ALL_COLORS)
        return (struct swatch){PLAIN_PEN, (uint32_t) "=ISTHFR?"[line]};
    return (struct swatch){{color_ink_on(paper), paper, 0}, ' '};
}

void paint_account(struct surface *surface, const struct account *account, int y)
{
    const double least_share = 0.005;
    struct box bar = surface_line(surface, y);
    struct box legend = surface_line(surface, y + 1);
    double before = 0;
    for (enum account_line line = 0; line < LINE_START_UP; line++) {
        double share = account_share(account, line);
        struct swatch swatch = swatch_of_line(surface->theme, line);
        struct box part = {bar.x + (int)lround(before * bar.width), y, 0, 1};
        before += share;
        part.width = bar.x + (int)lround(fmin(before, 1) * bar.width) - part.x;
        grid_fill(surface->grid, part, swatch.fill, swatch.pen);
        if (grid_text_width(surface->grid, surface_text(surface, " %s ", line_names[line].title)) <=
            part.width)
            grid_write(surface->grid, &part, buffer_text(&surface->text), swatch.pen);
        if (share >= least_share)
            paint_legend_entry(surface, &legend, swatch, line_names[line].title, share);
    }
}

struct rank_chart {
    const struct evidence *evidence;
    const struct finding *finding;
    double longest;
};

static struct pen pen_of(const struct surface *surface, const struct rank_chart *chart,
                         const struct rank_evidence *rank)
{
    return finding_blames(chart->finding, rank->container)
               ? (struct pen){surface->theme->error.ink, DEFAULT_COLOR, 0}
               : surface->theme->chart;
}

static void paint_rows(struct surface *surface, const struct rank_chart *chart, struct box area)
{
    int width = area.width - SCALE_WIDTH - FIGURE_WIDTH;
    int mean = area.x + SCALE_WIDTH +
               MIN((int)(chart->evidence->mean / chart->longest * width), width - 1);
    int pitch = area.height > 2 * (int)chart->evidence->ranks.count ? 2 : 1;
    int y = area.y - 1;
    grid_fill(surface->grid,
              (struct box){mean, area.y, 1, pitch * (int)chart->evidence->ranks.count},
              surface->theme->glyphs->lines[NORTH | SOUTH], surface->theme->title);
    ARRAY_EACH (rank, chart->evidence->ranks) {
        y += pitch;
        paint_name(surface, &(struct box){area.x, y, SCALE_WIDTH - 1, 1},
                   trace_lane_label(surface->trace, rank->container),
                   finding_blames(chart->finding, rank->container) ? surface->theme->error
                                                                   : PLAIN_PEN);
        grid_fill(surface->grid,
                  (struct box){area.x + SCALE_WIDTH, y,
                               (int)lround(fmax(rank->time, 0) / chart->longest * width), 1},
                  surface->grid->ascii ? '#' : U'■', pen_of(surface, chart, rank));
        grid_put(surface->grid, mean, y, surface->theme->glyphs->lines[NORTH | SOUTH],
                 surface->theme->title);
        grid_write_right(surface->grid, &(struct box){area.x, y, area.width, 1},
                         isnan(rank->time) ? "-" : quantity_format(QUANTITY_TIME, rank->time).text,
                         PLAIN_PEN);
    }
    surface_text(surface, "mean %s", quantity_format(QUANTITY_TIME, chart->evidence->mean).text);
    int x = CLAMP(mean - 2, area.x, area.x + area.width - (int)surface->text.length);
    grid_write(surface->grid, &(struct box){x, y + 1, area.width, 1}, buffer_text(&surface->text),
               surface->theme->quiet);
}

static void write_scale(struct surface *surface, struct box area, int y, const char *text,
                        struct pen pen)
{
    grid_write_right(surface->grid, &(struct box){area.x, y, SCALE_WIDTH - 1, 1}, text, pen);
}

/* It names the first rank, the last, and the one with the most. */
static void write_ranks(struct surface *surface, const struct evidence *evidence, struct box axis,
                        int worst_x)
{
    const struct rank_evidence *named[] = {evidence->ranks.at, &ARRAY_LAST(evidence->ranks),
                                           evidence_rank(evidence, 0, 1)};
    const int places[] = {axis.x, axis.x + axis.width, worst_x};
    for (size_t i = 0; i < COUNT_OF(named); i++) {
        bool is_worst = i + 1 == COUNT_OF(named);
        int width = (int)strlen(surface_text(surface, "%d", named[i]->rank));
        int x = MIN(places[i], axis.x + axis.width - width);
        if (named[i]->rank != NO_RANK &&
            (is_worst || (abs(x - worst_x) > 2 * width && named[i] != named[2])))
            grid_write(surface->grid, &(struct box){x, axis.y, width, 1},
                       buffer_text(&surface->text),
                       is_worst ? surface->theme->title : surface->theme->quiet);
    }
}

/* Of ranks that share a column, it shows the one with the most. */
static void paint_columns(struct surface *surface, const struct rank_chart *chart, struct box area)
{
    const struct evidence *evidence = chart->evidence;
    const struct rank_evidence *worst = evidence_rank(evidence, 0, 1);
    struct box plot = {area.x + SCALE_WIDTH, area.y, area.width - SCALE_WIDTH, area.height - 1};
    int columns = (int)MIN(evidence->ranks.count, (size_t)plot.width);
    int pitch = plot.width / columns;
    int mean = plot.y + plot.height - 1 -
               MIN((int)(evidence->mean / chart->longest * plot.height), plot.height - 1);
    int worst_x = plot.x;
    grid_fill(surface->grid, (struct box){plot.x - 1, mean, pitch * columns + 2, 1},
              surface->theme->glyphs->lines[WEST | EAST], surface->theme->title);
    for (int column = 0; column < columns; column++) {
        const struct rank_evidence *rank = evidence_rank(evidence, (size_t)column, (size_t)columns);
        worst_x = rank == worst ? plot.x + column * pitch : worst_x;
        for (int x = 0; x < MAX(pitch - 1, 1); x++)
            surface_gauge(surface,
                          (struct box){plot.x + column * pitch + x, plot.y, 1, plot.height},
                          rank->time / chart->longest, pen_of(surface, chart, rank));
    }
    write_scale(surface, area, plot.y,
                mean > plot.y ? quantity_format(QUANTITY_TIME, chart->longest).text : "",
                surface->theme->quiet);
    write_scale(surface, area, mean, "mean", surface->theme->title);
    write_scale(surface, area, plot.y + plot.height, "rank", surface->theme->quiet);
    write_ranks(surface, evidence, (struct box){plot.x, plot.y + plot.height, pitch * columns, 1},
                worst_x);
}

static void paint_ranks(struct surface *surface, const struct finding *finding, struct box area)
{
    struct rank_chart chart = {&finding->evidence, finding,
                               fmax(evidence_rank(&finding->evidence, 0, 1)->time, 1)};
    (finding->evidence.ranks.count < (size_t)area.height ? paint_rows
                                                         : paint_columns)(surface, &chart, area);
}

static void paint_course(struct surface *surface, const struct evidence *evidence, struct box area)
{
    enum { SHARE_WIDTH = 5 };
    struct box plot = {area.x + SHARE_WIDTH, area.y, area.width - SHARE_WIDTH, area.height - 1};
    struct box axis = {plot.x, plot.y + plot.height, plot.width, 1};
    double top = evidence_course_top(evidence, plot.width);
    for (int x = 0; x < plot.width; x++)
        surface_gauge(surface, (struct box){plot.x + x, plot.y, 1, plot.height},
                      evidence_course(evidence, x, plot.width) / top, surface->theme->chart);
    grid_write_right(surface->grid, &(struct box){area.x, plot.y, SHARE_WIDTH - 1, 1},
                     decimal_format_percent(top).text, surface->theme->quiet);
    grid_write(surface->grid, &axis,
               time_format_instant(evidence->span.from, span_length(evidence->span)).text,
               surface->theme->quiet);
    grid_write_right(surface->grid, &axis,
                     time_format_instant(evidence->span.to, span_length(evidence->span)).text,
                     surface->theme->quiet);
}

void paint_evidence(struct surface *surface, const struct finding *finding, struct box area)
{
    int half = area.width / 2;
    struct box right = {area.x + half + 1, area.y + 1, area.width - half - 2, area.height - 1};
    surface_rule(surface, area.y, finding_names[finding->kind].measure);
    grid_write_short(surface->grid, &(struct box){right.x, area.y, right.width, 1},
                     surface_text(surface, " %s ", evidence_course_title(&finding->evidence)),
                     surface->theme->title);
    paint_ranks(surface, finding, (struct box){area.x + 1, right.y, half - 2, right.height});
    paint_course(surface, &finding->evidence, right);
}
