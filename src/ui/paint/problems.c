#include "ui/paint/painters.h"

#include "ui/paint/key_value_list.h"

static const char *place_of(struct surface *surface, const struct problem *problem)
{
    buffer_clear(&surface->text);
    if (surface->trace->files.count > 1)
        origin_add(&surface->text, basename(trace_file_name(surface->trace, problem->origin.file)),
                   problem->origin);
    else
        buffer_add_text(&surface->text, origin_place(problem->origin).text);
    return buffer_text(&surface->text);
}

static void paint_heading(struct surface *surface, struct box line, enum anomaly_kind kind)
{
    uint64_t count = surface->trace->anomalies[kind].count;
    grid_write(surface->grid, &line,
               surface_text(surface, "%s× ", decimal_format_count(count).text),
               surface->theme->accent);
    grid_write_short(surface->grid, &line, surface->trace->anomalies[kind].description,
                     surface->theme->title);
    if (count > MOST_LISTED_PROBLEMS)
        grid_write_short(surface->grid, &line,
                         surface_text(surface, " (the first %d)", MOST_LISTED_PROBLEMS),
                         surface->theme->quiet);
}

/* The next column starts `width` further on, however long the text was. */
static void write_column(struct surface *surface, struct box *line, const char *text, int width,
                         struct pen pen)
{
    width = MIN(width, line->width);
    struct box room = {line->x, line->y, width - 1, 1};
    if (grid_text_width(surface->grid, text) > room.width)
        grid_write(surface->grid, &room, "…", pen);
    grid_write(surface->grid, &room, grid_text_tail(surface->grid, text, room.width), pen);
    line->x += width;
    line->width -= width;
}

static void paint_problem(struct surface *surface, struct box line, const struct problem *problem,
                          bool current)
{
    struct pen pen = current ? surface_highlight(surface, line.y, 1) : PLAIN_PEN;
    bool placed = problem->container != NO_ID;

    write_column(surface, &line, "", 2, pen);
    write_column(surface, &line, place_of(surface, problem),
                 CLAMP(surface->layout->width / 6, 13, 30), current ? pen : surface->theme->quiet);
    write_column(surface, &line,
                 placed && problem->container != ROOT
                     ? trace_container(surface->trace, problem->container)->name
                     : "",
                 11, pen);
    write_column(surface, &line, placed ? time_format(problem->at).text : "", 10, pen);
    if (problem->detail)
        grid_write_short(surface->grid, &line, problem->detail, pen);
}

/* The current problem, whole. */
static void paint_explanation(struct surface *surface, const struct problem *problem, int y)
{
    surface_rule(surface, y, "");
    struct key_value_list list = {.column_width = surface->layout->width};
    key_value_list_add(&list, "", "%s: %s", place_of(surface, problem), problem->text);
    key_value_list_paint(
        surface, &list,
        (struct box){1, y + 1, surface->layout->width - 2, surface->layout->hints - y - 1});
    key_value_list_free(&list);
}

void paint_problems(struct surface *surface)
{
    struct problem_list *list = &surface->view->problems;
    struct box area = layout_problems(surface->layout);

    problem_list_reveal(list, area.height);
    for (int y = 0; y < area.height && list->top + y < (int)list->lines.count; y++) {
        struct problem_line line = list->lines.at[list->top + y];
        surface_add_target(surface, (struct box){0, area.y + y, area.width, 1}, list->top + y);
        if (line.problem)
            paint_problem(surface, surface_line(surface, area.y + y), line.problem,
                          list->top + y == list->current);
        else
            paint_heading(surface, surface_line(surface, area.y + y), line.kind);
    }
    struct box first = surface_line(surface, area.y);
    if (list->lines.count > 0)
        paint_explanation(surface, list->lines.at[list->current].problem, area.y + area.height);
    else
        grid_write_short(surface->grid, &first, "Nothing was odd in this trace.", PLAIN_PEN);
}
