/* The line that names the panels, and says which time the open one counts. */
#include "ui/paint/painters.h"
#include "ui/paint/wording.h"

static void write_scope(struct surface *surface, struct box line)
{
    struct span window;
    enum panel panel = surface->view->panel;
    const char *what = view_window(surface->view, &window);
    if (panel == PANEL_PROBLEMS)
        return;
    if (panel == PANEL_FINDINGS || span_length(window) == span_length(surface->filtered->extent)) {
        window = surface->filtered->extent;
        what = span_length(window) < span_length(surface->trace->span) ? "the filter's time"
                                                                       : "the whole run";
    }
    surface_text(surface, "%s: ", what);
    wording_add_span(&surface->text, window);
    if (!grid_write_right(surface->grid, &line, buffer_text(&surface->text),
                          surface->theme->quiet) &&
        !grid_write_right(
            surface->grid, &line,
            surface_text(surface, "%s (%s)", what, time_format(span_length(window)).text),
            surface->theme->quiet))
        grid_write_right(surface->grid, &line, what, surface->theme->quiet);
}

void paint_tabs(struct surface *surface)
{
    static const char *const titles[PANELS] = {"Time line", "Profile", "Matrix", "Findings",
                                               "Problems"};
    struct box line = {0, surface->layout->header + 1, surface->layout->width - 1, 1};
    bool all_fit = line.width >= 50;
    for (enum panel panel = 0; panel < PANELS; panel++) {
        bool open = panel == surface->view->panel;
        const char *title = surface_text(surface, " %s ", titles[panel]);
        if (!open && !all_fit)
            continue;
        ARRAY_PUSH(surface->view->panels.targets,
                   (struct target){{line.x, line.y, (int)strlen(title), 1}, panel, -1});
        grid_write(surface->grid, &line, title,
                   open ? surface->theme->header_strong : surface->theme->quiet);
    }
    write_scope(surface, line);
}
