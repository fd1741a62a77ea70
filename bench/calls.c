/* Makes many small calls, ten frames deep, and prints the nanoseconds that one takes.
 * Usage: calls ITERATIONS, on one rank. EZTrace records these calls in full. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { CALLS_PER_STEP = 6, DEPTH = 10 };

static void exchange(int tag)
{
    double out[16] = {0};
    double in[16];
    MPI_Request request;
    MPI_Irecv(in, 16, MPI_DOUBLE, 0, tag, MPI_COMM_WORLD, &request);
    MPI_Send(out, 16, MPI_DOUBLE, 0, tag, MPI_COMM_WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Send(out, 1, MPI_DOUBLE, 0, tag, MPI_COMM_WORLD);
    MPI_Recv(in, 1, MPI_DOUBLE, 0, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Allreduce(out, in, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

/* NOLINTNEXTLINE(misc-no-recursion): that makes the frames */
__attribute__((noinline)) static void descend(int depth, int tag)
{
    if (depth > 0)
        descend(depth - 1, tag);
    else
        exchange(tag);
    __asm__ volatile(""); /* so that no call becomes a jump */
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    long steps = strtol(argv[1], NULL, 10);
    double start = MPI_Wtime();
    for (long step = 0; step < steps; step++)
        descend(DEPTH - 2, (int)(step % 8));
    printf("%.1f\n", 1e9 * (MPI_Wtime() - start) / (double)(steps * CALLS_PER_STEP));
    return MPI_Finalize();
}
