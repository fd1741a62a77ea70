#include "ui/paint/painters.h"

/* Past this length, ticks count from a round time that is written once. */
enum { LONGEST_LABEL = 10 };

/* A tick mark and three blanks keep labels from reading as one. */
enum { LABEL_SPACING = 4 };

struct scale {
    time_ns base, step;
    enum time_unit unit;
};

static const char *tick_label(struct surface *surface, struct scale scale, time_ns at)
{
    return surface_text(surface, "%s%s %s", scale.base != 0 && at >= scale.base ? "+" : "",
                        time_format_in(at - scale.base, scale.unit, scale.step).text,
                        time_unit_name(scale.unit));
}

static int widest_label(struct surface *surface, struct scale scale)
{
    struct span window = viewport_span(surface->viewport);
    int first = (int)strlen(tick_label(surface, scale, window.from));
    int last = (int)strlen(tick_label(surface, scale, window.to));
    return MAX(first, last);
}

/* The smallest step of 1, 2 or 5 times a power of ten that leaves room for the labels. */
static struct scale scale_from(struct surface *surface, time_ns base)
{
    struct span window = viewport_span(surface->viewport);
    struct scale scale = {
        base, 1, time_unit_for(MAX(llabs(window.from - base), llabs(window.to - 1 - base)))};
    for (int i = 0; i < ROUND_STEPS; i++) {
        scale.step = time_round_step(i);
        if (scale.step / surface->viewport.cell >= widest_label(surface, scale) + LABEL_SPACING)
            break;
    }
    return scale;
}

static struct scale choose_scale(struct surface *surface)
{
    struct scale scale = scale_from(surface, 0);
    if (widest_label(surface, scale) <= LONGEST_LABEL)
        return scale;
    struct span window = viewport_span(surface->viewport);
    time_ns round = 1000;
    while (round < window.to - window.from && round < power_of_ten(18))
        round *= 1000;
    return scale_from(surface, floor_divide(window.to - 1, round) * round);
}

/* `taken` is the part of the line that they must keep clear of. */
static void paint_ticks(struct surface *surface, struct box taken)
{
    struct scale scale = choose_scale(surface);
    struct box line = surface_line(surface, surface->layout->axis);
    if (scale.base != 0)
        grid_write(surface->grid, &line,
                   surface_text(surface, "%s ", time_format_exact(scale.base).text),
                   surface->theme->title);
    struct span window = viewport_span(surface->viewport);
    int64_t last = floor_divide(window.to - 1, scale.step);
    for (int64_t tick = ceil_divide(window.from, scale.step); tick <= last; tick++) {
        int x = surface->layout->lanes.x + viewport_column(surface->viewport, tick * scale.step);
        const char *label = tick_label(surface, scale, tick * scale.step);
        struct box room = {x + 1, line.y, surface->layout->width - x - 1, 1};
        if (x < line.x || (x < taken.x + taken.width && x + (int)strlen(label) >= taken.x))
            continue;
        grid_put(surface->grid, x, line.y, surface->theme->glyphs->boundary, surface->theme->quiet);
        if ((int)strlen(label) <= room.width)
            grid_write(surface->grid, &room, label, surface->theme->quiet);
    }
}

/* The band keeps the ticks, and carries the range's length or has it alongside. */
static void paint_with_range(struct surface *surface, struct box band, time_ns duration)
{
    struct number_text length = time_format(duration);
    int width = (int)strlen(length.text) + 2;
    struct box room = {band.x + (band.width - width) / 2, band.y, width, 1};
    if (width > band.width)
        room.x = band.x + band.width + width <= surface->layout->width ? band.x + band.width
                                                                       : band.x - width;
    paint_ticks(surface, room);
    for (int x = band.x; x < band.x + band.width; x++)
        grid_put(surface->grid, x, band.y, grid_at(surface->grid, x, band.y)->glyph,
                 surface->theme->range);
    grid_write(surface->grid, &room, surface_text(surface, " %s ", length.text),
               width > band.width ? surface->theme->accent : surface->theme->range);
}

/* A fault that lasts for most of the run, or for all of the window, has no time to point to. */
static void mark_fault(struct surface *surface, struct span span)
{
    const double most_of_run = 0.8;
    int first = MAX(viewport_column(surface->viewport, span.from), 0);
    int last = MIN(viewport_column(surface->viewport, span.to), surface->viewport.width - 1);
    if ((double)span_length(span) > most_of_run * (double)span_length(surface->document->focus) ||
        last - first + 1 == surface->viewport.width)
        return;
    for (int column = first; column <= last; column++)
        grid_at(surface->grid, surface->layout->lanes.x + column, surface->layout->axis)->pen =
            surface->theme->fault;
}

/* It keeps off the ticks' labels. */
static void mark_cursor(struct surface *surface)
{
    int x = surface->layout->lanes.x +
            CLAMP(viewport_column(surface->viewport, surface->pane->position.cursor.at), 0,
                  surface->viewport.width - 1);
    struct cell *cell = grid_at(surface->grid, x, surface->layout->axis);
    if (cell->glyph == ' ' && (cell[-1].glyph == ' ' || cell[1].glyph == ' ') &&
        cell->pen.paper == DEFAULT_COLOR)
        *cell = (struct cell){surface->theme->glyphs->edge, surface->theme->accent};
}

void paint_axis(struct surface *surface, const struct finding *finding)
{
    struct box lanes = surface->layout->lanes;
    struct span range = {0};
    bool marked = pane_range(surface->pane, &range);
    int first = MAX(viewport_column(surface->viewport, range.from), 0);
    int last = MIN(viewport_column(surface->viewport, range.to), lanes.width - 1);
    if (marked && first <= last)
        paint_with_range(surface,
                         (struct box){lanes.x + first, surface->layout->axis, last - first + 1, 1},
                         span_length(range));
    else
        paint_ticks(surface, (struct box){0});
    if (finding && !marked)
        mark_fault(surface, finding->span);
    mark_cursor(surface);
}
