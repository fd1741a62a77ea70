/* Taking the cursor to something that the user names. */
#pragma once

#include "ui/state/pane.h"

/* The next state whose name the pattern finds, on any lane, or failing that the next such event or
 * lane. */
bool search_for_pattern(struct pane *pane, const char *pattern, int direction, struct error *err);

/* A rank ("3", "rank 3"), a time ("1.5ms") or a lane's name. */
bool search_for_place(struct pane *pane, const char *text, struct error *err);
