/* The collectives in which every rank both gives and gets. */
#include "simulate/collectives/steps.h"

#include "base/numeric.h"

static void plan_reduce_and_bcast(struct planner p, int64_t bytes)
{
    plan_reduce(p, p.config->reduce, 0, bytes);
    plan_bcast(p, p.config->bcast, 0, bytes);
}

/* Pairs at the front first fold into one, so that a power of two is left. */
static void plan_allreduce_rdb(struct planner p, int64_t bytes)
{
    int32_t power = 1;
    while (power * 2 <= p.size)
        power *= 2;
    int32_t excess = p.size - power;
    bool folded = p.self < 2 * excess;
    if (folded && p.self % 2 == 0) {
        plan_send(p, p.self + 1, bytes);
        plan_recv(p, p.self + 1);
        return;
    }
    if (folded)
        plan_recv(p, p.self - 1);
    for (int32_t step = 1; step < power; step *= 2) {
        int32_t other = (folded ? p.self / 2 : p.self - excess) ^ step;
        int32_t peer = other < excess ? 2 * other + 1 : other + excess;
        plan_exchange(p, peer, bytes, peer);
    }
    if (folded)
        plan_send(p, p.self - 1, bytes);
}

static void plan_allreduce_ring(struct planner p, const struct action *action)
{
    for (int32_t round = 0; round < 2 * (p.size - 1); round++)
        plan_exchange(p, p.self + 1, action->count / p.size * action->element_bytes, p.self - 1);
    if (action->count % p.size != 0)
        plan_reduce_and_bcast(p, action->count % p.size * action->element_bytes);
}

void plan_allreduce(struct planner p, const struct action *action)
{
    int algorithm = p.config->allreduce;
    if (algorithm == ALLREDUCE_DEFAULT) {
        plan_reduce(p, REDUCE_DEFAULT, 0, action_bytes(action));
        plan_bcast(p, BCAST_DEFAULT, 0, action_bytes(action));
    } else if (algorithm == ALLREDUCE_RDB) {
        plan_allreduce_rdb(p, action_bytes(action));
    } else if (algorithm == ALLREDUCE_LR && action->count >= p.size) {
        plan_allreduce_ring(p, action);
    } else {
        plan_reduce_and_bcast(p, action_bytes(action));
    }
}

/* To every other rank in turn, not from neighbour to neighbour. */
static void plan_ring(struct planner p, const struct action *action)
{
    for (int32_t step = 1; step < p.size; step++)
        plan_exchange(p, p.self + step,
                      action_count_of(action, (p.self + step) % p.size) * action->element_bytes,
                      p.self - step);
}

static int64_t size_per_rank(const void *bytes, int32_t first, int32_t last)
{
    return *(const int64_t *)bytes * (last - first);
}

void plan_allgather(struct planner p, int algorithm, int64_t bytes)
{
    if (algorithm == ALLGATHER_RING) {
        plan_ring(p, &(struct action){.count = bytes, .element_bytes = 1});
    } else if (algorithm == ALLGATHER_RDB) {
        plan_doubling(p, (struct block_size){size_per_rank, &bytes});
    } else if (algorithm == ALLGATHER_BRUCK) {
        for (int32_t step = 1; step < p.size; step *= 2)
            plan_exchange(p, p.self - step, bytes * MIN(step, p.size - step), p.self + step);
    } else {
        for (int32_t peer = 0; peer < p.size; peer++) {
            if (peer != p.self) {
                plan_isend(p, peer, bytes);
                plan_irecv(p, peer);
            }
        }
        plan_await(p);
    }
}

/* The two differ only in whether the receive is posted before the send's overhead. */
static int usual_alltoall_of_two(int64_t bytes)
{
    static const int64_t changes[] = {2, 4, 16, 64, 256, 4096, 32768, 1048576};
    size_t passed = 0;
    while (passed < COUNT_OF(changes) && bytes >= changes[passed])
        passed++;
    return passed % 2 ? ALLTOALL_LINEAR : ALLTOALL_PAIR;
}

/* SimGrid's default follows Open MPI's choice by the number of ranks and the size. */
static int usual_alltoall(int32_t ranks, int64_t bytes)
{
    static const struct {
        int32_t from_ranks;
        int64_t bruck_from, bruck_below, pair_from, pair_below;
    } rows[] = {
        {.from_ranks = 4096, .bruck_below = 2048},
        {.from_ranks = 2048, .bruck_below = 1024},
        {.from_ranks = 1024, .bruck_below = 512},
        {.from_ranks = 512, .bruck_below = 512, .pair_from = 262144, .pair_below = INT64_MAX},
        {.from_ranks = 256, .bruck_below = 1024, .pair_from = 32768, .pair_below = INT64_MAX},
        {.from_ranks = 64, .bruck_below = 1024, .pair_from = 262144, .pair_below = INT64_MAX},
        {.from_ranks = 32, .bruck_below = 512},
        {.from_ranks = 16, .bruck_from = 4, .bruck_below = 512},
        {.from_ranks = 8},
        {.from_ranks = 3, .pair_from = 524288, .pair_below = 1048576},
        {.from_ranks = 0},
    };
    if (ranks == 2)
        return usual_alltoall_of_two(bytes);
    size_t i = 0;
    while (rows[i].from_ranks > ranks)
        i++;
    if (bytes >= rows[i].bruck_from && bytes < rows[i].bruck_below)
        return ALLTOALL_BRUCK;
    return bytes >= rows[i].pair_from && bytes < rows[i].pair_below ? ALLTOALL_PAIR
                                                                    : ALLTOALL_LINEAR;
}

static void plan_alltoall_bruck(struct planner p, int64_t bytes)
{
    for (int32_t bit = 1; bit < p.size; bit *= 2) {
        int32_t having_bit = p.size / (2 * bit) * bit + MAX(0, p.size % (2 * bit) - bit);
        plan_exchange(p, p.self + bit, bytes * having_bit, p.self - bit);
    }
}

void plan_alltoall(struct planner p, int64_t bytes)
{
    int algorithm =
        p.config->alltoall != ALLTOALL_DEFAULT ? p.config->alltoall : usual_alltoall(p.size, bytes);
    if (algorithm == ALLTOALL_BRUCK) {
        plan_alltoall_bruck(p, bytes);
    } else if (algorithm == ALLTOALL_LINEAR) {
        for (int32_t step = 1; step < p.size; step++)
            plan_irecv(p, p.self + step);
        for (int32_t step = 1; step < p.size; step++)
            plan_isend(p, p.self - step, bytes);
        plan_await(p);
    } else if (algorithm == ALLTOALL_PAIR && (p.size & (p.size - 1)) == 0) {
        for (int32_t step = 1; step < p.size; step++)
            plan_exchange(p, p.self ^ step, bytes, p.self ^ step);
    } else { /* also for `pair` on other sizes, where smpirun aborts */
        plan_ring(p, &(struct action){.count = bytes, .element_bytes = 1});
    }
}

void plan_alltoallv(struct planner p, const struct action *action)
{
    for (int32_t peer = 0; peer < p.size; peer++)
        if (peer != p.self)
            plan_irecv(p, peer);
    for (int32_t peer = 0; peer < p.size; peer++)
        if (peer != p.self)
            plan_isend(p, peer, action_count_of(action, peer) * action->element_bytes);
    plan_await(p);
}

struct shares {
    const struct action *action;
    int64_t total;
};

static int64_t size_outside(const void *context, int32_t first, int32_t last)
{
    const struct shares *shares = context;
    int64_t count = shares->total;
    for (int32_t rank = first; rank < last; rank++)
        count -= action_count_of(shares->action, rank);
    return count * shares->action->element_bytes;
}

void plan_reduce_scatter(struct planner p, const struct action *action)
{
    /* Where SMPI changes its algorithm. */
    enum { MOST_ELEMENTS_FOR_DOUBLING = 524288 };
    struct shares shares = {action, 0};
    bool even = true;
    for (int32_t rank = 0; rank < p.size; rank++) {
        shares.total += action_count_of(action, rank);
        even &= action_count_of(action, rank) == action_count_of(action, 0);
    }
    if (even) {
        plan_reduce(p, REDUCE_DEFAULT, 0, shares.total * action->element_bytes);
        plan_scatter(plan_within(p, TAG_SCATTERV, 0), action);
    } else if (shares.total > MOST_ELEMENTS_FOR_DOUBLING) {
        plan_ring(p, action);
    } else {
        plan_doubling(p, (struct block_size){size_outside, &shares});
    }
}

void plan_scan(struct planner p, int64_t bytes)
{
    for (int32_t peer = 0; peer < p.self; peer++)
        plan_irecv(p, peer);
    for (int32_t peer = p.self + 1; peer < p.size; peer++)
        plan_isend(p, peer, bytes);
    if (!p.only_posts)
        ARRAY_PUSH(*p.steps, (struct step_plan){.kind = STEP_AWAIT_IN_ORDER});
}
