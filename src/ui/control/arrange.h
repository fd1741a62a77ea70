/* Choosing which rows, arrows and panes are shown. */
#pragma once

#include "ui/state/view.h"

void arrange_fold(struct view *view, int unused);

/* The cursor's lane, or with `all` every lane. */
void arrange_expand(struct view *view, int all);

void arrange_variables(struct view *view, int unused);
void arrange_fit_all(struct view *view, int unused);
void arrange_arrows(struct view *view, int unused);
void arrange_details(struct view *view, int unused);
