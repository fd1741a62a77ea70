/* Where a pane looks and how it is arranged, as the text that --view takes. */
#pragma once

#include "ui/state/app.h"

/* Says what is wrong with the text, as far as that shows without a trace. */
bool view_text_check(const char *text, struct error *err);

/* The text must be valid. Numbers that the trace does not have are passed over. */
void view_text_apply(struct pane *pane, const char *text);

/* Copies the shell command that opens the focused pane as it is now. */
void view_text_copy_command(struct app *app, int unused);
