/* Makes seeded random calls from all of MPI that can wait, and says what it did, a line for each:
 *   sent|received SENDER RECEIVER TAG BYTES [LINE]   put|get FROM TO BYTES   CALL RANK ROOT MEMBERS
 * Ranks are those of the world. Usage: random_calls SEED STEPS, on four ranks. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { RANKS = 4, MOST = 6000, MOST_COMMUNICATORS = 12, NO_TAG = -1 };

static unsigned long long state;
static FILE *report;
static int me;
static int out[RANKS * MOST], in[RANKS * MOST], exposed[MOST];
static MPI_Comm communicators[MOST_COMMUNICATORS], grid, ring, bridge;
static int communicator_count;

/* All ranks draw the same numbers. */
static int below(int bound)
{
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    return (int)((state >> 33) % (unsigned)bound);
}

static int in_world(MPI_Comm comm, int rank)
{
    MPI_Group group;
    MPI_Group world;
    int is_inter;
    MPI_Comm_test_inter(comm, &is_inter);
    (is_inter ? MPI_Comm_remote_group : MPI_Comm_group)(comm, &group);
    MPI_Comm_group(MPI_COMM_WORLD, &world);
    MPI_Group_translate_ranks(group, 1, (int[]){rank}, world, &rank);
    MPI_Group_free(&group);
    MPI_Group_free(&world);
    return rank;
}

static void make_communicators(void)
{
    MPI_Comm *all = communicators;
    MPI_Group world;
    MPI_Group reversed;
    MPI_Request request;
    all[0] = MPI_COMM_WORLD;
    MPI_Comm_dup(all[0], &all[1]);
    MPI_Comm_split(all[0], me % 2, -me, &all[2]);
    MPI_Comm_split_type(all[0], MPI_COMM_TYPE_SHARED, -me, MPI_INFO_NULL, &all[3]);
    MPI_Comm_group(all[0], &world);
    MPI_Group_incl(world, RANKS, (int[]){3, 1, 2, 0}, &reversed);
    MPI_Comm_create(all[0], reversed, &all[4]);
    MPI_Comm_create_group(all[0], reversed, 7, &all[5]);
    MPI_Cart_create(all[0], 2, (int[]){2, 2}, (int[]){0, 0}, 0, &grid);
    MPI_Cart_sub(grid, (int[]){0, 1}, &all[6]);
    MPI_Comm_idup(all[2], &all[7], &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Intercomm_create(all[2], 0, all[0], 3 - me % 2, 5, &bridge);
    MPI_Intercomm_merge(bridge, me % 2, &all[8]);
    MPI_Dist_graph_create_adjacent(all[0], 1, (int[]){(me + 3) % RANKS}, (int[]){1}, 1,
                                   (int[]){(me + 1) % RANKS}, (int[]){1}, MPI_INFO_NULL, 0, &ring);
    MPI_Comm_free(&all[1]); /* so that its handle is used again */
    MPI_Comm_dup(all[3], &all[1]);
    communicator_count = 9;
}

/* In one of the ways that there are, among other requests that are null. */
static void complete(MPI_Request request, int way)
{
    MPI_Request three[] = {MPI_REQUEST_NULL, request, MPI_REQUEST_NULL};
    MPI_Status statuses[3];
    int indexes[3];
    int done = 0;
    while (!done && way == 0)
        MPI_Test(&three[1], &done, MPI_STATUS_IGNORE);
    while (!done && way == 1)
        MPI_Testany(3, three, indexes, &done, statuses);
    while (!done && way == 2)
        MPI_Testsome(3, three, &done, indexes, statuses);
    while (!done && way == 3)
        MPI_Testall(3, three, &done, statuses);
    if (way == 4)
        MPI_Waitany(3, three, indexes, MPI_STATUS_IGNORE);
    else if (way == 5)
        MPI_Waitsome(3, three, &done, indexes, statuses);
    else if (way == 6)
        MPI_Waitall(3, three, statuses);
    else if (way == 7)
        MPI_Wait(&three[1], statuses);
}

struct message {
    MPI_Comm comm;
    int peer, tag, count, way;
};

#define SAY_SENT(m)                                                                                \
    fprintf(report, "sent %d %d %d %d %d\n", me, in_world((m).comm, (m).peer), (m).tag,            \
            4 * (m).count, __LINE__)
#define SEND(call, ...)                                                                            \
    (call(out, m.count, MPI_INT, m.peer, m.tag, m.comm __VA_ARGS__), SAY_SENT(m))
#define SENDS(call) ((call), SAY_SENT(m))
#define NOTES_LINE(call) ((call), line = __LINE__)
#define AND_REQUEST , &request

static void send_in_mode(struct message m, int mode)
{
    MPI_Request request = MPI_REQUEST_NULL;
    if (mode == 0)
        SEND(MPI_Send, );
    else if (mode == 1)
        SEND(MPI_Ssend, );
    else if (mode == 2)
        SEND(MPI_Bsend, );
    else if (mode == 3)
        SEND(MPI_Isend, AND_REQUEST);
    else if (mode == 4)
        SEND(MPI_Issend, AND_REQUEST);
    else if (mode == 5)
        SEND(MPI_Ibsend, AND_REQUEST);
    if (mode == 6) {
        MPI_Send_init(out, m.count, MPI_INT, m.peer, m.tag, m.comm, &request);
        SENDS(MPI_Start(&request));
    }
    complete(request, m.way);
    if (mode == 6)
        MPI_Request_free(&request);
}

static void receive_in_mode(struct message m, int mode, int wildcards)
{
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Message matched;
    int source = wildcards & 1 ? MPI_ANY_SOURCE : m.peer;
    int tag = wildcards == 2 ? MPI_ANY_TAG : m.tag;
    for (int found = 0; !found && mode == 1;)
        MPI_Iprobe(source, tag, m.comm, &found, MPI_STATUS_IGNORE);
    for (int found = 0; !found && mode == 4;)
        MPI_Improbe(source, tag, m.comm, &found, &matched, MPI_STATUS_IGNORE);
    if (mode <= 1) {
        MPI_Recv(in, MOST, MPI_INT, source, tag, m.comm, MPI_STATUS_IGNORE);
    } else if (mode == 2) {
        MPI_Irecv(in, MOST, MPI_INT, source, tag, m.comm, &request);
    } else if (mode == 3) {
        MPI_Mprobe(source, tag, m.comm, &matched, MPI_STATUS_IGNORE);
        MPI_Mrecv(in, MOST, MPI_INT, &matched, MPI_STATUS_IGNORE);
    } else if (mode == 4) {
        MPI_Imrecv(in, MOST, MPI_INT, &matched, &request);
    } else {
        MPI_Recv_init(in, MOST, MPI_INT, source, tag, m.comm, &request);
        MPI_Startall(1, &request);
    }
    complete(request, m.way);
    if (mode == 5)
        MPI_Request_free(&request);
    fprintf(report, "received %d %d %d %d\n", in_world(m.comm, m.peer), me, m.tag, 4 * m.count);
}

/* A receive that is cancelled, and a send to nobody, are no messages. */
static void exchange(MPI_Comm comm, int tag)
{
    int size;
    int rank;
    MPI_Request request;
    MPI_Comm_size(comm, &size);
    MPI_Comm_rank(comm, &rank);
    int from = below(RANKS) % size;
    int to = (from + 1 + below(3) % (size - 1)) % size;
    struct message m = {comm, rank == from ? to : from, tag, below(3) ? below(9) : below(MOST),
                        below(8)};
    int modes[] = {below(7), below(6), below(3)};
    int sends = comm == bridge ? me % 2 == tag % 2 && rank == from : rank == from;
    MPI_Irecv(in, 1, MPI_INT, from, 0, comm, &request);
    MPI_Cancel(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Isend(out, 1, MPI_INT, MPI_PROC_NULL, 0, comm, &request);
    if (sends)
        send_in_mode(m, modes[0]);
    else if (rank == to && (comm != bridge || me % 2 != tag % 2))
        receive_in_mode(m, modes[1], modes[2]);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void shift(MPI_Comm comm, int tag)
{
    int size;
    int rank;
    MPI_Comm_size(comm, &size);
    MPI_Comm_rank(comm, &rank);
    struct message m = {comm, (rank + 1) % size, tag, below(MOST), 0};
    int from = (rank + size - 1) % size;
    if (below(2))
        SENDS(MPI_Sendrecv(out, m.count, MPI_INT, m.peer, tag, in, MOST, MPI_INT, from, tag, comm,
                           MPI_STATUS_IGNORE));
    else
        SENDS(MPI_Sendrecv_replace(in, m.count, MPI_INT, m.peer, tag, from, tag, comm,
                                   MPI_STATUS_IGNORE));
    fprintf(report, "received %d %d %d %d\n", in_world(comm, from), me, tag, 4 * m.count);
}

/* The call, blocking or not, and the bytes that it sends to all members together. */
#define COLLECTIVE(number, blocking, nonblocking, has_root, sent, ...)                             \
    if (kind == (number)) {                                                                        \
        is_blocking ? MPI_##blocking(__VA_ARGS__, comm)                                            \
                    : MPI_##nonblocking(__VA_ARGS__, comm, &request);                              \
        fprintf(report, "%s %d %d %d %d\n", is_blocking ? #blocking : #nonblocking, me,            \
                (has_root) ? in_world(comm, root) : -1, size, 4 * (sent));                         \
    }

static void collect(MPI_Comm comm)
{
    int size;
    int rank;
    MPI_Comm_size(comm, &size);
    MPI_Comm_rank(comm, &rank);
    int kind = below(17);
    int is_blocking = below(2);
    int root = below(RANKS) % size;
    int n = 1 + below(50);
    int counts[] = {n, n, n, n};
    int places[] = {0, 4 * n, 8 * n, 12 * n};
    int of_root = rank == root ? n * size : 0;
    MPI_Datatype types[] = {MPI_INT, MPI_INT, MPI_INT, MPI_INT};
    MPI_Request request = MPI_REQUEST_NULL;
    COLLECTIVE(0, Bcast, Ibcast, 1, of_root, in, n, MPI_INT, root)
    COLLECTIVE(1, Scatter, Iscatter, 1, of_root, out, n, MPI_INT, in, n, MPI_INT, root)
    COLLECTIVE(2, Scatterv, Iscatterv, 1, of_root, out, rank == root ? counts : NULL, places,
               MPI_INT, in, n, MPI_INT, root)
    COLLECTIVE(3, Reduce, Ireduce, 1, n, out, in, n, MPI_INT, MPI_MAX, root)
    COLLECTIVE(4, Gather, Igather, 1, n, out, n, MPI_INT, in, n,
               rank == root ? MPI_INT : MPI_DATATYPE_NULL, root)
    COLLECTIVE(5, Gatherv, Igatherv, 1, n, out, n, MPI_INT, in, rank == root ? counts : NULL,
               places, MPI_INT, root)
    COLLECTIVE(6, Allreduce, Iallreduce, 0, n * size, out, in, n, MPI_INT, MPI_MAX)
    COLLECTIVE(7, Allgather, Iallgather, 0, n * size, MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, in, n,
               MPI_INT)
    COLLECTIVE(8, Allgatherv, Iallgatherv, 0, n * size, out, n, MPI_INT, in, counts, places,
               MPI_INT)
    COLLECTIVE(9, Alltoall, Ialltoall, 0, n * size, out, n, MPI_INT, in, n, MPI_INT)
    COLLECTIVE(10, Alltoallv, Ialltoallv, 0, n * size, out, counts, places, MPI_INT, in, counts,
               places, MPI_INT)
    COLLECTIVE(11, Alltoallw, Ialltoallw, 0, n * size, out, counts, places, types, in, counts,
               places, types)
    COLLECTIVE(12, Reduce_scatter, Ireduce_scatter, 0, n * size, out, in, counts, MPI_INT, MPI_MAX)
    COLLECTIVE(13, Reduce_scatter_block, Ireduce_scatter_block, 0, n * size, out, in, n, MPI_INT,
               MPI_MAX)
    COLLECTIVE(14, Scan, Iscan, 0, n * (size - rank), out, in, n, MPI_INT, MPI_MAX)
    COLLECTIVE(15, Exscan, Iexscan, 0, n * (size - rank - 1), out, in, n, MPI_INT, MPI_MAX)
    if (kind == 16) {
        is_blocking ? MPI_Barrier(comm) : MPI_Ibarrier(comm, &request);
        fprintf(report, "%s %d -1 %d 0\n", is_blocking ? "Barrier" : "Ibarrier", me, size);
    }
    complete(request, below(8));
}

/* In the grid of 2 by 2, a rank's neighbours differ from it in one bit. */
static void meet_neighbours(void)
{
    int n = 1 + below(50);
    int is_ring = below(2);
    int line = 0;
    MPI_Request request = MPI_REQUEST_NULL;
    if (is_ring)
        NOTES_LINE(MPI_Ineighbor_allgather(out, n, MPI_INT, in, n, MPI_INT, ring, &request));
    else
        NOTES_LINE(MPI_Neighbor_alltoall(out, n, MPI_INT, in, n, MPI_INT, grid));
    complete(request, below(8));
    for (int bit = 1; bit <= 2 - is_ring; bit++) {
        fprintf(report, "sent %d %d %d %d %d\n", me, is_ring ? (me + 1) % RANKS : me ^ bit, NO_TAG,
                4 * n, line);
        fprintf(report, "received %d %d %d %d\n", is_ring ? (me + 3) % RANKS : me ^ bit, me, NO_TAG,
                4 * n);
    }
}

static void access_window(MPI_Win window)
{
    int way = below(3);
    int n = 1 + below(50);
    int target = (me + 1) % RANKS;
    MPI_Group groups[3];
    MPI_Comm_group(MPI_COMM_WORLD, &groups[0]);
    MPI_Group_incl(groups[0], 1, &target, &groups[1]);
    MPI_Group_incl(groups[0], 1, (int[]){(me + 3) % RANKS}, &groups[2]);
    if (way == 0)
        MPI_Win_fence(0, window);
    else if (way == 1)
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, target, 0, window);
    else
        MPI_Win_post(groups[2], 0, window), MPI_Win_start(groups[1], 0, window);
    if (below(2))
        MPI_Put(out, n, MPI_INT, target, 0, n, MPI_INT, window),
            fprintf(report, "put %d %d %d\n", me, target, 4 * n);
    else
        MPI_Get(in, n, MPI_INT, target, 0, n, MPI_INT, window),
            fprintf(report, "get %d %d %d\n", target, me, 4 * n);
    if (way == 0)
        MPI_Win_fence(MPI_MODE_NOSUCCEED, window);
    else if (way == 1)
        MPI_Win_unlock(target, window);
    else
        MPI_Win_complete(window), MPI_Win_wait(window);
    MPI_Comm_free(&communicators[1]); /* this also keeps the ways of locking apart */
    MPI_Comm_dup(MPI_COMM_WORLD, &communicators[1]);
}

static void write_together(void)
{
    MPI_File file;
    MPI_File_open(MPI_COMM_WORLD, "written", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL,
                  &file);
    MPI_File_write_at_all(file, (MPI_Offset)4 * me, &me, 1, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
}

int main(int argc, char **argv)
{
    static char buffered[1 << 22];
    char name[32];
    MPI_Win window;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &me);
    MPI_Buffer_attach(buffered, sizeof buffered);
    snprintf(name, sizeof name, "report.%d", me);
    report = fopen(name, "w");
    state = strtoull(argv[1], NULL, 10);
    make_communicators();
    MPI_Win_create(exposed, sizeof exposed, sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    for (int step = 1, steps = (int)strtol(argv[2], NULL, 10); step <= steps; step++) {
        int kind = below(20);
        MPI_Comm comm = communicators[below(communicator_count)];
        if (kind < 9)
            exchange(kind == 0 ? bridge : comm, step);
        else if (kind < 11)
            shift(comm, step);
        else if (kind < 18)
            collect(comm);
        else if (kind == 18)
            meet_neighbours();
        else
            access_window(window);
    }
    write_together();
    MPI_Win_free(&window);
    MPI_Finalize();
    return fclose(report);
}
