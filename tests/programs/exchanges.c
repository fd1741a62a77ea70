/* Sendrecv shifts and wildcard receives. Each message has a size of its own, and its receiver
 * prints SOURCE DESTINATION TAG BYTES, then the time if the call tells which message ended it. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROOM = 1 << 18, MOST_RANKS = 16, ROUNDS = 6 };

static int rank, size;
static char out[ROOM], in[2 * MOST_RANKS][ROOM];
static unsigned short seed[3];

static int fresh_size(int round, int kind)
{
    return (round % 3 == 2 ? 70000 : 1) + 1000 * round + 100 * kind + rank;
}

static void work(void)
{
    smpi_execute_flops(1e6 * erand48(seed));
}

static void report(MPI_Status *status, int timed)
{
    int bytes;
    MPI_Get_count(status, MPI_BYTE, &bytes);
    printf("%d %d %d %d %.9f\n", status->MPI_SOURCE, rank, status->MPI_TAG, bytes,
           timed ? MPI_Wtime() : 0);
}

static void receive(int source, int tag)
{
    MPI_Status status;
    MPI_Recv(in[0], ROOM, MPI_BYTE, source, tag, MPI_COMM_WORLD, &status);
    report(&status, 1);
}

static void shift(int round, int step, int wildcard)
{
    MPI_Status status;
    MPI_Sendrecv(out, fresh_size(round, wildcard), MPI_BYTE, (rank + step) % size, 5, in[0], ROOM,
                 MPI_BYTE, wildcard ? MPI_ANY_SOURCE : (rank + size - step % size) % size,
                 wildcard ? MPI_ANY_TAG : 5, MPI_COMM_WORLD, &status);
    report(&status, 1);
}

/* A plain Send and Recv on one side meet a Sendrecv on the other. */
static void mixed_exchange(int round)
{
    MPI_Status status;
    if (rank == 0) {
        MPI_Sendrecv(out, fresh_size(round, 2), MPI_BYTE, 1, 6, in[0], ROOM, MPI_BYTE, 1, 6,
                     MPI_COMM_WORLD, &status);
        report(&status, 1);
    } else if (rank == 1) {
        receive(0, 6);
        MPI_Send(out, fresh_size(round, 2), MPI_BYTE, 0, 6, MPI_COMM_WORLD);
    }
}

/* Wildcards take the first message of each sender, and exact receives the second, of the same tag.
 */
static void gather_blocking(int round, int root)
{
    for (int turn = 0; rank != root && turn < 2; turn++) {
        work();
        MPI_Send(out, fresh_size(round, 3 + turn), MPI_BYTE, root, 7, MPI_COMM_WORLD);
    }
    for (int source = 0; rank == root && source < size; source++) {
        if (source != root) {
            receive(round % 2 ? source : MPI_ANY_SOURCE, MPI_ANY_TAG);
            receive(round % 2 ? source : MPI_ANY_SOURCE, 7);
        }
    }
}

static void gather_posted(int round, int root)
{
    MPI_Request requests[MOST_RANKS];
    MPI_Status statuses[MOST_RANKS];
    if (rank != root) {
        work();
        MPI_Send(out, fresh_size(round, 5), MPI_BYTE, root, 10 + rank, MPI_COMM_WORLD);
        return;
    }
    for (int i = 0; i < size - 1; i++)
        MPI_Irecv(in[i], ROOM, MPI_BYTE, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &requests[i]);
    if (round % 3 == 0)
        MPI_Waitall(size - 1, requests, statuses);
    for (int i = 0, index; i < size - 1; i++) {
        if (round % 3 == 1)
            MPI_Wait(&requests[i], &statuses[i]);
        if (round % 3 == 2)
            MPI_Waitany(size - 1, requests, &index, &statuses[i]);
        report(&statuses[i], round % 3 != 2);
    }
}

/* The exact receive is posted first and waited for last, so the wildcard gets the second message.
 */
static void overtaken_wait(int round)
{
    MPI_Request request;
    MPI_Status status;
    for (int turn = 0; rank == 1 && turn < 2; turn++)
        MPI_Send(out, fresh_size(round, 6 + turn), MPI_BYTE, 0, 8, MPI_COMM_WORLD);
    if (rank == 0) {
        MPI_Irecv(in[1], ROOM, MPI_BYTE, 1, 8, MPI_COMM_WORLD, &request);
        receive(MPI_ANY_SOURCE, MPI_ANY_TAG);
        MPI_Wait(&request, &status);
        report(&status, 1);
    }
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    seed[2] = (unsigned short)(rank * 977 + 5);
    for (int round = 0; round < ROUNDS; round++) {
        work();
        shift(round, 1 + round % (size - 1), 0);
        mixed_exchange(round);
        MPI_Barrier(MPI_COMM_WORLD); /* or a wildcard could take a message of the next part */
        shift(round, 1, 1);
        MPI_Barrier(MPI_COMM_WORLD);
        gather_blocking(round, round % size);
        MPI_Barrier(MPI_COMM_WORLD);
        gather_posted(round, (round + 1) % size);
        MPI_Barrier(MPI_COMM_WORLD);
        overtaken_wait(round);
        MPI_Barrier(MPI_COMM_WORLD);
    }
    return MPI_Finalize();
}
