/* Completes the line of a prompt from a list of words. */
#pragma once

#include "ui/state/prompt.h"

/* `words` has a blank after each. The line grows as far as all words that start with it agree, and
 * the advice lists those. */
void complete_line(struct prompt *prompt, const char *words);
