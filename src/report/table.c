#include "report/table.h"

#include "base/csv_cell.h"
#include "base/json.h"
#include "base/numeric.h"

#include <assert.h>
#include <math.h>

void table_add_column(struct figure_table *table, const char *key, bool is_text)
{
    assert(table->cells.count == 0);
    ARRAY_PUSH(table->columns, (struct table_column){.key = key, .is_text = is_text});
}

void table_add_text(struct figure_table *table, const char *text)
{
    ARRAY_PUSH(table->cells, (struct table_cell){.text = text, .amount = NAN});
}

void table_take_text(struct figure_table *table, struct buffer *text)
{
    table_add_text(table, text->length > 0 ? arena_copy(&table->copies, buffer_slice(text)) : NULL);
    buffer_clear(text);
}

void table_add_figure(struct figure_table *table, enum quantity quantity, double amount)
{
    ARRAY_PUSH(table->cells, (struct table_cell){.quantity = quantity, .amount = amount});
}

void table_add_instant(struct figure_table *table, time_ns at, time_ns apart)
{
    ARRAY_PUSH(table->cells, (struct table_cell){.is_instant = true, .at = at, .apart = apart});
}

static void write_json(const struct figure_table *table, struct buffer *out)
{
    struct json json = {.out = out};
    json_begin_array(&json, NULL, JSON_INDENTED);
    for (size_t next = 0; next < table->cells.count;) {
        json_begin_object(&json, NULL, JSON_SPACED);
        ARRAY_EACH (column, table->columns) {
            struct table_cell cell = table->cells.at[next++];
            if (column->is_text)
                json_string(&json, column->key, cell.text);
            else if (cell.is_instant)
                json_decimal(&json, column->key, cell.at, UNIT_S);
            else
                json_quantity(&json, column->key, cell.quantity, cell.amount);
        }
        json_end(&json);
    }
    json_end(&json);
}

/* The heading counts as the first row. */
static size_t cells_with_heading(const struct figure_table *table)
{
    return table->columns.count + table->cells.count;
}

static struct table_cell cell_at(const struct figure_table *table, size_t index)
{
    if (index < table->columns.count)
        return (struct table_cell){.text = table->columns.at[index].key};
    return table->cells.at[index - table->columns.count];
}

static void write_csv(const struct figure_table *table, struct buffer *out)
{
    for (size_t i = 0; i < cells_with_heading(table); i++) {
        struct table_cell cell = cell_at(table, i);
        if (cell.text)
            csv_cell_add(out, cell.text);
        else if (cell.is_instant)
            buffer_add_text(out, time_format_seconds(cell.at).text);
        else if (!isnan(cell.amount))
            quantity_add_exact(out, cell.quantity, cell.amount);
        buffer_add_text(out, (i + 1) % table->columns.count == 0 ? "\r\n" : ",");
    }
}

static const char *readable(struct table_cell cell, struct number_text *number)
{
    if (cell.text || isnan(cell.amount))
        return cell.text ? cell.text : "-";
    *number = cell.is_instant ? time_format_instant(cell.at, cell.apart)
                              : quantity_format(cell.quantity, cell.amount);
    return number->text;
}

static int characters(const char *text)
{
    return (int)mbstowcs(NULL, text, 0);
}

static void write_aligned(const struct figure_table *table, struct buffer *out)
{
    size_t columns = table->columns.count;
    int *widths = NEW(int, columns);
    struct number_text number;
    for (size_t i = 0; i < cells_with_heading(table); i++) {
        int width = characters(readable(cell_at(table, i), &number));
        widths[i % columns] = MAX(widths[i % columns], width);
    }
    for (size_t i = 0; i < cells_with_heading(table); i++) {
        const char *text = readable(cell_at(table, i), &number);
        bool left_aligned = table->columns.at[i % columns].is_text;
        bool last = (i + 1) % columns == 0;
        int padding = widths[i % columns] - characters(text);
        buffer_printf(out, "%*s%s%*s%s", left_aligned ? 0 : padding, "", text,
                      left_aligned && !last ? padding : 0, "", last ? "\n" : "  ");
    }
    memory_free(widths);
}

void table_write(struct figure_table *table, struct buffer *out)
{
    assert(table->columns.count > 0 && table->cells.count % table->columns.count == 0);
    if (table->style == TABLE_JSON)
        write_json(table, out);
    else if (table->style == TABLE_CSV)
        write_csv(table, out);
    else
        write_aligned(table, out);
    ARRAY_FREE(table->columns);
    ARRAY_FREE(table->cells);
    arena_free(&table->copies);
}
