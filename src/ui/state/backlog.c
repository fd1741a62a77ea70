#include "ui/state/backlog.h"

#include "base/parallel.h"

#include <stdatomic.h>
#include <sys/eventfd.h>
#include <unistd.h>

/* A frame waits this long for work that has just begun, so that a small trace does not flicker. */
enum { NAPS = 20, NAP_US = 100 };

struct backlog_job {
    struct selection *new_filter;
    const struct selection *selection; /* that one, or else the pane's */
    struct heat_request request;
    int wake;
    pthread_t thread;
    bool has_thread;
    atomic_bool is_done;
    struct filtered_trace filtered; /* zeroed if the new filter has failed */
    struct filter_error failure;
    struct heat *heat;
};

static void work(struct backlog_job *job)
{
    struct heat_request request = job->request;
    bool has_selection =
        !job->new_filter ||
        filtered_trace_make(&job->filtered, selection_finish(job->new_filter, &job->failure));
    if (has_selection && request.measure != SHOW_STATES) {
        job->heat = heat_new(job->selection, job->filtered.times, request);
        heat_prepare_cells(job->heat);
    }
    job->is_done = true;
}

static void *work_in_background(void *context)
{
    struct backlog_job *job = context;
    parallel_give_way();
    work(job);
    eventfd_write(job->wake, 1);
    return NULL;
}

static void start(struct backlog *backlog, int wake, const struct selection *selection,
                  struct heat_request request)
{
    struct backlog_job *job = backlog->job = NEW(struct backlog_job, 1);
    job->new_filter = backlog->queued;
    job->selection = selection;
    job->request = request;
    job->wake = wake;
    backlog->queued = NULL;
    job->has_thread = wake >= 0 && parallel_start(&job->thread, work_in_background, job);
    if (!job->has_thread)
        work(job);
    for (int naps = 0; naps < NAPS && !job->is_done; naps++)
        usleep(NAP_US);
}

/* Frees a job that is done. True if its filter is still wanted, and has gone to `filtered`. */
static bool collect(struct backlog *backlog, int wake, struct filtered_trace *filtered)
{
    struct backlog_job *job = backlog->job;
    if (!job || (wake >= 0 && !job->is_done))
        return false;
    if (job->has_thread)
        pthread_join(job->thread, NULL);
    bool is_wanted = filtered && job->new_filter && backlog->filter && !backlog->queued;
    heat_free(backlog->heat);
    backlog->heat = job->heat;
    if (is_wanted) {
        *filtered = job->filtered;
        backlog->failure = job->failure;
        backlog_ask_for_filter(backlog, NULL, job->request);
    } else if (job->new_filter) {
        heat_free(backlog->heat);
        backlog->heat = NULL;
        if (job->filtered.selection)
            filtered_trace_free(&job->filtered);
    }
    memory_free(job);
    backlog->job = NULL;
    return is_wanted;
}

void backlog_ask_for_filter(struct backlog *backlog, struct selection *selection,
                            struct heat_request heat)
{
    selection_free(backlog->queued);
    memory_free(backlog->filter);
    backlog->filter = selection ? memory_string(selection->text) : NULL;
    backlog->queued = selection;
    backlog->heat_of_filter = heat;
}

bool backlog_filter_is_ready(struct backlog *backlog, int wake)
{
    if (backlog->queued)
        collect(backlog, wake, NULL);
    if (backlog->queued && !backlog->job)
        start(backlog, wake, backlog->queued, backlog->heat_of_filter);
    return !backlog->filter || wake < 0 || (!backlog->queued && backlog->job->is_done);
}

bool backlog_take_filter(struct backlog *backlog, int wake, struct filtered_trace *filtered)
{
    return (backlog->filter || wake >= 0) && backlog_filter_is_ready(backlog, wake) &&
           collect(backlog, wake, filtered);
}

struct heat *backlog_take_heat(struct backlog *backlog, int wake, const struct selection *selection,
                               struct heat_request request)
{
    if (!backlog->filter)
        collect(backlog, wake, NULL);
    if (!heat_is_as_asked(backlog->heat, request) && !backlog->filter && !backlog->job) {
        start(backlog, wake, selection, request);
        collect(backlog, wake, NULL);
    }
    struct heat *heat = heat_is_as_asked(backlog->heat, request) ? backlog->heat : NULL;
    backlog->heat = heat ? NULL : backlog->heat;
    return heat;
}

const char *backlog_word(const struct backlog *backlog)
{
    return backlog->filter ? "filtering" : backlog->job ? "measuring" : NULL;
}

void backlog_clear(struct backlog *backlog)
{
    backlog_ask_for_filter(backlog, NULL, backlog->heat_of_filter);
    collect(backlog, -1, NULL);
    heat_free(backlog->heat);
    *backlog = (struct backlog){0};
}
