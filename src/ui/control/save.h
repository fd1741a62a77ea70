/* The export prompt's work: the marked range or the window, under the filter. */
#pragma once

#include "ui/state/app.h"

/* Suggests a file name. */
void save_begin(struct app *app);

/* Follows the extension that was typed, and says what would be written. */
void save_describe(struct app *app);

/* Steps through the formats and the CSV tables. */
void save_next_format(struct app *app);

/* False if the prompt stays open: on an error, or to ask before replacing a file. */
bool save_run(struct app *app, bool replace);
