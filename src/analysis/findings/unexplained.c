/* Waiting that is too much for a healthy run, though no fix was found for it. */
#include "analysis/findings/search.h"

void add_unexplained(struct search *s)
{
    const double *lines = s->account->lines;
    double in_turns = lines[LINE_SERIALISATION] - s->account->meant_idle;
    bool is_uneven = lines[LINE_IMBALANCE] >= (least_loss + most_jitter) * s->length;
    if (!is_uneven && in_turns < least_loss * s->length)
        return;
    struct finding finding =
        finding_new(is_uneven ? FINDING_MOVING_IMBALANCE : FINDING_SERIALISATION, search_lane(s, 0),
                    s->account->focus);
    buffer_add_text(
        &finding.text,
        is_uneven
            ? "The work is uneven, in no pattern that could be found"
            : "Even with equal work and an instant network, the ranks would wait for each other");
    if (place_at_calls(s, &finding, waiting_of).time > 0) {
        buffer_add_text(&finding.text, ". They wait most in ");
        add_call(&finding.text, s, finding.worst.state);
    }
    buffer_add_text(&finding.text, ". The critical path shows who waits for whom.");
    add_range(s, &finding, 0, is_uneven ? lines[LINE_IMBALANCE] : in_turns,
              "no fix could be tried");
    complete_evidence(s, &finding);
    ARRAY_PUSH(s->found, finding);
}
