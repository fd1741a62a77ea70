#include "support/sample.h"
#include "ui/state/lane.h"

SUITE(lane);

enum { GAP = OPERATIONS };

/* For each rank and nanosecond, the innermost selected operation. Children come after parents. */
static char *paint_instants(const struct sample *sample, const struct plain_filter *filter)
{
    size_t size = (size_t)(sample->ranks * sample->end);
    char *instants = memset(NEW(char, size), GAP, size);
    ARRAY_EACH (state, sample->states)
        if (plain_has_state(filter, state))
            memset(instants + state->rank * sample->end + state->span.from, state->operation,
                   (size_t)(state->span.to - state->span.from));
    return instants;
}

struct check {
    const struct sample *sample;
    struct plain_filter filter;
    struct filtered_trace filtered;
    const char *instants;
    int filled;
};

static int operation_of(const struct trace *trace, uint32_t value)
{
    int operation = 0;
    while (operation < GAP && (value == NO_ID || strcmp(trace_value(trace, value)->name,
                                                        operation_names[operation]) != 0))
        operation++;
    return operation;
}

static void check_cell(struct check *check, int first_rank, int ranks, struct span span,
                       uint32_t value)
{
    time_ns end = check->sample->end;
    time_ns spent[OPERATIONS + 1] = {0};
    span.from = MAX(span.from, MAX(0, check->filter.window.from));
    span.to = MIN(span.to, MIN(end, check->filter.window.to));
    for (int rank = first_rank; rank < first_rank + ranks; rank++)
        for (time_ns at = span.from; at < span.to && plain_has_rank(&check->filter, rank); at++)
            spent[(int)check->instants[rank * end + at]]++;
    int shown = operation_of(check->sample->trace, value);
    for (int operation = 0; operation <= GAP; operation++)
        if (spent[operation] > spent[shown] || (shown != GAP && spent[shown] == 0))
            cr_assert_fail("rank %d, %ld..%ld under '%s' shows %d, not %d", first_rank, span.from,
                           span.to, check->filter.text, shown, operation);
    check->filled += shown != GAP;
}

static void check_random_row(struct check *check)
{
    const struct sample *sample = check->sample;
    int first = random_below(sample->ranks);
    int ranks = random_below(2) ? 1 : 1 + random_below(sample->ranks - first);
    /* Position 0 is the root's. */
    struct row row = {.kind = ranks > 1 ? ROW_BIN : ROW_LANE,
                      .lanes = {(uint32_t)first + 1, (uint32_t)(first + ranks) + 1}};
    time_ns cell = 1 + random_below(sample->end >> random_below(10));
    struct viewport viewport = {random_below(sample->end / cell) - 1, cell, 20};
    struct lane_cell *cells = lane_cells(&check->filtered, NULL, &row, viewport);
    for (int column = 0; column < viewport.width; column++)
        check_cell(check, first, ranks, viewport_cell(viewport, column), cells[column].value);
    memory_free(cells);
}

Test(lane, each_cell_shows_the_state_that_brute_force_finds_dominant)
{
    struct check check = {0};
    for (int seed = 0; seed < 40; seed++) {
        random_seed(seed);
        check.sample = sample_make(1500);
        for (int round = 0; round < 8; round++) {
            struct filter_error err;
            check.filter = filter_make(check.sample);
            cr_assert(filtered_trace_make(&check.filtered, selection_new(check.sample->trace, NULL,
                                                                         check.filter.text, &err)));
            check.instants = keep(paint_instants(check.sample, &check.filter), memory_free);
            for (int row = 0; row < 12; row++)
                check_random_row(&check);
            filtered_trace_free(&check.filtered);
        }
    }
    cr_assert_gt(check.filled, 5000, "the samples hardly fill a cell");
}
