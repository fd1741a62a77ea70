/* What lies inside a figure's axes. */
#include "export/svg/figure.h"

#include "base/id_list.h"
#include "base/search.h"
#include "model/query/track_walk.h"

#include <math.h>

/* All strips together have at most this many columns, and so bars. */
enum { MOST_CELLS = 50000, MOST_COLUMNS = 1600 };

/* In pixels. A thinner one would vanish in print. */
static const double thinnest_bar = 0.6;

/* More arrows than this are drawn thinner, or they would hide the bars. */
enum { MANY_ARROWS = 150 };

static int columns_of(const struct figure *f)
{
    return (int)MIN((size_t)MOST_COLUMNS, MOST_CELLS / f->strips.count);
}

static time_ns edge_of(const struct figure *f, int column)
{
    return f->span.from + (time_ns)((long double)span_length(f->span) * column / columns_of(f));
}

static void draw_bar(struct figure *f, size_t strip, struct span span, uint32_t value)
{
    double x = figure_x(f, span.from);
    f->is_drawn[trace_value(f->trace, value)->display_id] = true;
    canvas_rectangle(f->canvas,
                     (struct area){x, figure_middle(f, strip) - figure_thickness(f) / 2,
                                   fmax(figure_x(f, span.to) - x, thinnest_bar),
                                   figure_thickness(f)},
                     f->colors[value]);
}

/* Thin bars come last, or the next wide one would hide them. */
static void draw_each_state(struct figure *f, size_t strip, uint32_t track)
{
    for (int thin = 0; thin <= 1; thin++) {
        struct track_walk walk = track_walk_begin(f->selection, track);
        while (track_walk_next(&walk)) {
            struct state state = trace_state(f->trace, walk.state);
            struct span span = span_clip(state.span, f->span);
            if (walk.opens &&
                (figure_x(f, span.to) - figure_x(f, span.from) < thinnest_bar) == thin)
                draw_bar(f, strip, span, state.value);
        }
        track_walk_free(&walk);
    }
}

/* The value that holds most of the tracks' time, or NO_ID if they are in none. */
static uint32_t dominant_value(const struct figure *f, id_list tracks, struct span cell)
{
    struct share first = {NO_ID, 0};
    ARRAY_EACH (track, tracks)
        time_by_value_add_track(f->times, *track, cell);
    struct shares shares = time_by_value_take(f->times);
    ARRAY_EACH (share, shares)
        first = share_compare(share, &first) < 0 ? *share : first;
    return first.value;
}

static void draw_columns(struct figure *f, size_t strip)
{
    uint32_t value = NO_ID;
    time_ns from = f->span.from;
    id_list tracks = {0};
    for (size_t i = f->strips.at[strip].lanes.first; i < f->strips.at[strip].lanes.last; i++)
        if (time_by_value_lane_track(f->times, f->lanes.containers.at[i]) != NO_ID)
            ARRAY_PUSH(tracks, time_by_value_lane_track(f->times, f->lanes.containers.at[i]));
    for (int column = 0; column <= columns_of(f); column++) {
        struct span cell = {edge_of(f, column), edge_of(f, column + 1)};
        uint32_t next = column == columns_of(f)  ? NO_ID
                        : span_length(cell) == 0 ? value
                                                 : dominant_value(f, tracks, cell);
        if (next != value && value != NO_ID)
            draw_bar(f, strip, (struct span){from, cell.from}, value);
        from = next != value ? cell.from : from;
        value = next;
    }
    ARRAY_FREE(tracks);
}

static bool has_few_states(const struct figure *f, uint32_t track)
{
    uint64_t states = 0;
    ARRAY_EACH (level, trace_track(f->trace, track)->levels)
        states += selection_count_states(f->selection, trace_level(f->trace, *level));
    return states <= (uint64_t)columns_of(f);
}

/* Diamonds, of which no two overlap. */
static void draw_events(struct figure *f, size_t strip, const struct container *container)
{
    double size = CLAMP(f->pitch / 5, 2, 4);
    time_ns apart = 1 + (time_ns)(2 * size / f->plot.width * (double)span_length(f->span));
    for (size_t i = container_first_event(container, f->span.from);
         i < container_event_count(container) && container_event(container, i).at <= f->span.to;
         i = container_first_event(container, container_event(container, i).at + apart)) {
        canvas_begin(f->canvas, "path");
        canvas_set(f->canvas, "d", "M%.5g %.5gl%g %g %g %g %g %gz",
                   figure_x(f, container_event(container, i).at) - size, figure_middle(f, strip),
                   size, -size, size, size, -size, size);
        canvas_end(f->canvas);
    }
}

static void draw_variable(struct figure *f, size_t strip, const struct variable *variable)
{
    double floor = figure_middle(f, strip) + figure_thickness(f) / 2;
    double lowest = fmin(f->strips.at[strip].lowest, 0);
    double range = f->strips.at[strip].highest - lowest;
    double height = 0;
    buffer_clear(&f->text);
    buffer_printf(&f->text, "M%.5g %.5g", f->plot.x, floor);
    for (int column = 0; column < columns_of(f); column++) {
        struct span cell = {edge_of(f, column), edge_of(f, column + 1)};
        double mean;
        bool known = trace_variable_mean(f->trace, variable, cell, &mean);
        double next = known ? round(10 * figure_thickness(f) * (mean - lowest) / range) / 10 : 0;
        if (isfinite(next) && next != height && span_length(cell) > 0) {
            buffer_printf(&f->text, "H%.5gV%.5g", figure_x(f, cell.from), floor - next);
            height = next;
        }
    }
    canvas_begin(f->canvas, "path");
    canvas_set(f->canvas, "d", "%sH%.5gV%.5gz", buffer_text(&f->text), f->plot.x + f->plot.width,
               floor);
    canvas_set(f->canvas, "fill", "#5f87af");
    canvas_end(f->canvas);
}

void figure_draw_strip(struct figure *f, size_t index)
{
    struct strip strip = f->strips.at[index];
    if (strip.variable != NO_ID) {
        draw_variable(f, index, trace_variable(f->trace, strip.variable));
        return;
    }
    uint32_t container = f->lanes.containers.at[strip.lanes.first];
    uint32_t track = time_by_value_lane_track(f->times, container);
    bool alone = strip.lanes.last - strip.lanes.first == 1;
    if (alone && track != NO_ID && has_few_states(f, track))
        draw_each_state(f, index, track);
    else
        draw_columns(f, index);
    if (alone)
        draw_events(f, index, trace_container(f->trace, container));
}

static void define_arrowhead(struct figure *f)
{
    struct canvas *canvas = f->canvas;
    static const struct {
        const char *name, *value;
    } attributes[] = {
        {.name = "viewBox", .value = "0 0 6 4"}, {.name = "refX", .value = "6"},
        {.name = "refY", .value = "2"},          {.name = "markerWidth", .value = "6"},
        {.name = "markerHeight", .value = "4"},  {.name = "markerUnits", .value = "userSpaceOnUse"},
        {.name = "orient", .value = "auto"},
    };
    canvas_begin(canvas, "defs");
    figure_begin(f, "marker", "head");
    for (size_t i = 0; i < COUNT_OF(attributes); i++)
        canvas_set(canvas, attributes[i].name, "%s", attributes[i].value);
    canvas_begin(canvas, "path");
    canvas_set(canvas, "d", "M0 0L6 2L0 4z");
    canvas_end(canvas);
    canvas_end(canvas);
    canvas_end(canvas);
}

void figure_draw_arrows(struct figure *f)
{
    define_arrowhead(f);
    figure_begin(f, "g", "arrows");
    canvas_set(f->canvas, "stroke", "#000000");
    canvas_set(f->canvas, "stroke-width", "%g", f->lanes.arrows > MANY_ARROWS ? 0.4 : 0.7);
    struct link link;
    for (uint32_t id = 0; selection_next_link(f->selection, &id, &link); id++) {
        if (!is_exported_arrow(f->selection, &link))
            continue;
        canvas_begin_line(f->canvas, figure_x(f, link.half[SEND].at),
                          figure_middle(f, f->strip_of[link.half[SEND].container]),
                          figure_x(f, link.half[RECEIVE].at),
                          figure_middle(f, f->strip_of[link.half[RECEIVE].container]));
        canvas_set(f->canvas, "marker-end", "url(#head%s)", f->suffix);
        canvas_end(f->canvas);
    }
    canvas_end(f->canvas);
}
