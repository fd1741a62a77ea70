/* The two ways to use the app: at the terminal, or by a script of keys. */
#pragma once

#include "base/progress_meter.h"
#include "ui/state/app.h"

/* Plays the keys (ui/screen/event.h), then follows the user until they quit or a signal asks to
 * end. The terminal must be open. */
void viewer_run(struct app *app, const char *keys);

/* Plays the keys and leaves the last frame in the zeroed or used grid. */
void viewer_play(struct app *app, const char *keys, struct grid *grid);

/* One frame. Threads that it leaves at work write to the eventfd `wake` when they are done. */
void viewer_draw(struct app *app, struct grid *grid, int wake);

/* Shows a load that must end before there can be an app. False if the user stops it. */
bool viewer_show_loading(const struct theme *theme, const struct progress_meter *meter,
                         const char *path);
