#include "ui/paint/painters.h"

/* Past this length, ticks count from a round time that is written once. */
enum { LONGEST_LABEL = 10, LABEL_SPACING = 4 };

struct scale {
    time_ns base, step;
    enum time_unit unit;
};

static const char *tick_label(struct frame *frame, struct scale scale, time_ns at)
{
    return frame_text(frame, "%s%s %s", scale.base != 0 && at >= scale.base ? "+" : "",
                      time_format_in(at - scale.base, scale.unit, scale.step).text,
                      time_unit_name(scale.unit));
}

static int widest_label(struct frame *frame, struct scale scale)
{
    struct span window = viewport_span(frame->viewport);
    int first = (int)strlen(tick_label(frame, scale, window.from));
    int last = (int)strlen(tick_label(frame, scale, window.to));
    return MAX(first, last);
}

/* The smallest step of 1, 2 or 5 times a power of ten that leaves room for the labels. */
static struct scale scale_from(struct frame *frame, time_ns base)
{

    struct span window = viewport_span(frame->viewport);
    struct scale scale = {
        base, 1, time_unit_for(MAX(llabs(window.from - base), llabs(window.to - 1 - base)))};
    for (int i = 0; i < ROUND_STEPS; i++) {
        scale.step = time_round_step(i);
        if (scale.step / frame->viewport.cell >= widest_label(frame, scale) + LABEL_SPACING)
            break;
    }
    return scale;
}

static struct scale choose_scale(struct frame *frame)
{
    struct scale scale = scale_from(frame, 0);
    if (widest_label(frame, scale) <= LONGEST_LABEL)
        return scale;
    struct span window = viewport_span(frame->viewport);
    time_ns round = 1000;
    while (round < window.to - window.from && round < power_of_ten(18))
        round *= 1000;
    return scale_from(frame, floor_divide(window.to - 1, round) * round);
}

/* `taken` is the part of the line that they must keep clear of. */
static void paint_ticks(struct frame *frame, struct box taken)
{
    struct scale scale = choose_scale(frame);
    struct box line = frame_line(frame, frame->layout->axis);
    if (scale.base != 0)
        grid_write(frame->grid, &line, frame_text(frame, "%s ", time_format_exact(scale.base).text),
                   frame->theme->title);
    struct span window = viewport_span(frame->viewport);
    int64_t last = floor_divide(window.to - 1, scale.step);
    for (int64_t tick = ceil_divide(window.from, scale.step); tick <= last; tick++) {
        int x = frame->layout->lanes.x + viewport_column(frame->viewport, tick * scale.step);
        const char *label = tick_label(frame, scale, tick * scale.step);
        struct box room = {x + 1, line.y, frame->layout->width - x - 1, 1};
        if (x < line.x || (x < taken.x + taken.width && x + (int)strlen(label) >= taken.x))
            continue;
        bool on_band = grid_at(frame->grid, x, line.y)->pen.paper != DEFAULT_COLOR;
        struct pen pen = {on_band ? frame->theme->range.ink : frame->theme->quiet.ink, SAME_COLOR,
                          on_band ? frame->theme->range.style : frame->theme->quiet.style};
        grid_put(frame->grid, x, line.y, frame->theme->glyphs->boundary, pen);
        if ((int)strlen(label) <= room.width)
            grid_write(frame->grid, &room, label, pen);
    }
}

/* The band carries the range's length, or has it alongside. Returns where that is. */
static struct box paint_range(struct frame *frame, struct span range)
{
    struct box lanes = frame->layout->lanes;
    int first = viewport_column(frame->viewport, range.from);
    int last = viewport_column(frame->viewport, range.to);
    struct box band = {lanes.x + MAX(first, 0), frame->layout->axis,
                       MIN(last, lanes.width - 1) - MAX(first, 0) + 1, 1};
    if (band.width <= 0)
        return (struct box){0};
    grid_fill(frame->grid, band, ' ', frame->theme->range);
    const char *length = frame_text(frame, " %s ", time_format(range.to - range.from).text);
    int width = (int)strlen(length);
    struct box room = {band.x + (band.width - width) / 2, band.y, width, 1};
    if (width > band.width)
        room.x = band.x + band.width + width <= frame->layout->width ? band.x + band.width
                                                                     : band.x - width;
    struct box taken = room;
    grid_write(frame->grid, &room, length,
               width > band.width ? frame->theme->accent : frame->theme->range);
    return taken;
}

void paint_axis(struct frame *frame)
{
    struct span range;
    paint_ticks(frame,
                view_range(frame->view, &range) ? paint_range(frame, range) : (struct box){0});
}
