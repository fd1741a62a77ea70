/* Drives the viewer by a script of keys, and reads the frame back. */
#pragma once

#include "support/paje.h"
#include "ui/viewer.h"

struct screen {
    struct app *app;
    struct grid grid;
};

/* In 256 colours and UTF-8. */
struct screen *screen_open(const struct trace *trace, int width, int height);
struct screen *screen_open_with(const struct trace *trace, int width, int height,
                                struct theme theme);

/* The focused one. */
static inline struct pane *screen_pane(const struct screen *screen)
{
    return app_pane(screen->app);
}

void press(struct screen *screen, const char *keys);

/* With `styled`, colours and styles are written as escape sequences. */
char *grid_text(const struct grid *grid, bool styled);

char *screen_text(const struct screen *screen);

/* Without trailing blanks. A negative `y` counts from the bottom. */
char *screen_line(const struct screen *screen, int y);

/* A letter for the background of each lane cell on the line: c computing, S Send, R Recv, W Wait, @
 * the cursor, . none. */
char *screen_papers(const struct screen *screen, int y);

#define expect_line(screen, y, text)                                                               \
    cr_assert_str_eq(screen_line(screen, y), text, "line %d should be\n%s\nin\n%s", y, text,       \
                     screen_text(screen))
#define expect_papers(screen, y, text)                                                             \
    cr_assert_str_eq(screen_papers(screen, y), text, "line %d is\n%s, not\n%s", y,                 \
                     screen_papers(screen, y), text)
