#include "analysis/account.h"

#include "base/text.h"

#include <math.h>

const struct line_name line_names[LINES] = {
    [LINE_COMPUTING] = {"computing", "computing", "of the mean rank"},
    [LINE_IMBALANCE] = {"imbalance", "imbalance", "ranks wait for those with more work"},
    [LINE_SERIALISATION] = {"serialisation", "serialisation", "ranks take turns, or idle"},
    [LINE_TRANSFER] = {"transfer", "transfer", "what an instant network would gain"},
    [LINE_THREADS] = {"threads", "idle threads", "threads wait for others of their rank"},
    [LINE_IO] = {"io", "file I/O", "in MPI's calls on files"},
    [LINE_TRACER] = {"tracer", "tracer", "it flushed its buffer, or was off"},
    [LINE_UNKNOWN] = {"unknown", "unknown", "in calls whose partners the trace hides"},
    [LINE_START_UP] = {"start_up", "start-up", "until the last rank leaves Init"},
    [LINE_SHUT_DOWN] = {"shut_down", "shut-down", "from when the last rank enters Finalize"},
};

static struct span default_focus(const struct run_graph *graph)
{
    struct span focus = {graph->trace->span.from, graph->trace->span.from};
    ARRAY_EACH (lane, graph->facts->rank_lanes) {
        const struct timeline *line = &graph->timelines[*lane];
        focus.from = line->has_init ? MAX(focus.from, line->active.from) : focus.from;
        focus.to = MAX(focus.to, line->active.to);
    }
    return focus.from < focus.to ? span_clip(focus, graph->trace->span) : graph->trace->span;
}

struct account account_begin(const struct run_graph *graph, struct span window)
{
    struct span whole = graph->trace->span;
    struct account account = {.focus = span_clip(whole, window)};
    if (window.from == TIME_MIN && window.to == TIME_MAX) {
        account.focus = default_focus(graph);
        account.lines[LINE_START_UP] = (double)(account.focus.from - whole.from);
        account.lines[LINE_SHUT_DOWN] = (double)(whole.to - account.focus.to);
    }
    if (window.from > whole.from)
        buffer_printf(&account.window_terms, " from:%s", time_format_seconds(window.from).text);
    if (window.to < whole.to)
        buffer_printf(&account.window_terms, " to:%s", time_format_seconds(window.to).text);
    return account;
}

double mean_thread_computing(const struct run_graph *graph, uint32_t lane, struct span span)
{
    id_list threads = graph_working_threads(graph, lane);
    double time = threads.count > 0
                      ? 0
                      : (double)interval_set_time(&graph->timelines[lane].rank_computing, span);
    ARRAY_EACH (thread, threads)
        time += (double)interval_set_time(&graph->timelines[*thread].working, span) /
                (double)threads.count;
    ARRAY_FREE(threads);
    return time;
}

/* The mean of all ranks, and that of the busiest group without its servers. */
static void measure_computing(struct account *account, struct retiming *retiming, double *busiest)
{
    const struct teams *teams = &retiming_phases(retiming)->teams;
    size_t count = teams->members.count;
    double sum = 0;
    double workers = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t rank = teams->members.at[i];
        double time = mean_thread_computing(
            retiming->graph, retiming->graph->facts->rank_lanes.at[rank], account->focus);
        bool serves = teams->list.at[teams->team_of[rank]].serves;
        account->lines[LINE_COMPUTING] += time / (double)count;
        sum += serves ? 0 : time;
        workers += !serves;
        if (i + 1 == count || teams->group_of[teams->members.at[i + 1]] != teams->group_of[rank]) {
            *busiest = fmax(*busiest, sum / fmax(workers, 1));
            sum = workers = 0;
        }
    }
}

/* A bit for each purpose that some time in the focus has. */
static unsigned purposes_in(const struct run_graph *graph, struct span focus)
{
    unsigned purposes = 1U << FOR_TRANSFER;
    ARRAY_EACH (stage, graph->stages)
        purposes |= span_length(span_clip(stage->span, focus)) > 0 ? 1U << stage->purpose : 0;
    ARRAY_EACH (lane, graph->facts->rank_lanes)
        purposes |= (graph->timelines[*lane].tracer.count > 0 ? 1U << FOR_TRACER : 0) |
                    (graph->timelines[*lane].shares_work ? 1U << FOR_THREADS : 0);
    return purposes;
}

/* Each loss is taken away by a change, or by leaving out the time of a purpose. */
static const struct {
    const char *change;
    enum account_line line;
    enum purpose purpose;
} losses[] = {
    {NULL, LINE_TRANSFER, FOR_TRANSFER},    {"balance", LINE_IMBALANCE, FOR_TRANSFER},
    {"threads", LINE_THREADS, FOR_THREADS}, {NULL, LINE_IO, FOR_FILE},
    {NULL, LINE_TRACER, FOR_TRACER},        {NULL, LINE_UNKNOWN, FOR_UNKNOWN},
    {NULL, LINE_START_UP, FOR_START_UP},    {NULL, LINE_SHUT_DOWN, FOR_SHUT_DOWN},
};

void account_add_up(struct account *account, struct retiming *retiming)
{
    double *lines = account->lines;
    double left = account_focus_length(account);
    double busiest = 0;
    unsigned purposes = purposes_in(retiming->graph, account->focus);
    change_list changes = {0};
    struct scenario scenarios[COUNT_OF(losses)];
    enum account_line line_of[COUNT_OF(losses)];
    size_t count = 0;
    if (lines[LINE_SHUT_DOWN] > 0) /* it is the last rank's, and none of it lies in the focus */
        purposes &= ~(1U << FOR_SHUT_DOWN);
    retiming_prepare(retiming);
    measure_computing(account, retiming, &busiest);
    retiming->window = account->focus;
    ARRAY_RESERVE(changes, COUNT_OF(losses));
    for (unsigned i = 0, omitted = 0; i < COUNT_OF(losses); i++) {
        if (!(purposes & 1U << losses[i].purpose))
            continue;
        if (losses[i].change)
            account_add_change(account, retiming->graph, losses[i].change, &changes);
        else
            omitted |= 1U << losses[i].purpose;
        line_of[count] = losses[i].line;
        scenarios[count++] = (struct scenario){changes.at, changes.count, omitted, 0};
    }
    retiming_try_all(retiming, scenarios, count);
    for (size_t i = 0; i < count; i++) {
        double length = fmin(
            left, fmax(account_focus_length(account) - scenarios[i].gain, lines[LINE_COMPUTING]));
        lines[line_of[i]] += left - length;
        left = length;
    }
    lines[LINE_SERIALISATION] = left - lines[LINE_COMPUTING];
    account->meant_idle = fmax(0, fmin(busiest, left) - lines[LINE_COMPUTING]);
    changes_keep(&changes, 0);
}

void account_add_change(const struct account *account, const struct run_graph *graph,
                        const char *change, change_list *changes)
{
    char *text = text_printf("%s%s", change, buffer_text(&account->window_terms));
    changes_add(changes, graph->facts, (const char *[]){text}, 1, &(struct error){0});
    memory_free(text);
}
