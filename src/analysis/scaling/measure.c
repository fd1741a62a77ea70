#include "analysis/scaling/measure.h"

#include "base/text.h"

#include <math.h>

/* As PAPI and perf name them. A counter is a variable that holds its rate. */
static const char *const counter_names[COUNTERS][2] = {{"PAPI_TOT_INS", "instructions"},
                                                       {"PAPI_TOT_CYC", "cpu-cycles"}};

static const struct variable *find_counter(const struct trace *trace, uint32_t thread,
                                           enum counter counter)
{
    ARRAY_EACH (id, trace_container(trace, thread)->variables) {
        const struct variable *variable = trace_variable(trace, *id);
        for (size_t i = 0; i < COUNT_OF(counter_names[counter]); i++) {
            struct slice name = slice_of(trace_type(trace, variable->type)->name);
            if (slice_skip(&name, counter_names[counter][i]) && slice_is(name, "/s"))
                return variable;
        }
    }
    return NULL;
}

static void add_thread(struct measured_run *run, const struct diagnosis *d, uint32_t thread,
                       const interval_set *computing)
{
    const struct trace *trace = d->waits->trace;
    run->threads++;
    run->useful += (double)interval_set_time(computing, d->account.focus);
    for (enum counter counter = 0; counter < COUNTERS; counter++) {
        const struct variable *variable = find_counter(trace, thread, counter);
        run->counts[counter] += variable ? 0 : NAN;
        for (size_t i = 0; variable && i < computing->count; i++) {
            struct span span = span_clip(interval_span(&computing->at[i]), d->account.focus);
            double rate;
            if (span_length(span) > 0 && trace_variable_mean(trace, variable, span, &rate))
                run->counts[counter] += rate * (double)span_length(span) / 1e9;
        }
    }
}

static const char *doubt_of(const struct diagnosis *d)
{
    const struct trace *trace = d->waits->trace;
    return trace_length_doubt(trace) ? trace_length_doubt(trace)
           : trace->subset           ? "only a subset of the run is seen"
           : !d->has_account         ? "no MPI rank is seen"
           : d->span.to < trace->span.to && !filter_has(&d->selection->filter, TERM_ITERATION)
               ? "the window ends before the run"
               : NULL;
}

struct measured_run measure_run(const struct diagnosis *d, const char *name)
{
    const struct run_graph *graph = d->waits->graph;
    const struct trace *trace = graph->trace;
    struct measured_run run = {
        .name = memory_string(name),
        .doubt = doubt_of(d) ? memory_string(doubt_of(d)) : NULL,
        .basis = trace->predicted  ? text_printf("predicted for %s", trace->predicted)
                 : trace->platform ? text_printf("simulated on %s", trace->platform)
                                   : NULL,
        .ranks = d->computing.count,
        .iterations = graph->facts->iterations.count,
        .elapsed = (double)span_length(d->span),
        .focus = account_focus_length(&d->account)};
    memcpy(run.lines, d->account.lines, sizeof run.lines);
    memcpy(run.efficiency, d->efficiency, sizeof run.efficiency);
    ARRAY_EACH (rank, d->computing) {
        id_list threads = graph_working_threads(graph, rank->container);
        ARRAY_EACH (thread, threads)
            add_thread(&run, d, *thread, &graph->timelines[*thread].working);
        if (threads.count == 0)
            add_thread(&run, d, rank->container, &graph->timelines[rank->container].rank_computing);
        ARRAY_FREE(threads);
    }
    measure_sites(&run, d);
    return run;
}

void measured_run_free(struct measured_run *run)
{
    ARRAY_EACH (site, run->sites) {
        memory_free(site->call);
        memory_free(site->caller);
        memory_free(site->function);
    }
    ARRAY_FREE(run->sites);
    memory_free(run->name);
    memory_free(run->doubt);
    memory_free(run->basis);
}
