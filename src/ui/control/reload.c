#include "ui/control/reload.h"

#include <math.h>

static bool read_again(struct view *view, const char *setting, struct error *err)
{
    const struct loader *loader = &view->loader;
    struct filter_error fault;
    if (!loader->load)
        return error_set(err, "this trace cannot be read again");
    struct trace *trace = loader->load(loader->context, setting, view->progress, &fault.error);
    bool whole = trace && (!trace->partial || error_set(&fault.error, "stopped"));
    if (whole && view_replace_trace(view, trace, &fault)) {
        loader->adopt(loader->context, trace, setting);
        return true;
    }
    trace_free(trace);
    *err = fault.error;
    return false;
}

void reload_trace(struct view *view, int unused)
{
    (void)unused;
    struct error err;
    size_t states = view->trace->state_count;
    if (!read_again(view, NULL, &err)) {
        view_note(view, true, "Not reloaded: %s", err.message);
        return;
    }
    view->earlier_elapsed = 0;
    view_note(view, false, "Reloaded: %s, where there were %s.",
              decimal_format_amount(view->trace->state_count, "state").text,
              decimal_format_count(states).text);
}

bool reload_with_setting(struct view *view, const char *setting, struct error *err)
{
    struct slice text = slice_trimmed(slice_of(setting));
    time_ns before = span_length(view->trace->span);
    if (slice_skip(&text, "--cfg=") || slice_skip(&text, "--cfg "))
        setting = text.at;
    if (!read_again(view, setting, err))
        return false;
    time_ns now = span_length(view->trace->span);
    if (view->earlier_elapsed == 0)
        view->earlier_elapsed = before;
    view_note(view, false, "With %s the run takes %s; it took %s.", setting, time_format(now).text,
              time_format(before).text);
    if (now == before)
        buffer_add_text(&view->note, " The setting changes nothing here.");
    else if (before > 0)
        buffer_printf(&view->note, " That is %.1f%% %s.",
                      fabs((double)now / (double)before - 1) * 100, now < before ? "less" : "more");
    return true;
}

void reload_copy_command(struct view *view, int unused)
{
    (void)unused;
    struct buffer filter = {0};
    if (!view->loader.add_command)
        return;
    struct span limits;
    buffer_add_text(&filter, view->filtered->filter);
    if (view_time_limits(view, &limits)) {
        filter_add_term(&filter, "from", time_format_seconds(limits.from).text);
        filter_add_term(&filter, "to", time_format_seconds(limits.to).text);
    }
    buffer_clear(&view->clipboard);
    view->loader.add_command(view->loader.context, buffer_text(&filter), &view->clipboard);
    view_note(view, false, "Copied: %s", buffer_text(&view->clipboard));
    buffer_free(&filter);
}
