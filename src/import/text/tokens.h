/* Splits a line into its values. */
#pragma once

#include "base/array.h"
#include "base/slice.h"

typedef ARRAY(struct slice) token_list;

/* Blanks and tabs separate; a quoted value runs to the next quote, with no escapes; a # where a
 * value would start begins a comment. The tokens point into the line. */
void tokens_split(token_list *tokens, struct slice line);
