#include "ui/paint/painters.h"

enum { SHORTEST_NAME = 12 };

static void write_badge(struct frame *frame, struct box *line)
{
    uint64_t count = trace_anomaly_count(frame->trace);
    if (frame->trace->partial &&
        grid_write_right(frame->grid, line, " partial ", frame->theme->badge))
        line->width--;
    if (count == 0)
        return;
    bool deadlock = frame->trace->anomalies[ANOMALY_DEADLOCK].count > 0;
    grid_write_right(
        frame->grid, line,
        frame_text(frame, " %s%s ",
                   deadlock ? "deadlock" : decimal_format_amount(count, "warning").text,
                   frame->view->panel == PANEL_TIME_LINE && line->width > 60 ? ": p" : ""),
        frame->theme->badge);
    line->width--;
}

static void write_selection(struct frame *frame, struct box *line)
{
    const struct view *view = frame->view;
    const char *filter = frame->scene->filter;
    struct number_text all = decimal_format_amount(view->trace->state_count, "state");
    if (filter[0] == '\0') {
        if (view->trace->state_count > 0 && line->width >= (frame->trace->platform ? 100 : 60))
            grid_write_right(frame->grid, line, all.text, frame->theme->header);
        return;
    }
    const char *count = frame_text(
        frame, " · %s of %s", decimal_format_count(frame->scene->counts.states).text, all.text);
    if (line->width - grid_text_width(frame->grid, count) >= 2 * SHORTEST_NAME)
        grid_write_right(frame->grid, line, count, frame->theme->header);
    int width = MIN(grid_text_width(frame->grid, filter), line->width - SHORTEST_NAME - 2);
    line->width -= width;
    grid_write_short(frame->grid, &(struct box){line->x + line->width, line->y, width, 1}, filter,
                     frame->theme->header_filter);
}

/* Its details, in brackets, go first when room is short. */
static void write_platform(struct frame *frame, struct box *line, const char *opening)
{
    const char *platform = frame->trace->platform;
    if (grid_text_width(frame->grid, frame_text(frame, "%s %s", opening, platform)) > line->width)
        frame_text(frame, "%s %s", opening, frame->trace->platform_name);
    if (line->width > (int)strlen(opening) + 4)
        grid_write_short(frame->grid, line, buffer_text(&frame->text), frame->theme->header);
}

static void write_identity(struct frame *frame, struct box *line)
{
    const struct view *view = frame->view;
    struct span span = frame->trace->span;
    struct number_text size =
        view->rank_count > 0
            ? decimal_format_amount(view->rank_count, "rank")
            : decimal_format_amount(trace_container_count(frame->trace) - 1, "container");
    frame_text(frame, " · %s · %s", size.text, time_format(span_length(span)).text);
    if (view->earlier_elapsed > 0)
        buffer_printf(&frame->text, " (was %s)", time_format(view->earlier_elapsed).text);
    buffer_add_text(&frame->text, frame->trace->platform ? " simulated" : "");
    const char *facts = buffer_text(&frame->text);
    int facts_width = grid_text_width(frame->grid, facts);
    int name_width = MIN(grid_text_width(frame->grid, buffer_text(&view->name)), 2 * SHORTEST_NAME);
    int kept = line->width - facts_width >= name_width ? facts_width : 0;
    line->width -= kept;
    grid_write_short(frame->grid, line, buffer_text(&view->name), frame->theme->header_strong);
    line->width += kept;
    if (kept > 0)
        grid_write(frame->grid, line, facts, frame->theme->header);
    if (frame->trace->platform)
        write_platform(frame, line, kept > 0 ? " on" : " simulated on");
}

void paint_header(struct frame *frame)
{
    int y = frame->layout->header;
    struct box line = frame_line(frame, y);
    grid_fill(frame->grid, (struct box){0, y, frame->layout->width, 1}, ' ', frame->theme->header);
    if (line.width >= 50 || frame->scene->filter[0] == '\0')
        write_badge(frame, &line);
    write_selection(frame, &line);
    line.width -= 2;
    write_identity(frame, &line);
}
