/* Carries the guesses about a trace over to its prediction. Guessing them anew from the predicted
 * times could find other iterations or groups, and the two runs could then not be compared. */
#include "infer/steps.h"

static struct mpi_facts *copy_of(const struct mpi_facts *facts)
{
    size_t containers = trace_container_count(facts->trace);
    struct mpi_facts *copy = memory_copy(facts, 1, sizeof *facts);
    copy->containers = memory_copy(facts->containers, containers, sizeof *facts->containers);
    for (enum side side = SEND; side <= RECEIVE; side++) {
        ARRAY_UNSHARE(copy->requests[side].other_call);
        ARRAY_UNSHARE(copy->requests[side].flags);
    }
    ARRAY_UNSHARE(copy->rank_lanes);
    ARRAY_UNSHARE(copy->collectives);
    ARRAY_UNSHARE(copy->members);
    ARRAY_UNSHARE(copy->probes);
    ARRAY_UNSHARE(copy->signals);
    ARRAY_UNSHARE(copy->hidden_calls);
    ARRAY_UNSHARE(copy->thread_waits);
    ARRAY_UNSHARE(copy->handoffs);
    ARRAY_UNSHARE(copy->iterations.edges);
    if (facts->iterations.row_of)
        copy->iterations.row_of =
            memory_copy(facts->iterations.row_of, containers, sizeof(uint32_t));
    ARRAY_UNSHARE(copy->caveats);
    ARRAY_EACH (caveat, copy->caveats)
        *caveat = memory_string(*caveat);
    return copy;
}

static void move_requests(struct mpi_facts *copy, const struct mpi_facts *facts,
                          const struct time_maps *maps)
{
    uint32_t links = trace_link_count(facts->trace);
    uint32_t *receiver_of = memory_no_ids(facts->probes.count > 0 ? links : 0);
    for (uint32_t id = 0; id < links; id++) {
        for (enum side side = SEND; side <= RECEIVE; side++) {
            uint32_t other = time_maps_end_of(maps, id, side);
            if (side == RECEIVE && facts->probes.count > 0)
                receiver_of[other] = id;
            if (other == id && side == RECEIVE)
                continue;
            struct request request = mpi_message_request(facts, other, side);
            request.needs_receiver = side == SEND && !maps->is_eager[id];
            request.unknown_protocol = false;
            facts_reserve_requests(copy, side);
            facts_set_request(copy, id, side, request);
        }
    }
    ARRAY_EACH (probe, copy->probes)
        probe->link = receiver_of[probe->link];
    memory_free(receiver_of);
}

/* A span that ends with a state still ends with it after re-timing, even if the state had zero
 * length. */
static struct span moved_span(const struct mpi_facts *copy, const struct trace *before,
                              const struct time_maps *maps, uint32_t container, struct span span,
                              struct state_ref state)
{
    time_ns to = state_exists(state) && trace_state_span(before, state).to == span.to
                     ? trace_state_span(copy->trace, state).to
                     : time_maps_move(maps, container, span.to);
    return (struct span){MIN(time_maps_move(maps, container, span.from), to), to};
}

static void move_container(struct mpi_facts *copy, const struct trace *before,
                           const struct time_maps *maps, uint32_t id)
{
    struct container_facts own = copy->containers[id];
    if (own.creator != NO_ID)
        copy->containers[id].created_at = MIN(time_maps_move(maps, own.creator, own.created_at),
                                              trace_container(copy->trace, id)->life.from);
    for (size_t i = own.hidden_calls.first; i < own.hidden_calls.last; i++) {
        struct hidden_call *call = &copy->hidden_calls.at[i];
        call->span = moved_span(copy, before, maps, id, call->span, call->last);
    }
    for (size_t i = own.thread_waits.first; i < own.thread_waits.last; i++) {
        struct thread_wait *wait = &copy->thread_waits.at[i];
        wait->span = moved_span(copy, before, maps, id, wait->span, wait->state);
        if (wait->waker != NO_ID)
            wait->woken_at = time_maps_move(maps, wait->waker, wait->woken_at);
    }
    for (size_t i = own.handoffs.first; i < own.handoffs.last; i++)
        copy->handoffs.at[i].at = time_maps_move(maps, id, copy->handoffs.at[i].at);
}

static void move_iterations(struct mpi_facts *copy, const struct time_maps *maps)
{
    struct iterations *iterations = &copy->iterations;
    size_t width = iterations->count + 1;
    ARRAY_EACH (lane, copy->rank_lanes) {
        time_ns *edges = iterations->edges.at + iterations->row_of[*lane] * width;
        for (size_t k = 0; iterations->row_of[*lane] > 0 && k < width; k++)
            edges[k] = time_maps_move(maps, *lane, edges[k]);
    }
    facts_join_iterations(iterations);
}

struct mpi_facts *mpi_facts_retime(const struct mpi_facts *facts, const struct trace *retimed,
                                   const struct time_maps *maps)
{
    struct mpi_facts *copy = copy_of(facts);
    copy->trace = retimed;
    move_requests(copy, facts, maps);
    for (size_t id = 0; id < copy->collectives.count; id++)
        if (maps->is_dropped[id])
            copy->collectives.at[id].member_count = 0;
    for (uint32_t id = 0; id < trace_container_count(retimed); id++)
        move_container(copy, facts->trace, maps, id);
    if (copy->iterations.count > 0)
        move_iterations(copy, maps);
    return copy;
}
