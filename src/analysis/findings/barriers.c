/* Barriers that make each rank wait for the slowest, in a program whose messages order it anyway.
 */
#include "analysis/findings/search.h"

static double time_in_barrier(const struct search *s, size_t stage)
{
    const struct stage *own = &s->graph->stages.at[stage];
    return own->operation == OP_BARRIER ? (double)span_length(own->span) : 0;
}

/* Windows and shared files need their barriers. So does a program that exchanges nothing else. */
static bool may_need_barriers(const struct run_graph *graph)
{
    double barriers = 0;
    double others = 0;
    ARRAY_EACH (stage, graph->stages) {
        if (operations[stage->operation].is_one_sided)
            return true;
        barriers += stage->operation == OP_BARRIER;
        others +=
            stage->synchronises && stage->operation != OP_BARRIER && stage->purpose == FOR_TRANSFER;
    }
    return others < most_jitter * barriers;
}

bool explain_barriers(struct search *s, struct finding *finding)
{
    struct call_sum sum = place_at_calls(s, finding, time_in_barrier);
    if (per_rank(s, (double)sum.count) < FEWEST_REPEATS || may_need_barriers(s->graph))
        return false;
    finding->kind = FINDING_BARRIER;
    add_change(&finding->what_ifs, s, "no-barrier");
    add_call(&finding->text, s, finding->worst.state);
    buffer_printf(
        &finding->text,
        " makes all ranks wait for the slowest, %s and for %s on the mean rank. Messages need no "
        "barrier to keep their order, so leave the barriers out unless files or shared memory need "
        "them.",
        decimal_format_amount((uint64_t)llround(per_rank(s, (double)sum.count)), "time").text,
        duration_text(per_rank(s, sum.time)).text);
    return true;
}
