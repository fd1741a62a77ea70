#include "ui/paint/painters.h"

#include "ui/paint/sheet.h"

static const char *place_of(struct frame *frame, const struct problem *problem)
{
    buffer_clear(&frame->text);
    if (frame->trace->files.count > 1)
        origin_add(&frame->text, basename(trace_file_name(frame->trace, problem->origin.file)),
                   problem->origin);
    else
        buffer_add_text(&frame->text, origin_place(problem->origin).text);
    return buffer_text(&frame->text);
}

static void paint_heading(struct frame *frame, struct box line, enum anomaly_kind kind)
{
    uint64_t count = frame->trace->anomalies[kind].count;
    grid_write(frame->grid, &line, frame_text(frame, "%s× ", decimal_format_count(count).text),
               frame->theme->accent);
    grid_write_short(frame->grid, &line, frame->trace->anomalies[kind].description,
                     frame->theme->title);
    if (count > MOST_LISTED_PROBLEMS)
        grid_write_short(frame->grid, &line,
                         frame_text(frame, " (the first %d)", MOST_LISTED_PROBLEMS),
                         frame->theme->quiet);
}

/* The next column starts `width` further on, however long the text was. */
static void write_column(struct frame *frame, struct box *line, const char *text, int width,
                         struct pen pen)
{
    width = MIN(width, line->width);
    struct box room = {line->x, line->y, width - 1, 1};
    if (grid_text_width(frame->grid, text) > room.width)
        grid_write(frame->grid, &room, "…", pen);
    grid_write(frame->grid, &room, grid_text_tail(frame->grid, text, room.width), pen);
    line->x += width;
    line->width -= width;
}

static void paint_problem(struct frame *frame, struct box line, const struct problem *problem,
                          bool current)
{
    struct pen pen = current ? frame_highlight(frame, line.y, 1) : PLAIN_PEN;
    bool placed = problem->container != NO_ID;

    write_column(frame, &line, "", 2, pen);
    write_column(frame, &line, place_of(frame, problem), CLAMP(frame->layout->width / 6, 13, 30),
                 current ? pen : frame->theme->quiet);
    write_column(frame, &line,
                 placed && problem->container != ROOT
                     ? trace_container(frame->trace, problem->container)->name
                     : "",
                 11, pen);
    write_column(frame, &line, placed ? time_format(problem->at).text : "", 10, pen);
    if (problem->detail)
        grid_write_short(frame->grid, &line, problem->detail, pen);
}

/* The current problem, whole. */
static void paint_explanation(struct frame *frame, const struct problem *problem, int y)
{
    frame_rule(frame, y, "");
    struct sheet sheet = {.column_width = frame->layout->width};
    sheet_add(&sheet, "", "%s: %s", place_of(frame, problem), problem->text);
    sheet_paint(frame, &sheet,
                (struct box){1, y + 1, frame->layout->width - 2, frame->layout->hints - y - 1});
    sheet_free(&sheet);
}

void paint_problems(struct frame *frame)
{
    struct problem_list *list = &frame->view->problems;
    struct box area = layout_problems(frame->layout);

    problem_list_reveal(list, area.height);
    for (int y = 0; y < area.height && list->top + y < (int)list->lines.count; y++) {
        struct problem_line line = list->lines.at[list->top + y];
        frame_add_target(frame, (struct box){0, area.y + y, area.width, 1}, list->top + y);
        if (line.problem)
            paint_problem(frame, frame_line(frame, area.y + y), line.problem,
                          list->top + y == list->current);
        else
            paint_heading(frame, frame_line(frame, area.y + y), line.kind);
    }
    struct box first = frame_line(frame, area.y);
    if (list->lines.count > 0)
        paint_explanation(frame, list->lines.at[list->current].problem, area.y + area.height);
    else
        grid_write_short(frame->grid, &first, "Nothing was odd in this trace.", PLAIN_PEN);
}
