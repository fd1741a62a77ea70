/* The dependencies of tests/traces/misread, against the right results in its CASES.tsv. */
#include "support/support.h"

#include <math.h>

SUITE(dependencies);

static void expect_length(const char *trace, const char *change, double milliseconds)
{
    double predicted = 1000 * strtod(output_of("ranklane diagnose " MISREAD
                                               "%s --what-if '%s' --json | jq .elapsed",
                                               trace, change),
                                     NULL);
    cr_assert_float_eq(predicted, milliseconds, 0.002 * milliseconds, "%s takes %g ms", trace,
                       predicted);
}

#define BLAMED ".findings | map(.ranks)"
#define PERCENT_GAINED "100 * .findings[0].gain_if_removed / .elapsed | floor"

Test(dependencies, any_thread_may_call_mpi)
{
    expect_json("diagnose " MISREAD "mpi-on-second-thread", "[(" BLAMED "), (" PERCENT_GAINED ")]",
                "[[[2]],66]");
    expect_json("diagnose " MISREAD "thread-waits-for-slow-rank", BLAMED, "[[1]]");
    expect_json("diagnose " MISREAD "requests-cross-threads",
                "[(" BLAMED "), (10 * .waits.late_sender / .elapsed | round)]", "[[[0]],8]");
}

Test(dependencies, an_openmp_barrier_is_not_computing)
{
    expect_json("diagnose " MISREAD "master-in-omp-barrier",
                "[(" BLAMED "), (1000 * .findings[0].gain_if_removed | round)]", "[[[3]],200]");
}

Test(dependencies, a_sparse_alltoallv_is_no_barrier)
{
    expect_length("sparse-alltoallv", "scale:0.33333 rank:1 dur>25ms", 350.2);
    expect_json("diagnose " MISREAD "sparse-alltoallv", BLAMED, "[[1]]");
}

Test(dependencies, a_member_depends_on_whom_it_was_seen_to_wait_for)
{
    expect_json("diagnose " MISREAD "large-ibcast", "[(" BLAMED "), (" PERCENT_GAINED ")]",
                "[[[3]],66]");
    expect_json("diagnose " MISREAD "scan-as-mpich-runs-it", BLAMED, "[[3]]");
}

Test(dependencies, an_eager_message_says_nothing_of_another_pair)
{
    expect_json("diagnose " MISREAD "two-eager-limits", ".findings[0] | [.kind, .ranks]",
                "[\"late_receiver\",[1]]");
}

Test(dependencies, a_null_root_on_an_intercommunicator_takes_no_part)
{
    expect_json("diagnose " MISREAD "intercommunicator", BLAMED, "[[3]]");
    expect_length("intercommunicator", "scale:0.33333 rank:3 dur>25ms", 350.1);
}

Test(dependencies, a_scan_needs_all_lower_ranks)
{
    expect_length("scan", "scale:4 rank:0", 90.01);
}
