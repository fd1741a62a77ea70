/* The steps that fill a comparison, in their order. */
#pragma once

#include "analysis/compare/comparison.h"

void compare_operations(struct comparison *comparison, struct watch *watch);
void compare_faults(struct comparison *comparison, struct watch *watch);
void explain_change(struct comparison *comparison);

/* Appends where in the run the change lies, as in ", mostly in iterations 32-39", if that is known.
 * Parts that pull in opposite ways are always told, and a single part only if the change
 * `is_clear`. */
void add_changed_phase(struct buffer *out, const struct comparison *comparison, bool is_clear);
