/* Re-times the run with a finding's fix: alone, and after the fixes found before it. */
#include "analysis/findings/search.h"

#include "predict/doubt.h"

/* It adds the changes to the list, and leaves them there. NAN if one does not fit the trace. */
static double gain_with(struct search *s, change_list *list, const change_texts *changes)
{
    if (!changes_add(list, s->graph->facts, (const char *const *)changes->at, changes->count,
                     &(struct error){0}))
        return NAN;
    retiming_run(s->retiming, list->at, list->count);
    /* A call that lies across the edge of a window is changed as a whole. */
    return fmin(retiming_gain(s->retiming, NULL), s->length + s->account->lines[LINE_SHUT_DOWN]);
}

double search_try(struct search *s, const change_texts *changes)
{
    size_t count = s->fixes.count;
    double gain = gain_with(s, &s->fixes, changes) - s->fixed_gain;
    changes_keep(&s->fixes, count);
    return gain;
}

static double gain_alone(struct search *s, struct finding *finding, const change_texts *texts)
{
    change_list changes = {0};
    double gain = gain_with(s, &changes, texts);
    struct gain_range range = texts == &finding->what_ifs && !s->retiming->omitted
                                  ? retiming_gain_range(s->retiming, s->length)
                                  : (struct gain_range){0};
    if (range.reason) {
        finding->gain_range[0] = range.low;
        finding->gain_range[1] = range.high;
        finding->range_reason = range.reason;
    }
    changes_keep(&changes, 0);
    return gain < 0 ? 0 : gain;
}

/* Such a gain assumes that the whole loss can go, so it must not outrank a fault's. */
static bool is_upper_bound(enum finding_kind kind)
{
    return kind == FINDING_MISSING_OVERLAP || kind == FINDING_TRANSFER;
}

/* Where the trace hides what calls waited for, the fix gains `further` only if all their time was
 * waiting. */
void measure_gains(struct search *s, struct finding *finding, double further)
{
    unsigned omitted = s->retiming->omitted;
    s->retiming->omitted = 0;
    finding->gain = gain_alone(s, finding, &finding->what_ifs);
    if (omitted) {
        finding_give_range(finding, finding->gain, further,
                           "the trace does not show what many calls waited for");
    } else if (s->found.count > 1 && is_upper_bound(finding->kind)) {
        finding_give_range(finding, 0, further,
                           "the trace cannot tell how much of it the program needs");
    } else if (s->found.count > 1 && finding->gain - further >= least_loss * s->length &&
               further < nearly_all * finding->gain) {
        finding_give_range(finding, 0, further, "most of its time is that of another finding");
    } else if (finding->removal.count > 0) {
        finding->gain_if_removed = gain_alone(s, finding, &finding->removal);
    }
    s->retiming->omitted = omitted;
    if (s->found.count > 1 && finding->gain < most * further)
        buffer_printf(&finding->text, " Most of it is hidden behind %s. Fixing %s gains %s (%s).",
                      s->found.count == 2 ? "another fault" : "other faults",
                      s->found.count == 2 ? "both" : "them all", duration_text(s->fixed_gain).text,
                      decimal_format_percent(s->fixed_gain / s->length).text);
}
