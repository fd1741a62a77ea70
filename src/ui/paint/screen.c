#include "ui/paint/screen.h"

#include "ui/paint/painters.h"

static void write_centred(struct grid *grid, int y, const char *text, struct pen pen)
{
    int x = MAX(0, (grid->width - grid_text_width(grid, text)) / 2);
    grid_write_short(grid, &(struct box){x, y, grid->width - x, 1}, text, pen);
}

static void paint_too_small(struct frame *frame)
{
    int y = (frame->grid->height - 1) / 2;
    write_centred(frame->grid, y, "Window too small", frame->theme->title);
    write_centred(frame->grid, y + 1,
                  frame_text(frame, "%dx%d needed", SMALLEST_WIDTH, SMALLEST_HEIGHT), PLAIN_PEN);
}

/* Says why there is nothing to see, if that is so. */
static bool paint_emptiness(struct frame *frame)
{
    const struct scene *scene = frame->scene;
    bool filtered = scene->filter[0] != '\0';
    bool empty = counts_is_empty(&scene->counts) && scene->links->link_count == 0;
    if (frame->view->rows.list.count > 0 && !(filtered && empty))
        return false;
    const char *cause = filtered && empty ? "The filter keeps nothing."
                        : scene->counts.variables > 0
                            ? "There are only variables here; v shows them."
                            : "There is nothing here to draw on a time line.";
    int y = frame->layout->lanes.y + (frame->layout->lanes.height - 1) / 2;
    write_centred(frame->grid, y, cause, frame->theme->title);
    if (filtered && frame->view->prompt.kind == PROMPT_NONE)
        write_centred(frame->grid, y + 1, "f edits the filter, Esc clears it", frame->theme->quiet);
    return true;
}

static void paint_time_line(struct frame *frame)
{
    paint_overview(frame);
    paint_axis(frame);
    paint_margins(frame);
    for (int row = frame->first_row; row < frame->end_row; row++) {
        if (frame_row(frame, row)->kind == ROW_VARIABLE)
            paint_variable(frame, row);
        else
            paint_lane(frame, row);
        paint_events(frame, row);
    }
    if (frame->path)
        paint_path_hops(frame);
    paint_arrows(frame);
    paint_traffic(frame);
    paint_overlay(frame);
    (frame->path ? paint_path_legend : paint_legend)(frame);
    paint_pane(frame);
    if (frame->view->prompt.kind == PROMPT_NONE)
        paint_detail_line(frame);
}

static void paint_panel(struct frame *frame)
{
    static void (*const painters[PANELS])(struct frame *
                                          frame) = {[PANEL_PROFILE] = paint_profile,
                                                    [PANEL_MATRIX] = paint_matrix,
                                                    [PANEL_FINDINGS] = paint_findings,
                                                    [PANEL_PROBLEMS] = paint_problems};
    paint_tabs(frame);
    painters[frame->view->panel](frame);
}

void paint_screen(struct grid *grid, struct view *view)
{
    grid_reset(grid, view->width, view->height, view->theme.glyph_set == GLYPHS_ASCII);
    struct frame frame = frame_begin(grid, view);
    view->panels.targets.count = 0;
    if (view->width < SMALLEST_WIDTH || view->height < SMALLEST_HEIGHT) {
        paint_too_small(&frame);
    } else if (view->help_open) {
        paint_help(&frame);
    } else {
        paint_header(&frame);
        if (view->panel != PANEL_TIME_LINE)
            paint_panel(&frame);
        else if (!paint_emptiness(&frame))
            paint_time_line(&frame);
        (view->prompt.kind == PROMPT_NONE ? paint_hints : paint_prompt)(&frame);
    }
    frame_end(&frame);
}
