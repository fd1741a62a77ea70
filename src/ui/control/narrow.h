/* Narrowing the filter to something that the user picked in a panel. */
#pragma once

#include "ui/state/pane.h"

/* Adds the terms to the filter, unless it has them all, and shows the time line. False, with a
 * note, if the filter cannot take them. */
bool narrow_filter(struct pane *pane, const char *terms);
