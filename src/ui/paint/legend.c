#include "ui/paint/painters.h"

#include "ui/prepare/wording.h"

/* One long name must not push all the others off the line. */
enum { LONGEST_NAME = 24 };

/* Time outside any state is left out where it would round to 0%. */
enum { PARTS_OF_LEAST_GAP = 200 };

static void write_omissions(struct surface *surface, const struct time_line_frame *frame,
                            struct box *line)
{
    const struct pane *pane = surface->pane;
    const char *text = NULL;
    if (frame->arrows.hidden > 0)
        text = surface_text(surface, "%s%s hidden", frame->arrows.more_hidden ? "at least " : "",
                            decimal_format_amount(frame->arrows.hidden, "arrow").text);
    else if (!pane->arrangement.variables && surface->filtered->counts.variables > 0)
        text = "v shows variables";
    if (text && grid_write_right(surface->grid, line, text, surface->theme->quiet))
        line->width -= 2;
}

/* False if there is no room for it and `reserve` more columns. */
static bool write_entry(struct surface *surface, struct box *line, struct swatch swatch,
                        const char *name, double fraction, int reserve)
{
    struct number_text percent = decimal_format_percent(fraction);
    int name_width = MIN(grid_text_width_up_to(surface->grid, name, LONGEST_NAME), LONGEST_NAME);
    int width = 2 + name_width + 1 + (int)strlen(percent.text);
    if (width + reserve > line->width)
        return false;
    struct box entry = {line->x, line->y, 2 + name_width, 1};
    if (swatch.fill == ' ')
        grid_write(surface->grid, &entry, "■ ", (struct pen){swatch.pen.paper, DEFAULT_COLOR, 0});
    else
        grid_write(surface->grid, &entry, surface_text(surface, "%lc ", swatch.fill), swatch.pen);
    grid_write_short(surface->grid, &entry, name, PLAIN_PEN);
    entry.width = width;
    grid_write(surface->grid, &entry, surface_text(surface, " %s", percent.text),
               surface->theme->quiet);
    line->x += width + 2;
    line->width -= width + 2;
    return true;
}

/* States of no length have no share, but their ticks need a name too. */
static void write_ticks(struct surface *surface, const struct time_line_frame *frame,
                        struct box *line)
{
    ARRAY_EACH (value, frame->legend.ticks) {
        const char *name = trace_value(surface->trace, *value)->short_name;
        if (grid_text_width(surface->grid, name) + 1 > line->width)
            continue;
        grid_write(surface->grid, line, surface_text(surface, "%lc", surface->theme->glyphs->tick),
                   (struct pen){surface->document->swatches[*value].pen.paper, DEFAULT_COLOR, 0});
        grid_write(surface->grid, line, surface_text(surface, "%s  ", name), PLAIN_PEN);
    }
}

void paint_legend(struct surface *surface, const struct time_line_frame *frame)
{
    struct box line = surface_line(surface, surface->layout->legend);
    write_omissions(surface, frame, &line);
    struct mix mix = frame->legend.mix;
    for (size_t i = 0; i < mix.shares.count; i++) {
        struct share share = mix.shares.at[i];
        size_t rest = mix.shares.count - i;
        if (!write_entry(
                surface, &line, surface->document->swatches[share.value],
                trace_value(surface->trace, share.value)->short_name, share.time / mix.total,
                rest > 1 && i > 0 ? (int)strlen(surface_text(surface, "  +%zu more", rest - 1))
                                  : 0)) {
            grid_write(surface->grid, &line, surface_text(surface, "+%zu more", rest),
                       surface->theme->quiet);
            return;
        }
    }
    if (mix.gap * PARTS_OF_LEAST_GAP >= mix.total && mix.total > 0)
        write_entry(surface, &line,
                    (struct swatch){surface->theme->faint, surface->theme->glyphs->gap},
                    wording_gap(surface->filtered), mix.gap / mix.total, 0);
    if (frame->legend.has_waits && line.width >= (int)strlen("/ waiting")) {
        grid_write(surface->grid, &line,
                   surface_text(surface, "%lc ", surface->theme->glyphs->hatch),
                   surface->theme->quiet);
        grid_write(surface->grid, &line, "waiting  ", PLAIN_PEN);
    }
    if (surface->theme->colors > 0)
        write_ticks(surface, frame, &line);
}
