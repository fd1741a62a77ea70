/* Labelled lines under headings, flowed into as many columns and pages as it takes. */
#pragma once

#include "ui/paint/surface.h"

struct key_value {
    char *label, *text; /* a heading has no label */
};

/* A zeroed sheet, with its widths and pen set, is empty. */
struct key_value_list {
    int label_width, column_width; /* the latter at least */
    struct pen label_pen;
    bool spaced; /* a blank line goes before each heading */
    ARRAY(struct key_value) entries;
};

void key_value_list_add(struct key_value_list *list, const char *label, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#define key_value_list_add_heading(list, ...) key_value_list_add(list, NULL, __VA_ARGS__)

/* Paints the view's `page`, which it keeps in bounds. Returns the number of pages. */
int key_value_list_paint(struct surface *surface, const struct key_value_list *list,
                         struct box area);

void key_value_list_free(struct key_value_list *list);
