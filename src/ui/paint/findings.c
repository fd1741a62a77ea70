/* The diagnosis: its figures, and below them the findings and assumptions, which scroll. */
#include "ui/paint/painters.h"

#include <math.h>

enum { TITLE_WIDTH = 18, COST_WIDTH = 15, WIDEST_TEXT = 110, WIDEST_BAR = 30 };

static void paint_gauge(struct frame *frame, struct box line, const char *title, double share,
                        struct pen pen)
{
    grid_write_short(frame->grid, &(struct box){line.x, line.y, TITLE_WIDTH, 1}, title, pen);
    grid_write_right(frame->grid, &(struct box){line.x + TITLE_WIDTH, line.y, 4, 1},
                     decimal_format_percent(share).text, pen);
    struct box bar = {line.x + TITLE_WIDTH + 5, line.y,
                      MIN(line.width - TITLE_WIDTH - 7, WIDEST_BAR), 1};
    grid_fill(frame->grid, bar, frame->theme->glyphs->gap, frame->theme->faint);
    bar.width = (int)lround(fmin(share, 1) * bar.width);
    grid_fill(frame->grid, bar, frame->grid->ascii ? '#' : U'■', frame->theme->chart);
}

/* Each returns the line after its last. */
static int paint_efficiency(struct frame *frame, const struct diagnosis *d, struct box line)
{
    for (enum factor factor = 0; factor < FACTORS && !isnan(d->efficiency[factor]);
         factor++, line.y++)
        paint_gauge(frame, line, factor_names[factor].title, d->efficiency[factor],
                    factor == PARALLEL ? frame->theme->title : PLAIN_PEN);
    return line.y;
}

static int paint_waiting(struct frame *frame, const struct diagnosis *d, struct box line)
{
    double all = 0;
    struct box top = line;
    for (enum wait_kind kind = 0; kind < WAIT_KINDS; kind++) {
        line.y++;
        all += d->waited[kind];
        paint_gauge(frame, line, frame_text(frame, "  %s", wait_kind_title(kind)),
                    diagnosis_share(d, d->waited[kind]), PLAIN_PEN);
    }
    paint_gauge(frame, top, "Waiting", diagnosis_share(d, all), frame->theme->title);
    return line.y + 1;
}

static int paint_figures(struct frame *frame, const struct diagnosis *d, int y)
{
    struct box line = frame_line(frame, y);
    bool has_two_columns = line.width >= 2 * (TITLE_WIDTH + 8);
    line.width =
        MIN(has_two_columns ? line.width / 2 + 1 : line.width, TITLE_WIDTH + WIDEST_BAR + 9);
    int end = paint_efficiency(frame, d, line);
    line.x += line.width;
    if (has_two_columns) {
        int waiting_end = paint_waiting(frame, d, line);
        end = MAX(end, waiting_end);
    }
    return end;
}

/* With no height, the area only measures. Returns the item's lines. */
static int paint_item(struct frame *frame, const struct diagnosis *d, int item, struct box area)
{
    const struct finding *finding = item < (int)d->findings.count ? &d->findings.at[item] : NULL;
    const char *text = finding ? finding->text : d->assumptions.at[item - (int)d->findings.count];
    struct box words = {area.x + COST_WIDTH, area.y, MIN(area.width - COST_WIDTH, WIDEST_TEXT), 0};
    int lines = frame_paragraph(frame, words, text, PLAIN_PEN);
    if (area.height <= 0)
        return lines;
    words.height = MIN(lines, area.height);
    bool current = item == frame->view->panels.findings.current && (finding || item > 0);
    struct pen pen = current   ? frame_highlight(frame, area.y, words.height)
                     : finding ? PLAIN_PEN
                               : frame->theme->quiet;
    frame_add_target(frame, (struct box){0, area.y, frame->layout->width, words.height}, item);
    frame_paragraph(frame, words, text, pen);
    if (finding)
        frame_text(frame, "%8s %4s", quantity_format(QUANTITY_TIME, finding->cost).text,
                   decimal_format_percent(finding->cost / (double)span_length(d->span)).text);
    else
        frame_text(frame, "%13s", item == (int)d->findings.count ? "Assumptions" : "");
    pen.style |= BOLD;
    grid_write(frame->grid, &area, buffer_text(&frame->text), pen);
    return lines;
}

/* Returns whether there are more below. */
static bool paint_items(struct frame *frame, const struct diagnosis *d, struct box area)
{
    struct list_place *place = &frame->view->panels.findings;
    int count = (int)(d->findings.count + d->assumptions.count);
    int first = place->current;
    for (int lines = -1; count > 0 && first >= 0; first--) {
        lines += paint_item(frame, d, first, (struct box){area.x, 0, area.width, 0}) +
                 (first < (int)d->findings.count || first == place->current);
        if (lines > area.height)
            break;
    }
    place->top = MIN(first + 1, place->current);
    int item = place->top;
    for (; item < count && area.height > 0; item++) {
        int lines = paint_item(frame, d, item, area) + (item < (int)d->findings.count);
        area.y += lines;
        area.height -= lines;
    }
    return item < count || area.height < -1;
}

void paint_findings(struct frame *frame)
{
    const struct diagnosis *d = frame->view->insight.diagnosis;
    struct box body = layout_body(frame->layout);
    int y = body.y + (body.height >= 16);
    int end = body.y + body.height;
    if (!isnan(d->efficiency[PARALLEL]) && body.height >= 10) {
        y = paint_figures(frame, d, y) + (body.height >= 22);
        frame_rule(frame, y++,
                   d->findings.count > 0 ? "Findings, with what each costs the average rank"
                                         : "Findings");
    }
    if (d->verdict.length > 0)
        y += 1 + frame_paragraph(frame,
                                 (struct box){1, y, MIN(body.width - 2, WIDEST_TEXT), end - y},
                                 buffer_text(&d->verdict), frame->theme->title);
    struct box foot = frame_line(frame, frame->layout->detail);
    if (paint_items(frame, d, (struct box){1, y, body.width - 2, end - y}) &&
        grid_write_right(frame->grid, &foot, "more below", frame->theme->quiet))
        foot.width -= 2;
    if (d->on_path.count > 0)
        paint_path_shares(frame, foot, &d->on_path, d->span);
}
