/* Opens a variant of a run in the second pane, and the keys of a pair. */
#pragma once

#include "ui/state/app.h"

/* The run of that pane without its finding. */
void second_run_without(struct app *app, struct pane *pane, const struct finding *finding);

/* These vary the focused run. Several changes are separated by semicolons. */
bool second_run_with_changes(struct app *app, const char *changes, struct error *err);
bool second_run_with_setting(struct app *app, const char *setting, struct error *err);

void second_run_switch(struct app *app, int unused);
void second_run_tie(struct app *app, int unused);
void second_run_close(struct app *app, int unused);
