#include "ui/state/analyser.h"

#include "base/parallel.h"

#include <stdatomic.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <unistd.h>

struct analyser {
    const struct trace *trace;
    int wake;
    pthread_t thread;
    atomic_bool is_done, must_stop;
    struct run_analysis result;
};

void run_analysis_free(struct run_analysis *analysis)
{
    diagnosis_free(analysis->diagnosis);
    selection_free(analysis->everything);
    waits_free(analysis->waits);
    *analysis = (struct run_analysis){0};
}

bool run_analysis_complete(struct run_analysis *analysis, const struct trace *trace,
                           struct progress progress)
{
    if (!analysis->waits)
        analysis->waits = waits_find(trace, progress);
    if (analysis->waits && !analysis->diagnosis) {
        analysis->everything = selection_new(trace, "", &(struct filter_error){0});
        analysis->diagnosis = diagnosis_new(analysis->waits, analysis->everything);
    }
    return analysis->waits != NULL;
}

static bool may_go_on(void *analyser, struct progress_update update)
{
    (void)update;
    return !((struct analyser *)analyser)->must_stop;
}

/* On Linux, niceness belongs to a thread, and the helpers that it starts inherit it. */
static void *analyse(void *context)
{
    enum { NICENESS = 4 };
    struct analyser *analyser = context;
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + NICENESS);
    run_analysis_complete(&analyser->result, analyser->trace,
                          (struct progress){may_go_on, analyser});
    analyser->is_done = true;
    eventfd_write(analyser->wake, 1);
    return NULL;
}

struct analyser *analyser_start(const struct trace *trace, int wake)
{
    struct analyser *analyser = NEW(struct analyser, 1);
    analyser->trace = trace;
    analyser->wake = wake;
    if (parallel_start(&analyser->thread, analyse, analyser))
        return analyser;
    free(analyser);
    return NULL;
}

bool analyser_is_done(const struct analyser *analyser)
{
    return analyser->is_done;
}

bool analyser_await(struct analyser *analyser, struct progress progress)
{
    enum { NAP_US = 5000 };
    while (!analyser->is_done &&
           progress_report(progress, (struct progress_update){.work = "Analysing", .fraction = -1}))
        usleep(NAP_US);
    return analyser->is_done;
}

struct run_analysis analyser_finish(struct analyser *analyser)
{
    analyser->must_stop = true;
    pthread_join(analyser->thread, NULL);
    struct run_analysis result = analyser->result;
    free(analyser);
    return result;
}
