/* Explains a run that ends with ranks still waiting, or with messages still unreceived. */
#include "simulate/engine_internal.h"

#include <inttypes.h>

static bool is_stuck(const struct engine *e, int32_t rank)
{
    return rank >= 0 && !e->ranks[rank].finished;
}

/* Of several requests, one that leads on to another stuck rank. */
static struct stuck_rank find_obstacle(const struct engine *e, int32_t id)
{
    const struct rank *rank = &e->ranks[id];
    struct stuck_rank stuck = {
        .action = &rank->action,
        .message = {.source = rank->action.source, .destination = id, .tag = rank->action.tag},
        .side = RECEIVE,
        .peer = rank->action.source};
    for (size_t i = 0; i < rank->awaited.count + rank->choosing; i++) {
        const struct posted_end *request =
            &e->requests.at[rank->choosing ? pending_oldest_request(&e->pending, id)
                                           : rank->awaited.at[i]];
        if (request->done)
            continue;
        stuck.message = request->message;
        stuck.side = request->side;
        stuck.peer = request->side == SEND ? request->message.destination : request->message.source;
        stuck.internal = request->internal;
        if (is_stuck(e, stuck.peer))
            break;
    }
    return stuck;
}

/* A chain of peers is a cycle from where it meets itself. */
static void find_cycles(const struct engine *e, struct stuck_rank *ranks)
{
    uint32_t *reached_from = memory_no_ids((size_t)e->rank_count);
    for (uint32_t start = 0; start < (uint32_t)e->rank_count; start++) {
        int32_t rank = (int32_t)start;
        for (; is_stuck(e, rank) && reached_from[rank] == NO_ID; rank = ranks[rank].peer)
            reached_from[rank] = start;
        for (; is_stuck(e, rank) && reached_from[rank] == start && !ranks[rank].in_cycle;
             rank = ranks[rank].peer)
            ranks[rank].in_cycle = true;
    }
    memory_free(reached_from);
}

/* A send that its rank is stuck in has been named already, and a collective's has its own report.
 */
static void report_unreceived(struct engine *e, const struct posted_end *send)
{
    if (send->holders == 0 || send->side != SEND || send->partner != NO_ID || send->internal ||
        (send->awaited && !send->done))
        return;
    struct buffer text = {0};
    buffer_printf(&text, "the message from rank %d to rank %d (tag %d, %s) is never received",
                  send->message.source, send->message.destination, send->message.tag,
                  decimal_format_bytes(send->message.bytes).text);
    observe_problem(
        e, send->message.source, send->posted,
        (struct problem){.kind = ANOMALY_NEVER_RECEIVED, .origin = send->origin, .text = text.at});
    buffer_free(&text);
}

void report_leftovers(struct engine *e)
{
    struct stuck_rank *ranks = NEW(struct stuck_rank, (size_t)e->rank_count);
    bool any_stuck = false;
    for (int32_t rank = 0; rank < e->rank_count; rank++) {
        if (is_stuck(e, rank)) {
            ranks[rank] = find_obstacle(e, rank);
            any_stuck = true;
        }
    }
    find_cycles(e, ranks);
    if (any_stuck)
        e->setup.observer.deadlock(e->setup.observer.context, e->now, ranks);
    ARRAY_EACH (request, e->requests)
        report_unreceived(e, request);
    memory_free(ranks);
}
