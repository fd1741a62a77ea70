/* A list of figures from two runs, each with its change as a number and as a bar. */
#pragma once

#include "analysis/compare/change_table.h"
#include "ui/paint/surface.h"

struct change_list {
    change_rows rows;
    const char *heading; /* over the names */
    enum quantity quantity;
    double largest; /* change, which fills a bar */
    int current, top;
};

/* It takes the rows over. */
struct change_list change_list_make(change_rows rows, const char *heading, enum quantity quantity);

/* Keeps the current row within the list, and on screen. */
void change_list_move(struct change_list *list, const struct layout *layout, int lines);

void paint_change_list(struct surface *surface, const struct change_list *list,
                       const char *const titles[RUNS]);
