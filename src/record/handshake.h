/* The only messages that the recorder sends: each rank's with rank 0, inside Init and Finalize.
 *
 * Some ranks may run without the recorder, so nothing here needs all of them. Rank 0 only answers
 * ranks that have written to it, and a rank that stays silent is given up after a while. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

struct agreement {
    int64_t job; /* tells this job's files from another's */
    int32_t has_all_ranks;
    char folder[PATH_MAX]; /* empty if nothing is recorded */
};

/* Rank 0 passes the agreement in, and the others get it. False if rank 0 does not answer. */
bool handshake_agree(struct agreement *agreement);

/* At `at` by this rank's clock, rank 0's clock was ahead by an amount between the two bounds. */
struct clock_comparison {
    int64_t clock; /* the same on ranks that should read one clock */
    int64_t at, least, most;
};

/* Once after the agreement, and once before MPI ends. The caller sets the comparison's `clock`.
 * `earliest` comes in as a time of this rank, and becomes the earliest of all, by rank 0's clock.
 * False if there is no result. */
bool handshake_compare_clocks(bool is_at_end, struct clock_comparison *comparison,
                              int64_t *earliest);
