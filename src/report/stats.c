#include "report/stats.h"

#include "analysis/iteration_table.h"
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
                      enum profile_axis axis, bool is_last)
{
    return table->style == TABLE_TEXT
               ? column->importance[axis] > 1 && !is_last
               : column->importance[axis] != 0 && column->comes_last == is_last;
}

/* With a row it adds that one's cells, and without one the columns. */
static void add_figures(struct figure_table *table, enum profile_axis axis,
                        const struct profile_row *row, bool is_last)
{
    struct profile_columns columns = profile_columns();
    ARRAY_EACH (column, columns) {
        if (is_listed(table, column, axis, is_last) && row)
            table_add_figure(table, column->quantity, column->figure(row));
        else if (is_listed(table, column, axis, is_last))
            table_add_column(table, column->key, false);
    }
}

/* An indented tree is cut off here, so that deep recursion cannot push the figures out of sight. */
enum { DEEPEST_INDENT = 24 };

static const struct value *value_of(const struct profile *profile, const struct profile_row *row)
{
    return trace_value(profile->groups.trace, profile_row_group(profile, row)->value);
}

static bool lists_types(const struct figure_table *table, const struct profile *profile)
{
    if (profile->groups.axis != PROFILE_BY_OPERATION)
        return false;
    bool differ = false;
    ARRAY_EACH (row, profile->rows)
        differ |= profile->groups.first_types[value_of(profile, row)->type] !=
                  profile->groups.first_types[value_of(profile, profile->rows.at)->type];
    return differ || table->style != TABLE_TEXT;
}

static void add_name_columns(struct figure_table *table, enum profile_axis axis)
{
    bool for_scripts = table->style != TABLE_TEXT;
    if (axis == PROFILE_BY_RANK) {
        add_lane_columns(table, "rank", "container");
        return;
    }
    if (axis != PROFILE_BY_OPERATION)
        table_add_column(table, axis == PROFILE_BY_PATH ? "path" : "site", true);
    if (axis == PROFILE_BY_PATH && for_scripts)
        table_add_column(table, "depth", false);
    if (axis == PROFILE_BY_SITE && for_scripts) {
        table_add_column(table, "function", true);
        table_add_column(table, "file", true);
        table_add_column(table, "line", false);
    }
    if (axis != PROFILE_BY_PATH || for_scripts)
        table_add_column(table, "operation", true);
}

static void add_site(struct figure_table *table, struct site site, struct buffer *text)
{
    site_add_text(text, site, table->style == TABLE_TEXT ? SITE_FILE_NAME : SITE_WHOLE_PATH);
    table_take_text(table, text);
    if (table->style != TABLE_TEXT) {
        table_add_text(table, site.function);
        table_add_text(table, site.file);
        table_add_figure(table, QUANTITY_COUNT, site.line > 0 ? (double)site.line : NAN);
    }
}

static void add_names(struct figure_table *table, const struct profile *profile,
                      const struct profile_row *row, struct buffer *text)
{
    enum profile_axis axis = profile->groups.axis;
    if (axis == PROFILE_BY_RANK) {
        add_lane(table, trace_container(profile->groups.trace, row->id));
        return;
    }
    if (axis == PROFILE_BY_PATH && table->style == TABLE_TEXT) {
        buffer_printf(text, "%*s%s", 2 * (int)MIN(row->depth, (uint32_t)DEEPEST_INDENT), "",
                      value_title(value_of(profile, row)));
        table_take_text(table, text);
        return;
    }
    if (axis == PROFILE_BY_PATH) {
        profile_add_path(text, &profile->groups, row->id);
        table_take_text(table, text);
        table_add_figure(table, QUANTITY_COUNT,
                         trace_level(profile->groups.trace, row->longest_state.level)->depth);
    } else if (axis == PROFILE_BY_SITE) {
        add_site(table, profile_row_group(profile, row)->site, text);
    }
    table_add_text(table, value_title(value_of(profile, row)));
}

static void fill_profile(struct figure_table *table, const struct waits *waits,
                         const struct selection *selection, enum profile_axis axis,
                         struct watch *watch)
{
    const struct trace *trace = selection->trace;
    struct profile profile = profile_make(waits, selection, axis, watch);
    struct buffer text = {0};
    bool typed = lists_types(table, &profile);
    add_name_columns(table, axis);
    if (typed)
        table_add_column(table, "type", true);
    add_figures(table, axis, NULL, false);
    if (axis != PROFILE_BY_RANK)
        table_add_column(table, "most_on", true);
    add_figures(table, axis, NULL, true);
    ARRAY_EACH (row, profile.rows) {
        add_names(table, &profile, row, &text);
        if (typed)
            table_add_text(table, trace_type(trace, value_of(&profile, row)->type)->name);
        add_figures(table, axis, row, false);
        if (axis != PROFILE_BY_RANK)
            table_add_text(table,
                           row->total > 0 ? trace_container(trace, row->most_on)->label : NULL);
        add_figures(table, axis, row, true);
    }
    buffer_free(&text);
    profile_free(&profile);
}

static void fill_matrix(struct figure_table *table, const struct waits *waits,
                        const struct selection *selection, struct watch *watch)
{
    struct matrix matrix = matrix_make(waits, selection, watch);
    add_lane_columns(table, "src_rank", "src");
    add_lane_columns(table, "dst_rank", "dst");
    for (enum measure measure = 0; measure < MEASURES; measure++)
        table_add_column(table, measure_name(measure), false);
    ARRAY_EACH (pair, matrix.pairs) {
        add_lane(table, trace_container(selection->trace, pair->ends[SEND]));
        add_lane(table, trace_container(selection->trace, pair->ends[RECEIVE]));
        for (enum measure measure = 0; measure < MEASURES; measure++)
            table_add_figure(table, measure_quantity(measure), pair_amount(pair, measure));
    }
    matrix_free(&matrix);
}

static void fill_iterations(struct figure_table *table, const struct waits *waits,
                            const struct selection *selection)
{
    static const char *const columns[] = {"iteration", "start",   "end",
                                          "duration",  "waiting", "slowest_rank"};
    iteration_rows rows = iteration_table(waits, selection);
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        table_add_column(table, columns[i], false);
    ARRAY_EACH (row, rows) {
        int32_t rank =
            row->slowest == NO_ID ? NO_RANK : trace_container(waits->trace, row->slowest)->rank;
        table_add_figure(table, QUANTITY_COUNT, row->number);
        table_add_instant(table, row->span.from, span_length(row->span));
        table_add_instant(table, row->span.to, span_length(row->span));
        table_add_figure(table, QUANTITY_TIME, (double)span_length(row->span));
        table_add_figure(table, QUANTITY_TIME, row->waiting);
        table_add_figure(table, QUANTITY_COUNT, rank == NO_RANK ? NAN : (double)rank);
    }
    ARRAY_FREE(rows);
}

void stats_write(struct buffer *out, const struct waits *waits, const struct selection *selection,
                 enum stats_grouping grouping, enum table_style style, struct progress progress)
{
    static const enum profile_axis axes[] = {[STATS_BY_OPERATION] = PROFILE_BY_OPERATION,
                                             [STATS_BY_RANK] = PROFILE_BY_RANK,
                                             [STATS_BY_PATH] = PROFILE_BY_PATH,
                                             [STATS_BY_SITE] = PROFILE_BY_SITE};
    struct figure_table table = {.style = style};
    struct watch watch = watch_start(progress, "Adding up", 1);
    if (grouping == STATS_BY_PAIR)
        fill_matrix(&table, waits, selection, &watch);
    else if (grouping == STATS_BY_ITERATION)
        fill_iterations(&table, waits, selection);
    else
        fill_profile(&table, waits, selection, axes[grouping], &watch);
    table_write(&table, out);
}
