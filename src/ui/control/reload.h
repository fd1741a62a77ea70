/* The keys that go back to the trace's files, or name them. */
#pragma once

#include "ui/state/app.h"

void reload_trace(struct app *app, int unused);

/* Replays with one more KEY:VALUE. */
bool reload_with_setting(struct app *app, const char *setting, struct error *err);
