#include "predict/predict.h"

#include "predict/doubt.h"
#include "predict/rerun/rerun.h"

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

/* It frees the maps. */
static bool derive(const struct run_graph *graph, struct time_maps maps, struct derivation how,
                   struct prediction *prediction, struct error *err)
{
    struct selection *everything = selection_of_everything(graph->trace);
    how.selection = everything;
    how.times = &maps;
    prediction->trace = trace_derive(&how);
    prediction->facts =
        prediction->trace ? mpi_facts_retime(graph->facts, prediction->trace, &maps) : NULL;
    selection_free(everything);
    time_maps_free(&maps);
    return prediction->trace || error_set(err, "stopped");
}

static bool can_fit_bandwidth(struct retiming *retiming, const change_list *changes,
                              struct error *err)
{
    ARRAY_EACH (change, *changes)
        if (change->kind == CHANGE_BANDWIDTH &&
            isnan(network_fit_main_line(retiming_fit(retiming)).per_byte))
            return error_set(err, "--what-if bandwidth: to tell bandwidth from latency, the trace "
                                  "needs measured transfers of different sizes");
    return true;
}

static bool retime(struct retiming *retiming, const change_list *changes, struct derivation how,
                   struct prediction *prediction, struct error *err)
{
    if (!can_fit_bandwidth(retiming, changes, err))
        return false;
    retiming_run(retiming, changes->at, changes->count);
    if (retiming->watch->is_stopped)
        return error_set(err, "stopped");
    if (!retiming_fits(retiming))
        return error_set(err, "--what-if '%s': the run would pass the limit of 126 years",
                         how.predicted_for);
    struct time_maps maps = retiming_time_maps(retiming);
    struct buffer doubt = {0};
    add_doubt(&doubt, retiming);
    retiming_free(retiming);
    how.doubt = doubt.at;
    bool is_done = derive(retiming->graph, maps, how, prediction, err);
    buffer_free(&doubt);
    return is_done;
}

static bool simulate(struct retiming *retiming, const change_list *changes,
                     const struct target_machine *machine, struct derivation how,
                     struct prediction *prediction, struct error *err)
{
    struct rerun rerun = {0};
    if (!rerun_simulate(retiming, changes, machine->setup, &rerun, err))
        return retiming->watch->is_stopped
                   ? error_set(err, "stopped")
                   : error_prefix(err, "%s cannot be simulated, because ", machine->run_name);
    struct time_maps maps = retiming_time_maps(retiming);
    struct trace *description = machine->describe(machine->context, buffer_text(&rerun.remark));
    retiming_free(retiming);
    buffer_free(&rerun.remark);
    memory_free(maps.is_eager);
    maps.is_eager = rerun.is_eager;
    how.machine = description;
    bool is_done = derive(retiming->graph, maps, how, prediction, err);
    trace_free(description);
    return is_done;
}

bool predict(const struct run_graph *graph, const char *const *changes, size_t count,
             const struct target_machine *machine, struct derivation how,
             struct prediction *prediction, struct error *err)
{
    struct watch watch = {how.progress, "Re-timing", .parts = 1};
    struct retiming retiming = {.graph = graph, .watch = &watch};
    change_list parsed = {0};
    struct buffer text = {0};
    for (size_t i = 0; i < count; i++)
        buffer_printf(&text, "%s%s", i > 0 ? "; " : "", changes[i]);
    how.predicted_for = count > 0 ? buffer_text(&text) : NULL;
    bool is_parsed = changes_add(&parsed, graph->facts, changes, count, err);
    bool is_done =
        is_parsed && (machine ? simulate(&retiming, &parsed, machine, how, prediction, err)
                              : retime(&retiming, &parsed, how, prediction, err));
    err->blames_option = !is_parsed || !machine;
    retiming_free(&retiming);
    changes_keep(&parsed, 0);
    buffer_free(&text);
    return is_done;
}
