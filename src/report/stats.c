#include "report/stats.h"

#include "analysis/matrix.h"
#include "analysis/profile_columns.h"

#include <math.h>

/* People get a lane's name; scripts get its rank as well. */
static void add_lane_columns(struct figure_table *table, const char *rank_key, const char *name_key)
{
    if (table->style != TABLE_TEXT)
        table_add_column(table, rank_key, false);
    table_add_column(table, name_key, true);
}

static void add_lane(struct figure_table *table, const struct container *container)
{
    if (table->style != TABLE_TEXT)
        table_add_figure(table, QUANTITY_COUNT,
                         container->rank == NO_RANK ? NAN : (double)container->rank);
    table_add_text(table, container->label);
}

static bool is_listed(const struct figure_table *table, const struct profile_column *column,
                      enum profile_axis axis)
{
    return column->importance[axis] > (table->style == TABLE_TEXT);
}

static void fill_profile(struct figure_table *table, const struct waits *waits,
                         const struct selection *selection, enum profile_axis axis)
{
    const struct trace *trace = selection->trace;
    struct profile_columns columns = profile_columns();
    profile_rows rows = profile_make(waits, selection, axis);
    bool by_rank = axis == PROFILE_BY_RANK;
    bool typed = !by_rank && table->style != TABLE_TEXT;
    ARRAY_EACH (row, rows)
        typed |= !by_rank &&
                 trace_value(trace, row->id)->type != trace_value(trace, rows.at[0].id)->type;
    if (by_rank)
        add_lane_columns(table, "rank", "container");
    else
        table_add_column(table, "operation", true);
    if (typed)
        table_add_column(table, "type", true);
    ARRAY_EACH (column, columns)
        if (is_listed(table, column, axis))
            table_add_column(table, column->key, false);
    if (!by_rank)
        table_add_column(table, "most_on", true);
    ARRAY_EACH (row, rows) {
        if (by_rank)
            add_lane(table, trace_container(trace, row->id));
        else
            table_add_text(table, trace_value(trace, row->id)->name);
        if (typed)
            table_add_text(table, trace_value_type_name(trace, row->id));
        ARRAY_EACH (column, columns)
            if (is_listed(table, column, axis))
                table_add_figure(table, column->quantity, column->figure(row));
        if (!by_rank)
            table_add_text(table,
                           row->total > 0 ? trace_container(trace, row->most_on)->label : NULL);
    }
    ARRAY_FREE(rows);
}

static void fill_matrix(struct figure_table *table, const struct waits *waits,
                        const struct selection *selection)
{
    struct matrix matrix = matrix_make(waits, selection);
    add_lane_columns(table, "src_rank", "src");
    add_lane_columns(table, "dst_rank", "dst");
    for (enum measure measure = 0; measure < MEASURES; measure++)
        table_add_column(table, measure_name(measure), false);
    ARRAY_EACH (pair, matrix.pairs) {
        add_lane(table, trace_container(selection->trace, pair->ends[SEND]));
        add_lane(table, trace_container(selection->trace, pair->ends[RECEIVE]));
        for (enum measure measure = 0; measure < MEASURES; measure++)
            table_add_figure(table, measure_quantity(measure),
                             measure == MEASURE_BYTES && !pair->has_bytes ? NAN
                                                                          : pair->amounts[measure]);
    }
    matrix_free(&matrix);
}

void stats_write(struct buffer *out, const struct waits *waits, const struct selection *selection,
                 enum stats_grouping grouping, enum table_style style)
{
    struct figure_table table = {.style = style};
    if (grouping == STATS_BY_PAIR)
        fill_matrix(&table, waits, selection);
    else
        fill_profile(&table, waits, selection,
                     grouping == STATS_BY_RANK ? PROFILE_BY_RANK : PROFILE_BY_OPERATION);
    table_write(&table, out);
}
