#include "analysis/iteration_table.h"

static struct iteration_row measure(const struct waits *waits, const struct selection *selection,
                                    uint32_t number)
{
    const struct iterations *iterations = &waits->facts->iterations;
    struct iteration_row row = {
        .number = number, .span = iteration_of_run(iterations, number), .slowest = NO_ID};
    time_ns longest = 0;
    ARRAY_EACH (lane, waits->ranks) {
        if (!selection_has_container(selection, *lane))
            continue;
        struct span span = iteration_span(iterations, *lane, number);
        time_ns computing = interval_set_time(&waits->graph->timelines[*lane].rank_computing, span);
        row.waiting += (double)interval_set_time(&waits->lanes[*lane].waiting, span);
        row.slowest = computing > longest ? *lane : row.slowest;
        longest = MAX(longest, computing);
    }
    return row;
}

iteration_rows iteration_table(const struct waits *waits, const struct selection *selection)
{
    const struct iterations *iterations = &waits->facts->iterations;
    iteration_rows rows = {0};
    for (uint32_t k = 0; k < iterations->count; k++)
        if (selection_has_span(selection, iteration_of_run(iterations, k)) &&
            filter_accepts(&selection->filter, TERM_ITERATION, k))
            ARRAY_PUSH(rows, measure(waits, selection, k));
    return rows;
}
