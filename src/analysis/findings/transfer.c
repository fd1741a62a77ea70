/* Transfer time that nothing more particular explains. */
#include "analysis/findings/search.h"

#include "predict/stretch.h"

/* The transfer time that the fixes so far leave. */
static double transfer_left(const struct search *s, size_t stage)
{
    return transfer_of(s, stage) * retiming_factor_of(s->retiming, (uint32_t)stage);
}

bool explain_transfer(struct search *s, struct finding *finding)
{
    retiming_stretch(s->retiming, s->fixes.at, s->fixes.count);
    struct call_sum sum = place_at_calls(s, finding, transfer_left);
    if (sum.time == 0)
        return false;
    int64_t bytes = bytes_of(s, sum.stage);
    finding->kind = FINDING_TRANSFER;
    show_calls(s, finding, transfer_left);
    add_change(&finding->what_ifs, s, "network:0");
    buffer_add_text(&finding->text, "Time goes to transfer, above all in ");
    add_call(&finding->text, s, finding->worst.state);
    buffer_printf(
        &finding->text, ", where the mean rank spends %s in %s after its partners have come. %s",
        duration_text(per_rank(s, sum.time)).text,
        decimal_format_amount((uint64_t)ceil(per_rank(s, (double)sum.count)), "call").text,
        bytes < 0              ? "Make fewer such calls or send less, or compute meanwhile."
        : bytes <= SMALL_BYTES ? "Their data is small, so make fewer of them, or compute meanwhile."
                               : "Send less, or compute meanwhile.");
    buffer_add_text(&finding->text,
                    s->found.count == 0 ? " The gain is for an instant network." : "");
    return true;
}
