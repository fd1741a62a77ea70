#include "ui/tabs.h"

#include "ui/panels/panel.h"
#include "ui/prepare/wording.h"

static void write_scope(struct surface *surface, struct box line)
{
    struct span window;
    enum panel_scope scope = panels[surface->pane->panel]->scope;
    const char *what = pane_window(surface->pane, &window);
    struct span range;
    if (scope == SCOPE_FILE)
        return;
    if ((scope == SCOPE_FILTER && !pane_range(surface->pane, &range)) ||
        span_length(window) == span_length(surface->filtered->extent)) {
        window = surface->filtered->extent;
        what = span_length(window) < span_length(surface->trace->span) ? "the filter's time"
                                                                       : "the whole run";
        if (scope == SCOPE_FILTER && pane_find_focus(surface->pane, &range)) {
            window = range;
            what = "the focus";
        }
    }
    if (surface->pane->pair) { /* each run has its own times */
        grid_write_right(surface->grid, &line, pane_range(surface->pane, &range) ? what : "",
                         surface->theme->quiet);
        return;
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

/* It lies apart from the axis, since it stands for the whole run. */
static void paint_slider(struct surface *surface)
{
    const struct theme *theme = surface->theme;
    struct box slider = layout_slider(surface->layout);
    struct viewport whole = viewport_fit(surface->filtered->extent, slider.width);
    struct span window = viewport_span(surface->viewport);
    int first = CLAMP(viewport_column(whole, window.from), 0, slider.width - 1);
    int last = CLAMP(viewport_column(whole, window.to - 1), first, slider.width - 1);
    grid_fill(surface->grid, slider, theme->glyphs->lines[WEST | EAST], theme->faint);
    grid_fill(surface->grid, (struct box){slider.x + first, slider.y, last - first + 1, 1},
              surface->grid->ascii ? '#' : U'■', theme->accent);
}

static void write_time_line_scope(struct surface *surface, struct box line)
{
    const struct arrangement *arrangement = &surface->pane->arrangement;
    if (pane_is_zoomed(surface->pane)) {
        paint_slider(surface);
        line.width = layout_slider(surface->layout).x - line.x;
        bool is_focus = pane_shows_focus(surface->pane);
        if (grid_write_right(surface->grid, &line, is_focus ? " all " : " run ",
                             surface->theme->quiet) &&
            is_focus)
            grid_write_right(surface->grid, &line, "0", surface->theme->key);
    }
    if (arrangement->scores)
        grid_write_right(surface->grid, &line,
                         surface_text(surface, " sorted by %s",
                                      arrangement->sorted_by == SHOW_MPI
                                          ? "MPI"
                                          : show_word(arrangement->sorted_by)),
                         surface->theme->title);
}

static const char *tab_text(struct surface *surface, size_t panel)
{
    return surface_text(surface, " %s ", panels[panel]->title);
}

/* If they do not all fit with a little room to spare, only the open panel has a tab. */
static bool all_tabs_fit(struct surface *surface, int room)
{
    enum { SPARE_COLUMNS = 10 };
    for (size_t panel = 0; panels[panel]; panel++)
        room -= panel_applies(panel, surface->pane)
                    ? grid_text_width(surface->grid, tab_text(surface, panel))
                    : 0;
    return room >= SPARE_COLUMNS;
}

void tabs_paint(struct surface *surface)
{
    struct box line = {0, surface->layout->tabs, surface->layout->width - 1, 1};
    bool all_fit = all_tabs_fit(surface, line.width);
    for (size_t panel = 0; panels[panel]; panel++) {
        bool open = panel == surface->pane->panel;
        if (!open && (!all_fit || !panel_applies(panel, surface->pane)))
            continue;
        const char *text = tab_text(surface, panel);
        surface_add_tab(
            surface, (struct box){line.x, line.y, grid_text_width(surface->grid, text), 1}, panel);
        grid_write(surface->grid, &line, text,
                   open ? surface->theme->header_strong : surface->theme->quiet);
    }
    if (surface->pane->panel == TIME_LINE)
        write_time_line_scope(surface, line);
    else
        write_scope(surface, (struct box){line.x + 1, line.y, line.width - 1, 1});
}
