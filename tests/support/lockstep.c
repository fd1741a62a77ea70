#include "support/lockstep.h"

int lockstep_even(int rank, int iteration)
{
    (void)rank, (void)iteration;
    return 1000 - ALLREDUCE_US;
}

int lockstep_slow_phase(int rank, int iteration)
{
    return lockstep_even(rank, iteration) +
           (rank == 2 && iteration >= 20 && iteration < 30 ? 1000 : 0);
}

int lockstep_longest(struct lockstep run, int iteration)
{
    int longest = 0;
    for (int rank = 0; rank < run.ranks; rank++)
        longest = MAX(longest, run.work(rank, iteration));
    return longest;
}

const struct trace *lockstep_load(struct lockstep run)
{
    struct buffer text = {0};
    int start = 0;
    for (int k = 0; k < run.iterations; k++) {
        for (int rank = 0; rank < run.ranks; rank++)
            buffer_printf(&text, "set %de-6 S r%d computing\nset %de-6 S r%d PMPI_Allreduce\n",
                          start, rank, start + run.work(rank, k), rank);
        start += lockstep_longest(run, k) + ALLREDUCE_US;
    }
    for (int rank = 0; rank < run.ranks; rank++)
        buffer_printf(&text, "reset %de-6 S r%d\n", start, rank);
    return load_records(run.ranks, keep(text.at, memory_free));
}
