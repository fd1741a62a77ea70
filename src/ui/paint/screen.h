/* Paints the whole view. The cost follows the size of the screen and the number of lanes, never
 * the number of states or messages in the window. */
#pragma once

#include "ui/state/view.h"

/* `grid` is zeroed or used, and takes the view's size. */
void paint_screen(struct grid *grid, struct view *view);
