/* The figures and bad inputs of tests/traces/misread, against the right results in its CASES.tsv.
 */
#include "support/support.h"

SUITE(misread);

static char *columns_of(const char *trace, const char *table, const char *columns)
{
    return output_of("ranklane export " MISREAD "%s --table %s -o - | tail -n +2 | tr -d '\\r' | "
                     "cut -d, -f%s | sort -u | tr '\\n' ' '",
                     trace, table, columns);
}

Test(misread, two_functions_of_one_name_stay_apart)
{
    expect_json("diagnose " MISREAD "same-name",
                ".findings[0] | [.ranks, (.site | test(\"solid.c:200\"))]", "[[3],true]");
    expect_json("stats --filter site:solid " MISREAD "same-name", "map(.calls)", "[40,40]");
}

Test(misread, a_function_of_the_program_may_start_with_mpi)
{
    expect_json("diagnose " MISREAD "own-function-named-mpi", ".findings | map(.ranks)", "[[3]]");
}

Test(misread, recursion_counts_once)
{
    expect_json("stats " MISREAD "recursion", "map([.calls, .total])", "[[5,0.001]]");
    expect_json("stats --by rank " MISREAD "recursion", "map(.total)", "[0.001]");
}

Test(misread, equal_ranks_with_threads_have_no_spread)
{
    expect_json("stats " MISREAD "spread-with-threads",
                "map([.spread, .rank_min == .rank_max]) | unique", "[[1,true]]");
}

Test(misread, a_function_inside_a_call_is_time_in_mpi)
{
    expect_has(output_of("ranklane render " MISREAD "io-inside-a-call"), "rank-0  90% in MPI");
}

Test(misread, two_meters_are_two_variables)
{
    cr_assert_str_eq(columns_of("two-power-meters", "variables", "3,7"),
                     "power (W) on GPU 0,100 power (W) on GPU 1,300 ");
}

Test(misread, a_put_ends_when_it_has_landed)
{
    cr_assert_str_eq(columns_of("remote-completion", "links", "8"), "0.009000000 ");
}

Test(misread, a_calling_context_is_a_whole_path)
{
    expect_json("stats --by path " MISREAD "calling-contexts",
                "map(select(.operation | test(\"Recv|work\")) | [.path, .most_on])",
                "[[\"main;solve;work\",\"rank-1\"],[\"main;solve;MPI_Recv\",\"rank-0\"]]");
}

Test(misread, times_long_after_zero_keep_their_digits)
{
    char *table = output_of("ranklane stats --by iteration " MISREAD "late-clock");
    expect_has(table, "336815.0011 s  336815.0022 s");
    expect_has(table, "336815.0099 s");
}

Test(misread, wrapped_times_are_left_out)
{
    expect_json("info " MISREAD "wrapped-time", "(.end - .start) * 1e6 | round", "20");
    expect_has(run("ranklane check " MISREAD "wrapped-time").out, "wrapped round");
}

Test(misread, unknown_records_are_reported)
{
    expect_json("info " MISREAD "unknown-record", ".warnings | map(.kind)", "[\"unknown_record\"]");
}

Test(misread, messages_between_gaps_are_not_paired_by_order)
{
    expect_json("info " MISREAD "gaps-on-both-sides", "[.links, .unmatched]", "[0,6]");
    expect_lacks(run("ranklane check " MISREAD "gaps-on-both-sides").out, "skew");
}

Test(misread, a_receive_that_a_test_ended_does_not_shift_the_others)
{
    cr_assert_str_eq(columns_of("receive-ended-by-test.paje", "links", "11,13"),
                     "1600,1 2400,1 800,1 ");
}

Test(misread, other_formats_are_refused_by_name)
{
    struct result tau = run("ranklane info " MISREAD "tau-own-format");
    struct result otf = run("ranklane info " MISREAD "otf-1");
    cr_assert(tau.status == 1 && otf.status == 1);
    expect_has(tau.err, "TAU_TRACE_FORMAT=otf2");
    expect_has(otf.err, "OTF 1");
}
