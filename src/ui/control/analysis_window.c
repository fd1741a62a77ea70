#include "ui/control/analysis_window.h"

#include "model/cut/cut.h"

bool analysis_window_open(struct app *app)
{
    struct pane *pane = app_pane(app);
    struct document *document = pane->document;
    const struct trace *whole = document->trace;
    struct span wanted;
    if (!document->needs_window || document->whole || app->prompt.kind != PROMPT_NONE)
        return false;
    pane_window(pane, &wanted);
    struct span fitting = analysis_window(whole, document->budget, analysis_margins(whole, wanted),
                                          pane->position.cursor.at);
    struct trace *part = trace_cut_window(whole, fitting, document->progress);
    if (!part)
        return false;
    double share = document->loaded_share;
    document->loaded_share = 0;
    if (!app_replace_trace(app, document, part, TRACE_REPLACED, &(struct filter_error){0})) {
        document->loaded_share = share;
        trace_free(part);
        return false;
    }
    document->whole = whole;
    document->budget.room = UINT64_MAX; /* the window was chosen to fit */
    return true;
}

void analysis_window_close(struct app *app)
{
    struct pane *pane = app_pane(app);
    struct document *document = pane->document;
    struct trace *part = (struct trace *)document->trace;
    struct viewport viewport = pane->position.viewport;
    struct filter_error err;
    struct filter filter;
    filter_parse(&filter, pane->filtered.filter, &err);
    if (filter_reads_facts(&filter))
        pane_clear_filter(pane);
    filter_free(&filter);
    if (!app_replace_trace(app, document, document->whole, TRACE_REPLACED, &err)) {
        pane_warn(pane, "%s", err.error.message);
        return;
    }
    document->whole = NULL;
    trace_free(part);
    document->budget = analysis_budget_of(document->trace);
    pane->panel = TIME_LINE;
    pane->shows_path = false;
    pane->show = show_needs_waits(pane->show) ? SHOW_AUTO : pane->show;
    pane_set_viewport(pane, viewport);
    pane_note(pane, "This is the whole run again; 0 zooms out.");
}
