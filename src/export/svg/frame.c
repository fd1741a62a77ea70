/* Draws a figure that is laid out: its title, axis, labels and legend, and through the other files
 * its strips. */
#include "base/search.h"
#include "export/svg/figure.h"

#include <math.h>

enum { MOST_IN_LEGEND = 24 };

/* Counted in ticks. Labels further from 0 than the first would have five digits, so they count from
 * a multiple of the second. */
enum { FARTHEST_PLAIN_TICK = 10000, BASE_TICKS = 100 };

/* In pixels. */
enum { WIDEST_LABEL = 240, AXIS = 46, TICK_SPACING = 110 };

const char *figure_label(struct figure *f, struct strip strip)
{
    buffer_clear(&f->text);
    if (strip.variable != NO_ID) {
        const struct variable *variable = trace_variable(f->trace, strip.variable);
        buffer_printf(&f->text, "%s %s (to %.3g)",
                      trace_container(f->trace, variable->container)->label,
                      trace_type(f->trace, variable->type)->name, strip.highest);
    } else {
        buffer_add_text(
            &f->text, trace_container(f->trace, f->lanes.containers.at[strip.lanes.first])->label);
    }
    return canvas_shorten(buffer_text(&f->text), WIDEST_LABEL, &f->shortened);
}

/* Where strips are thinner than a line of text, every 2nd, 4th or 8th has its label. */
static void draw_labels(struct figure *f)
{
    size_t step = 1;
    while ((double)step * f->pitch < SWATCH)
        step *= 2;
    figure_begin(f, "g", "labels");
    for (size_t i = 0; i < f->strips.count; i += step)
        canvas_text(f->canvas, f->plot.x - 6, figure_middle(f, i), "end",
                    figure_label(f, f->strips.at[i]));
    canvas_end(f->canvas);
}

static void draw_stroke(struct figure *f, struct area from_to, const char *stroke)
{
    canvas_begin_line(f->canvas, from_to.x, from_to.y, from_to.x + from_to.width,
                      from_to.y + from_to.height);
    canvas_set(f->canvas, "stroke", "%s", stroke);
    canvas_end(f->canvas);
}

/* Ticks whose labels would be long count from a round time, which the title gives. */
static void draw_axis(struct figure *f)
{
    double y = f->plot.y + f->plot.height + 4;
    time_ns step = time_round_step(0);
    for (int i = 1; i < ROUND_STEPS && (double)step * f->plot.width <
                                           (double)span_length(f->span) * TICK_SPACING / 1.5;
         i++)
        step = time_round_step(i);
    time_ns base = llabs(f->span.from) / step >= FARTHEST_PLAIN_TICK
                       ? floor_divide(f->span.from, BASE_TICKS * step) * BASE_TICKS * step
                       : 0;
    enum time_unit unit = time_unit_for(MAX(llabs(f->span.from - base), llabs(f->span.to - base)));
    figure_begin(f, "g", "axis");
    for (int64_t tick = ceil_divide(f->span.from, step); tick <= floor_divide(f->span.to, step);
         tick++) {
        double x = figure_x(f, tick * step);
        draw_stroke(f, (struct area){x, f->plot.y, 0, y - f->plot.y}, "#e8e8e8");
        draw_stroke(f, (struct area){x, y, 0, 5}, "#000000");
        canvas_text(f->canvas, x, y + 14, "middle",
                    time_format_in(tick * step - base, unit, step).text);
    }
    draw_stroke(f, (struct area){f->plot.x, y, f->plot.width, 0}, "#000000");
    buffer_clear(&f->text);
    buffer_printf(&f->text, "%s (%s)",
                  f->trace->predicted  ? "Predicted time"
                  : f->trace->platform ? "Simulated time"
                                       : "Time",
                  unit == UNIT_US ? "µs" : time_unit_name(unit));
    if (base != 0)
        buffer_printf(&f->text, " after %s", time_format_exact(base).text);
    canvas_text(f->canvas, f->plot.x + f->plot.width / 2, y + 14 + LINE, "middle",
                buffer_text(&f->text));
    canvas_end(f->canvas);
}

typedef ARRAY(struct share) legend;

/* The values that the lanes can show, the one with the most time first. */
static legend list_values(struct figure *f)
{
    legend values = {0};
    ARRAY_EACH (lane, f->lanes.containers)
        if (time_by_value_lane_track(f->times, *lane) != NO_ID)
            time_by_value_add_track(f->times, time_by_value_lane_track(f->times, *lane), f->span);
    struct shares shares = time_by_value_take(f->times);
    ARRAY_EACH (share, shares) {
        if (f->is_drawn[share->value])
            ARRAY_PUSH(values, *share);
        f->is_drawn[share->value] = false;
    }
    for (uint32_t value = 0; value < trace_value_count(f->trace); value++)
        if (f->is_drawn[value])
            ARRAY_PUSH(values, (struct share){value, 0});
    ARRAY_SORT(values, share_compare);
    return values;
}

static void wrap(const struct figure *f, double *x, double *y, double width)
{
    if (*x + width > f->width - MARGIN && *x > f->plot.x) {
        *x = f->plot.x;
        *y += LINE;
    }
}

static void draw_marks(struct figure *f, double x, double *y)
{
    enum { GREY = 0x808080, ROOM = 100 };
    if (f->has_hatching) {
        wrap(f, &x, y, ROOM);
        canvas_rectangle(f->canvas, (struct area){x, *y - SWATCH / 2.0, SWATCH, SWATCH}, GREY);
        figure_draw_hatched(f, (struct area){x, *y - SWATCH / 2.0, SWATCH, SWATCH});
        canvas_text(f->canvas, x + SWATCH + 5, *y, "start", "waiting");
        x += SWATCH + 5 + canvas_text_width("waiting") + MARGIN;
    }
    if (f->path.legs.count > 0) {
        wrap(f, &x, y, ROOM);
        canvas_rectangle(f->canvas, (struct area){x, *y - 1, SWATCH, 2}, PATH_RGB);
        canvas_text(f->canvas, x + SWATCH + 5, *y, "start", "critical path");
    }
}

/* Returns where it ends. */
static double draw_legend(struct figure *f, double y)
{
    legend values = list_values(f);
    double x = f->plot.x;
    figure_begin(f, "g", "legend");
    for (size_t i = 0; i < MIN(values.count, (size_t)MOST_IN_LEGEND + 1); i++) {
        const char *name = canvas_shorten(trace_value(f->trace, values.at[i].value)->short_name,
                                          WIDEST_LABEL, &f->shortened);
        struct number_text rest = decimal_format_amount(values.count - i, "more state");
        name = i == MOST_IN_LEGEND ? rest.text : name;
        double width = SWATCH + 5 + canvas_text_width(name);
        wrap(f, &x, &y, width);
        if (i < MOST_IN_LEGEND)
            canvas_rectangle(f->canvas, (struct area){x, y - SWATCH / 2.0, SWATCH, SWATCH},
                             f->colors[values.at[i].value]);
        canvas_text(f->canvas, x + SWATCH + 5, y, "start", name);
        x += width + MARGIN;
    }
    if (f->heat && f->heat->measure != SHOW_FUNCTION)
        figure_draw_scale(f, x, y);
    draw_marks(f, f->heat ? f->width : x, &y);
    canvas_end(f->canvas);
    y += values.count > 0 || f->heat ? LINE : 0;
    ARRAY_FREE(values);
    return y;
}

/* Says what was left out. Returns where it ends. */
static double draw_note(struct figure *f, double y)
{
    buffer_clear(&f->text);
    if (f->strips.count == 0)
        buffer_add_text(&f->text, "The selection holds nothing to draw. ");
    if (f->lanes.containers.count > f->options.most_strips)
        buffer_printf(&f->text,
                      f->heat ? "Each row shows the mean of %zu lanes, or one that stands out. "
                              : "Each row shows the main state of %zu lanes. ",
                      bin_size(f->lanes.containers.count, f->options.most_strips));
    if (f->lanes.arrows > 0 && !f->draws_arrows && !f->heat &&
        f->options.arrows != FIGURE_ARROWS_NONE)
        buffer_printf(&f->text, "%s are not drawn. ",
                      decimal_format_amount(f->lanes.arrows, "message").text);
    if (f->hidden_variables > 0)
        buffer_printf(&f->text, "Left out: %s.",
                      decimal_format_amount(f->hidden_variables, "variable").text);
    if (f->text.length == 0)
        return y;
    figure_begin(f, "g", "note");
    canvas_set(f->canvas, "fill", "#666666");
    canvas_text(f->canvas, f->plot.x, y, "start", buffer_text(&f->text));
    canvas_end(f->canvas);
    return y + LINE;
}

double figure_draw(struct figure *f)
{
    if (f->options.title) {
        figure_begin(f, "g", "title");
        canvas_set(f->canvas, "font-weight", "bold");
        canvas_text(f->canvas, f->plot.x, f->top + MARGIN, "start",
                    canvas_shorten(f->options.title, f->plot.width, &f->shortened));
        canvas_end(f->canvas);
    }
    draw_axis(f);
    draw_labels(f);
    figure_begin(f, "g", "lanes");
    canvas_set(f->canvas, "shape-rendering", "crispEdges");
    if (f->heat)
        figure_draw_heat(f);
    for (size_t i = 0; !f->heat && i < f->strips.count; i++)
        figure_draw_strip(f, i);
    canvas_end(f->canvas);
    if (!f->heat && f->options.waits)
        figure_draw_waits(f);
    if (f->draws_arrows)
        figure_draw_arrows(f);
    if (f->path.legs.count > 0)
        figure_draw_path(f);
    return draw_note(f, draw_legend(f, f->plot.y + f->plot.height + AXIS + MARGIN));
}
