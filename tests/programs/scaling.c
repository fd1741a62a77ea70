/* A program with one planted limit to its scaling.
 * Usage: scaling none|serial|replicated|collective|imbalance fixed|growing */
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

enum { STEPS = 5, FACE = 256, BLOCK = 512 };

static int rank, size;
static double *out, *in;

/* They are not inlined, so that each is a function in the call stacks. */
#define OWN_FRAME __attribute__((noinline)) static void

static void spend(double milliseconds)
{
    smpi_execute_flops(milliseconds * 1e6);
}

OWN_FRAME exchange_halo(void)
{
    MPI_Sendrecv(out, FACE, MPI_DOUBLE, (rank + 1) % size, 0, in, FACE, MPI_DOUBLE,
                 (rank + size - 1) % size, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

OWN_FRAME relax(double milliseconds)
{
    spend(milliseconds);
    MPI_Allreduce(out, in, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

OWN_FRAME solve_coarse(double milliseconds)
{
    spend(milliseconds);
    MPI_Bcast(in, 1, MPI_DOUBLE, 0, MPI_COMM_WORLD);
}

OWN_FRAME share_table(int count)
{
    MPI_Allgather(out, count, MPI_DOUBLE, in, count, MPI_DOUBLE, MPI_COMM_WORLD);
}

OWN_FRAME move_particles(double milliseconds)
{
    spend(milliseconds);
    MPI_Barrier(MPI_COMM_WORLD);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    out = calloc(BLOCK, sizeof *out);
    in = calloc((size_t)BLOCK * (size_t)size, sizeof *in);
    const char *limit = argv[1];
    int grows = strcmp(argv[2], "growing") == 0;
    double share = grows ? 10 : 1280.0 / size;
    double serial = grows ? 0.05 * size : 5;

    /* The particles gather on an eighth of the ranks, the more so the more ranks there are. */
    double crowding = strcmp(limit, "imbalance") == 0 ? size / 256.0 : 0;
    for (int step = 0; step < STEPS; step++) {
        exchange_halo();
        relax(share);
        solve_coarse(strcmp(limit, "replicated") == 0 || (strcmp(limit, "serial") == 0 && rank == 0)
                         ? serial
                         : 0);
        if (strcmp(limit, "collective") == 0)
            share_table(BLOCK);
        move_particles(share / 4 * (rank % 8 == 3 ? 1 + 7 * crowding : 1 - crowding));
    }
    return MPI_Finalize();
}
