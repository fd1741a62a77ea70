#include "report/table.h"

#include "base/csv_cell.h"
#include "base/json.h"
#include "base/numeric.h"

#include <math.h>

static int characters(const char *text)
{
    return (int)mbstowcs(NULL, text, 0);
}

void table_add_column(struct figure_table *table, const char *key, bool is_text)
{
    ARRAY_PUSH(table->columns, (struct table_column){key, is_text, characters(key)});
}

static void keep_cell(struct figure_table *table)
{
    struct table_column *column = &table->columns.at[table->cells.count % table->columns.count];
    column->width = MAX(column->width, characters(buffer_text(&table->scratch)));
    ARRAY_PUSH(table->cells, arena_copy(&table->texts, buffer_slice(&table->scratch)));
    buffer_clear(&table->scratch);
}

void table_add_text(struct figure_table *table, const char *text)
{
    if (table->style == TABLE_JSON)
        json_add_string(&table->scratch, text);
    else if (table->style == TABLE_CSV)
        csv_cell_add(&table->scratch, text ? text : "");
    else
        buffer_add_text(&table->scratch, text ? text : "-");
    keep_cell(table);
}

void table_add_figure(struct figure_table *table, enum quantity quantity, double amount)
{
    if (isnan(amount)) {
        table_add_text(table, NULL);
        return;
    }
    if (table->style == TABLE_TEXT)
        buffer_add_text(&table->scratch, quantity_format(quantity, amount).text);
    else
        quantity_add_exact(&table->scratch, quantity, amount);
    keep_cell(table);
}

static void write_plain_cell(const struct figure_table *table, size_t index, const char *text,
                             struct buffer *out)
{
    const struct table_column *column = &table->columns.at[index];
    bool last = index + 1 == table->columns.count;
    int padding = column->width - characters(text);
    if (table->style == TABLE_CSV)
        buffer_printf(out, "%s%s", text, last ? "\r\n" : ",");
    else
        buffer_printf(out, "%*s%s%*s%s", column->is_text ? 0 : padding, "", text,
                      column->is_text && !last ? padding : 0, "", last ? "\n" : "  ");
}

static void write_json(const struct figure_table *table, struct buffer *out)
{
    size_t columns = table->columns.count;
    buffer_add_byte(out, '[');
    for (size_t i = 0; i < table->cells.count; i++)
        buffer_printf(out, "%s\"%s\": %s%s",
                      i % columns > 0 ? ", "
                      : i > 0         ? ",\n  {"
                                      : "\n  {",
                      table->columns.at[i % columns].key, table->cells.at[i],
                      (i + 1) % columns == 0 ? "}" : "");
    buffer_add_text(out, table->cells.count > 0 ? "\n]\n" : "]\n");
}

void table_write(struct figure_table *table, struct buffer *out)
{
    size_t columns = table->columns.count;
    if (table->style == TABLE_JSON) {
        write_json(table, out);
    } else {
        for (size_t i = 0; i < columns; i++)
            write_plain_cell(table, i, table->columns.at[i].key, out);
        for (size_t first = 0; first < table->cells.count; first += columns)
            for (size_t i = 0; i < columns; i++)
                write_plain_cell(table, i, table->cells.at[first + i], out);
    }
    ARRAY_FREE(table->columns);
    ARRAY_FREE(table->cells);
    arena_free(&table->texts);
    buffer_free(&table->scratch);
}
