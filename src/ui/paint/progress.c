#include "ui/paint/progress.h"

#include "base/numeric.h"

/* The box holds four lines, the longest of which gives the amount, the speed and the time left. */
enum { WIDEST = 56, LINES = 6 };

/* The directions in which a line that is `length` long goes on from a place on it. */
static int onwards(int place, int length, enum direction back, enum direction forth)
{
    return (place > 0 ? (int)back : 0) | (place + 1 < length ? (int)forth : 0);
}

static void paint_box(struct grid *grid, const struct theme *theme, struct box box)
{
    for (int y = 0; y < box.height; y++) {
        for (int x = 0; x < box.width; x++) {
            int across = onwards(x, box.width, WEST, EAST);
            int down = onwards(y, box.height, NORTH, SOUTH);
            int joins =
                (down == (NORTH | SOUTH) ? 0 : across) | (across == (WEST | EAST) ? 0 : down);
            grid_put(grid, box.x + x, box.y + y, theme->glyphs->lines[joins], theme->quiet);
        }
    }
}

void paint_progress(struct grid *grid, const struct theme *theme,
                    const struct progress_meter *meter, const char *subject, const char *hint)
{
    int width = MIN(grid->width, WIDEST);
    struct box box = {(grid->width - width) / 2, (grid->height - LINES) / 2, width, LINES};
    struct box line = {box.x + 2, box.y + 1, MAX(width - 4, 0), 1};
    struct buffer text = {0};
    paint_box(grid, theme, box);
    buffer_printf(&text, "%s %s", meter->update.work, subject);
    grid_write_short(grid, &(struct box){line.x, line.y++, line.width, 1}, buffer_text(&text),
                     theme->title);
    grid_fill(grid, line, theme->glyphs->gap, theme->faint);
    int done = (int)(CLAMP(meter->update.fraction, 0, 1) * line.width);
    grid_fill(grid, (struct box){line.x, line.y++, done, 1}, theme->glyphs->eighths[8],
              theme->chart);
    buffer_clear(&text);
    progress_meter_describe(meter, &text);
    grid_write_short(grid, &(struct box){line.x, line.y++, line.width, 1}, buffer_text(&text),
                     PLAIN_PEN);
    grid_write_short(grid, &line, hint, theme->quiet);
    buffer_free(&text);
}
