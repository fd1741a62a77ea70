/* What stands in place of the part of a trace that is still loading. */
#include "ui/paint/painters.h"

#include "ui/paint/progress.h"

/* The part of the lanes' box that lies after the time. */
static struct box box_after(const struct surface *surface, struct box box, time_ns at)
{
    int first = CLAMP(viewport_column(surface->viewport, at), -1, box.width - 1) + 1;
    return (struct box){box.x + first, box.y, box.width - first, box.height};
}

/* An archive is read lane by lane, and other formats in the order of time. */
void paint_unloaded(struct surface *surface, bool is_heat)
{
    static const char label[] = " loading ";
    const struct theme *theme = surface->theme;
    for (int row = surface->first_row; !is_heat && row < surface->end_row; row++) {
        struct span life =
            trace_container(surface->trace, surface_row(surface, row)->container)->life;
        grid_fill(surface->grid, box_after(surface, surface_bar(surface, row), life.to),
                  theme->glyphs->shades[0], theme->faint);
    }
    struct box rest = box_after(surface, surface->layout->lanes, surface->trace->span.to);
    grid_fill(surface->grid, rest, theme->glyphs->shades[0], theme->faint);
    int spare = rest.width - (int)strlen(label);
    if (spare >= 2)
        grid_write(surface->grid,
                   &(struct box){rest.x + spare / 2, rest.y + (rest.height - 1) / 2, rest.width, 1},
                   label, theme->quiet);
}

void paint_nothing_loaded(struct surface *surface)
{
    const struct feed_status *loading = &surface->document->loading;
    if (loading->phase == FEED_LOADING && loading->meter.update.work && !loading->follows)
        paint_progress(surface->grid, surface->theme, &loading->meter,
                       buffer_text(&surface->document->name), "Esc stops, and shows what there is");
    else
        surface_write_centred(surface, surface->grid->height / 2, "Waiting for the trace to begin…",
                              surface->theme->quiet);
}
