/* Labelled lines under headings, flowed into as many columns and pages as it takes. */
#pragma once

#include "base/array.h"
#include "ui/screen/grid.h"

/* Columns of this width fit an 80-column terminal twice. */
enum { HALF_SCREEN_COLUMN = 38 };

struct key_value {
    char *label, *text; /* a heading has no label */
};

enum key_value_line_kind { LINE_HEADING, LINE_VALUE, LINE_BLANK };

struct key_value_line {
    enum key_value_line_kind kind;
    const char *label; /* empty except on a value's first line */
    struct slice text;
    int page;
    struct box box;
};

/* A zeroed list, with its widths and pens set, is empty. */
struct key_value_list {
    int label_width, column_width; /* the latter at least */
    struct pen label_pen, heading_pen;
    bool spaced; /* a blank line goes before each heading */
    ARRAY(struct key_value) entries;

    ARRAY(struct key_value_line) lines; /* once it is laid out */
    int pages;
};

void key_value_list_add(struct key_value_list *list, const char *label, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#define key_value_list_add_heading(list, ...) key_value_list_add(list, NULL, __VA_ARGS__)

/* Wraps the entries, and gives each line its page and its place in the area. */
void key_value_list_lay_out(struct key_value_list *list, const struct grid *ruler, struct box area);

void key_value_list_paint(struct grid *grid, const struct key_value_list *list, int page);

void key_value_list_free(struct key_value_list *list);
