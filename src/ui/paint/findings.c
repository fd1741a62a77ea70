/* The diagnosis: its figures, and below them the findings and assumptions, which scroll. */
#include "ui/paint/painters.h"

#include <math.h>

enum { TITLE_WIDTH = 18, COST_WIDTH = 15, WIDEST_TEXT = 110, WIDEST_BAR = 30 };

static void paint_gauge(struct surface *surface, struct box line, const char *title, double share,
                        struct pen pen)
{
    grid_write_short(surface->grid, &(struct box){line.x, line.y, TITLE_WIDTH, 1}, title, pen);
    grid_write_right(surface->grid, &(struct box){line.x + TITLE_WIDTH, line.y, 4, 1},
                     decimal_format_percent(share).text, pen);
    struct box bar = {line.x + TITLE_WIDTH + 5, line.y,
                      MIN(line.width - TITLE_WIDTH - 7, WIDEST_BAR), 1};
    grid_fill(surface->grid, bar, surface->theme->glyphs->gap, surface->theme->faint);
    bar.width = (int)lround(fmin(share, 1) * bar.width);
    grid_fill(surface->grid, bar, surface->grid->ascii ? '#' : U'■', surface->theme->chart);
}

/* Each returns the line after its last. */
static int paint_efficiency(struct surface *surface, const struct diagnosis *d, struct box line)
{
    for (enum factor factor = 0; factor < FACTORS && !isnan(d->efficiency[factor]);
         factor++, line.y++)
        paint_gauge(surface, line, factor_names[factor].title, d->efficiency[factor],
                    factor == PARALLEL ? surface->theme->title : PLAIN_PEN);
    return line.y;
}

static int paint_waiting(struct surface *surface, const struct diagnosis *d, struct box line)
{
    double all = 0;
    struct box top = line;
    for (enum wait_kind kind = 0; kind < WAIT_KINDS; kind++) {
        line.y++;
        all += d->waited[kind];
        paint_gauge(surface, line, surface_text(surface, "  %s", wait_kind_title(kind)),
                    diagnosis_share(d, d->waited[kind]), PLAIN_PEN);
    }
    paint_gauge(surface, top, "Waiting", diagnosis_share(d, all), surface->theme->title);
    return line.y + 1;
}

static int paint_figures(struct surface *surface, const struct diagnosis *d, int y)
{
    struct box line = surface_line(surface, y);
    bool has_two_columns = line.width >= 2 * (TITLE_WIDTH + 8);
    line.width =
        MIN(has_two_columns ? line.width / 2 + 1 : line.width, TITLE_WIDTH + WIDEST_BAR + 9);
    int end = paint_efficiency(surface, d, line);
    line.x += line.width;
    if (has_two_columns) {
        int waiting_end = paint_waiting(surface, d, line);
        end = MAX(end, waiting_end);
    }
    return end;
}

/* With no height, the area only measures. Returns the item's lines. */
static int paint_item(struct surface *surface, const struct diagnosis *d, int item, struct box area)
{
    const struct finding *finding = item < (int)d->findings.count ? &d->findings.at[item] : NULL;
    const char *text = finding ? finding->text : d->assumptions.at[item - (int)d->findings.count];
    struct box words = {area.x + COST_WIDTH, area.y, MIN(area.width - COST_WIDTH, WIDEST_TEXT), 0};
    int lines = surface_paragraph(surface, words, text, PLAIN_PEN);
    if (area.height <= 0)
        return lines;
    words.height = MIN(lines, area.height);
    bool current = item == surface->view->panels.findings.current && (finding || item > 0);
    struct pen pen = current   ? surface_highlight(surface, area.y, words.height)
                     : finding ? PLAIN_PEN
                               : surface->theme->quiet;
    surface_add_target(surface, (struct box){0, area.y, surface->layout->width, words.height},
                       item);
    surface_paragraph(surface, words, text, pen);
    if (finding)
        surface_text(surface, "%8s %4s", quantity_format(QUANTITY_TIME, finding->cost).text,
                     decimal_format_percent(finding->cost / (double)span_length(d->span)).text);
    else
        surface_text(surface, "%13s", item == (int)d->findings.count ? "Assumptions" : "");
    pen.style |= BOLD;
    grid_write(surface->grid, &area, buffer_text(&surface->text), pen);
    return lines;
}

/* Returns whether there are more below. */
static bool paint_items(struct surface *surface, const struct diagnosis *d, struct box area)
{
    struct list_place *place = &surface->view->panels.findings;
    int count = (int)(d->findings.count + d->assumptions.count);
    int first = place->current;
    for (int lines = -1; count > 0 && first >= 0; first--) {
        lines += paint_item(surface, d, first, (struct box){area.x, 0, area.width, 0}) +
                 (first < (int)d->findings.count || first == place->current);
        if (lines > area.height)
            break;
    }
    place->top = MIN(first + 1, place->current);
    int item = place->top;
    for (; item < count && area.height > 0; item++) {
        int lines = paint_item(surface, d, item, area) + (item < (int)d->findings.count);
        area.y += lines;
        area.height -= lines;
    }
    return item < count || area.height < -1;
}

void paint_findings(struct surface *surface)
{
    const struct diagnosis *d = surface->view->analyses.diagnosis;
    struct box body = layout_body(surface->layout);
    int y = body.y + (body.height >= 16);
    int end = body.y + body.height;
    if (!isnan(d->efficiency[PARALLEL]) && body.height >= 10) {
        y = paint_figures(surface, d, y) + (body.height >= 22);
        surface_rule(surface, y++,
                     d->findings.count > 0 ? "Findings, with what each costs the average rank"
                                           : "Findings");
    }
    if (d->verdict.length > 0)
        y += 1 + surface_paragraph(surface,
                                   (struct box){1, y, MIN(body.width - 2, WIDEST_TEXT), end - y},
                                   buffer_text(&d->verdict), surface->theme->title);
    struct box foot = surface_line(surface, surface->layout->detail);
    if (paint_items(surface, d, (struct box){1, y, body.width - 2, end - y}) &&
        grid_write_right(surface->grid, &foot, "more below", surface->theme->quiet))
        foot.width -= 2;
    if (d->on_path.count > 0)
        paint_path_shares(surface, foot, &d->on_path, d->span);
}
