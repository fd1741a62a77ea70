/* The graph, its waits and its predictions against a simulator of random programs. */
#include "graph/graph.h"
#include "predict/predict.h"
#include "support/archive.h"
#include "support/calls.h"
#include "support/program.h"

SUITE(graph);

/* The graph may place each transfer of the path a little differently. */
enum { SEEDS = 120, TOLERANCE_NS = 4 * PROGRAM_STEPS * PROGRAM_LATENCY_NS };

static const struct waits *record(int seed, struct program_run *run, bool *used)
{
    *run = program_simulate(seed, -1, 1, used);
    return waits_of(load_archive(run->ranks, run->events));
}

Test(graph, each_rank_waits_as_long_as_in_the_simulator)
{
    bool used[OPERATION_COUNT] = {0};
    for (int seed = 0; seed < SEEDS; seed++) {
        struct program_run run;
        const struct waits *waits = record(seed, &run, used);
        for (uint32_t id = 0; id < trace_container_count(waits->trace); id++)
            ARRAY_EACH (wait, waits->lanes[id].waits)
                if (wait->kind != WAIT_THREAD)
                    run.waited[trace_container(waits->trace, id)->rank] -= span_length(wait->span);
        for (int rank = 0; rank < run.ranks; rank++)
            cr_assert_eq(run.waited[rank], 0, "seed %d: rank %d lacks %ld ns", seed, rank,
                         run.waited[rank]);
    }
    for (enum operation operation = 0; operation < OPERATION_COUNT; operation++)
        cr_assert(used[operation] || !operation_is_collective(operation) ||
                      operation == OP_FINALIZE,
                  "%s", operations[operation].name);
}

static time_ns end_of_rank(const struct trace *trace, int rank)
{
    time_ns end = 0;
    for (uint32_t id = 0; id < trace_level_count(trace); id++) {
        const struct level *level = trace_level(trace, id);
        if (level_count(level) > 0 &&
            trace_container(trace, trace_track(trace, level->track)->container)->rank == rank)
            end = MAX(end, level_span(level, level_count(level) - 1).to);
    }
    return end;
}

Test(graph, a_prediction_ends_each_rank_when_the_changed_program_does)
{
    bool used[OPERATION_COUNT];
    for (int seed = 0; seed < SEEDS; seed++) {
        struct program_run run;
        const struct waits *waits = record(seed, &run, used);
        int scaled = seed % run.ranks;
        double factor = (double[]){0.25, 0.5, 2, 5}[seed / 3 % 4];
        const char *change = format("scale:%g rank:%d", factor, scaled);
        struct prediction prediction;
        struct error err;
        cr_assert(
            predict(waits->graph, &change, 1, NULL, (struct derivation){0}, &prediction, &err),
            "%s", err.message);
        run = program_simulate(seed, scaled, factor, used);
        for (int rank = 0; rank < run.ranks; rank++)
            cr_assert_leq(labs(end_of_rank(prediction.trace, rank) - run.ends[rank]), TOLERANCE_NS,
                          "seed %d, %s: rank %d ends at %ld, not %ld", seed, change, rank,
                          end_of_rank(prediction.trace, rank), run.ends[rank]);
        mpi_facts_free(prediction.facts);
        trace_free(prediction.trace);
    }
}

Test(graph, its_order_is_topological_and_no_dependency_is_cut)
{
    bool used[OPERATION_COUNT];
    for (int seed = 0; seed < SEEDS; seed++) {
        struct program_run run;
        const struct run_graph *graph = record(seed, &run, used)->graph;
        bool *is_placed = keep(NEW(bool, graph_stage_count(graph)), memory_free);
        for (uint32_t i = 0; i < graph_stage_count(graph); i++) {
            struct index_range range = graph_dependencies(graph, graph->order[i]);
            for (size_t k = range.first; k < range.last; k++)
                cr_assert(!graph->dependencies.at[k].is_cut &&
                              is_placed[graph->dependencies.at[k].source],
                          "seed %d", seed);
            is_placed[graph->order[i]] = true;
        }
        cr_assert_eq(graph->unexplained, 0, "seed %d", seed);
    }
}
