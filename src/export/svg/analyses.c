/* What the analyses add to a figure: the heat map, the waits and the critical path. */
#include "export/svg/figure.h"

#include "analysis/diagnosis.h"
#include "palette/color.h"

#include <math.h>

/* In pixels. Less would show no hatching, and only add to the file. */
static const double narrowest_wait = 1.5;

/* A path with more legs than this is drawn without its hops. */
enum { MOST_HOPS = 400 };

static uint32_t rgb_of(struct figure *f, int column, int row)
{
    struct heat_cell cell = heat_picture_cell(&f->picture, column, row);
    if (f->heat->measure != SHOW_FUNCTION)
        return isnan(cell.share)
                   ? NO_RGB
                   : color_to_rgb(
                         heat_colors[heat_picture_level(&f->picture, cell.share, HEAT_COLORS)]);
    if (cell.function == NO_ID)
        return NO_RGB;
    f->is_drawn[cell.function] = true;
    return f->colors[cell.function];
}

void figure_draw_heat(struct figure *f)
{
    double cell = f->plot.width / f->picture.width;
    for (int row = 0; row < f->picture.height; row++) {
        for (int first = 0, last = 1; first < f->picture.width; first = last++) {
            uint32_t rgb = rgb_of(f, first, row);
            while (last < f->picture.width && rgb_of(f, last, row) == rgb)
                last++;
            if (rgb != NO_RGB)
                canvas_rectangle(f->canvas,
                                 (struct area){f->plot.x + first * cell, f->plot.y + row * f->pitch,
                                               (last - first) * cell, f->pitch},
                                 rgb);
        }
    }
}

void figure_draw_scale(struct figure *f, double x, double y)
{
    enum { STEP = 14, GAP = 5 };
    buffer_clear(&f->text);
    buffer_printf(&f->text, "%s%s: ", f->heat->measure == SHOW_COUNTER ? "" : "Time ",
                  heat_title(f->heat));
    heat_picture_add_end(&f->text, &f->picture, f->heat, false);
    x += canvas_text_width(buffer_text(&f->text));
    canvas_text(f->canvas, x, y, "end", buffer_text(&f->text));
    for (int level = 0; level < HEAT_COLORS; level++)
        canvas_rectangle(
            f->canvas, (struct area){x + GAP + level * STEP, y - FONT_SIZE / 2.0, STEP, FONT_SIZE},
            color_to_rgb(heat_colors[level]));
    buffer_clear(&f->text);
    heat_picture_add_end(&f->text, &f->picture, f->heat, true);
    canvas_text(f->canvas, x + 2 * GAP + HEAT_COLORS * STEP, y, "start", buffer_text(&f->text));
}

static void define_hatching(struct figure *f)
{
    struct canvas *canvas = f->canvas;
    canvas_begin(canvas, "defs");
    figure_begin(f, "pattern", "hatch");
    canvas_set(canvas, "width", "4");
    canvas_set(canvas, "height", "4");
    canvas_set(canvas, "patternUnits", "userSpaceOnUse");
    canvas_begin(canvas, "path");
    canvas_set(canvas, "d", "M-1 1L1 -1M0 4L4 0M3 5L5 3");
    canvas_set(canvas, "stroke", "#ffffff");
    for (int open = 3; open > 0; open--)
        canvas_end(canvas);
}

void figure_draw_hatched(struct figure *f, struct area area)
{
    canvas_begin(f->canvas, "path");
    canvas_set(f->canvas, "d", "M%.5g %.5gh%.5gv%.5gH%.5gz", area.x, area.y, area.width,
               area.height, area.x);
    canvas_set(f->canvas, "fill", "url(#hatch%s)", f->suffix);
    canvas_end(f->canvas);
}

static void hatch_strip(struct figure *f, size_t strip, const struct lane_waits *line)
{
    struct index_range range = interval_set_within(&line->waiting, f->span);
    for (size_t i = range.first; i < range.last; i++) {
        const struct wait *wait = &line->waits.at[i];
        struct span span = span_clip(wait->span, f->span);
        double width = figure_x(f, span.to) - figure_x(f, span.from);
        if (width < narrowest_wait || selection_wait_time(f->selection, wait) == 0)
            continue;
        if (!f->has_hatching)
            define_hatching(f);
        f->has_hatching = true;
        figure_draw_hatched(f, (struct area){figure_x(f, span.from),
                                             figure_middle(f, strip) - figure_thickness(f) / 2,
                                             width, figure_thickness(f)});
    }
}

void figure_draw_waits(struct figure *f)
{
    f->has_hatching = false;
    figure_begin(f, "g", "waits");
    ARRAY_EACH (strip, f->strips)
        if (strip->lanes.last - strip->lanes.first == 1)
            hatch_strip(f, (size_t)(strip - f->strips.at),
                        &f->options.waits->lanes[f->lanes.containers.at[strip->lanes.first]]);
    canvas_end(f->canvas);
}

/* Legs that are too short to see join the one before. */
void figure_draw_path(struct figure *f)
{
    bool has_hops = f->path.legs.count <= MOST_HOPS;
    bool is_down = false;
    double drawn_to = -INFINITY;
    buffer_clear(&f->text);
    ARRAY_EACH (leg, f->path.legs) {
        double end = figure_x(f, leg == &ARRAY_LAST(f->path.legs) ? f->path.span.to : leg[1].at);
        if (f->strip_of[leg->container] == NO_ID) {
            is_down = false;
        } else if (has_hops || end >= drawn_to + 1) {
            buffer_printf(&f->text, "%c%.5g %.5gH%.5g", is_down && has_hops ? 'L' : 'M',
                          figure_x(f, leg->at), figure_middle(f, f->strip_of[leg->container]), end);
            is_down = true;
            drawn_to = end;
        }
    }
    figure_begin(f, "path", "critical-path");
    canvas_set(f->canvas, "d", "%s", buffer_text(&f->text));
    canvas_set(f->canvas, "fill", "none");
    canvas_set(f->canvas, "stroke", "#%06x", PATH_RGB);
    canvas_set(f->canvas, "stroke-width", "2");
    canvas_end(f->canvas);
}
