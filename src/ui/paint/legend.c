#include "ui/paint/painters.h"

#include "ui/paint/wording.h"

enum { LONGEST_NAME = 24 };

static void write_omissions(struct frame *frame, struct box *line)
{
    const struct view *view = frame->view;
    const char *text = NULL;
    if (frame->hidden_arrows > 0)
        text = frame_text(frame, "%s%s hidden", frame->more_hidden ? "at least " : "",
                          decimal_format_amount(frame->hidden_arrows, "arrow").text);
    else if (!view->arrangement.variables && frame->scene->counts.variables > 0)
        text = "v shows variables";
    if (text && grid_write_right(frame->grid, line, text, frame->theme->quiet))
        line->width -= 2;
}

/* False if there is no room for it and `reserve` more columns. */
static bool write_entry(struct frame *frame, struct box *line, struct swatch swatch,
                        const char *name, double fraction, int reserve)
{
    struct number_text percent = decimal_format_percent(fraction);
    int name_width = MIN(grid_text_width(frame->grid, name), LONGEST_NAME);
    int width = 2 + name_width + 1 + (int)strlen(percent.text);
    if (width + reserve > line->width)
        return false;
    struct box entry = {line->x, line->y, 2 + name_width, 1};
    if (swatch.fill == ' ')
        grid_write(frame->grid, &entry, "■ ", (struct pen){swatch.pen.paper, DEFAULT_COLOR, 0});
    else
        grid_write(frame->grid, &entry, frame_text(frame, "%lc ", swatch.fill), swatch.pen);
    grid_write_short(frame->grid, &entry, name, PLAIN_PEN);
    entry.width = width;
    grid_write(frame->grid, &entry, frame_text(frame, " %s", percent.text), frame->theme->quiet);
    line->x += width + 2;
    line->width -= width + 2;
    return true;
}

/* States of no length have no share, but their ticks need a name too. */
static void write_ticks(struct frame *frame, struct box *line, struct mix mix)
{
    ARRAY_EACH (share, mix.shares)
        frame->ticked[share->value] = false;
    for (uint32_t value = 0; value < trace_value_count(frame->trace) && frame->theme->colors > 0;
         value++) {
        const char *name = trace_value(frame->trace, value)->short_name;
        if (!frame->ticked[value] || grid_text_width(frame->grid, name) + 1 > line->width)
            continue;
        grid_write(frame->grid, line, frame_text(frame, "%lc", frame->theme->glyphs->tick),
                   (struct pen){frame->view->swatches[value].pen.paper, DEFAULT_COLOR, 0});
        grid_write(frame->grid, line, frame_text(frame, "%s  ", name), PLAIN_PEN);
    }
}

/* The shares are those of every selected lane, on screen or not. */
void paint_legend(struct frame *frame)
{
    struct box line = frame_line(frame, frame->layout->legend);
    write_omissions(frame, &line);
    struct mix mix =
        scene_mix(frame->scene, scene_all_lanes(frame->scene), viewport_span(frame->viewport));
    scene_sort_mix(&mix);
    for (size_t i = 0; i < mix.shares.count; i++) {
        struct share share = mix.shares.at[i];
        size_t rest = mix.shares.count - i;
        if (!write_entry(frame, &line, frame->view->swatches[share.value],
                         trace_value(frame->trace, share.value)->short_name, share.time / mix.total,
                         rest > 1 && i > 0 ? (int)strlen(frame_text(frame, "  +%zu more", rest - 1))
                                           : 0)) {
            grid_write(frame->grid, &line, frame_text(frame, "+%zu more", rest),
                       frame->theme->quiet);
            return;
        }
    }
    if (mix.gap * 200 >= mix.total && mix.total > 0)
        write_entry(frame, &line, (struct swatch){frame->theme->faint, frame->theme->glyphs->gap},
                    wording_gap(frame->scene), mix.gap / mix.total, 0);
    if (frame->shows_waits && line.width >= (int)strlen("/ waiting")) {
        grid_write(frame->grid, &line, frame_text(frame, "%lc ", frame->theme->glyphs->hatch),
                   frame->theme->quiet);
        grid_write(frame->grid, &line, "waiting  ", PLAIN_PEN);
    }
    write_ticks(frame, &line, mix);
}
