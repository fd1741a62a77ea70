#include "analysis/compare/change_table.h"

#include "base/text.h"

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

void change_rows_free(change_rows *rows)
{
    ARRAY_EACH (row, *rows)
        memory_free(row->name);
    ARRAY_FREE(*rows);
}
