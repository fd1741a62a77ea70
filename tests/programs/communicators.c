/* Ways to communicate that only a recorded run can tell a simulator of. It is written for 12 ranks.
 * Usage: communicators PATTERN. Each rank prints how long it ran. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { STEPS = 6, ROOM = 1 << 20, COLUMNS = 3, MOST_RANKS = 64 };

static int rank, size;
static double *out, *in;
static MPI_Comm row, column;

/* Between 1 and 1.4 times as long, by the rank and the step. */
static void work(double milliseconds, int step)
{
    smpi_execute_flops(milliseconds * 1e6 * (1 + 0.1 * ((rank * 7 + step * 3) % 5)));
}

static void grid(int step)
{
    work(1, step);
    MPI_Bcast(out, 20000, MPI_DOUBLE, step % COLUMNS, row);
    MPI_Allreduce(out, in, 30000, MPI_DOUBLE, MPI_SUM, column);
    MPI_Alltoall(out, 3000, MPI_DOUBLE, in, 3000, MPI_DOUBLE, row);
    MPI_Allgather(out, 500, MPI_DOUBLE, in, 500, MPI_DOUBLE, column);
    MPI_Reduce(out, in, 9000, MPI_DOUBLE, MPI_SUM, 1, column);
}

static void uneven(int step)
{
    int counts[MOST_RANKS];
    int places[MOST_RANKS];
    for (int i = 0; i < size; i++) {
        counts[i] = 1000 * (i + 1);
        places[i] = 20000 * i;
    }
    work(1, step);
    MPI_Scatterv(out, counts, places, MPI_DOUBLE, in, counts[rank], MPI_DOUBLE, 2, MPI_COMM_WORLD);
    MPI_Gatherv(out, counts[rank], MPI_DOUBLE, in, counts, places, MPI_DOUBLE, 5, MPI_COMM_WORLD);
    MPI_Allgatherv(out, counts[rank], MPI_DOUBLE, in, counts, places, MPI_DOUBLE, MPI_COMM_WORLD);
    MPI_Reduce_scatter(out, in, counts, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    MPI_Scan(out, in, 2000, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    MPI_Exscan(out, in, 2000, MPI_DOUBLE, MPI_SUM, column);
}

static void overlapped(int step)
{
    MPI_Request requests[3];
    MPI_Iallreduce(out, in, 10000, MPI_DOUBLE, MPI_SUM, column, &requests[0]);
    MPI_Ibcast(out + ROOM / 2, 30000, MPI_DOUBLE, 1, row, &requests[1]);
    MPI_Ialltoall(out, 2000, MPI_DOUBLE, in + ROOM / 2, 2000, MPI_DOUBLE, MPI_COMM_WORLD,
                  &requests[2]);
    for (int i = 3; i-- > 0;) {
        work(0.3, step);
        MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
    }
}

/* Both messages have one envelope, and the later one is waited for first. */
static void crossed(int step)
{
    MPI_Request requests[4];
    int next = (rank + 1) % size;
    int previous = (rank + size - 1) % size;
    MPI_Irecv(in, 400000, MPI_DOUBLE, previous, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Irecv(in + ROOM / 2, 10, MPI_DOUBLE, previous, 0, MPI_COMM_WORLD, &requests[1]);
    MPI_Isend(out, 400000, MPI_DOUBLE, next, 0, MPI_COMM_WORLD, &requests[2]);
    MPI_Isend(out, 10, MPI_DOUBLE, next, 0, MPI_COMM_WORLD, &requests[3]);
    MPI_Waitall(2, (MPI_Request[]){requests[1], requests[3]}, MPI_STATUSES_IGNORE);
    work(3, step);
    MPI_Waitall(2, (MPI_Request[]){requests[0], requests[2]}, MPI_STATUSES_IGNORE);
    MPI_Sendrecv(out, 9000, MPI_DOUBLE, rank + 1 < size ? next : MPI_PROC_NULL, 1, in, 9000,
                 MPI_DOUBLE, rank > 0 ? previous : MPI_PROC_NULL, 1, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*take_step)(int step);
    } patterns[] = {
        {"grid", grid}, {"uneven", uneven}, {"overlapped", overlapped}, {"crossed", crossed}};
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    out = calloc(ROOM, sizeof *out);
    in = calloc(ROOM, sizeof *in);
    MPI_Comm_split(MPI_COMM_WORLD, rank / COLUMNS, rank, &row);
    MPI_Comm_split(MPI_COMM_WORLD, rank % COLUMNS, -rank, &column);
    for (size_t i = 0; i < sizeof patterns / sizeof *patterns; i++)
        for (int step = 0; step < STEPS && strcmp(argv[1], patterns[i].name) == 0; step++)
            patterns[i].take_step(step);
    printf("%.9f\n", MPI_Wtime());
    return MPI_Finalize();
}
