/* MPI programs for SMPI, with jitter and with faults planted on request. Each rank prints how long
 * it ran, in seconds. Usage: faults PATTERN ITERATIONS JITTER SEED [FAULT]... Patterns: halo,
 * shifts, wavefront, grid, master, overlap. Faults, with ranks and iterations as ranges:
 *   slow:FIRST:LAST:FACTOR                 phase:RANK:FROM:TO:FACTOR
 *   moving:FACTOR  another rank each time  late:RANK   it receives only after computing (halo)
 *   chain  blocking sends in turn (shifts)   serial:STEPS  the master's work for each task */
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define STEP_FLOPS 5e6 /* 5 ms on a 1 Gflop/s host */

enum { SIDES = 4, FACE = 16384, EDGE = 512, NUMBERS = 4 };

struct run {
    int rank, size, iterations, columns;
    double jitter;
    uint64_t seed;
    char **faults;
    double *out, *in;
};

static uint64_t mix(uint64_t x)
{
    x += 0x9e3779b97f4a7c15U;
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9U;
    x = (x ^ (x >> 27)) * 0x94d049bb133111ebU;
    return x ^ (x >> 31);
}

/* From 0 to 1. */
static double draw(const struct run *run, int a, int b)
{
    return (double)(mix(mix(mix(run->seed) + (uint64_t)a) + (uint64_t)b) % 1000001) / 1e6;
}

static int is_fault(const char *fault, const char *name, double numbers[NUMBERS])
{
    if (strncmp(fault, name, strlen(name)) != 0)
        return 0;
    char *rest = (char *)fault + strlen(name);
    for (int i = 0; i < NUMBERS; i++)
        numbers[i] = *rest == ':' ? strtod(rest + 1, &rest) : 0;
    return 1;
}

static int has_fault(const struct run *run, const char *name, double numbers[NUMBERS])
{
    for (char **fault = run->faults; *fault; fault++)
        if (is_fault(*fault, name, numbers))
            return 1;
    return 0;
}

static double slowdown(const struct run *run, int iteration)
{
    double factor = 1;
    double n[NUMBERS];
    for (char **fault = run->faults; *fault; fault++) {
        if (is_fault(*fault, "slow", n) && run->rank >= n[0] && run->rank <= n[1])
            factor *= n[2];
        if (is_fault(*fault, "phase", n) && run->rank == n[0] && iteration >= n[1] &&
            iteration <= n[2])
            factor *= n[3];
        /* The others do less, so that the work in all stays the same. */
        if (is_fault(*fault, "moving", n))
            factor *=
                (run->rank == (int)(mix(run->seed + (uint64_t)iteration) % (uint64_t)run->size)
                     ? n[0]
                     : 1) *
                run->size / (run->size - 1 + n[0]);
    }
    return factor;
}

static void compute(const struct run *run, int iteration, int part, double steps)
{
    double jitter = 1 + run->jitter * (2 * draw(run, run->rank, 4 * iteration + part) - 1);
    smpi_execute_flops(steps * STEP_FLOPS * jitter * slowdown(run, iteration));
}

/* West, east, north and south; -1 at an edge. */
static int neighbour(const struct run *run, int side)
{
    int x = run->rank % run->columns + (side == 1) - (side == 0);
    int y = run->rank / run->columns + (side == 3) - (side == 2);
    return x < 0 || x >= run->columns || y < 0 || y >= run->size / run->columns
               ? -1
               : y * run->columns + x;
}

static int post_receives(const struct run *run, MPI_Request *requests)
{
    int count = 0;
    for (int side = 0; side < SIDES; side++)
        if (neighbour(run, side) >= 0)
            MPI_Irecv(run->in + (size_t)side * FACE, FACE, MPI_DOUBLE, neighbour(run, side),
                      side ^ 1, MPI_COMM_WORLD, &requests[count++]);
    return count;
}

static int post_sends(const struct run *run, MPI_Request *requests)
{
    int count = 0;
    for (int side = 0; side < SIDES; side++)
        if (neighbour(run, side) >= 0)
            MPI_Isend(run->out, FACE, MPI_DOUBLE, neighbour(run, side), side, MPI_COMM_WORLD,
                      &requests[count++]);
    return count;
}

/* A shift to each side in turn. Only the order of the two calls makes the chain. */
static void shift(const struct run *run, int side, int in_turn)
{
    MPI_Request request = MPI_REQUEST_NULL;
    int from = neighbour(run, side ^ 1);
    if (from >= 0 && !in_turn)
        MPI_Irecv(run->in, SIDES * FACE, MPI_DOUBLE, from, side, MPI_COMM_WORLD, &request);
    if (neighbour(run, side) >= 0)
        MPI_Send(run->out, SIDES * FACE, MPI_DOUBLE, neighbour(run, side), side, MPI_COMM_WORLD);
    if (from >= 0 && in_turn)
        MPI_Recv(run->in, SIDES * FACE, MPI_DOUBLE, from, side, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    else if (from >= 0)
        MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void reduce(const struct run *run, MPI_Comm among)
{
    MPI_Allreduce(run->out, run->in, 1, MPI_DOUBLE, MPI_SUM, among);
}

static void halo(const struct run *run, int iteration)
{
    MPI_Request requests[2 * SIDES];
    double n[NUMBERS];
    int is_late = has_fault(run, "late", n) && run->rank == n[0];
    int count = is_late ? 0 : post_receives(run, requests);
    count += post_sends(run, requests + count);
    if (is_late) {
        compute(run, iteration, 0, 1);
        count += post_receives(run, requests + count);
    }
    MPI_Waitall(count, requests, MPI_STATUSES_IGNORE);
    if (!is_late)
        compute(run, iteration, 0, 1);
    reduce(run, MPI_COMM_WORLD);
}

static void shifts(const struct run *run, int iteration)
{
    double n[NUMBERS];
    compute(run, iteration, 0, 2);
    for (int side = 0; side < SIDES; side++)
        shift(run, side, has_fault(run, "chain", n));
    reduce(run, MPI_COMM_WORLD);
}

/* No collective ends a step. */
static void wavefront(const struct run *run, int iteration)
{
    for (int side = 0; side < SIDES; side += 2)
        if (neighbour(run, side) >= 0)
            MPI_Recv(run->in, EDGE, MPI_DOUBLE, neighbour(run, side), 0, MPI_COMM_WORLD,
                     MPI_STATUS_IGNORE);
    compute(run, iteration, 0, 1);
    for (int side = 1; side < SIDES; side += 2)
        if (neighbour(run, side) >= 0)
            MPI_Send(run->out, EDGE, MPI_DOUBLE, neighbour(run, side), 0, MPI_COMM_WORLD);
}

static void overlap(const struct run *run, int iteration)
{
    MPI_Request requests[2 * SIDES];
    MPI_Request sum;
    double own = 1;
    double all;
    int count = post_receives(run, requests);
    count += post_sends(run, requests + count);
    compute(run, iteration, 0, 0.8);
    MPI_Waitall(count, requests, MPI_STATUSES_IGNORE);
    MPI_Iallreduce(&own, &all, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD, &sum);
    compute(run, iteration, 1, 0.2);
    MPI_Wait(&sum, MPI_STATUS_IGNORE);
}

static void grid(const struct run *run)
{
    MPI_Comm row;
    MPI_Comm column;
    MPI_Comm_split(MPI_COMM_WORLD, run->rank / run->columns, run->rank, &row);
    MPI_Comm_split(MPI_COMM_WORLD, run->rank % run->columns, run->rank, &column);
    for (int i = 0; i < run->iterations; i++) {
        compute(run, i, 0, 0.7);
        reduce(run, row);
        compute(run, i, 1, 0.3);
        reduce(run, column);
    }
}

/* Tasks of uneven length go to whoever asks first; -1 means stop. */
static void master(const struct run *run)
{
    double serial[NUMBERS] = {0};
    int tasks = run->iterations * (run->size - 1);
    int task = 0;
    MPI_Status status;
    has_fault(run, "serial", serial);
    for (int i = 0; run->rank == 0 && i < tasks + run->size - 1; i++) {
        MPI_Recv(&task, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &status);
        compute(run, i, 0, 0.001 + serial[0]);
        task = i < tasks ? i : -1;
        MPI_Send(&task, 1, MPI_INT, status.MPI_SOURCE, 1, MPI_COMM_WORLD);
    }
    while (run->rank > 0 && task >= 0) {
        MPI_Send(&task, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
        MPI_Recv(&task, 1, MPI_INT, 0, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        if (task >= 0)
            compute(run, task, 0, 0.5 + draw(run, -1, task));
    }
}

static void play(const struct run *run, const char *pattern)
{
    void (*step)(const struct run *, int) = strcmp(pattern, "halo") == 0        ? halo
                                            : strcmp(pattern, "shifts") == 0    ? shifts
                                            : strcmp(pattern, "wavefront") == 0 ? wavefront
                                                                                : overlap;
    if (strcmp(pattern, "grid") == 0)
        grid(run);
    else if (strcmp(pattern, "master") == 0)
        master(run);
    else
        for (int i = 0; i < run->iterations; i++)
            step(run, i);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    if (argc < 5) {
        fputs("usage: faults PATTERN ITERATIONS JITTER SEED [FAULT]...\n", stderr);
        return MPI_Abort(MPI_COMM_WORLD, 2);
    }
    double *room = calloc((size_t)2 * SIDES * FACE, sizeof *room);
    struct run run = {.iterations = (int)strtol(argv[2], NULL, 10),
                      .jitter = strtod(argv[3], NULL),
                      .seed = strtoull(argv[4], NULL, 10),
                      .faults = argv + 5,
                      .out = room,
                      .in = room + (size_t)SIDES * FACE};
    MPI_Comm_rank(MPI_COMM_WORLD, &run.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &run.size);
    run.columns = run.size;
    for (int rows = 2; rows * rows <= run.size; rows++)
        run.columns = run.size % rows == 0 ? run.size / rows : run.columns;
    double start = MPI_Wtime();
    play(&run, argv[1]);
    printf("%.9f\n", MPI_Wtime() - start);
    free(room);
    return MPI_Finalize();
}
