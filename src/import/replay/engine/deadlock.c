/* Explains a replay that ends with ranks still waiting, or with messages still unreceived. */
#include "import/replay/engine/engine_internal.h"

#include <inttypes.h>

enum { MOST_NAMED_IN_CYCLE = 8 };

/* What a stuck rank waits for. */
struct hold {
    struct message message;
    enum side side;
    int32_t peer; /* negative for any source */
    bool internal, in_cycle;
    int32_t visitor; /* the rank, plus one, whose chain first came here */
};

static bool is_stuck(const struct engine *e, int32_t rank)
{
    return rank >= 0 && !e->ranks[rank].finished;
}

/* Of several requests, one that leads on to another stuck rank. */
static struct hold hold_of(const struct engine *e, int32_t id)
{
    const struct rank *rank = &e->ranks[id];
    struct hold hold = {.message = {rank->action.source, id, rank->action.tag, 0},
                        .side = RECEIVE,
                        .peer = rank->action.source};
    for (size_t i = 0; i < rank->awaited.count + (rank->choosing > 0); i++) {
        const struct sim_request *request =
            &e->requests.at[rank->choosing > 0 ? rank->choosing - 1 : rank->awaited.at[i]];
        if (request->done)
            continue;
        hold = (struct hold){request->message,
                             request->side,
                             request->side == SEND ? request->message.destination
                                                   : request->message.source,
                             request->internal,
                             false,
                             0};
        if (is_stuck(e, hold.peer))
            break;
    }
    return hold;
}

static void find_cycles(const struct engine *e, struct hold *holds)
{
    for (int32_t start = 0; start < e->rank_count; start++) {
        int32_t rank = start;
        for (; is_stuck(e, rank) && holds[rank].visitor == 0; rank = holds[rank].peer)
            holds[rank].visitor = start + 1;
        for (; is_stuck(e, rank) && holds[rank].visitor == start + 1 && !holds[rank].in_cycle;
             rank = holds[rank].peer)
            holds[rank].in_cycle = true;
    }
}

static void describe_wait(struct buffer *text, const struct hold *hold)
{
    if (hold->peer < 0)
        buffer_add_text(text, "for any rank");
    else
        buffer_printf(text, "for rank %d", hold->peer);
    if (hold->internal)
        return;
    buffer_add_text(text, hold->side == SEND ? " to receive" : " to send");
    if (hold->message.tag != ANY_TAG)
        buffer_printf(text, " (tag %d)", hold->message.tag);
}

static void describe_cause(struct buffer *text, const struct engine *e, const struct hold *holds,
                           int32_t rank)
{
    int32_t peer = holds[rank].peer;
    if (holds[rank].in_cycle) {
        buffer_printf(text, "; cycle: %d", rank);
        for (int named = 1; peer != rank && named < MOST_NAMED_IN_CYCLE;
             named++, peer = holds[peer].peer)
            buffer_printf(text, " -> %d", peer);
        buffer_printf(text, "%s -> %d", peer != rank ? " -> ..." : "", rank);
    } else if (is_stuck(e, peer)) {
        struct origin origin = e->ranks[peer].action.origin;
        buffer_printf(text, ", which is stuck at %s:%" PRIu64,
                      path_display_name(builder_file(e->recorder.builder, origin.file)),
                      origin.number);
    } else if (peer >= 0) {
        buffer_printf(text, ", but rank %d %s", peer,
                      e->setup.script->actors.at[peer].name ? "has finished" : "has no actions");
        if (e->ranks[rank].action.verb->kind == ACTION_SENDRECV)
            buffer_add_text(text, " (SimGrid does not record a Sendrecv with MPI_PROC_NULL)");
    }
}

static void report_stuck(struct engine *e, const struct hold *holds, int32_t rank)
{
    const struct action *action = &e->ranks[rank].action;
    struct buffer text = {0};
    buffer_add_text(&text, "stuck, waiting ");
    describe_wait(&text, &holds[rank]);
    recorder_mark(&e->recorder, rank, e->now, text.at);
    buffer_clear(&text);
    buffer_printf(&text, "deadlock: rank %d ", rank);
    size_t detail = text.length;
    buffer_printf(&text, "waits in %s ", action->verb->name);
    describe_wait(&text, &holds[rank]);
    describe_cause(&text, e, holds, rank);
    recorder_report(&e->recorder, rank, e->now,
                    (struct problem){.kind = ANOMALY_DEADLOCK,
                                     .origin = action->origin,
                                     .text = text.at,
                                     .detail = text.at + detail});
    buffer_free(&text);
}

/* A send that its rank is stuck in has been named already, and a collective's has its own report.
 */
static void report_unreceived(struct engine *e, const struct sim_request *send)
{
    if (send->holders == 0 || send->side != SEND || send->partner != NO_ID || send->internal ||
        (send->awaited && !send->done))
        return;
    struct buffer text = {0};
    buffer_printf(&text, "the message from rank %d to rank %d (tag %d, %s) is never received",
                  send->message.source, send->message.destination, send->message.tag,
                  decimal_format_bytes(send->message.bytes).text);
    recorder_report(
        &e->recorder, send->message.source, send->posted,
        (struct problem){.kind = ANOMALY_NEVER_RECEIVED, .origin = send->origin, .text = text.at});
    buffer_free(&text);
}

void report_leftovers(struct engine *e)
{
    struct hold *holds = NEW(struct hold, (size_t)e->rank_count);
    for (int32_t rank = 0; rank < e->rank_count; rank++)
        if (is_stuck(e, rank))
            holds[rank] = hold_of(e, rank);
    find_cycles(e, holds);
    for (int32_t rank = 0; rank < e->rank_count; rank++)
        if (is_stuck(e, rank))
            report_stuck(e, holds, rank);
    ARRAY_EACH (request, e->requests)
        report_unreceived(e, request);
    free(holds);
}
