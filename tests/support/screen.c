#include "support/screen.h"

#include "support/calls.h"
#include "ui/screen/ansi.h"

static void release_screen(void *thing)
{
    struct screen *screen = thing;
    grid_free(&screen->grid);
    app_free(screen->app);
    memory_free(screen);
}

struct screen *screen_open_with(const struct trace *trace, int width, int height,
                                struct theme theme)
{
    struct filter_error err;
    struct screen *screen = keep(NEW(struct screen, 1), release_screen);
    struct run *run = run_of(trace, "trace.paje");
    screen->app = app_open(
        &(struct app_setup){
            .run = run, .filter = "", .theme = theme, .width = width, .height = height},
        &err);
    run_release(run);
    press(screen, "");
    return screen;
}

struct screen *screen_open(const struct trace *trace, int width, int height)
{
    return screen_open_with(trace, width, height, theme_make(256, GLYPHS_BRAILLE, false));
}

void press(struct screen *screen, const char *keys)
{
    viewer_play(screen->app, keys, &screen->grid);
}

char *grid_text(const struct grid *grid, bool styled)
{
    struct buffer text = {0};
    ansi_write(&text, grid, styled);
    return keep(text.at, memory_free);
}

char *screen_text(const struct screen *screen)
{
    return grid_text(&screen->grid, false);
}

char *screen_line(const struct screen *screen, int y)
{
    char *rest = screen_text(screen);
    for (y = y < 0 ? y + screen->grid.height : y; y > 0; y--)
        strsep(&rest, "\n");
    return strsep(&rest, "\n");
}

static char letter_for(color paper)
{
    static const struct {
        color paper;
        char letter;
    } known[] = {{239, 'c'}, {26, 'S'}, {166, 'R'}, {130, 'W'}, {220, '@'}, {DEFAULT_COLOR, '.'}};
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (known[i].paper == paper)
            return known[i].letter;
    return '?';
}

char *screen_papers(const struct screen *screen, int y)
{
    struct box lanes = screen_pane(screen)->layout.lanes;
    char *letters = keep(NEW(char, (size_t)lanes.width + 1), memory_free);
    for (int i = 0; i < lanes.width; i++)
        letters[i] = letter_for(grid_at(&screen->grid, lanes.x + i, y)->pen.paper);
    return letters;
}
