/* Ranks that are ready to run while another process has their core. */
#include "analysis/findings/search.h"

/* A rank that stands still makes its messages late too. */
static bool explain_by_shares(struct search *s, struct finding *finding)
{
    double sum = 0;
    for (size_t rank = 0; rank < s->waits->ranks.count; rank++) {
        double time = trace_variable_time(s->trace, search_lane(s, rank), WITHOUT_CORE_TYPE,
                                          s->account->focus);
        if (time >= most_jitter * s->length) {
            ARRAY_PUSH(finding->culprits, search_lane(s, rank));
            sum += time;
        }
    }
    if (finding->culprits.count == 0)
        return false;
    struct buffer term = {0};
    double share = sum / (double)finding->culprits.count / s->length;
    if (finding->culprits.count == s->waits->ranks.count) {
        finding->culprits.count = 0;
        buffer_add_text(&finding->text, "The ranks");
    } else {
        add_lanes(&finding->text, s, &finding->culprits);
        add_lane_term(&term, s, "", &finding->culprits);
    }
    buffer_printf(&finding->text,
                  " waited for a core for %s of the time. Give each rank and thread a core of its "
                  "own, and look for other jobs on the host.",
                  decimal_format_percent(share).text);
    add_change(&finding->what_ifs, s, "scale:%.3g%s", 1 - share, buffer_text(&term));
    add_change(&finding->what_ifs, s, "network:%.3g%s", 1 - share, buffer_text(&term));
    buffer_free(&term);
    return true;
}

/* Without CPU times, it shows in messages that are mostly far slower than at their best. */
static bool explain_by_transfers(struct search *s, struct finding *finding)
{
    double sum = 0;
    double least = 0;
    double count = 0;
    ARRAY_EACH (similar, s->graph->similar_messages) {
        sum += similar->sum;
        least += similar->least * similar->count;
        count += similar->count;
    }
    if (sum <= least_stalling * least || per_rank(s, sum) < least_loss * s->length)
        return false;
    place_at_calls(s, finding, transfer_of);
    buffer_printf(&finding->text,
                  "Messages take %s on average, though the same ranks pass ones of the same size "
                  "in %s. So the ranks seem to stand still, as when they share cores. "
                  "Give each a core of its own. ranklane record would show how long they had one.",
                  duration_text(sum / count).text, duration_text(least / count).text);
    add_change(&finding->what_ifs, s, "network:%.3g", least / sum);
    return true;
}

bool explain_missing_cores(struct search *s, struct finding *finding)
{
    bool has_shares = !isnan(
        trace_variable_time(s->trace, search_lane(s, 0), WITHOUT_CORE_TYPE, s->account->focus));
    finding->kind = FINDING_NO_CORE;
    return s->found.count == 0 && !s->trace->platform &&
           (has_shares ? explain_by_shares : explain_by_transfers)(s, finding);
}
