/* A few ranks that go on computing after Finalize, while the job keeps all its hosts. */
#include "analysis/findings/search.h"

bool explain_shut_down(struct search *s, struct finding *finding)
{
    struct span after = {s->account->focus.to, s->trace->span.to};
    double longest = 0;
    double mean = 0;
    ARRAY_EACH (lane, s->waits->ranks) {
        double time = (double)interval_set_time(&s->graph->timelines[*lane].rank_computing, after);
        if (time > longest)
            place_finding(s, finding, waits_longest_rank_computing(s->waits, *lane, after));
        longest = fmax(longest, time);
        mean += per_rank(s, time);
    }
    if (longest - mean < least_loss * (double)span_length(span_union(s->account->focus, after)))
        return false;
    ARRAY_EACH (lane, s->waits->ranks)
        if ((double)interval_set_time(&s->graph->timelines[*lane].rank_computing, after) - mean >
            a_part * (longest - mean))
            ARRAY_PUSH(finding->culprits, *lane);
    struct function_sums functions = function_sums_begin(s);
    struct buffer terms = {0};
    add_lane_term(&terms, s, "", &finding->culprits);
    buffer_printf(&terms, " from:%s", time_format_seconds(after.from).text);
    add_change(&finding->what_ifs, s, "scale:%.3g%s", mean / longest, buffer_text(&terms));
    add_change(&finding->removal, s, "scale:0%s", buffer_text(&terms));
    buffer_free(&terms);
    finding->kind = FINDING_SHUT_DOWN;
    finding->span = after;
    add_lanes(&finding->text, s, &finding->culprits);
    buffer_printf(&finding->text, " compute%s for %s after Finalize",
                  finding->culprits.count == 1 ? "s" : "", duration_text(longest).text);
    function_sums_add(&functions, finding->worst.container, after, 1);
    name_function(s, finding, &functions, NO_STATE);
    buffer_add_text(&finding->text,
                    ". Share that work out before Finalize, or leave it to a smaller job.");
    return true;
}
