/* The repeating structure of runs whose loop is known. */
#include "support/calls.h"

SUITE(iterations);

/* Each rank sets up until 3 s, and runs the step every 10 s. A step is a list of NAME@OFFSET. */
static const struct trace *load_loop(int iterations, const char *(*step)(int iteration))
{
    struct buffer script = {0};
    for (int rank = 0; rank < 2; rank++) {
        buffer_printf(&script, "%sBcast@2-3 ", rank > 0 ? "; " : "");
        for (int i = 0; i < iterations; i++) {
            char *rest = format("%s", step(i));
            for (char *call; (call = strtok_r(rest, " ", &rest));) {
                long at = 3 + 10L * i + strtol(strchr(call, '@') + 1, NULL, 10);
                buffer_printf(&script, "%.*s@%ld-%ld ", (int)strcspn(call, "@"), call, at, at + 1);
            }
        }
        buffer_printf(&script, "Gather@%d-%d", 10 * iterations + 4, 10 * iterations + 5);
    }
    return load_calls(keep(script.at, memory_free));
}

static uint32_t count_of(const struct trace *trace)
{
    return waits_of(trace)->facts->iterations.count;
}

static const char *plain_step(int iteration)
{
    (void)iteration;
    return "Allreduce@9";
}

static const char *step_with_twins(int iteration)
{
    (void)iteration;
    return "Allreduce@7 Allreduce@8 Barrier@9";
}

static const char *step_with_a_check(int iteration)
{
    return iteration % 5 == 1 ? "Allreduce@5 Alltoall@9" : "Alltoall@9";
}

Test(iterations, set_up_and_tear_down_stay_apart)
{
    cr_assert_eq(count_of(load_loop(4, plain_step)), 4);
    cr_assert_str_eq(output_of("ranklane stats --by iteration --json trace.paje | jq -cj "
                               "'map([.iteration, .start, .end, .duration])'"),
                     "[[0,3,13,10],[1,13,23,10],[2,23,33,10],[3,33,43,10]]");
}

Test(iterations, a_call_that_repeats_within_a_step_does_not_split_it)
{
    cr_assert_eq(count_of(load_loop(9, step_with_twins)), 9);
}

Test(iterations, a_call_in_some_steps_does_not_hide_the_loop)
{
    cr_assert_eq(count_of(load_loop(17, step_with_a_check)), 17);
}

Test(iterations, a_filter_picks_them)
{
    load_loop(5, plain_step);
    cr_assert_str_eq(output_of("ranklane export trace.paje --filter 'rank:0 iter:1-2 allreduce' "
                               "--table states -o - | tail -n +2 | cut -d, -f5"),
                     "22.000000000\n32.000000000\n");
}

Test(iterations, a_run_without_a_loop_says_so)
{
    cr_assert_eq(count_of(load_calls("Bcast@1-2 Barrier@5-6; Bcast@1-2 Barrier@3-6")), 0);
    struct result result = run("ranklane stats --by iteration trace.paje");
    expect_has(format("%s%s", result.out, result.err), "iterations");
    expect_has(output_of("ranklane diagnose trace.paje"), "No iterations were found");
}

/* Rank 1 comes 3 s later than rank 0 to the second barrier, and rank 0 is 1 s later to the others.
 */
Test(iterations, each_has_its_waiting_and_its_slowest_rank)
{
    load_calls("Barrier@3-4 Barrier@6-10 Barrier@13-14 Barrier@17-18; Barrier@2-4 Barrier@9-10 "
               "Barrier@12-14 Barrier@16-18");
    cr_assert_str_eq(output_of("ranklane stats --by iteration --json trace.paje | jq -cj "
                               "'map([.waiting, .slowest_rank])'"),
                     "[[1,0],[3,1],[1,0],[1,0]]");
}

/* Three exchanges follow 1, 1 and 4 s of computing. Only the barrier shows where a step ends. */
static const char *step_with_levels(int iteration)
{
    (void)iteration;
    return "Alltoall@1 Alltoall@3 Alltoall@8 Barrier@9";
}

Test(iterations, an_inner_loop_of_uneven_parts_is_not_the_iteration)
{
    cr_assert_eq(count_of(load_loop(8, step_with_levels)), 8);
}

static const char *step_with_a_frequent_check(int iteration)
{
    return iteration % 4 == 1 ? "Allreduce@5 Alltoall@9" : "Alltoall@9";
}

/* It may as well be four steps of four stages, after one in the set-up. */
Test(iterations, a_loop_that_can_be_read_in_two_ways_is_left_to_the_user)
{
    cr_assert_eq(count_of(load_loop(17, step_with_a_frequent_check)), 0);
    expect_json("diagnose trace.paje --step op:alltoall", ".iterations", "17");
    expect_json("stats --by iteration trace.paje --step op:allreduce", "map(.duration)[:3]",
                "[40,40,40]");
    cr_assert_eq(run("ranklane diagnose trace.paje --step op:scan").status, 2);
    cr_assert_eq(run("ranklane diagnose trace.paje --step rank:1").status, 2);
}

Test(iterations, a_function_can_mark_them)
{
    expect_json("diagnose $SOURCE/data/solver --step op:multiply", ".iterations", "6");
}
