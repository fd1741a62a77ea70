/* Two ranks skip their empty messages, as LAMMPS does, so each makes three Waits a step in other
 * places. Rank 0 computes for 4 ms a step, and rank 1 for 2 ms. */
#include <mpi.h>

static __attribute__((noinline)) void swap(int other, int sends, int receives)
{
    double out = 0;
    double in = 0;
    MPI_Request request;
    if (receives)
        MPI_Irecv(&in, 1, MPI_DOUBLE, other, 0, MPI_COMM_WORLD, &request);
    if (sends)
        MPI_Send(&out, 1, MPI_DOUBLE, other, 0, MPI_COMM_WORLD);
    if (receives)
        MPI_Wait(&request, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int step = 0; step < 40; step++) {
        for (volatile int side = 0; side < 2; side++)
            swap(1 - rank, side == 0 || rank == 0, side == 0 || rank == 1);
        smpi_execute_flops(rank == 0 ? 4e6 : 2e6);
        for (volatile int side = 1; side >= 0; side--)
            swap(1 - rank, side == 0 || rank == 1, side == 0 || rank == 0);
    }
    MPI_Finalize();
    return 0;
}
