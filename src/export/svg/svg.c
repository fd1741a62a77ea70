/* A selection as a figure, or two as one. Its size follows its resolution and not the trace's. This
 * file chooses what it shows, and lays that out. */
#include "export/svg/svg.h"

#include "base/search.h"
#include "export/svg/figure.h"
#include "palette/value_color.h"

#include <math.h>

/* Beyond these, a figure of one page can no longer be read. */
enum {
    MOST_LABELLED = 64, /* up to here, each strip is tall enough for its label */
    MOST_VARIABLES_BESIDE_LANES = 16,
    MOST_ARROWS = 600,
    MOST_ARROWS_ON_REQUEST = 100000,
    MOST_HEAT_COLUMNS = 390
};

/* In pixels. */
enum {
    USUAL_WIDTH = 960,
    HEAT_COLUMN = 3,
    GANTT_COLUMN = 4, /* about what a state needs to be seen */
    USUAL_PLOT_HEIGHT = 520,
    THINNEST_STRIP = 4,
    THICKEST_STRIP = 40
};

static void group_lanes(struct figure *f)
{
    size_t per_strip = bin_size(f->lanes.containers.count, f->options.most_strips);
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

static void choose_lanes(struct figure *f, enum show show)
{
    if (show != SHOW_STATES) {
        f->heat = heat_new(f->selection, f->times,
                           (struct heat_request){show, f->options.counter, f->options.waits});
        heat_prepare_cells(f->heat);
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

static enum show choose_show(const struct figure *figures, size_t count)
{
    bool is_crowded = false;
    bool is_possible = true;
    for (const struct figure *f = figures; f < figures + count; f++)
        is_possible &= show_is_possible(f->trace, f->options.show, f->options.counter);
    if (figures->options.show != SHOW_AUTO && is_possible)
        return figures->options.show;
    for (const struct figure *f = figures; f < figures + count; f++)
        is_crowded |= heat_suits(f->selection, f->times, f->span, (int)(f->width / GANTT_COLUMN));
    return is_crowded && !figures->options.shows_path ? SHOW_MPI : SHOW_STATES;
}

/* Both figures of a pair get one left edge and one length of time. */
static void lay_out(struct figure *figures, size_t count)
{
    double labels = 0;
    time_ns length = 0;
    for (struct figure *f = figures; f < figures + count; f++) {
        length = MAX(length, span_length(f->span));
        ARRAY_EACH (strip, f->strips)
            labels = fmax(labels, canvas_text_width(figure_label(f, *strip)));
    }
    for (struct figure *f = figures; f < figures + count; f++) {
        f->span.to = f->span.from + length;
        f->pitch = CLAMP(floor(USUAL_PLOT_HEIGHT / (double)(count * MAX(f->strips.count, 1))),
                         f->strips.count <= MOST_LABELLED && !f->heat ? SWATCH : THINNEST_STRIP,
                         THICKEST_STRIP);
        f->plot =
            (struct area){round(MARGIN + labels + 6), 0, 0, f->pitch * (double)f->strips.count};
        f->plot.width = fmax(f->width - f->plot.x - 2 * MARGIN, MARGIN);
        if (f->heat)
            f->picture =
                heat_picture_make(f->heat, f->span, f->span,
                                  (int)fmin(f->plot.width / HEAT_COLUMN, MOST_HEAT_COLUMNS),
                                  (int)f->options.most_strips);
    }
    if (count > 1 && figures->heat)
        heat_pictures_share_scale(&figures[0].picture, &figures[1].picture);
}

/* Returns the height that they take. */
static double draw_all(struct figure *figures, size_t count, struct buffer *out, double height)
{
    struct canvas *canvas =
        canvas_open(out, figures->width, height, figures->options.font_size / FONT_SIZE);
    double top = 0;
    for (struct figure *f = figures; f < figures + count; f++) {
        f->canvas = canvas;
        f->top = top;
        f->plot.y = top + MARGIN + (f->options.title ? LINE : 0);
        top = figure_draw(f);
    }
    canvas_close(canvas);
    return top;
}

/* Computing is the quiet one on paper too. It frees the indexes, and the caller frees the result.
 */
static uint32_t *colors_by_value(const struct trace *trace, color *indexes)
{
    enum { LIGHT_GREY = 0xd4d4d4 };
    uint32_t *colors = NEW(uint32_t, trace_value_count(trace));
    ARRAY_EACH (id, trace->used_values) {
        const struct value *value = trace_value(trace, *id);
        colors[*id] = colors[value->display_id] =
            value->role == VALUE_COMPUTING ? LIGHT_GREY : color_to_rgb(indexes[*id]);
    }
    memory_free(indexes);
    return colors;
}

static struct figure figure_make(const struct selection *selection, struct figure_options options,
                                 color *colors, const char *suffix)
{
    const struct trace *trace = selection->trace;
    struct figure f = {.selection = selection,
                       .trace = trace,
                       .options = options,
                       .suffix = suffix,

                       .colors = colors_by_value(trace, colors),
                       .lanes = exported_lanes(selection),
                       .times = time_by_value_new(selection),
                       .span = selection_clip(selection, trace->span),
                       .strip_of = memory_no_ids(trace_container_count(trace)),
                       .is_drawn = NEW(bool, trace_value_count(trace))};
    f.options.most_strips = options.most_strips > 0 ? options.most_strips : MOST_STRIPS;
    f.options.font_size = options.font_size > 0 ? options.font_size : FONT_SIZE;
    f.width = (options.width > 0 ? options.width : USUAL_WIDTH) * FONT_SIZE / f.options.font_size;
    if (options.shows_path)
        f.path = critical_path_find(f.options.waits, f.span);
    return f;
}

static void figure_free(struct figure *f)
{
    critical_path_free(&f->path);
    heat_picture_free(&f->picture);
    heat_free(f->heat);
    time_by_value_free(f->times);
    ARRAY_FREE(f->lanes.containers);
    ARRAY_FREE(f->strips);
    memory_free(f->strip_of);
    memory_free(f->is_drawn);
    buffer_free(&f->text);
    buffer_free(&f->shortened);
    memory_free(f->colors);
}

/* The height comes first in the file, but depends on what the legend has to explain, so all is
 * drawn twice. */
void svg_add(struct buffer *out, const struct selection *selection, struct export_options options)
{
    struct figure_options own = options.figure;
    struct figure figures[2];
    figures[0] = figure_make(selection, own,
                             value_colors(selection->trace, ALL_COLORS, options.trace_palette), "");
    size_t count = 1;
    if (own.second) {
        own.scores = own.second_options->scores;
        own.waits = own.second_options->waits;
        own.title = own.second_options->title;
        figures[count++] = figure_make(own.second, own,
                                       value_colors_beside(own.second->trace, selection->trace,
                                                           ALL_COLORS, options.trace_palette),
                                       "-2");
    }
    enum show show = choose_show(figures, count);
    for (size_t i = 0; i < count; i++)
        choose_lanes(&figures[i], show);
    lay_out(figures, count);
    draw_all(figures, count, out, draw_all(figures, count, NULL, 0));
    for (size_t i = 0; i < count; i++)
        figure_free(&figures[i]);
}

static struct export_result write_svg(const struct selection *selection,
                                      struct export_options options, struct output *output)
{
    if (options.figure.study)
        svg_add_study(&output->text, options.figure.study, options.figure.width);
    else
        svg_add(&output->text, selection, options);
    return (struct export_result){0};
}

const struct export_format svg_export = {
    .name = "svg",
    .extensions = {".svg"},
    .title = "SVG figure",
    .is_figure = true,
    .write = write_svg,
};
