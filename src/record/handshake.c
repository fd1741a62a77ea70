#include "record/handshake.h"

#include "record/process.h"

#include <mpi.h>
#include <sched.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

/* All ranks leave Init together, so one that is silent for this long has no recorder. */
static const int64_t patience_ns = 10000000000;

/* The fastest round trip of so many bounds the clocks. */
enum { ROUND_TRIPS = 10, SPINS_BEFORE_SLEEP = 2000, SLEEP_NS = 50000 };

/* Two clocks drift apart by at most one part in so many. */
enum { MOST_DRIFT_PARTS = 2000 };

static int own_rank, ranks, tag;

/* The world until all ranks are known to record, and then a copy that the program cannot see. */
static MPI_Comm channel;
static bool has_all_ranks;

/* It gives way to other ranks on its core, which MPI's own waits may not. False at the deadline. */
static bool await(MPI_Request *request, MPI_Status *status, int64_t deadline)
{
    int is_done = 0;
    for (int spins = 0; PMPI_Test(request, &is_done, status) == MPI_SUCCESS && !is_done; spins++) {
        if (recorder_now() > deadline)
            return false;
        if (spins < SPINS_BEFORE_SLEEP)
            sched_yield();
        else
            nanosleep(&(struct timespec){.tv_nsec = SLEEP_NS}, NULL);
    }
    return is_done;
}

static void send_to(int rank, const void *data, size_t size)
{
    MPI_Request request;
    PMPI_Isend(data, (int)size, MPI_BYTE, rank, tag, channel, &request);
    await(&request, MPI_STATUS_IGNORE, INT64_MAX);
}

/* Returns the sender, or -1 at the deadline. */
static int receive_from(int rank, void *data, size_t size, int64_t deadline)
{
    MPI_Request request;
    MPI_Status status = {0};
    int is_cancelled = 0;
    PMPI_Irecv(data, (int)size, MPI_BYTE, rank, tag, channel, &request);
    if (await(&request, &status, deadline))
        return status.MPI_SOURCE;
    PMPI_Cancel(&request);
    PMPI_Wait(&request, &status);
    PMPI_Test_cancelled(&status, &is_cancelled);
    return is_cancelled ? -1 : status.MPI_SOURCE;
}

/* Each rank that writes gets the folder at once, and so can stop waiting for a rank 0 that is dead.
 */
static void answer_all(const struct agreement *agreement, bool *is_present)
{
    int present = 1;
    for (int rank; present < ranks && (rank = receive_from(MPI_ANY_SOURCE, NULL, 0,
                                                           recorder_now() + patience_ns)) >= 0;
         present++) {
        is_present[rank] = true;
        send_to(rank, agreement,
                offsetof(struct agreement, folder) + strlen(agreement->folder) + 1);
    }
    has_all_ranks = present == ranks;
    for (int rank = 1; rank < ranks; rank++)
        if (is_present[rank])
            send_to(rank, &has_all_ranks, sizeof has_all_ranks);
}

bool handshake_agree(struct agreement *agreement)
{
    int *highest_tag;
    int has_tag = 0;
    PMPI_Comm_rank(MPI_COMM_WORLD, &own_rank);
    PMPI_Comm_size(MPI_COMM_WORLD, &ranks);
    PMPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, &highest_tag, &has_tag);
    tag = has_tag ? *highest_tag : INT16_MAX;
    channel = MPI_COMM_WORLD;
    if (own_rank == 0) {
        bool *is_present = calloc((size_t)ranks, sizeof *is_present);
        if (is_present)
            answer_all(agreement, is_present);
        free(is_present);
    } else {
        send_to(0, NULL, 0);
        if (receive_from(0, agreement, sizeof *agreement, recorder_now() + 3 * patience_ns) < 0)
            return false;
        receive_from(0, &has_all_ranks, sizeof has_all_ranks, INT64_MAX);
    }
    agreement->has_all_ranks = has_all_ranks;
    if (has_all_ranks)
        PMPI_Comm_dup(MPI_COMM_WORLD, &channel);
    return true;
}

/* A comparison is only as exact as its round trip was quick, so ranks that read one clock must not
 * each keep their own. All take that of the first, unless their own refutes it. */
static void share_comparison(struct clock_comparison *firsts, size_t *count,
                             struct clock_comparison *own)
{
    size_t place = *count;
    while (place > 0 && firsts[place - 1].clock != own->clock)
        place--;
    if (place == 0) {
        firsts[(*count)++] = *own;
        return;
    }
    struct clock_comparison first = firsts[place - 1];
    int64_t offset = (first.least + first.most) / 2;
    int64_t drift = place > 1 ? llabs(own->at - first.at) / MOST_DRIFT_PARTS : 0;
    int64_t leeway = first.most - first.least + drift;
    if (offset >= own->least - leeway && offset <= own->most + leeway)
        *own = first;
}

static void tell_time(struct clock_comparison own)
{
    struct clock_comparison *firsts = calloc((size_t)ranks, sizeof *firsts);
    size_t count = 0;
    if (firsts)
        firsts[count++] = own;
    for (int rank = 1; rank < ranks; rank++) {
        struct clock_comparison other = {0};
        for (int trip = 0; trip < ROUND_TRIPS; trip++) {
            receive_from(rank, NULL, 0, INT64_MAX);
            int64_t now = recorder_now();
            send_to(rank, &now, sizeof now);
        }
        receive_from(rank, &other, sizeof other, INT64_MAX);
        if (firsts)
            share_comparison(firsts, &count, &other);
        send_to(rank, &other, sizeof other);
    }
    free(firsts);
}

static void ask_time(struct clock_comparison *best)
{
    for (int trip = 0; trip < ROUND_TRIPS; trip++) {
        int64_t asked = recorder_now();
        int64_t told = 0;
        send_to(0, NULL, 0);
        receive_from(0, &told, sizeof told, INT64_MAX);
        int64_t answered = recorder_now();
        if (trip == 0 || answered - asked < best->most - best->least)
            *best = (struct clock_comparison){best->clock, answered, told - answered, told - asked};
    }
    send_to(0, best, sizeof *best);
    receive_from(0, best, sizeof *best, INT64_MAX);
}

/* The reduction also lets the ranks leave Init together, as they would without the recorder. */
bool handshake_compare_clocks(bool is_at_end, struct clock_comparison *comparison,
                              int64_t *earliest)
{
    if (!has_all_ranks)
        return false;
    if (own_rank == 0)
        tell_time(*comparison);
    else
        ask_time(comparison);
    MPI_Request request;
    int64_t own = *earliest + (comparison->least + comparison->most) / 2;
    PMPI_Iallreduce(&own, earliest, 1, MPI_INT64_T, MPI_MIN, channel, &request);
    await(&request, MPI_STATUS_IGNORE, INT64_MAX);
    if (is_at_end) {
        has_all_ranks = false;
        PMPI_Comm_free(&channel);
    }
    return true;
}
