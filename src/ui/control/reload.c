#include "ui/control/reload.h"

#include <math.h>

static bool read_again(struct app *app, const char *setting, struct error *err)
{
    struct pane *pane = app_pane(app);
    const struct loader *loader = &pane->document->loader;
    struct filter_error fault;
    if (!loader->load)
        return error_set(err, "this trace cannot be read again");
    struct trace *trace = loader->load(loader->context, setting, app->progress, &fault.error);
    bool whole = trace && (!trace->partial || error_set(&fault.error, "stopped"));
    if (whole && app_replace_trace(app, pane->document, trace, &fault)) {
        loader->adopt(loader->context, trace, setting);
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
    if (!read_again(app, NULL, &err)) {
        pane_warn(pane, "Not reloaded: %s", err.message);
        return;
    }
    pane->document->earlier_elapsed = 0;
    pane_note(pane, "Reloaded: %s, where there were %s.",
              decimal_format_amount(pane->trace->state_count, "state").text,
              decimal_format_count(states).text);
}

bool reload_with_setting(struct app *app, const char *setting, struct error *err)
{
    struct pane *pane = app_pane(app);
    struct slice text = slice_trimmed(slice_of(setting));
    time_ns before = span_length(pane->trace->span);
    if (slice_skip(&text, "--cfg=") || slice_skip(&text, "--cfg "))
        setting = text.at;
    if (!read_again(app, setting, err))
        return false;
    time_ns now = span_length(pane->trace->span);
    if (pane->document->earlier_elapsed == 0)
        pane->document->earlier_elapsed = before;
    pane_note(pane, "With %s the run takes %s; it took %s.", setting, time_format(now).text,
              time_format(before).text);
    if (now == before)
        buffer_add_text(&pane->note, " The setting changes nothing here.");
    else if (before > 0)
        buffer_printf(&pane->note, " That is %.1f%% %s.",
                      fabs((double)now / (double)before - 1) * 100, now < before ? "less" : "more");
    return true;
}
