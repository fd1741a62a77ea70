#include "workspace/analyser.h"

#include "base/parallel.h"

#include <stdatomic.h>
#include <sys/eventfd.h>
#include <unistd.h>

struct analyser {
    const struct trace *trace;
    int wake;
    pthread_t thread;
    atomic_bool is_done, must_stop;
    _Atomic(const char *) work;
    _Atomic double fraction;
    struct run_analysis result;
};

void run_analysis_free(struct run_analysis *analysis)
{
    diagnosis_free(analysis->diagnosis);
    selection_free(analysis->everything);
    waits_free(analysis->waits);
    graph_free(analysis->graph);
    mpi_facts_free(analysis->facts);
    *analysis = (struct run_analysis){.step = analysis->step};
}

bool run_analysis_has(const struct run_analysis *analysis, enum run_stage stage)
{
    const void *const parts[] = {analysis->facts, analysis->graph, analysis->waits,
                                 analysis->diagnosis};
    return parts[stage] != NULL;
}

bool run_analysis_complete(struct run_analysis *a, const struct trace *trace, enum run_stage stage,
                           struct progress progress)
{
    if (!a->facts)
        a->facts = mpi_facts_infer(trace, a->step, progress);
    if (stage >= RUN_GRAPH && a->facts && !a->graph)
        a->graph = graph_build(a->facts, progress);
    if (stage >= RUN_WAITS && a->graph && !a->waits)
        a->waits = waits_find(a->graph, progress);
    if (stage >= RUN_DIAGNOSIS && a->waits && !a->diagnosis) {
        a->everything = a->everything ? a->everything : selection_of_everything(trace);
        a->diagnosis = diagnosis_new(a->waits, a->everything, progress);
    }
    return run_analysis_has(a, stage);
}

static bool may_go_on(void *context, struct progress_update update)
{
    struct analyser *analyser = context;
    analyser->work = update.work;
    analyser->fraction = update.fraction;
    return !analyser->must_stop;
}

static void *analyse(void *context)
{
    struct analyser *analyser = context;
    parallel_give_way();
    run_analysis_complete(&analyser->result, analyser->trace, RUN_DIAGNOSIS,
                          (struct progress){may_go_on, analyser});
    analyser->is_done = true;
    eventfd_write(analyser->wake, 1);
    return NULL;
}

struct analyser *analyser_start(const struct trace *trace, struct run_analysis known, int wake)
{
    struct analyser *analyser = NEW(struct analyser, 1);
    analyser->trace = trace;
    analyser->wake = wake;
    analyser->result = known;
    analyser->work = "Analysing";
    if (parallel_start(&analyser->thread, analyse, analyser))
        return analyser;
    memory_free(analyser);
    return NULL;
}

bool analyser_is_done(const struct analyser *analyser)
{
    return analyser->is_done;
}

void analyser_await(struct analyser *analyser, struct progress progress)
{
    enum { NAP_US = 5000 };
    while (!analyser->is_done &&
           progress_report(progress, (struct progress_update){.work = analyser->work,
                                                              .fraction = analyser->fraction}))
        usleep(NAP_US);
}

struct run_analysis analyser_finish(struct analyser *analyser)
{
    analyser->must_stop = true;
    pthread_join(analyser->thread, NULL);
    struct run_analysis result = analyser->result;
    memory_free(analyser);
    return result;
}
