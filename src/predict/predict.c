#include "predict/predict.h"

#include "predict/doubt.h"

#include <math.h>

/* Why the predicted times may be far off, if they may. */
static void add_doubt(struct buffer *out, struct retiming *retiming)
{
    time_ns elapsed = span_length(retiming->graph->trace->span);
    struct gain_range range = retiming_gain_range(retiming, (double)elapsed);
    if (graph_is_unreliable(retiming->graph))
        buffer_add_text(
            out,
            "the times are predicted from a trace that does not show what many calls waited for");
    else if (range.reason)
        buffer_printf(
            out, "the predicted run may take anything from %s to %s, since %s",
            time_format(llround(fmin((double)elapsed - range.high, (double)TIME_MAX))).text,
            time_format(llround(fmin((double)elapsed - range.low, (double)TIME_MAX))).text,
            range.reason);
}

static bool derive(struct retiming *retiming, struct derivation how, struct prediction *prediction)
{
    const struct run_graph *graph = retiming->graph;
    struct time_maps maps = retiming_time_maps(retiming);
    struct selection *everything = selection_of_everything(graph->trace);
    struct buffer doubt = {0};
    add_doubt(&doubt, retiming);
    retiming_free(retiming);
    how.selection = everything;
    how.times = &maps;
    how.doubt = doubt.at;
    prediction->trace = trace_derive(&how);
    prediction->facts =
        prediction->trace ? mpi_facts_retime(graph->facts, prediction->trace, &maps) : NULL;
    buffer_free(&doubt);
    selection_free(everything);
    time_maps_free(&maps);
    return prediction->trace != NULL;
}

static bool retime(const struct run_graph *graph, const change_list *changes, struct derivation how,
                   struct prediction *prediction, struct error *err)
{
    struct watch watch = {how.progress, "Re-timing", .parts = 1};
    struct retiming retiming = {.graph = graph, .watch = &watch};
    retiming_run(&retiming, changes->at, changes->count);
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
    change_list parsed = {0};
    struct buffer text = {0};
    for (size_t i = 0; i < count; i++)
        buffer_printf(&text, "%s%s", i > 0 ? "; " : "", changes[i]);
    how.predicted_for = buffer_text(&text);
    bool is_done = changes_add(&parsed, graph->facts, changes, count, err) &&
                   retime(graph, &parsed, how, prediction, err);
    changes_keep(&parsed, 0);
    buffer_free(&text);
    return is_done;
}
