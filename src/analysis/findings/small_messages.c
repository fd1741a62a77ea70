/* Small messages or collectives that follow each other with next to no computing between them, so
 * that each pays the latency which one would pay for all. */
#include "analysis/findings/search.h"

#include "model/query/site.h"

/* The last call of the same operation is looked for so far back. */
enum { MOST_STAGES_BACK = 64 };

/* A size that the trace does not state counts as small in a collective that usually is. */
static double small_transfer(const struct search *s, size_t stage)
{
    enum operation operation = s->graph->stages.at[stage].operation;
    int64_t bytes = bytes_of(s, stage);
    return bytes <= SMALL_BYTES && operation != OP_BARRIER &&
                   (bytes >= 0 || !operation_is_collective(operation) ||
                    operation == OP_ALLREDUCE || operation == OP_REDUCE || operation == OP_BCAST)
               ? transfer_of(s, stage)
               : 0;
}

static double repeated_transfer(const struct search *s, size_t stage)
{
    const struct stage *own = &s->graph->stages.at[stage];
    double time = transfer_of(s, stage);
    double computing = 0;
    for (const struct stage *before = own - 1;
         before->kind != STAGE_START && own - before < MOST_STAGES_BACK && computing < time;
         before--) {
        if (before->operation == own->operation)
            return small_transfer(s, stage);
        computing += before->kind == STAGE_COMPUTING ? (double)span_length(before->span) : 0;
    }
    return 0;
}

static const struct call_sum *find_like(const struct search *s, const call_sums *sums,
                                        const struct call_sum *like)
{
    const struct stage *wanted = &s->graph->stages.at[like->stage];
    ARRAY_EACH (sum, *sums) {
        const struct stage *own = &s->graph->stages.at[sum->stage];
        if (own->operation == wanted->operation &&
            site_shared_id(s->trace, own->call) == site_shared_id(s->trace, wanted->call))
            return sum;
    }
    return like;
}

bool explain_small_messages(struct search *s, struct finding *finding)
{
    call_sums repeated = sum_calls(s, repeated_transfer);
    double time = 0;
    ARRAY_EACH (sum, repeated)
        time += sum->time;
    bool is_found = per_rank(s, time) >= least_gain * s->length;
    call_sums all = is_found ? sum_calls(s, transfer_of) : (call_sums){0};
    for (size_t i = 0; is_found && i < repeated.count && repeated.at[i].time >= least_loss * time;
         i++) {
        struct buffer terms = {0};
        add_call_terms(&terms, s, s->graph->stages.at[repeated.at[i].stage].call);
        add_change(&finding->what_ifs, s, "network:%.2g%s",
                   fmax(0, 1 - repeated.at[i].time / find_like(s, &all, repeated.at + i)->time),
                   buffer_text(&terms));
        buffer_free(&terms);
    }
    if (is_found) {
        finding->kind = FINDING_SMALL_MESSAGES;
        place_at_stage(s, finding, repeated.at[0].stage);
        bool is_collective =
            operation_is_collective(s->graph->stages.at[repeated.at[0].stage].operation);
        buffer_printf(&finding->text, "Many small %s follow each other: ",
                      is_collective ? "collectives" : "messages");
        add_call(&finding->text, s, finding->worst.state);
        buffer_printf(
            &finding->text,
            " comes right after another, %s on the mean rank, and each pays the latency. %s",
            decimal_format_amount((uint64_t)ceil(per_rank(s, (double)repeated.at[0].count)), "time")
                .text,
            is_collective ? "Put their data into one call."
                          : "Pack them into fewer messages, or post them all at once.");
    }
    ARRAY_FREE(repeated);
    ARRAY_FREE(all);
    return is_found;
}
