/* The roots and sizes of collectives. Sizes are summed over all peers, the member itself included,
 * as Score-P gives them. */
#include "record/describe.h"

struct membership {
    int rank, size, peers, is_inter;
};

struct sizes {
    int64_t sent, received;
};

static int64_t amount_for(struct amount amount, int peer)
{
    int64_t count = !amount.counts                     ? amount.count
                    : amount.count_size == sizeof(int) ? ((const int *)amount.counts)[peer]
                                                       : ((const MPI_Count *)amount.counts)[peer];
    return bytes_of(count, amount.types ? amount.types[peer] : amount.type);
}

static int64_t total_of(struct amount amount, int peers)
{
    int64_t total = amount.counts ? 0 : peers * amount_for(amount, 0);
    for (int peer = 0; amount.counts && peer < peers; peer++)
        total += amount_for(amount, peer);
    return total;
}

/* `sent` is the root's side, whichever way the data goes. */
static struct sizes rooted_sizes(const struct exchange *e, struct membership m, struct amount roots,
                                 struct amount members)
{
    if (m.is_inter && e->root == MPI_PROC_NULL)
        return (struct sizes){0};
    if (m.is_inter ? e->root != MPI_ROOT : e->root != m.rank)
        return (struct sizes){.received = amount_for(members, 0)};
    return (struct sizes){total_of(roots, m.peers), m.is_inter ? 0 : amount_for(roots, m.rank)};
}

static struct sizes sizes_of(const struct exchange *e, struct membership m)
{
    struct sizes sizes;
    int own = e->pattern == SCAN;
    switch (e->pattern) {
    case FROM_ROOT:
        return rooted_sizes(e, m, e->sent, e->received);
    case TO_ROOT:
        sizes = rooted_sizes(e, m, e->received, e->sent);
        return (struct sizes){sizes.received, sizes.sent};
    case REDUCE_SCATTER:
        return (struct sizes){total_of(e->received, m.size),
                              m.peers * amount_for(e->received, m.rank)};
    case SCAN:
    case EXCLUSIVE_SCAN:
        return (struct sizes){total_of(e->sent, m.size - m.rank - 1 + own),
                              total_of(e->sent, m.rank + own)};
    default:
        sizes.received = total_of(e->received, m.peers);
        sizes.sent = !e->is_in_place            ? total_of(e->sent, m.peers)
                     : e->pattern == ALL_GATHER ? m.peers * amount_for(e->received, m.rank)
                                                : sizes.received;
        return sizes;
    }
}

struct neighbours {
    int *sources, *destinations;
    int source_count, destination_count;
};

static struct neighbours find_neighbours(struct thread *t, MPI_Comm comm, int rank)
{
    struct neighbours n = {0};
    int topology = MPI_UNDEFINED;
    int count = 0;
    PMPI_Topo_test(comm, &topology);
    if (topology == MPI_CART)
        PMPI_Cartdim_get(comm, &count);
    else if (topology == MPI_GRAPH)
        PMPI_Graph_neighbors_count(comm, rank, &count);
    else if (topology == MPI_DIST_GRAPH)
        PMPI_Dist_graph_neighbors_count(comm, &n.source_count, &n.destination_count, &(int){0});
    if (topology != MPI_DIST_GRAPH)
        n.source_count = n.destination_count = topology == MPI_CART ? 2 * count : count;
    size_t both = (size_t)n.source_count + (size_t)n.destination_count;
    n.sources = n.destinations = thread_scratch(t, 0, 2 * both * sizeof(int));
    if (!n.sources)
        return (struct neighbours){0};
    for (int i = 0; topology == MPI_CART && i < 2 * count; i += 2)
        PMPI_Cart_shift(comm, i / 2, 1, &n.sources[i], &n.sources[i + 1]);
    if (topology == MPI_GRAPH)
        PMPI_Graph_neighbors(comm, rank, count, n.sources);
    if (topology == MPI_DIST_GRAPH) {
        n.destinations += n.source_count;
        PMPI_Dist_graph_neighbors(comm, n.source_count, n.sources, n.sources + both,
                                  n.destination_count, n.destinations, n.destinations + both);
    }
    return n;
}

/* A neighbourhood collective is a message to and from each neighbour that has data. */
static void note_neighbours(struct thread *t, const struct exchange *e, int rank)
{
    struct neighbours n = find_neighbours(t, e->comm, rank);
    for (int i = 0; i < n.destination_count; i++)
        if (n.destinations[i] != MPI_PROC_NULL && amount_for(e->sent, i) > 0)
            note_send(t, e->comm, n.destinations[i], RECORDED_NEIGHBOUR, amount_for(e->sent, i));
    for (int i = 0; i < n.source_count; i++)
        if (n.sources[i] != MPI_PROC_NULL && amount_for(e->received, i) > 0)
            note_receive(t, e->comm, n.sources[i], RECORDED_NEIGHBOUR);
}

void note_exchange(struct thread *t, const struct exchange *exchange)
{
    struct membership m = {0};
    if (exchange->comm == MPI_COMM_NULL)
        return;
    PMPI_Comm_rank(exchange->comm, &m.rank);
    if (exchange->pattern == NEIGHBOURS) {
        note_neighbours(t, exchange, m.rank);
        return;
    }
    PMPI_Comm_size(exchange->comm, &m.size);
    PMPI_Comm_test_inter(exchange->comm, &m.is_inter);
    m.peers = m.size;
    if (m.is_inter)
        PMPI_Comm_remote_size(exchange->comm, &m.peers);
    struct sizes sizes = sizes_of(exchange, m);
    int root = m.is_inter && exchange->root == MPI_ROOT ? RECORDED_SELF
               : exchange->root < 0                     ? RECORDED_ANY
                                                        : exchange->root;
    int64_t handle = advance(&t->last_communicator, HANDLE(exchange->comm));
    PUT(&t->calls, COLLECTIVE, handle, root, sizes.sent, sizes.received);
}

void note_meeting(struct thread *t, int64_t handle)
{
    int64_t difference = advance(&t->last_communicator, handle);
    PUT(&t->calls, COLLECTIVE, difference, RECORDED_ANY, RECORDED_ANY, RECORDED_ANY);
}
