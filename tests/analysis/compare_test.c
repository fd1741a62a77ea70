/* Reports on two runs, against arithmetic and against runs of smpirun with and without a fault. */
#include "support/lockstep.h"

SUITE(compare);

static char *ask(const char *arguments, const char *question)
{
    return output_of("set -o pipefail; ranklane compare --json %s | jq -cj '%s'", arguments,
                     question);
}

static void save(const char *name, struct lockstep steps)
{
    lockstep_load(steps);
    output_of("mv trace.paje %s", name);
}

/* 100 iterations of 1 ms, and in ten of them rank 2 computes for 1 ms more. */
static void save_sick_and_well(void)
{
    save("sick", (struct lockstep){4, 100, lockstep_slow_phase});
    save("well", (struct lockstep){4, 100, lockstep_even});
}

Test(compare, the_sentence_says_how_much_where_and_who)
{
    save_sick_and_well();
    const char *sentence =
        "well is 9.1% faster than sick (100.0 ms against 110.0 ms): rank 2 computes for 10.00 ms "
        "less, and the average rank spends 7.500 ms less in Allreduce and 2.500 ms less in "
        "computing, mostly in iterations 20-29. The slow phase of rank 2 is gone. The excess of "
        "transfer time stays.";
    cr_assert_str_eq(ask("sick well", ".text"), sentence);
    cr_assert_str_eq(split_lines(output_of("ranklane compare sick well")).at[0], sentence);
    expect_has(ask("well sick", ".text"), "sick is 10% slower than well");
    cr_assert_str_eq(ask("well sick", ".findings | map([.fate, .kind, .ranks])"),
                     "[[\"new\",\"slow_phase\",[2]],[\"stays\",\"transfer\",[]]]");
    cr_assert_str_eq(ask("sick sick", ".findings | map(.fate) | unique"), "[\"stays\"]");
}

Test(compare, the_json_has_both_values)
{
    save_sick_and_well();
    cr_assert_str_eq(ask("sick well", ".elapsed"), "[0.11,0.1]");
    cr_assert_str_eq(
        ask("sick well", ".by_op[0]"),
        "{\"operation\":\"PMPI_Allreduce\",\"calls\":[400,400],\"total\":[0.07,0.04]}");
    cr_assert_str_eq(ask("sick well", ".by_rank[1:3]"),
                     "[{\"rank\":1,\"computing\":[0.09,0.09],\"waiting\":[0.01,0]},{\"rank\":2,"
                     "\"computing\":[0.1,0.09],\"waiting\":[0,0]}]");
    cr_assert_str_eq(ask("sick well --filter iter:20-24", ".elapsed"), "[0.01,0.005]");
}

Test(compare, other_numbers_of_ranks_give_a_speed_up_and_efficiencies)
{
    save("two", (struct lockstep){2, 30, lockstep_even});
    save("four", (struct lockstep){4, 20, lockstep_even});
    expect_has(ask("two four", ".text"),
               "Going from 2 to 4 ranks gives a speed-up of 1.5. That is an efficiency of 75%");
    expect_has(ask("two four", ".text"),
               "over 20 iterations of 1.000 ms in place of 30 of 1.000 ms");
    cr_assert_str_eq(
        ask("two four",
            "[.speedup, .scaling_efficiency, .efficiency.parallel, .by_rank[3].computing]"),
        "[1.5,0.75,[0.9,0.9],[null,0.018]]");
}

Test(compare, operations_meet_whatever_their_spelling_and_gaps_are_computing)
{
    load_records(1, "set 0 S r0 computing\nset 1 S r0 PMPI_Allreduce\nreset 3 S r0\n");
    output_of("mv trace.paje a");
    load_records(1, "push 0 S r0 solve\npush 2 S r0 \"MPI_Allreduce()\"\npop 5 S r0\npop 6 S r0\n");
    cr_assert_str_eq(ask("a trace.paje", ".by_op | map([.operation, .total])"),
                     "[[\"computing\",[1,3]],[\"PMPI_Allreduce\",[2,3]]]");
    output_of("sed 's/^pop 6/pop 8/' trace.paje > b");
    cr_assert_str_eq(ask("trace.paje b", ".by_op[0] | [.operation, .total]"), "[\"solve\",[3,5]]");
}

static void expect_no_difference(const char *traces)
{
    lines files = split_lines(traces);
    cr_assert_gt(files.count, 3);
    ARRAY_EACH (file, files) {
        output_of("ranklane export %s -o e.paje --force && ranklane export %s -o e.otf2 --force",
                  *file, *file);
        const char *others[] = {*file, "e.paje", "e.otf2"};
        for (size_t i = 0; i < COUNT_OF(others); i++) {
            char *both = format("%s %s", *file, others[i]);
            expect_has(ask(both, ".text"), "differ nowhere");
            cr_assert_str_eq(ask(both, "[.by_op[].calls | select(.[0] != .[1])] + [.findings[] | "
                                       "select(.fate != \"stays\")]"),
                             "[]", "%s", both);
        }
    }
}

Test(compare, a_trace_differs_nowhere_from_itself_or_its_exports)
{
    expect_no_difference(output_of("ls -d $SOURCE/data/{*.paje,solver,replay}"));
}

Test(compare, nor_does_a_public_archive)
{
    expect_no_difference(output_of("ls -d %s/public/*/", corpus("otf2")));
}

/* The ranks' lives come from pj_dump. */
Test(compare, the_changes_by_operation_add_up_to_that_of_all_time)
{
    const char *lives = "pj_dump -l 9 $SOURCE/data/%s.paje | awk -F', ' '$1 == \"Container\" && $7 "
                        "~ /^rank/ {sum += $5 - $4} END {printf \"%%.9f\", sum}'";
    double change =
        strtod(output_of(lives, "master"), NULL) - strtod(output_of(lives, "two-faults"), NULL);
    cr_assert_float_eq(
        strtod(ask("$SOURCE/data/{two-faults,master}.paje", "[.by_op[].total | .[1] - .[0]] | add"),
               NULL),
        change, 1e-6);
}

Test(compare, the_sentence_names_the_fault_of_each_sick_program)
{
    static const char *const cases[][3] = {
        {"16 cluster.xml cg laterecv", "16 cluster.xml cg none",
         "The late receiving of rank 5 is gone."},
        {"16 cluster.xml cg slow", "16 cluster.xml cg none",
         "): rank 9 computes for 96.00 ms less"},
        {"16 cluster.xml cg moving", "16 cluster.xml cg none", "The moving imbalance is gone."},
        {"16 cluster.xml cg row", "16 cluster.xml cg none", "): ranks 8-15 compute for"},
        {"16 cluster.xml cg two", "16 cluster.xml cg none", "): ranks 2,13 compute for"},
        {"16 cluster.xml cg phase 64", "16 cluster.xml cg none 64",
         "mostly in iterations 32-39. The slow phase of rank 3 is gone."},
        {"16 cluster.xml cg spike 64", "16 cluster.xml cg none 64",
         "mostly in iteration 42. The stall of rank 12 is gone."},
        {"16 cluster.xml lu 10", "16 cluster.xml lu -1", "): rank 10 computes for"},
        {"12 cluster.xml master a 2 5", "12 cluster.xml master a 0.1 5", "): rank 0 computes for"},
        {"16 slow-link.xml small ring", "16 cluster.xml small ring",
         "The slow link of rank 6 is gone."},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        output_of("record=%s/record; $record sick %s && $record fixed %s", corpus("faults"),
                  cases[i][0], cases[i][1]);
        expect_has(ask("sick fixed", ".text"), cases[i][2]);
    }
}

Test(compare, fail_above_is_a_check_that_a_cut_trace_cannot_pass)
{
    save_sick_and_well();
    cr_assert_eq(run("ranklane compare well sick --fail-above 9.9%%").status, 1);
    cr_assert_eq(run("ranklane compare well sick --fail-above 10.1%%").status, 0);
    cr_assert_eq(run("ranklane compare sick well --fail-above 0").status, 0);
    cr_assert_eq(run("ranklane compare well sick --fail-above 0.05").status, 2,
                 "it could mean 5%%");
    write_file("empty", paje_header);
    cr_assert_eq(run("ranklane compare well empty --fail-above 5%%").status, 1);
    struct result cut = run("head -c 9001 sick | ranklane compare well - --fail-above 5%%");
    cr_assert_eq(cut.status, 1);
    expect_has(cut.out,
               "Cannot tell which run is faster, because in the second the trace is cut off");
}

Test(compare, a_window_or_a_subset_says_nothing_of_speed)
{
    save_sick_and_well();
    output_of("ranklane export sick --rank 0-1 --to 50ms -o part.paje");
    const char *ways[] = {"well sick --to 50ms", "well part.paje"};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        cr_assert_eq(run("ranklane compare %s --fail-above 5%%", ways[i]).status, 1);
        expect_has(ask(ways[i], ".text"), "Cannot tell which run is faster");
        expect_lacks(ask(ways[i], ".text"), "speed-up");
    }
    cr_assert_eq(run("ranklane compare well sick --filter iter:0-9 --fail-above 0").status, 0);
}

static int stall_of_4_ms(int rank, int iteration)
{
    return lockstep_even(rank, iteration) + (rank == 1 && iteration == 50 ? 4000 : 0);
}

static int stall_of_2_4_ms(int rank, int iteration)
{
    return lockstep_even(rank, iteration) + (rank == 1 && iteration == 50 ? 2400 : 0);
}

/* The second is too small to be a finding by itself. Shared out, a quarter of each is left. */
Test(compare, a_fault_that_only_shrinks_is_not_gone)
{
    save("a", (struct lockstep){4, 100, stall_of_4_ms});
    save("b", (struct lockstep){4, 100, stall_of_2_4_ms});
    expect_json("diagnose b", "[.findings[].ranks[]]", "[]");
    cr_assert_str_eq(
        ask("a b", ".findings | map(select(.ranks != []) | [.fate, (.gain[] * 1e4 | round)])"),
        "[[\"stays\",30,18]]");
}

/* Both get a Barrier after their loop, and the second then computes for 30 ms. */
Test(compare, a_loss_that_a_gain_hides_is_told)
{
    save_sick_and_well();
    output_of("for r in 0 1 2 3; do echo set 0.11 S r$r PMPI_Barrier; echo reset 0.111 S r$r; done "
              ">>sick; "
              "for r in 0 1 2 3; do echo set 0.1 S r$r PMPI_Barrier; echo set 0.101 S r$r "
              "computing; echo reset 0.131 S r$r; done >>well");
    expect_has(ask("sick well", ".text"),
               "But while the loop takes 10.00 ms less, the tear-down takes 30.00 ms more.");
}

Test(compare, errors_name_the_trace_and_one_may_be_piped)
{
    save_sick_and_well();
    write_file("bad.paje", "no trace\n");
    expect_has(run("ranklane compare bad.paje well").err, "the first trace: bad.paje");
    expect_has(run("ranklane compare well missing.paje").err, "the second trace: missing.paje");
    cr_assert_str_eq(output_of("gzip <sick | ranklane compare - well --json | jq -cj .elapsed"),
                     "[0.11,0.1]");
    cr_assert_str_eq(
        output_of("cat sick | ranklane compare - --what-if balance --json | jq .elapsed"),
        output_of("ranklane compare sick --what-if balance --json | jq .elapsed"));
    const char *misuses[] = {"- -",
                             "well",
                             "well sick well --fail-above 5%",
                             "well --try",
                             "well sick -o a.csv",
                             "well --try smpi/gather"};
    for (size_t i = 0; i < COUNT_OF(misuses); i++)
        cr_assert_eq(run("ranklane compare %s", misuses[i]).status, 2, "%s", misuses[i]);
}

Test(compare, one_trace_is_set_against_its_prediction)
{
    save_sick_and_well();
    cr_assert_str_eq(ask("sick --what-if 'scale:0 iter:0-9'", ".elapsed"), "[0.11,0.101]");
    expect_has(output_of("ranklane compare sick --what-if balance"), "predicted for balance");
    expect_has(ask("well sick --what-if balance", ".text"), "The prediction for sick is ");
}

#define PLATFORM "--platform $SOURCE/data/replay/platform.xml"

Test(compare, trying_algorithms_gives_the_times_of_separate_replays)
{
    output_of("for r in {0..7}; do echo $r compute ${r}e6; echo $r bcast 1000000 0 6; echo $r "
              "allreduce 500000 0 6; done >a");
    lines runs =
        split_lines(ask("a --try " PLATFORM, ".runs[] | \"\\(.setting) \\(.elapsed)\\n\""));
    cr_assert_eq(runs.count, 8);
    double last = 0;
    ARRAY_EACH (line, runs) {
        char *setting = strsep(line, " ");
        cr_assert_str_eq(
            output_of("ranklane info --json a --cfg %s " PLATFORM " | jq -j .end", setting), *line,
            "%s", setting);
        cr_assert_geq(strtod(*line, NULL), last);
        last = strtod(*line, NULL);
    }
    const char *ways[] = {"a --try smpi/bcast", "--try=smpi/bcast a",
                          "--try bcast a --cfg smpi/bcast:flattree"};
    for (size_t i = 0; i < COUNT_OF(ways); i++)
        cr_assert_str_eq(ask(ways[i], ".runs | map(.setting[11:]) | sort | join(\" \")"),
                         "binomial_tree default flattree scatter_rdb_allgather");
}

Test(compare, a_platform_beside_a_replay_is_offered)
{
    output_of("cp -r $SOURCE/data/replay 'my run'");
    expect_has(run("ranklane stats 'my run'").err,
               "--platform 'my run/platform.xml' --hostfile 'my run/hostfile'");
    cr_assert_str_empty(
        run("cd my*; ranklane stats replay.txt --platform platform.xml --hostfile hostfile").err);
}

Test(compare, a_pair_is_one_figure_on_one_scale)
{
    save_sick_and_well();
    output_of("ranklane compare sick well -o out.svg");
    const char *end = "xmllint --xpath 'number(//*[@id=\"lanes%s\"]/*[last()]/@x + "
                      "//*[@id=\"lanes%s\"]/*[last()]/@width - //*[@id=\"lanes\"]/*/@x)' out.svg";
    cr_assert_float_eq(strtod(output_of(end, "-2", "-2"), NULL) /
                           strtod(output_of(end, "", ""), NULL),
                       100.0 / 110, 0.01);
    expect_has(read_file("out.svg"), "well: 4 ranks in 100.0 ms");
    cr_assert_str_empty(output_of("grep -o ' id=\"[^\"]*' out.svg | sort | uniq -d"));
    cr_assert_eq(run("cp well well.svg; ranklane compare sick well.svg -o well.svg --force").status,
                 1);
}
