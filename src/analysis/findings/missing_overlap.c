/* Ranks that wait for large messages as soon as they have posted them, and compute only then. */
#include "analysis/findings/search.h"

/* The transfer time of a call that no computing has hidden. */
static double exposed_transfer(const struct search *s, size_t stage)
{
    const struct stage *own = &s->graph->stages.at[stage];
    struct index_range range = graph_dependencies(s->graph, stage);
    double time = transfer_of(s, stage);
    if (time == 0 || operation_is_collective(own->operation) || bytes_of(s, stage) <= SMALL_BYTES)
        return 0;
    uint32_t post = s->graph->dependencies.at[range.last - 1].own_source;
    double computing = 0;
    for (size_t id = stage; post != NO_ID && id-- > post + 1 && computing < time;)
        computing += s->graph->stages.at[id].kind == STAGE_COMPUTING
                         ? (double)span_length(s->graph->stages.at[id].span)
                         : 0;
    return computing < a_part * time ? time : 0;
}

bool explain_missing_overlap(struct search *s, struct finding *finding)
{
    call_sums sums = sum_calls(s, exposed_transfer);
    double time = 0;
    ARRAY_EACH (sum, sums)
        time += per_rank(s, sum->time);
    bool is_found =
        time >= least_gain * s->length && s->account->lines[LINE_COMPUTING] >= most * time;
    for (size_t i = 0;
         is_found && i < sums.count && per_rank(s, sums.at[i].time) >= least_loss * time; i++) {
        struct buffer terms = {0};
        add_call_terms(&terms, s, s->graph->stages.at[sums.at[i].stage].call);
        add_change(&finding->what_ifs, s, "network:%.2g%s size>%d",
                   fmax(0, 1 - s->account->lines[LINE_COMPUTING] / time), buffer_text(&terms),
                   SMALL_BYTES);
        buffer_free(&terms);
    }
    if (is_found) {
        finding->kind = FINDING_MISSING_OVERLAP;
        place_at_stage(s, finding, sums.at[0].stage);
        buffer_printf(&finding->text,
                      "Nothing is computed while messages of up to %s are under way, which takes "
                      "the mean rank %s, mostly in ",
                      decimal_format_bytes(bytes_of(s, sums.at[0].stage)).text,
                      duration_text(time).text);
        add_call(&finding->text, s, finding->worst.state);
        buffer_add_text(&finding->text, ". Post them with Isend and Irecv, do the work that does "
                                        "not need them, and only then wait.");
    }
    ARRAY_FREE(sums);
    return is_found;
}
