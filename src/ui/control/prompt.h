/* The prompts at the foot of the screen. */
#pragma once

#include "ui/state/view.h"

/* `kind` is an enum prompt_kind. */
void prompt_open(struct view *view, int kind);

void prompt_handle(struct view *view, uint32_t key);

/* Searches again for the last pattern. */
void prompt_repeat_search(struct view *view, int direction);
