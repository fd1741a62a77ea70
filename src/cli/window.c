#include "cli/window.h"

#include "analysis/budget.h"
#include "model/cut/cut.h"

/* The estimate is generous, so a trace is refused only if it needs this many times the room. */
enum { HOPELESS = 3 };

static struct span window_with_margins(const struct job *job)
{
    struct filter filter;
    filter_parse(&filter, buffer_text(&job->options.filter), &(struct filter_error){0});
    struct span window = filter_window(&filter);
    filter_free(&filter);
    return analysis_margins(job->trace, window);
}

/* The advice leaves room for the margins, and for its own rounding. */
static enum status refuse(const struct job *job, const char *need, struct span fitting)
{
    struct span advised = span_parts(fitting, 0, 3, 4);
    enum time_unit unit = time_unit_for(span_length(advised));
    time_ns step = power_of_ten((int)unit) / 10;
    return report(STATUS_FAILED, "%s%s; choose a window that fits, such as --from %s%s --to %s%s",
                  job->title ? job->title : "", need,
                  time_format_in(advised.from, unit, MAX(step, 1)).text, time_unit_name(unit),
                  time_format_in(advised.to, unit, MAX(step, 1)).text, time_unit_name(unit));
}

enum status window_fit_job(struct job *job)
{
    struct analysis_budget budget = analysis_budget_of(job->trace);
    if (analysis_fits(budget))
        return STATUS_DONE;
    struct span window = window_with_margins(job);
    struct span fitting = analysis_window(job->trace, budget, window, window.from);
    struct buffer need = {0};
    enum status status = STATUS_DONE;
    analysis_budget_describe(&need, budget);
    if (span_length(fitting) == span_length(window)) {
        struct trace *part = trace_cut_window(job->trace, window, (struct progress){0});
        trace_free(job->trace);
        job->trace = part;
        job->options.window = window;
        report_warning(
            "%s, so only the time from %s to %s is analysed, and iterations are counted from there",
            buffer_text(&need), time_format_instant(window.from, span_length(window)).text,
            time_format_instant(window.to, span_length(window)).text);
    } else if (budget.needed / HOPELESS > budget.room) {
        status = refuse(job, buffer_text(&need), fitting);
    }
    buffer_free(&need);
    return status;
}
