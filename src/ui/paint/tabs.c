/* The line that names the panels, and says which time the open one counts. */
#include "ui/paint/painters.h"
#include "ui/paint/wording.h"

static void write_scope(struct frame *frame, struct box line)
{
    struct span window;
    enum panel panel = frame->view->panel;
    const char *what = view_window(frame->view, &window);
    if (panel == PANEL_PROBLEMS)
        return;
    if (panel == PANEL_FINDINGS || span_length(window) == span_length(frame->scene->extent)) {
        window = frame->scene->extent;
        what = span_length(window) < span_length(frame->trace->span) ? "the filter's time"
                                                                     : "the whole run";
    }
    frame_text(frame, "%s: ", what);
    wording_add_span(&frame->text, window);
    if (!grid_write_right(frame->grid, &line, buffer_text(&frame->text), frame->theme->quiet) &&
        !grid_write_right(frame->grid, &line,
                          frame_text(frame, "%s (%s)", what, time_format(span_length(window)).text),
                          frame->theme->quiet))
        grid_write_right(frame->grid, &line, what, frame->theme->quiet);
}

void paint_tabs(struct frame *frame)
{
    static const char *const titles[PANELS] = {"Time line", "Profile", "Matrix", "Findings",
                                               "Problems"};
    struct box line = {0, frame->layout->header + 1, frame->layout->width - 1, 1};
    bool all_fit = line.width >= 50;
    for (enum panel panel = 0; panel < PANELS; panel++) {
        bool open = panel == frame->view->panel;
        const char *title = frame_text(frame, " %s ", titles[panel]);
        if (!open && !all_fit)
            continue;
        ARRAY_PUSH(frame->view->panels.targets,
                   (struct target){{line.x, line.y, (int)strlen(title), 1}, panel, -1});
        grid_write(frame->grid, &line, title,
                   open ? frame->theme->header_strong : frame->theme->quiet);
    }
    write_scope(frame, line);
}
