/* What the files that find waits share. */
#pragma once

#include "analysis/waits.h"

struct wait_finder {
    struct waits *waits;
    const struct trace *trace;
    const struct mpi_facts *facts;
    struct progress progress;
    uint64_t steps, expected_steps;
    bool stopped;
};

/* Call for each link, member or wait. False once the work was stopped. */
static inline bool wait_finder_step(struct wait_finder *finder)
{
    enum { STEPS_PER_REPORT = 16384 }; /* about a millisecond */
    if (++finder->steps % STEPS_PER_REPORT == 0 && !finder->stopped) {
        double done = (double)finder->steps / (double)MAX(finder->steps, finder->expected_steps);
        finder->stopped = !progress_report(
            finder->progress, (struct progress_update){.work = "Finding waits", .fraction = done});
    }
    return !finder->stopped;
}

/* Notes that the call waited from its start until the peer came, or to its end. Waits may come in
 * any order. False if the peer came before the call. */
bool wait_finder_add(struct wait_finder *finder, struct wait wait, time_ns peer_came);

/* In the order in which they must run. */
void find_computing(struct wait_finder *finder);
void find_message_waits(struct wait_finder *finder);
void find_collective_waits(struct wait_finder *finder);
void find_causes(struct wait_finder *finder);
