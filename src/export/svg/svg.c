/* A selection as a figure, whose size follows its resolution and not the trace's. This file lays it
 * out, and draws what lies around its strips. */

#include "base/search.h"
#include "export/svg/figure.h"
#include "palette/value_color.h"

#include <math.h>

/* Beyond these, a figure of one page can no longer be read. */
enum {
    MOST_STRIPS = 128,
    MOST_LABELLED = 64, /* up to here, each strip is tall enough for its label */
    MOST_VARIABLES_BESIDE_LANES = 16,
    MOST_ARROWS = 600,
    MOST_ARROWS_ON_REQUEST = 100000,
    MOST_HEAT_COLUMNS = 390,
    MOST_IN_LEGEND = 24
};

/* Counted in ticks. Labels further from 0 than the first would have five digits, so they count from
 * a multiple of the second. */
enum { FARTHEST_PLAIN_TICK = 10000, BASE_TICKS = 100 };

/* In pixels. */
enum {
    USUAL_WIDTH = 960,
    HEAT_COLUMN = 3,
    GANTT_COLUMN = 4, /* about what a state needs to be seen */
    MARGIN = 12,
    LINE = 18,
    WIDEST_LABEL = 240,
    AXIS = 46,
    TICK_SPACING = 110,
    SWATCH = 12,
    USUAL_PLOT_HEIGHT = 520,
    THINNEST_STRIP = 4,
    THICKEST_STRIP = 40
};

static void group_lanes(struct figure *f)
{
    size_t per_strip = bin_size(f->lanes.containers.count, MOST_STRIPS);
    for (size_t i = 0; i < f->lanes.containers.count; i++) {
        if (i % per_strip == 0)
            ARRAY_PUSH(f->strips,
                       (struct strip){.lanes = {i, MIN(i + per_strip, f->lanes.containers.count)},
                                      .variable = NO_ID});
        f->strip_of[f->lanes.containers.at[i]] = (uint32_t)f->strips.count - 1;
    }
}

static struct strip strip_for_variable(const struct figure *f, uint32_t id)
{
    const struct variable *variable = trace_variable(f->trace, id);
    struct strip strip = {.variable = id, .lowest = INFINITY, .highest = -INFINITY};
    size_t first;
    if (!trace_step_at(f->trace, variable, f->span.from, &first))
        first = variable_first_step(variable, f->span.from);
    for (size_t i = first;
         i < variable_step_count(variable) && variable_step(variable, i).at <= f->span.to; i++) {
        strip.lowest = fmin(strip.lowest, variable_step(variable, i).value);
        strip.highest = fmax(strip.highest, variable_step(variable, i).value);
    }
    return strip;
}

/* Beside lanes, one that never changes is not worth its room. */
static void add_variable(struct figure *f, uint32_t id, size_t most_strips)
{
    struct strip strip = strip_for_variable(f, id);
    if (strip.lowest > strip.highest) /* it has no value yet */
        return;
    if (f->strips.count < most_strips &&
        (f->lanes.containers.count == 0 || strip.lowest < strip.highest))
        ARRAY_PUSH(f->strips, strip);
    else
        f->hidden_variables++;
}

static void choose_variables(struct figure *f)
{
    size_t most = f->strips.count +
                  (f->lanes.containers.count > 0 ? MOST_VARIABLES_BESIDE_LANES : MOST_STRIPS / 2);
    for (size_t position = 0; position < trace_container_count(f->trace); position++) {
        uint32_t id = trace_container_at(f->trace, position);
        if (selection_has_container(f->selection, id))
            ARRAY_EACH (variable, trace_container(f->trace, id)->variables)
                add_variable(f, *variable, most);
    }
}

static const char *label_of(struct figure *f, struct strip strip)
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
    canvas_group(f->canvas, "labels");
    for (size_t i = 0; i < f->strips.count; i += step)
        canvas_text(f->canvas, f->plot.x - 6, figure_middle(f, i), "end",
                    label_of(f, f->strips.at[i]));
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
    canvas_group(f->canvas, "axis");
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
    canvas_group(f->canvas, "legend");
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
    if (f->heat)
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
    if (f->lanes.containers.count > MOST_STRIPS)
        buffer_printf(&f->text,
                      f->heat ? "Each row shows the mean of %zu lanes, or one that stands out. "
                              : "Each row shows the main state of %zu lanes. ",
                      bin_size(f->lanes.containers.count, MOST_STRIPS));
    if (f->lanes.arrows > 0 && !f->draws_arrows && !f->heat &&
        f->options.arrows != FIGURE_ARROWS_NONE)
        buffer_printf(&f->text, "%s are not drawn. ",
                      decimal_format_amount(f->lanes.arrows, "message").text);
    if (f->hidden_variables > 0)
        buffer_printf(&f->text, "Left out: %s.",
                      decimal_format_amount(f->hidden_variables, "variable").text);
    if (f->text.length == 0)
        return y;
    canvas_group(f->canvas, "note");
    canvas_set(f->canvas, "fill", "#666666");
    canvas_text(f->canvas, f->plot.x, y, "start", buffer_text(&f->text));
    canvas_end(f->canvas);
    return y + LINE;
}

static void lay_out(struct figure *f)
{
    double labels = 0;
    ARRAY_EACH (strip, f->strips)
        labels = fmax(labels, canvas_text_width(label_of(f, *strip)));
    f->pitch = CLAMP(floor(USUAL_PLOT_HEIGHT / (double)MAX(f->strips.count, 1)),
                     f->strips.count <= MOST_LABELLED && !f->heat ? SWATCH : THINNEST_STRIP,
                     THICKEST_STRIP);
    f->plot =
        (struct area){round(MARGIN + labels + 6), MARGIN, 0, f->pitch * (double)f->strips.count};
    f->plot.width = fmax(f->width - f->plot.x - 2 * MARGIN, MARGIN);
}

/* Returns the figure's height. */
static double draw(struct figure *f)
{
    draw_axis(f);
    draw_labels(f);
    canvas_group(f->canvas, "lanes");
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

/* Computing is the quiet one on paper too. The caller frees them. */
static uint32_t *colors_by_value(const struct trace *trace, bool trace_palette)
{
    enum { LIGHT_GREY = 0xd4d4d4 };
    uint32_t *colors = NEW(uint32_t, trace_value_count(trace));
    color *indexes = value_colors(trace, ALL_COLORS, trace_palette);
    ARRAY_EACH (id, trace->used_values) {
        const struct value *value = trace_value(trace, *id);
        colors[*id] = colors[value->display_id] =
            value->role == VALUE_COMPUTING ? LIGHT_GREY : color_to_rgb(indexes[*id]);
    }
    free(indexes);
    return colors;
}

static void choose_lanes(struct figure *f)
{
    enum show show = f->options.show;
    if (show == SHOW_AUTO)
        show = !f->options.shows_path &&
                       heat_suits(f->selection, f->times, f->span, (int)(f->width / GANTT_COLUMN))
                   ? SHOW_MPI
                   : SHOW_STATES;
    if (show != SHOW_STATES) {
        f->heat = heat_new(f->selection, f->times, f->options.waits, show);
        f->lanes.containers.count = 0;
        if (f->options.scores)
            heat_sort(f->heat, f->options.scores);
        ARRAY_EACH (lane, f->heat->lanes)
            ARRAY_PUSH(f->lanes.containers, lane->container);
    } else if (f->options.scores && f->lanes.containers.count > 1) {
        qsort_r(f->lanes.containers.at, f->lanes.containers.count, sizeof(uint32_t),
                heat_compare_scores, (void *)f->options.scores);
    }
    group_lanes(f);
    if (!f->heat)
        choose_variables(f);
    f->draws_arrows =
        !f->heat && f->lanes.arrows > 0 && f->options.arrows != FIGURE_ARROWS_NONE &&
        f->lanes.arrows <=
            (f->options.arrows == FIGURE_ARROWS_ALL ? MOST_ARROWS_ON_REQUEST : MOST_ARROWS);
}

/* The height comes first in the file, but depends on what the legend has to explain. */
static void write_figure(struct figure *f, struct output *output)
{
    choose_lanes(f);
    lay_out(f);
    if (f->heat)
        f->picture = heat_picture_make(f->heat, f->span,
                                       (int)fmin(f->plot.width / HEAT_COLUMN, MOST_HEAT_COLUMNS),
                                       MOST_STRIPS);
    if (f->options.shows_path)
        f->path = critical_path_find(f->options.waits, f->span);
    f->canvas = canvas_open(NULL, 0, 0, 1);
    double height = draw(f);
    canvas_close(f->canvas);
    f->canvas = canvas_open(output, f->width, height, f->options.font_size / FONT_SIZE);
    draw(f);
    canvas_close(f->canvas);
}

static struct export_result write_svg(const struct selection *selection,
                                      struct export_options options, struct output *output)
{
    const struct trace *trace = selection->trace;
    struct waits *own_waits = options.figure.waits ? NULL : waits_find(trace, (struct progress){0});
    struct figure f = {.selection = selection,
                       .trace = trace,
                       .options = options.figure,
                       .colors = colors_by_value(trace, options.trace_palette),
                       .lanes = exported_lanes(selection),
                       .times = time_by_value_new(selection),
                       .span = selection_clip(selection, trace->span),
                       .strip_of = memory_no_ids(trace_container_count(trace)),
                       .is_drawn = NEW(bool, trace_value_count(trace))};
    f.options.waits = own_waits ? own_waits : f.options.waits;
    f.options.font_size = f.options.font_size > 0 ? f.options.font_size : FONT_SIZE;
    f.width =
        (f.options.width > 0 ? f.options.width : USUAL_WIDTH) * FONT_SIZE / f.options.font_size;
    write_figure(&f, output);
    critical_path_free(&f.path);
    heat_picture_free(&f.picture);
    heat_free(f.heat);
    waits_free(own_waits);
    time_by_value_free(f.times);
    ARRAY_FREE(f.lanes.containers);
    ARRAY_FREE(f.strips);
    free(f.strip_of);
    free(f.is_drawn);
    buffer_free(&f.text);
    buffer_free(&f.shortened);
    free(f.colors);
    return (struct export_result){0};
}

const struct export_format svg_export = {
    .name = "svg",
    .extensions = {".svg"},
    .title = "SVG figure",
    .is_figure = true,
    .write = write_svg,
};
