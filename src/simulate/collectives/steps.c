#include "simulate/collectives/steps.h"

#include "base/numeric.h"

static int32_t wrapped(struct planner p, int32_t rank)
{
    return (rank % p.size + p.size) % p.size;
}

struct planner plan_within(struct planner outer, int32_t tag, int32_t root)
{
    outer.self = wrapped(outer, outer.self + outer.root - root);
    outer.root = root;
    outer.tag = tag;
    return outer;
}

static void post(struct planner p, enum step_kind kind, int32_t peer, int64_t bytes, bool blocking)
{
    int32_t place = wrapped(p, peer + p.root);
    ARRAY_PUSH(*p.steps, (struct step_plan){.kind = kind,
                                            .peer = p.members ? p.members[place] : place,
                                            .tag = p.tag,
                                            .internal = true,
                                            .blocking = blocking,
                                            .bytes = bytes});
}

void plan_isend(struct planner p, int32_t peer, int64_t bytes)
{
    post(p, STEP_SEND, peer, bytes, false);
}

void plan_irecv(struct planner p, int32_t peer)
{
    post(p, STEP_RECEIVE, peer, UNKNOWN_SIZE, false);
}

void plan_await(struct planner p)
{
    if (!p.only_posts)
        ARRAY_PUSH(*p.steps, (struct step_plan){.kind = STEP_AWAIT});
}

void plan_send(struct planner p, int32_t peer, int64_t bytes)
{
    post(p, STEP_SEND, peer, bytes, true);
    plan_await(p);
}

void plan_recv(struct planner p, int32_t peer)
{
    plan_irecv(p, peer);
    plan_await(p);
}

void plan_exchange(struct planner p, int32_t to, int64_t bytes, int32_t from)
{
    plan_isend(p, to, bytes);
    plan_recv(p, from);
}

/* In a block whose upper neighbour has only `partners` members, those who had a partner hand its
 * message on to those who had none. */
static void pass_on(struct planner p, int32_t width, int32_t partners, int64_t bytes)
{
    for (int32_t half = width / 2; half > 0; half /= 2) {
        int32_t other = p.self ^ half;
        int32_t limit = p.self / (2 * half) * (2 * half) + partners;
        if (p.self < limit && limit <= other)
            plan_send(p, other, bytes);
        else if (other < limit && limit <= p.self)
            plan_recv(p, other);
    }
}

void plan_doubling(struct planner p, struct block_size size)
{
    for (int32_t width = 1; width < p.size; width *= 2) {
        int32_t partner = p.self ^ width;
        int32_t own = p.self / width * width;
        int32_t other = partner / width * width;
        if (partner < p.size)
            plan_exchange(p, partner, size.of(size.context, own, MIN(own + width, p.size)),
                          partner);
        if (other > own && other < p.size && other + width > p.size)
            pass_on(p, width, p.size - other, size.of(size.context, other, p.size));
    }
}

/* In SMPI, a non-blocking collective posts a message to each peer that needs its data, all at once.
 */
static enum action_kind linear_form(enum action_kind kind)
{
    switch (kind) {
    case ACTION_BCAST:
        return ACTION_SCATTER;
    case ACTION_REDUCE:
        return ACTION_GATHER;
    case ACTION_ALLREDUCE:
    case ACTION_ALLGATHER:
    case ACTION_ALLTOALL:
    case ACTION_REDUCE_SCATTER:
        return ACTION_ALLTOALLV;
    default:
        return kind;
    }
}

void plan_collective(struct planner p, const struct action *action)
{
    enum action_kind kind = p.only_posts ? linear_form(action->kind) : action->kind;
    int64_t bytes = action_bytes(action);
    if (kind == ACTION_BARRIER)
        plan_barrier(p);
    else if (kind == ACTION_BCAST)
        plan_bcast(p, p.config->bcast, action->root, bytes);
    else if (kind == ACTION_REDUCE)
        plan_reduce(p, p.config->reduce, action->root, bytes);
    else if (kind == ACTION_GATHER || kind == ACTION_GATHERV)
        plan_gather(plan_within(p, kind == ACTION_GATHER ? TAG_GATHER : TAG_GATHERV, action->root),
                    bytes);
    else if (kind == ACTION_SCATTER || kind == ACTION_SCATTERV)
        plan_scatter(
            plan_within(p, kind == ACTION_SCATTER ? TAG_SCATTER : TAG_SCATTERV, action->root),
            action);
    else if (kind == ACTION_ALLREDUCE)
        plan_allreduce(plan_within(p, TAG_ALLREDUCE, 0), action);
    else if (kind == ACTION_ALLGATHER)
        plan_allgather(plan_within(p, TAG_ALLGATHER, 0), p.config->allgather, bytes);
    else if (kind == ACTION_ALLGATHERV)
        plan_allgather(plan_within(p, TAG_ALLGATHERV, 0), ALLGATHER_DEFAULT, bytes);
    else if (kind == ACTION_ALLTOALL)
        plan_alltoall(plan_within(p, TAG_ALLTOALL, 0), bytes);
    else if (kind == ACTION_ALLTOALLV)
        plan_alltoallv(plan_within(p, TAG_ALLTOALLV, 0), action);
    else if (kind == ACTION_REDUCE_SCATTER)
        plan_reduce_scatter(plan_within(p, TAG_REDUCE_SCATTER, 0), action);
    else
        plan_scan(plan_within(p, TAG_SCAN, 0), bytes);
}
