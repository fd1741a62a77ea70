#include "ui/control/reload.h"

#include "ui/control/analysis_window.h"

static bool read_again(struct app *app, struct error *err)
{
    struct pane *pane = app_pane(app);
    const struct loader *loader = &pane->document->loader;
    struct filter_error fault;
    if (pane->document->feed)
        return error_set(err, pane->document->loading.follows ? "the file is being followed"
                                                              : "the trace is still loading");
    if (!loader->load)
        return error_set(err, "this trace cannot be read again");
    struct trace *trace = loader->load(loader->context, app->progress, &fault.error);
    if (trace && app_replace_trace(app, pane->document, trace, TRACE_REPLACED, &fault)) {
        loader->adopt(loader->context, trace);
        return true;
    }
    trace_free(trace);
    *err = fault.error;
    return false;
}

void reload_trace(struct app *app, int unused)
{
    (void)unused;
    struct pane *pane = app_pane(app);
    struct error err;
    size_t states = pane->trace->state_count;
    if (pane->document->whole) {
        analysis_window_close(app);
        return;
    }
    if (!read_again(app, &err)) {
        pane_warn(pane, "Not reloaded: %s", err.message);
        return;
    }

    pane_note(pane, "Reloaded: %s, where there were %s.",
              decimal_format_amount(pane->trace->state_count, "state").text,
              decimal_format_count(states).text);
}
