#include "cli/what_if.h"

#include "analysis/retime/retime.h"
#include "model/build/warp.h"

static bool retime(struct trace *trace, struct waits *waits, const struct options *options,
                   struct run_change *changes, struct error *err)
{
    const struct run_change **list = NEW(const struct run_change *, options->what_ifs.count);
    struct buffer text = {0};
    for (size_t i = 0; i < options->what_ifs.count; i++) {
        list[i] = &changes[i];
        buffer_printf(&text, "%s%s", i > 0 ? "; " : "", options->what_ifs.at[i]);
    }
    struct retiming retiming = {.graph = run_graph_of(waits)};
    retiming_run(&retiming, list, options->what_ifs.count);
    bool fits = retiming_fits(&retiming) ||
                error_set(err, "--what-if '%s': the run would pass the limit of 126 years",
                          buffer_text(&text));
    if (fits) {
        struct time_maps maps = retiming_time_maps(&retiming);
        trace_warp(trace, &maps, buffer_text(&text));
        time_maps_free(&maps);
    }
    retiming_free(&retiming);
    buffer_free(&text);
    free(list);
    return fits;
}

bool what_if_apply(struct trace *trace, const struct options *options, struct progress progress,
                   struct error *err)
{
    if (options->what_ifs.count == 0)
        return true;
    struct waits *waits = waits_find(trace, progress);
    if (!waits)
        return error_set(err, "stopped before the trace was re-timed");
    struct run_change *changes = NEW(struct run_change, options->what_ifs.count);
    size_t parsed = 0;
    while (parsed < options->what_ifs.count &&
           change_parse(&changes[parsed], trace, options->what_ifs.at[parsed], err))
        parsed++;
    bool is_valid = parsed == options->what_ifs.count ||
                    error_prefix(err, "--what-if '%s': ", options->what_ifs.at[parsed]);
    if (is_valid && graph_is_unreliable(run_graph_of(waits)) && !trace->doubt)
        trace->doubt =
            "the times are predicted from a trace that does not show what many calls waited for";
    is_valid = is_valid && retime(trace, waits, options, changes, err);
    while (parsed > 0)
        change_free(&changes[--parsed]);
    free(changes);
    waits_free(waits);
    return is_valid;
}
