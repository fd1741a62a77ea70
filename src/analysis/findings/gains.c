/* Re-times the run with a finding's fix: alone, and after the fixes found before it. */
#include "analysis/findings/search.h"

#include "predict/doubt.h"

/* It adds the changes to the list, and leaves them there. NAN if one does not fit the trace. */
static double gain_with(struct search *s, change_list *list, const change_texts *changes)
{
    if (!changes_add(list, s->graph->facts, (const char *const *)changes->at, changes->count,
                     &(struct error){0}))
        return NAN;
    struct buffer tried = {0};
    buffer_printf(&tried, "%u %zu", s->retiming->omitted, list->count);
    ARRAY_EACH (change, *changes)
        buffer_printf(&tried, ";%s", *change);
    if (s->tried_run == s->retiming->runs && strcmp(buffer_text(&s->tried), tried.at) == 0)
        s->retiming->changes = list->at;
    else
        retiming_run(s->retiming, list->at, list->count);
    buffer_free(&s->tried);
    s->tried = tried;
    s->tried_run = s->retiming->runs;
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

void add_range(const struct search *s, struct finding *finding, double one, double other,
               const char *reason)
{
    finding->gain_range[0] = fmin(one, other);
    finding->gain_range[1] = fmax(one, other);
    buffer_printf(&finding->text, " The gain may be anything from %ld%% to %ld%%, since %s.",
                  lround(100 * finding->gain_range[0] / s->length),
                  lround(100 * finding->gain_range[1] / s->length), reason);
}

/* `range` may be NULL. */
static double gain_alone(struct search *s, const change_texts *texts, struct gain_range *range)
{
    change_list changes = {0};
    double gain = gain_with(s, &changes, texts);
    if (range)
        *range = retiming_gain_range(s->retiming, s->length);
    changes_keep(&changes, 0);
    return gain < 0 ? 0 : gain;
}

/* Why its gain alone would mislead, or NULL. One that assumes that the whole loss can go must not
 * outrank a fault's. */
static const char *reason_for_no_gain(const struct search *s, const struct finding *finding,
                                      double further)
{
    if (s->found.count == 1)
        return NULL;
    if (finding->kind == FINDING_MISSING_OVERLAP || finding->kind == FINDING_TRANSFER)
        return "the trace cannot tell how much of it the program needs";
    return finding->gain - further >= least_loss * s->length && further < nearly_all * finding->gain
               ? "most of its time is that of another finding"
               : NULL;
}

static void measure_removal(struct search *s, struct finding *finding)
{
    finding->gain_if_removed = gain_alone(s, &finding->removal, NULL);
    if (finding->gain_if_removed - finding->gain >= least_loss * s->length &&
        finding->kind != FINDING_SHUT_DOWN && finding->culprits.count > 0)
        buffer_printf(&finding->text, " Getting rid of the extra time altogether would gain %s.",
                      decimal_format_percent(finding->gain_if_removed / s->length).text);
}

/* Where the trace hides what calls waited for, the fix gains `further` only if all their time was
 * waiting. */
void measure_gains(struct search *s, struct finding *finding, double further)
{
    unsigned omitted = s->retiming->omitted;
    struct gain_range range;
    s->retiming->omitted = 0;
    finding->gain = gain_alone(s, &finding->what_ifs, &range);
    const char *reason = omitted ? "the trace does not show what many calls waited for"
                                 : reason_for_no_gain(s, finding, further);
    if (reason) {
        add_range(s, finding, omitted ? finding->gain : 0, further, reason);
        finding->gain = NAN;
    } else if (range.reason) {
        add_range(s, finding, range.low, range.high, range.reason);
    }
    if (!reason && finding->removal.count > 0)
        measure_removal(s, finding);
    s->retiming->omitted = omitted;
    if (s->found.count > 1 && finding->gain < most * further)
        buffer_printf(&finding->text, " Most of it is hidden behind %s. Fixing %s gains %s (%s).",
                      s->found.count == 2 ? "another fault" : "other faults",
                      s->found.count == 2 ? "both" : "them all", duration_text(s->fixed_gain).text,
                      decimal_format_percent(s->fixed_gain / s->length).text);
}
