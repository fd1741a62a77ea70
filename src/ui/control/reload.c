#include "ui/control/reload.h"

static bool read_again(struct app *app, struct error *err)
{
    struct document *document = app_pane(app)->document;
    struct filter_error fault;
    if (document->feed)
        return error_set(err, document->loading.follows ? "the file is being followed"
                                                        : "the trace is still loading");
    struct run *run = run_reload(document->run, app->progress, &fault.error);
    bool is_done = run && app_replace_run(app, document, run, TRACE_REPLACED, &fault);
    run_release(run);
    if (!is_done)
        *err = fault.error;
    return is_done;
}

void reload_trace(struct app *app, int unused)
{
    (void)unused;
    struct pane *pane = app_pane(app);
    struct error err;
    size_t states = pane->trace->state_count;
    if (!read_again(app, &err)) {
        pane_warn(pane, "Not reloaded: %s", err.message);
        return;
    }

    pane_note(pane, "Reloaded: %s, where there were %s.",
              decimal_format_amount(pane->trace->state_count, "state").text,
              decimal_format_count(states).text);
}
