#include "import/replay/deadlock.h"

/* A longer cycle would not fit on a line. */
enum { MOST_NAMED_IN_CYCLE = 8 };

void deadlock_describe_wait(struct buffer *text, const struct stuck_rank *stuck)
{
    if (stuck->peer < 0)
        buffer_add_text(text, "for any rank");
    else
        buffer_printf(text, "for rank %d", stuck->peer);
    if (stuck->internal)
        return;
    buffer_add_text(text, stuck->side == SEND ? " to receive" : " to send");
    if (stuck->message.tag != ANY_TAG)
        buffer_printf(text, " (tag %d)", stuck->message.tag);
}

void deadlock_describe_cause(struct buffer *text, const struct script *script,
                             const struct stuck_rank *ranks, int32_t rank)
{
    int32_t peer = ranks[rank].peer;
    if (ranks[rank].in_cycle) {
        buffer_printf(text, "; cycle: %d", rank);
        for (int named = 1; peer != rank && named < MOST_NAMED_IN_CYCLE;
             named++, peer = ranks[peer].peer)
            buffer_printf(text, " -> %d", peer);
        buffer_printf(text, "%s -> %d", peer != rank ? " -> ..." : "", rank);
    } else if (peer >= 0 && ranks[peer].action) {
        struct origin origin = ranks[peer].action->origin;
        buffer_add_text(text, ", which is stuck at ");
        origin_add(text, path_display_name(builder_file(script->builder, origin.file)), origin);
    } else if (peer >= 0) {
        buffer_printf(text, ", but rank %d %s", peer,
                      script->actors.at[peer].name ? "has finished" : "has no actions");
        if (ranks[rank].action->kind == ACTION_SENDRECV)
            buffer_add_text(text, " (SimGrid does not record a Sendrecv with MPI_PROC_NULL)");
    }
}
