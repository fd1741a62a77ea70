/* The prompts at the foot of the screen. */
#pragma once

#include "ui/state/app.h"

/* `kind` is an enum prompt_kind. */
void prompt_open(struct app *app, int kind);

void prompt_handle(struct app *app, uint32_t key);

/* Follows what was typed. Call it once for a frame, so that keys that piled up cost one filter. */
void prompt_settle(struct app *app);

/* Searches again for the last pattern. */
void prompt_repeat_search(struct app *app, int direction);
