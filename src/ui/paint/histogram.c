/* Under the profile: the current row's durations, and its spread across the ranks. */
#include "ui/paint/painters.h"

enum { LABELS = 8, LABEL_SPACING = 18 };

static void write_spread(struct frame *frame, const struct profile_row *row, int y)
{
    struct box line = frame_line(frame, y);
    if (frame->view->panels.axis == PROFILE_BY_RANK)
        frame_text(frame, "Computing %s; in MPI %s, of which waiting %s",
                   quantity_format(QUANTITY_TIME, row->computing).text,
                   quantity_format(QUANTITY_TIME, row->in_mpi).text,
                   quantity_format(QUANTITY_TIME, row->waiting).text);
    else
        frame_text(frame, "Per rank: %s to %s (%s), mean %s. Own time: %s",
                   quantity_format(QUANTITY_TIME, row->lane_least).text,
                   quantity_format(QUANTITY_TIME, row->lane_most).text,
                   trace_container(frame->trace, row->most_on)->label,
                   quantity_format(QUANTITY_TIME, row->lane_mean).text,
                   quantity_format(QUANTITY_TIME, row->own).text);
    grid_write_short(frame->grid, &line, buffer_text(&frame->text), PLAIN_PEN);
}

static void paint_scale(struct frame *frame, const struct histogram *histogram, struct box line)
{
    int steps = MAX(1, line.width / LABEL_SPACING);
    if (histogram->shortest == histogram->longest) {
        line.x += line.width / 2 - 4;
        grid_write(frame->grid, &line, time_format(histogram->longest).text, frame->theme->quiet);
        return;
    }
    for (int step = 0; step < steps; step++) {
        int x = step * line.width / steps;
        grid_write(
            frame->grid, &(struct box){line.x + x, line.y, LABEL_SPACING, 1},
            frame_text(frame, "%lc%s", frame->theme->glyphs->boundary,
                       time_format(histogram_duration(histogram, (double)x / line.width)).text),
            frame->theme->quiet);
    }
    grid_write_right(frame->grid, &line, time_format(histogram->longest).text, frame->theme->quiet);
}

static void paint_columns(struct frame *frame, const struct histogram *histogram, struct box chart,
                          struct pen pen)
{
    int width = chart.width / histogram->buckets;
    uint64_t most = 0;
    for (int i = 0; i < histogram->buckets; i++)
        most = MAX(most, histogram->counts[i]);
    for (int i = 0; i < histogram->buckets; i++)
        for (int x = i * width; x < (i + 1) * width; x++)
            frame_gauge(frame, (struct box){chart.x + x, chart.y, 1, chart.height},
                        (double)histogram->counts[i] / (double)most, pen);
    grid_write_right(frame->grid, &(struct box){0, chart.y, chart.x - 1, 1},
                     decimal_format_count(most).text, frame->theme->quiet);
    grid_write_right(frame->grid, &(struct box){0, chart.y + chart.height - 1, chart.x - 1, 1},
                     "calls", frame->theme->quiet);
    paint_scale(frame, histogram,
                (struct box){chart.x, chart.y + chart.height, width * histogram->buckets, 1});
}

void paint_histogram(struct frame *frame, const struct profile_row *row, struct box area)
{
    bool by_rank = frame->view->panels.axis == PROFILE_BY_RANK;
    struct box chart = {LABELS + 2, area.y + 1, area.width - LABELS - 3, area.height - 3};
    const struct histogram *histogram = insight_histogram(
        frame->view, row, MIN(chart.width / (chart.width > 120 ? 3 : 2), MOST_BUCKETS));
    struct pen pen = frame->theme->chart;
    if (!by_rank && trace_value(frame->trace, row->id)->role != VALUE_COMPUTING)
        pen.ink = frame->view->swatches[row->id].pen.paper;
    frame_rule(frame, area.y,
               frame_text(frame, "Durations %s %s%s", by_rank ? "on" : "of",
                          by_rank ? trace_container(frame->trace, row->id)->label
                                  : trace_value(frame->trace, row->id)->name,
                          histogram->logarithmic ? ", on a logarithmic scale" : ""));
    if (row->calls > 0)
        paint_columns(frame, histogram, chart, pen);
    write_spread(frame, row, area.y + area.height - 1);
}
