#include "ui/paint/screen.h"

#include "ui/paint/painters.h"

static void write_centred(struct grid *grid, int y, const char *text, struct pen pen)
{
    int x = MAX(0, (grid->width - grid_text_width(grid, text)) / 2);
    grid_write_short(grid, &(struct box){x, y, grid->width - x, 1}, text, pen);
}

static void paint_too_small(struct surface *surface)
{
    int y = (surface->grid->height - 1) / 2;
    write_centred(surface->grid, y, "Window too small", surface->theme->title);
    write_centred(surface->grid, y + 1,
                  surface_text(surface, "%dx%d needed", SMALLEST_WIDTH, SMALLEST_HEIGHT),
                  PLAIN_PEN);
}

/* Says why there is nothing to see, if that is so. */
static bool paint_emptiness(struct surface *surface)
{
    const struct filtered_trace *filtered = surface->filtered;
    bool has_filter = filtered->filter[0] != '\0';
    bool empty = counts_is_empty(&filtered->counts) && filtered->links->link_count == 0;
    if (surface->view->rows.list.count > 0 && !(has_filter && empty))
        return false;
    const char *cause = has_filter && empty ? "The filter keeps nothing."
                        : filtered->counts.variables > 0
                            ? "There are only variables here; v shows them."
                            : "There is nothing here to draw on a time line.";
    int y = surface->layout->lanes.y + (surface->layout->lanes.height - 1) / 2;
    write_centred(surface->grid, y, cause, surface->theme->title);
    if (has_filter && surface->view->prompt.kind == PROMPT_NONE)
        write_centred(surface->grid, y + 1, "f edits the filter, Esc clears it",
                      surface->theme->quiet);
    return true;
}

static void paint_time_line(struct surface *surface)
{
    paint_overview(surface);
    paint_axis(surface);
    paint_margins(surface);
    for (int row = surface->first_row; row < surface->end_row; row++) {
        if (surface_row(surface, row)->kind == ROW_VARIABLE)
            paint_variable(surface, row);
        else
            paint_lane(surface, row);
        paint_events(surface, row);
    }
    if (surface->path)
        paint_path_hops(surface);
    paint_arrows(surface);
    paint_traffic(surface);
    paint_overlay(surface);
    (surface->path ? paint_path_legend : paint_legend)(surface);
    paint_details_box(surface);
    if (surface->view->prompt.kind == PROMPT_NONE)
        paint_detail_line(surface);
}

static void paint_panel(struct surface *surface)
{
    static void (*const painters[PANELS])(struct surface *
                                          surface) = {[PANEL_PROFILE] = paint_profile,
                                                      [PANEL_MATRIX] = paint_matrix,
                                                      [PANEL_FINDINGS] = paint_findings,
                                                      [PANEL_PROBLEMS] = paint_problems};
    paint_tabs(surface);
    painters[surface->view->panel](surface);
}

void paint_screen(struct grid *grid, struct view *view)
{
    grid_reset(grid, view->width, view->height, view->theme.glyph_set == GLYPHS_ASCII);
    struct surface surface = surface_begin(grid, view);
    view->panels.targets.count = 0;
    if (view->width < SMALLEST_WIDTH || view->height < SMALLEST_HEIGHT) {
        paint_too_small(&surface);
    } else if (view->help_open) {
        paint_help(&surface);
    } else {
        paint_header(&surface);
        if (view->panel != PANEL_TIME_LINE)
            paint_panel(&surface);
        else if (!paint_emptiness(&surface))
            paint_time_line(&surface);
        (view->prompt.kind == PROMPT_NONE ? paint_hints : paint_prompt)(&surface);
    }
    surface_end(&surface);
}
