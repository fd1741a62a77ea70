/* Ranks with even work that still compute one after another, as with a token or in a pipeline. */
#include "analysis/findings/search.h"

static double wait_for_sender(const struct search *s, size_t stage)
{
    struct index_range range = graph_dependencies(s->graph, stage);
    while (range.first < range.last && s->graph->dependencies.at[range.first].kind != ON_SENDER)
        range.first++;
    return range.first < range.last ? waiting_of(s, stage) : 0;
}

/* Sending first also hides uneven work, so it is tried only where the account shows this loss. */
bool explain_serialisation(struct search *s, struct finding *finding)
{
    const struct account *account = s->account;
    if (account->lines[LINE_SERIALISATION] - account->meant_idle < least_loss * s->length)
        return false;
    struct call_sum sum = place_at_calls(s, finding, wait_for_sender);
    if (sum.time == 0)
        return false;
    finding->kind = FINDING_SERIALISATION;
    add_change(&finding->what_ifs, s, "send-first");
    buffer_printf(&finding->text, "The ranks compute one after another: the mean rank waits %s in ",
                  duration_text(per_rank(s, sum.time)).text);
    add_call(&finding->text, s, finding->worst.state);
    buffer_add_text(&finding->text,
                    " for one that sends only after its own work. Send before that work, or pass "
                    "it on in smaller pieces. The gain is for sending first.");
    return true;
}
