/* The keys that go back to the trace's files, or name them. */
#pragma once

#include "ui/state/view.h"

void reload_trace(struct view *view, int unused);

/* Replays with one more KEY:VALUE. */
bool reload_with_setting(struct view *view, const char *setting, struct error *err);

/* Shows and copies the command that opens this window and filter. */
void reload_copy_command(struct view *view, int unused);
