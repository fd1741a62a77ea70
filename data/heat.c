/* Heat spreads through a plate whose rows are shared out among the ranks. A lamp shines on the top
 * rows. This is the README's tutorial, and it wastes time on purpose.
 * Build it with: mpicc -g -O2 -o heat heat.c */
#include <mpi.h>
#include <stdio.h>

enum { ROWS = 400, COLUMNS = 1000, LIT_ROWS = 100, STEPS = 300 };

/* Rows 0 and ROWS + 1 are copies of the neighbours' edges. */
typedef double plate[ROWS + 2][COLUMNS];
static plate plates[2];

static void exchange_edges(plate now, int above, int below)
{
    MPI_Sendrecv(now[1], COLUMNS, MPI_DOUBLE, above, 0, now[ROWS + 1], COLUMNS, MPI_DOUBLE, below,
                 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Sendrecv(now[ROWS], COLUMNS, MPI_DOUBLE, below, 1, now[0], COLUMNS, MPI_DOUBLE, above, 1,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static double diffuse(plate now, plate next)
{
    double heat = 0;
    for (int y = 1; y <= ROWS; y++)
        for (int x = 1; x < COLUMNS - 1; x++) {
            next[y][x] = (now[y - 1][x] + now[y + 1][x] + now[y][x - 1] + now[y][x + 1]) / 4;
            heat += next[y][x];
        }
    return heat;
}

/* The light falls off as e to the power of minus the distance. */
static double brightness(int x)
{
    double sum = 1;
    for (int k = 6; k > 0; k--)
        sum = 1 - sum * x / COLUMNS / k;
    return sum;
}

static void shine(plate now)
{
    for (int y = 1; y <= LIT_ROWS; y++)
        for (int x = 1; x < COLUMNS - 1; x++)
            now[y][x] += brightness(x);
}

int main(int argc, char **argv)
{
    int rank, ranks;
    double heat = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    int above = rank > 0 ? rank - 1 : MPI_PROC_NULL;
    int below = rank < ranks - 1 ? rank + 1 : MPI_PROC_NULL;
    for (int step = 0; step < STEPS; step++) {
        if (rank == 0)
            shine(plates[step % 2]);
        exchange_edges(plates[step % 2], above, below);
        heat = diffuse(plates[step % 2], plates[1 - step % 2]);
        MPI_Allreduce(MPI_IN_PLACE, &heat, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    }
    if (rank == 0)
        printf("The plate holds %.6g units of heat.\n", heat);
    return MPI_Finalize();
}
