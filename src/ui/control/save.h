/* The export prompt's work: the marked range or the window, under the filter. */
#pragma once

#include "ui/state/view.h"

/* Suggests a file name. */
void save_begin(struct view *view);

/* Follows the extension that was typed, and says what would be written. */
void save_describe(struct view *view);

/* Steps through the formats and the CSV tables. */
void save_next_format(struct view *view);

/* False if the prompt stays open: on an error, or to ask before replacing a file. */
bool save_run(struct view *view, bool replace);
