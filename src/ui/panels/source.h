/* The keys that lead to the source from every panel. */
#pragma once

#include "ui/panels/panel.h"

extern const struct panel source_panel;

/* Opens the source of what is picked, or goes back from there. */
void source_toggle(struct app *app, int unused);

/* Asks for the editor at that line. */
void source_edit(struct app *app, int unused);

bool source_is_known(const struct pane *pane);
