/* The pages that `?` shows in place of the panes. */
#pragma once

#include "ui/paint/surface.h"
#include "ui/screen/event.h"
#include "ui/state/app.h"

/* Turns the page, or closes the help. */
void help_handle(struct app *app, struct input_event event);

void help_prepare(struct app *app);
void help_paint(struct surface *surface, const struct app *app);
