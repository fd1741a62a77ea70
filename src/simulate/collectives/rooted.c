/* The collectives that have a root, which is peer 0 here. */
#include "simulate/collectives/steps.h"

#include "base/numeric.h"

/* The k-th rank as the program numbers them, which is the order that the root posts in. */
static int32_t peer_for_rank(struct planner p, int32_t rank)
{
    return (rank - p.root + p.size) % p.size;
}

void plan_gather(struct planner p, int64_t bytes)
{
    if (p.self != 0)
        plan_isend(p, 0, bytes);
    for (int32_t rank = 0; p.self == 0 && rank < p.size; rank++)
        if (rank != p.root)
            plan_irecv(p, peer_for_rank(p, rank));
    plan_await(p);
}

void plan_scatter(struct planner p, const struct action *action)
{
    if (p.self != 0)
        plan_irecv(p, 0);
    for (int32_t rank = 0; p.self == 0 && rank < p.size; rank++)
        if (rank != p.root)
            plan_isend(p, peer_for_rank(p, rank),
                       action_count_of(action, rank) * action->element_bytes);
    plan_await(p);
}

void plan_barrier(struct planner p)
{
    p = plan_within(p, TAG_BARRIER, 0);
    if (p.self == 0)
        plan_gather(p, 0);
    else
        plan_send(p, 0, 0);
    plan_scatter(p, &(struct action){0});
}

/* A broadcast's data, cut into one piece for each rank. */
struct pieces {
    int64_t bytes, piece;
};

static int64_t size_of_pieces(const void *context, int32_t first, int32_t last)
{
    const struct pieces *pieces = context;
    return MIN(last * pieces->piece, pieces->bytes) - MIN(first * pieces->piece, pieces->bytes);
}

/* With `pieces`, each child gets only those of its subtree, and empty messages are not sent. */
static void plan_binomial_tree(struct planner p, int64_t bytes, const struct pieces *pieces)
{
    int32_t reach = 1;
    while (reach < p.size && !(p.self & reach))
        reach *= 2;
    if (p.self != 0 && (!pieces || size_of_pieces(pieces, p.self, p.size) > 0))
        plan_recv(p, p.self - reach);
    for (int32_t step = reach / 2; step > 0; step /= 2) {
        int32_t child = p.self + step;
        int64_t sent = pieces ? size_of_pieces(pieces, child, child + step) : bytes;
        if (child < p.size && (!pieces || sent > 0))
            plan_send(p, child, sent);
    }
}

void plan_bcast(struct planner p, int algorithm, int32_t root, int64_t bytes)
{
    struct pieces pieces = {bytes, ceil_divide(bytes, p.size)};
    p = plan_within(p, TAG_BCAST, root);
    if (algorithm == BCAST_FLATTREE) {
        plan_scatter(p, &(struct action){.count = bytes, .element_bytes = 1});
    } else if (algorithm != BCAST_SCATTER_RDB) {
        plan_binomial_tree(p, bytes, NULL);
    } else if (bytes > 0) {
        plan_binomial_tree(p, bytes, &pieces);
        plan_doubling(p, (struct block_size){size_of_pieces, &pieces});
    }
}

static void plan_binomial_reduce(struct planner p, int64_t bytes)
{
    for (int32_t step = 1; step < p.size; step *= 2) {
        if (p.self & step) {
            plan_send(p, p.self - step, bytes);
            return;
        }
        if (p.self + step < p.size)
            plan_recv(p, p.self + step);
    }
}

static void plan_flat_reduce(struct planner p, int64_t bytes)
{
    if (p.self != 0)
        plan_send(p, 0, bytes);
    for (int32_t rank = p.size - 1; p.self == 0 && rank >= 0; rank--)
        if (rank != p.root)
            plan_recv(p, peer_for_rank(p, rank));
}

void plan_reduce(struct planner p, int algorithm, int32_t root, int64_t bytes)
{
    p = plan_within(p, TAG_REDUCE, root);
    if (algorithm == REDUCE_DEFAULT)
        plan_gather(p, bytes);
    else if (algorithm == REDUCE_FLAT_TREE)
        plan_flat_reduce(p, bytes);
    else if (bytes > 0)
        plan_binomial_reduce(p, bytes);
}
