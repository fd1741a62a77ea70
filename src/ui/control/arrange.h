/* Choosing which rows, arrows and details are shown. */
#pragma once

#include "ui/state/pane.h"

void arrange_fold(struct pane *pane, int unused);

/* The cursor's lane, or with `all` every lane. */
void arrange_expand(struct pane *pane, int all);

void arrange_variables(struct pane *pane, int unused);
void arrange_fit_all(struct pane *pane, int unused);
void arrange_show(struct pane *pane, int unused);
void arrange_sort(struct pane *pane, int unused);
void arrange_arrows(struct pane *pane, int unused);
void arrange_details(struct pane *pane, int unused);
void arrange_details_page(struct pane *pane, int direction);

/* Drops the first of these that there is: the details, the range, the critical path, the filter. */
void arrange_go_back(struct pane *pane, int unused);
