#include "analysis/compare/change_table.h"

#include "base/text.h"

#include <assert.h>
#include <math.h>

static double size_of(const struct change_row *row)
{
    return isnan(change_of(row)) ? -1 : fabs(change_of(row));
}

static int compare_rows(const void *left, const void *right)
{
    const struct change_row *a = left;
    const struct change_row *b = right;
    return size_of(a) != size_of(b) ? COMPARE(size_of(b), size_of(a))
                                    : strverscmp(a->name, b->name);
}

change_rows changes_by_operation(const struct comparison *comparison)
{
    change_rows rows = {0};
    ARRAY_EACH (operation, comparison->operations)
        ARRAY_PUSH(rows, (struct change_row){memory_string(operation->short_name),
                                             {comparison_mean(comparison, operation, RUN_A),
                                              comparison_mean(comparison, operation, RUN_B)}});
    return rows;
}

change_rows changes_by_rank(const struct comparison *comparison, bool of_waiting)
{
    change_rows rows = {0};
    ARRAY_EACH (rank, comparison->ranks) {
        const double *values = of_waiting ? rank->waiting : rank->computing;
        ARRAY_PUSH(rows, (struct change_row){text_printf(RANK_PREFIX "%d", rank->rank),
                                             {values[RUN_A], values[RUN_B]}});
    }
    ARRAY_SORT(rows, compare_rows);
    return rows;
}

/* Ranks meet by their numbers, and other lanes by their labels. */
static void add_end(struct buffer *out, const struct trace *trace, uint32_t container)
{
    if (trace_container(trace, container)->rank != NO_RANK)
        buffer_printf(out, "%d", trace_container(trace, container)->rank);
    else
        buffer_add_text(out, trace_container(trace, container)->label);
}

struct pair_sums {
    struct pair runs[RUNS];
};

static double amount_of(const struct pair *pair, enum measure measure)
{
    return pair->messages == 0 && measure < MEASURE_TRANSFER ? 0 : pair_amount(pair, measure);
}

change_rows changes_by_pair(const struct comparison *comparison, enum measure measure,
                            struct watch *watch)
{
    ARRAY(struct pair_sums) sums = {0};
    struct intern names = {0};
    struct buffer name = {0};
    change_rows rows = {0};
    for (int run = RUN_A; run < RUNS; run++) {
        struct matrix matrix =
            matrix_make(comparison->runs[run]->waits, comparison->runs[run]->selection, watch);
        watch->part++;
        ARRAY_EACH (pair, matrix.pairs) {
            buffer_clear(&name);
            add_end(&name, comparison_trace(comparison, run), pair->ends[SEND]);
            buffer_add_text(&name, " → ");
            add_end(&name, comparison_trace(comparison, run), pair->ends[RECEIVE]);
            uint32_t index = intern_add(&names, buffer_slice(&name));
            if (index == sums.count)
                ARRAY_PUSH(sums, (struct pair_sums){0});
            assert(sums.at);
            pair_add(&sums.at[index].runs[run], pair);
        }
        matrix_free(&matrix);
    }
    for (uint32_t index = 0; index < sums.count; index++)
        ARRAY_PUSH(rows, (struct change_row){memory_string(intern_get(&names, index).at),
                                             {amount_of(&sums.at[index].runs[RUN_A], measure),
                                              amount_of(&sums.at[index].runs[RUN_B], measure)}});
    ARRAY_SORT(rows, compare_rows);
    ARRAY_FREE(sums);
    intern_free(&names);
    buffer_free(&name);
    return rows;
}

void change_rows_free(change_rows *rows)
{
    ARRAY_EACH (row, *rows)
        memory_free(row->name);
    ARRAY_FREE(*rows);
}
