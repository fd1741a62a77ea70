#include "ui/paint/painters.h"

#include "ui/paint/wording.h"

enum { LONGEST_NAME = 24 };

static void write_omissions(struct surface *surface, struct box *line)
{
    const struct view *view = surface->view;
    const char *text = NULL;
    if (surface->hidden_arrows > 0)
        text = surface_text(surface, "%s%s hidden", surface->more_hidden ? "at least " : "",
                            decimal_format_amount(surface->hidden_arrows, "arrow").text);
    else if (!view->arrangement.variables && surface->filtered->counts.variables > 0)
        text = "v shows variables";
    if (text && grid_write_right(surface->grid, line, text, surface->theme->quiet))
        line->width -= 2;
}

/* False if there is no room for it and `reserve` more columns. */
static bool write_entry(struct surface *surface, struct box *line, struct swatch swatch,
                        const char *name, double fraction, int reserve)
{
    struct number_text percent = decimal_format_percent(fraction);
    int name_width = MIN(grid_text_width(surface->grid, name), LONGEST_NAME);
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
static void write_ticks(struct surface *surface, struct box *line, struct mix mix)
{
    ARRAY_EACH (share, mix.shares)
        surface->ticked[share->value] = false;
    for (uint32_t value = 0;
         value < trace_value_count(surface->trace) && surface->theme->colors > 0; value++) {
        const char *name = trace_value(surface->trace, value)->short_name;
        if (!surface->ticked[value] || grid_text_width(surface->grid, name) + 1 > line->width)
            continue;
        grid_write(surface->grid, line, surface_text(surface, "%lc", surface->theme->glyphs->tick),
                   (struct pen){surface->view->swatches[value].pen.paper, DEFAULT_COLOR, 0});
        grid_write(surface->grid, line, surface_text(surface, "%s  ", name), PLAIN_PEN);
    }
}

/* The shares are those of every selected lane, on screen or not. */
void paint_legend(struct surface *surface)
{
    struct box line = surface_line(surface, surface->layout->legend);
    write_omissions(surface, &line);
    struct mix mix =
        filtered_trace_mix(surface->filtered, filtered_trace_all_lanes(surface->filtered),
                           viewport_span(surface->viewport));
    mix_sort(&mix);
    for (size_t i = 0; i < mix.shares.count; i++) {
        struct share share = mix.shares.at[i];
        size_t rest = mix.shares.count - i;
        if (!write_entry(
                surface, &line, surface->view->swatches[share.value],
                trace_value(surface->trace, share.value)->short_name, share.time / mix.total,
                rest > 1 && i > 0 ? (int)strlen(surface_text(surface, "  +%zu more", rest - 1))
                                  : 0)) {
            grid_write(surface->grid, &line, surface_text(surface, "+%zu more", rest),
                       surface->theme->quiet);
            return;
        }
    }
    if (mix.gap * 200 >= mix.total && mix.total > 0)
        write_entry(surface, &line,
                    (struct swatch){surface->theme->faint, surface->theme->glyphs->gap},
                    wording_gap(surface->filtered), mix.gap / mix.total, 0);
    if (surface->shows_waits && line.width >= (int)strlen("/ waiting")) {
        grid_write(surface->grid, &line,
                   surface_text(surface, "%lc ", surface->theme->glyphs->hatch),
                   surface->theme->quiet);
        grid_write(surface->grid, &line, "waiting  ", PLAIN_PEN);
    }
    write_ticks(surface, &line, mix);
}
