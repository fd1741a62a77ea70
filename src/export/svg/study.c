/* A scaling study as two plots: the speed-up, and where each run's time went. */
#include "analysis/scaling/plot.h"
#include "export/svg/canvas.h"
#include "export/svg/svg.h"
#include "palette/color.h"

#include <math.h>

enum {
    WIDTH = 900,
    HEIGHT = 336,
    TOP = 36,
    PLOT_HEIGHT = 250,
    LEFT = 56,
    PLOT_WIDTH = 330,
    GAP = 70
};
enum { MEASURED_RGB = 0x005f87, IDEAL_RGB = 0x999999, RULE_RGB = 0xdddddd };

static void add_line(struct canvas *canvas, struct area from_to, uint32_t rgb, bool is_dashed)
{
    canvas_begin_line(canvas, from_to.x, from_to.y, from_to.x + from_to.width,
                      from_to.y + from_to.height);
    canvas_set(canvas, "stroke", "#%06x", rgb);
    canvas_set(canvas, "stroke-width", rgb == MEASURED_RGB ? "2" : "1");
    if (is_dashed)
        canvas_set(canvas, "stroke-dasharray", "5 4");
    canvas_end(canvas);
}

static void add_frame(struct canvas *canvas, const struct study *study, double left,
                      const char *title)
{
    canvas_text(canvas, left, TOP / 2.0, "start", title);
    add_line(canvas, (struct area){left, TOP + PLOT_HEIGHT, PLOT_WIDTH, 0}, IDEAL_RGB, false);
    canvas_text(canvas, left + PLOT_WIDTH / 2.0, TOP + PLOT_HEIGHT + 3 * FONT_SIZE, "middle",
                study_size_title(study));
}

static double y_of(double height)
{
    return TOP + PLOT_HEIGHT * (1 - height);
}

static void add_tick(struct canvas *canvas, double left, double height, const char *label)
{
    add_line(canvas, (struct area){left, y_of(height), PLOT_WIDTH, 0}, RULE_RGB, false);
    canvas_text(canvas, left - FONT_SIZE / 2.0, y_of(height), "end", label);
}

static void add_speedups(struct canvas *canvas, const struct study *study)
{
    struct study_plot plot = study_plot_of(study);
    for (size_t i = 0; i < plot.tick_count; i++)
        add_tick(canvas, LEFT, plot.ticks[i].height, plot.ticks[i].label.text);
    add_frame(canvas, study, LEFT, plot.title);
    struct area last = {NAN, NAN, 0, 0};
    double free_from = -INFINITY;
    for (size_t run = 0; run < study->runs.count; run++) {
        struct plot_point point = study_plot_point(&plot, run);
        struct area own = {LEFT + PLOT_WIDTH * point.x, y_of(point.measured), 0, y_of(point.ideal)};
        struct number_text label = study_run_label(study, run);
        if (own.x - canvas_text_width(label.text) / 2 >= free_from) {
            canvas_text(canvas, own.x, TOP + PLOT_HEIGHT + FONT_SIZE, "middle", label.text);
            free_from = own.x + canvas_text_width(label.text) / 2 + FONT_SIZE / 2.0;
        }
        if (run > 0)
            add_line(canvas,
                     (struct area){last.x, last.height, own.x - last.x, own.height - last.height},
                     IDEAL_RGB, true);
        if (!isnan(own.y + last.y))
            add_line(canvas, (struct area){last.x, last.y, own.x - last.x, own.y - last.y},
                     MEASURED_RGB, false);
        if (!isnan(own.y))
            canvas_rectangle(canvas, (struct area){own.x - 3, own.y - 3, 6, 6}, MEASURED_RGB);
        last = own;
    }
}

static void add_accounts(struct canvas *canvas, const struct study *study)
{
    const double left = LEFT + PLOT_WIDTH + GAP;
    const double least_share = 0.005;
    double pitch = PLOT_WIDTH / (double)study->runs.count;
    double legend = TOP + PLOT_HEIGHT - FONT_SIZE;
    for (int quarter = 0; quarter <= 4; quarter++)
        add_tick(canvas, left, quarter / 4.0, decimal_format_percent(quarter / 4.0).text);
    add_frame(canvas, study, left, "Where the time went, without start-up and shut-down");
    for (enum account_line line = 0; line < LINE_START_UP; line++) {
        bool is_seen = false;
        for (size_t run = 0; run < study->runs.count; run++) {
            double top = measured_share_up_to(&study->runs.at[run], line + 1);
            double share = top - measured_share_up_to(&study->runs.at[run], line);
            is_seen |= share >= least_share;
            if (share > 0)
                canvas_rectangle(canvas,
                                 (struct area){left + pitch * ((double)run + 0.15), y_of(top),
                                               pitch * 0.7, PLOT_HEIGHT * share},
                                 color_to_rgb(account_colors[line]));
            if (line == 0)
                canvas_text(canvas, left + pitch * ((double)run + 0.5),
                            TOP + PLOT_HEIGHT + FONT_SIZE, "middle",
                            study_run_label(study, run).text);
        }
        if (!is_seen)
            continue;
        canvas_rectangle(canvas, (struct area){left + PLOT_WIDTH + 10, legend - 5, 10, 10},
                         color_to_rgb(account_colors[line]));
        canvas_text(canvas, left + PLOT_WIDTH + 25, legend, "start", line_names[line].title);
        legend -= 1.5 * FONT_SIZE;
    }
}

void svg_add_study(struct buffer *out, const struct study *study, double width)
{
    struct canvas *canvas = canvas_open(out, WIDTH, HEIGHT, width > 0 ? width / WIDTH : 1);
    add_speedups(canvas, study);
    add_accounts(canvas, study);
    canvas_close(canvas);
}
