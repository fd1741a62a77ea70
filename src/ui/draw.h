/* A frame is made in two steps. The first may change the app and take long; the second only reads.
 */
#pragma once

#include "ui/state/app.h"

/* Follows what was typed, runs the analyses that the open panels need, and works out all that each
 * pane shows. */
void draw_prepare(struct app *app);

/* The app must not have changed since it was prepared. The grid is zeroed or used, and takes the
 * app's size. The caller frees the targets. */
click_targets draw_paint(struct grid *grid, const struct app *app);
