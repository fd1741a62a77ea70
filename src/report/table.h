/* A small table of figures: aligned for people, or as CSV, or as a JSON array of objects. */
#pragma once

#include "base/arena.h"
#include "base/array.h"
#include "base/buffer.h"
#include "base/quantity.h"
#include "base/time.h"

enum table_style { TABLE_TEXT, TABLE_CSV, TABLE_JSON };

struct table_column {
    const char *key;
    bool is_text;
};

struct table_cell {
    const char *text; /* in a column of text */
    enum quantity quantity;
    double amount;
    bool is_instant; /* a double would lose the last digits of these two */
    time_ns at, apart;
};

/* Zeroed but for its style, it is empty. Add the columns, and then the cells row by row. */
struct figure_table {
    enum table_style style;
    ARRAY(struct table_column) columns;
    ARRAY(struct table_cell) cells;
    struct arena copies;
};

void table_add_column(struct figure_table *table, const char *key, bool is_text);

/* What is unknown is NULL or NAN. A text must outlive the table. */
void table_add_text(struct figure_table *table, const char *text);

/* Takes the text out of the buffer, and leaves that empty. An empty text is unknown. */
void table_take_text(struct figure_table *table, struct buffer *text);
void table_add_figure(struct figure_table *table, enum quantity quantity, double amount);

/* A point in time; see time_format_instant. */
void table_add_instant(struct figure_table *table, time_ns at, time_ns apart);

/* Consumes the table. */
void table_write(struct figure_table *table, struct buffer *out);
