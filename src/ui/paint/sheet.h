/* Labelled lines under headings, flowed into as many columns and pages as it takes. */
#pragma once

#include "ui/paint/frame.h"

struct sheet_entry {
    char *label, *text; /* a heading has no label */
};

/* A zeroed sheet, with its widths and pen set, is empty. */
struct sheet {
    int label_width, column_width; /* the latter at least */
    struct pen label_pen;
    bool spaced; /* a blank line goes before each heading */
    ARRAY(struct sheet_entry) entries;
};

void sheet_add(struct sheet *sheet, const char *label, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#define sheet_add_heading(sheet, ...) sheet_add(sheet, NULL, __VA_ARGS__)

/* Paints the view's `page`, which it keeps in bounds. Returns the number of pages. */
int sheet_paint(struct frame *frame, const struct sheet *sheet, struct box area);

void sheet_free(struct sheet *sheet);
