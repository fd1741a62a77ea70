#include "predict/predict.h"

#include "predict/retime.h"

static bool derive(struct retiming *retiming, struct derivation how, struct prediction *prediction)
{
    const struct run_graph *graph = retiming->graph;
    struct time_maps maps = retiming_time_maps(retiming);
    struct selection *everything = selection_of_everything(graph->trace);
    retiming_free(retiming);
    how.selection = everything;
    how.times = &maps;
    if (graph_is_unreliable(graph))
        how.doubt =
            "the times are predicted from a trace that does not show what many calls waited for";
    prediction->trace = trace_derive(&how);
    prediction->facts =
        prediction->trace ? mpi_facts_retime(graph->facts, prediction->trace, &maps) : NULL;
    selection_free(everything);
    time_maps_free(&maps);
    return prediction->trace != NULL;
}

static bool retime(const struct run_graph *graph, const struct run_change *const *changes,
                   size_t count, struct derivation how, struct prediction *prediction,
                   struct error *err)
{
    struct watch watch = {how.progress, "Re-timing", .parts = 1};
    struct retiming retiming = {.graph = graph, .watch = &watch};
    retiming_run(&retiming, changes, count);
    bool is_done = !watch.is_stopped && !retiming_fits(&retiming)
                       ? error_set(err, "--what-if '%s': the run would pass the limit of 126 years",
                                   how.predicted_for)
                       : (!watch.is_stopped && derive(&retiming, how, prediction)) ||
                             error_set(err, "stopped");
    retiming_free(&retiming);
    return is_done;
}

bool predict(const struct run_graph *graph, const char *const *changes, size_t count,
             struct derivation how, struct prediction *prediction, struct error *err)
{
    struct run_change *parsed = NEW(struct run_change, count);
    const struct run_change **list = NEW(const struct run_change *, count);
    struct buffer text = {0};
    size_t valid = 0;
    for (; valid < count && change_parse(&parsed[valid], graph->facts, changes[valid], err);
         valid++) {
        list[valid] = &parsed[valid];
        buffer_printf(&text, "%s%s", valid > 0 ? "; " : "", changes[valid]);
    }
    how.predicted_for = buffer_text(&text);
    bool is_done = valid == count ? retime(graph, list, count, how, prediction, err)
                                  : error_prefix(err, "--what-if '%s': ", changes[valid]);
    while (valid > 0)
        change_free(&parsed[--valid]);
    buffer_free(&text);
    memory_free(list);
    memory_free(parsed);
    return is_done;
}
