/* Heat cells against sums over the work that each rank was given. */
#include "analysis/heat/picture.h"
#include "support/calls.h"
#include "support/lockstep.h"
#include "support/sample.h"

SUITE(heat);

static void release_times(void *times)
{
    time_by_value_free(times);
}

static void release_heat(void *heat)
{
    heat_free(heat);
}

static const struct heat *heat_of(const struct trace *trace, const char *filter, enum show measure)
{
    const struct selection *selection = select_from(trace, filter);
    struct time_by_value *times = keep(time_by_value_new(selection), release_times);
    struct heat *heat =
        heat_new(selection, times, (struct heat_request){measure, 0, waits_of(trace)});
    heat_prepare_cells(heat);
    return keep(heat, release_heat);
}

/* One rank in each iteration is far slower than the others, so all waiting is its doing. */
static int uneven(int rank, int iteration)
{
    return rank == iteration * 7 % 5 ? 3000 + iteration % 3 * 500
                                     : 1000 + (rank * 13 + iteration * 29) % 17;
}

static double overlap(int from, int to, struct span span)
{
    return (double)MAX(0, MIN((time_ns)to * 1000, span.to) - MAX((time_ns)from * 1000, span.from));
}

static double brute_force(struct lockstep run, enum show measure, int rank, struct span span)
{
    double sum = 0;
    for (int k = 0, start = 0; k < run.iterations; k++) {
        int last = start + lockstep_longest(run, k);
        int own = start + run.work(rank, k);
        if (measure != SHOW_BLAME)
            sum += overlap(own, measure == SHOW_MPI ? last + ALLREDUCE_US : last, span);
        for (int other = 0; measure == SHOW_BLAME && own == last && other < run.ranks; other++)
            sum += overlap(start + run.work(other, k), last, span) / (run.ranks - 1);
        start = last + ALLREDUCE_US;
    }
    return sum / (double)span_length(span);
}

static void expect_cells(struct lockstep run, const struct heat *heat, struct span window)
{
    struct heat_picture picture = heat_picture_make(heat, window, window, 23, run.ranks);
    cr_assert_eq(picture.height, run.ranks);
    for (int i = 0; i < picture.width * picture.height; i++) {
        int column = i % picture.width;
        int rank = i / picture.width;
        double expected = brute_force(run, heat->measure, rank, picture.columns[column].span);
        double actual = heat_picture_cell(&picture, column, rank).share;
        cr_assert_float_eq(actual, expected, 0.01, "%s of rank %d in column %d is %g, not %g",
                           show_word(heat->measure), rank, column, actual, expected);
    }
    heat_picture_free(&picture);
}

/* With 100 ranks, cells come from totals that are kept. */
Test(heat, cells_are_what_brute_force_gives_at_any_zoom)
{
    for (int ranks = 5; ranks <= 100; ranks += 95) {
        struct lockstep run = {ranks, 60, uneven};
        const struct trace *trace = lockstep_load(run);
        for (enum show measure = SHOW_MPI; measure <= SHOW_BLAME; measure++)
            for (time_ns length = trace->span.to; length > 100000; length /= 4)
                expect_cells(run, heat_of(trace, "", measure),
                             (struct span){(trace->span.to - length) / 3,
                                           (trace->span.to + 2 * length) / 3});
    }
}

/* 100 iterations in 67 columns would beat against each other. */
Test(heat, an_even_run_has_no_moire)
{
    const struct trace *trace = lockstep_load((struct lockstep){3, 100, lockstep_even});
    struct heat_picture picture =
        heat_picture_make(heat_of(trace, "", SHOW_MPI), trace->span, trace->span, 67, 3);
    for (int column = 0; column < picture.width; column++)
        cr_assert_float_eq(heat_picture_cell(&picture, column, 1).share, 0.1, 1e-6, "%d", column);
    heat_picture_free(&picture);
}

Test(heat, under_a_filter_it_shows_that_operations_share)
{
    const struct trace *trace = load_calls("Send@0-1 Recv@2-5 Send@7-8");
    const struct heat *heat = heat_of(trace, "recv", SHOW_MPI);
    cr_assert_float_eq(heat_share(heat, heat->lanes.at, trace->span), 3.0 / 8, 1e-9);
    heat = heat_of(trace, "", SHOW_MPI);
    cr_assert_float_eq(heat_share(heat, heat->lanes.at, trace->span), 5.0 / 8, 1e-9);
}

static int one_odd(int rank, int iteration)
{
    return rank == 12345 && iteration == 1 ? 900 : 400;
}

Test(heat, one_odd_rank_of_16384_shows)
{
    const struct trace *trace = lockstep_load((struct lockstep){16384, 3, one_odd});
    struct heat_picture picture =
        heat_picture_make(heat_of(trace, "", SHOW_MPI), trace->span, trace->span, 4, 32);
    /* The third column is 1.0 to 1.5 ms, in which it computes for 0.4 ms and the others not at all.
     */
    for (int row = 0; row < picture.height; row++) {
        struct heat_cell cell = heat_picture_cell(&picture, 2, row);
        cr_assert_eq(cell.odd, row == 12345 / 512 ? 12345 : NO_ID);
        cr_assert_float_eq(cell.share, row == 12345 / 512 ? 0.2 : 1, 1e-6);
    }
    heat_picture_free(&picture);
}

static double counted_time(struct time_by_value *times, uint32_t track, const bool *counts,
                           struct span span)
{
    double sum = 0;
    time_by_value_add_track(times, track, span);
    struct shares shares = time_by_value_take(times);
    ARRAY_EACH (share, shares)
        sum += counts[share->value] ? share->time : 0;
    return sum;
}

Test(heat, a_sweep_adds_up_what_asking_span_by_span_does)
{
    enum { EDGES = 12 };
    for (int seed = 0; seed < 60; seed++) {
        random_seed(seed);
        const struct sample *sample = sample_make(40);
        const struct trace *trace = sample->trace;
        const struct selection *selection = select_from(trace, filter_make(sample).text);
        struct time_by_value *times = keep(time_by_value_new(selection), release_times);
        struct span window = selection_clip(selection, trace->span);
        bool *counts = keep(NEW(bool, trace_value_count(trace)), memory_free);
        for (uint32_t value = 0; value < trace_value_count(trace); value++)
            counts[value] = random_below(2);
        time_ns edges[EDGES];
        for (int k = 0; k < EDGES; k++)
            edges[k] = window.from + span_length(window) * (k + 1) / EDGES;
        for (uint32_t track = 0; track < trace_track_count(trace); track++) {
            time_ns totals[EDGES] = {0};
            if (!selection_has_container(selection, trace_track(trace, track)->container))
                continue;
            cr_assert(time_by_value_sweep(times, track, counts, edges, EDGES, totals));
            for (int k = 1; k < EDGES; k++)
                cr_assert_eq(
                    (double)(totals[k] - totals[k - 1]),
                    counted_time(times, track, counts, (struct span){edges[k - 1], edges[k]}),
                    "seed %d, edge %d", seed, k);
        }
    }
}
