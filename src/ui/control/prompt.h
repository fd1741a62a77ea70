/* The prompts at the foot of the screen. */
#pragma once

#include "ui/state/view.h"

/* `kind` is an enum prompt_kind. */
void prompt_open(struct view *view, int kind);

void prompt_handle(struct view *view, uint32_t key);
/* Follows what was typed. Call before painting: keys that piled up then cost one filter, not many.
 */
void prompt_settle(struct view *view);

/* Searches again for the last pattern. */
void prompt_repeat_search(struct view *view, int direction);
