/* Whom `diagnose` and `stats` blame, on traces whose answer is known beforehand. */
#include "support/paje.h"

SUITE(diagnosis);

#define KNOWN "$SOURCE/tests/traces/cases/wait-states-known-answer.paje"

static void expect_answer(const char *arguments, const char *question, const char *answer)
{
    char *got = output_of("ranklane diagnose --json %s | jq -cj '%s'", arguments, question);
    cr_assert_str_eq(got, answer, "%s: %s is %s, not %s", arguments, question, got, answer);
}

/* The figures are those that CASES.tsv lists. */
Test(diagnosis, the_known_answer)
{
    expect_answer(KNOWN, ".elapsed", "10");
    expect_answer(KNOWN, ".waits | [.late_sender, .late_receiver, .collective]", "[2,2,4]");
    expect_answer(KNOWN, ".efficiency | [.load_balance, .communication, .parallel]",
                  "[0.625,0.8,0.5]");
    expect_answer(KNOWN, ".critical_path", "{\"length\":10,\"by_rank\":{\"2\":10}}");
    expect_answer("$SOURCE/data/two-faults.paje",
                  ".findings | map(.gain) | [length, . == (sort | reverse)]", "[2,true]");
    expect_answer(KNOWN, "[.findings[].ranks[]] | unique", "[2]");
    cr_assert_str_eq(output_of("ranklane stats --by rank --json " KNOWN
                               " | jq -cj 'map([.computing, .waiting])'"),
                     "[[3,5],[4,3],[8,0]]");
    cr_assert_str_eq(output_of("ranklane stats --by pair --json " KNOWN
                               " | jq -cj 'map([.src_rank, .dst_rank, .messages, .waiting])'"),
                     "[[1,0,1,2],[1,2,1,2]]");
}

/* Rank 0 waits from 1 to 3 s for a sender, and from 6 to 9 s at the collective. */
Test(diagnosis, waits_follow_the_selection)
{
    const char *waits = ".waits | [.late_sender, .late_receiver, .collective]";
    expect_answer(KNOWN " --rank 0", waits, "[2,0,3]");
    expect_answer(KNOWN " --rank 0 --from 2 --to 7", waits, "[1,0,1]");
    expect_answer(KNOWN " --op recv", waits, "[2,0,0]");
}

/* Returns the rank that the program says it slowed, if any. */
static const char *record(const char *pattern, int ranks, int seed)
{
    lines said = split_lines(output_of("rm -rf out; STEPS='run ti' $SOURCE/scripts/make-trace %s "
                                       "%d 6 out %d | sed -n 's/^straggler: rank //p'",
                                       pattern, ranks, seed));
    return said.count > 0 ? said.at[0] : "";
}

static void expect_of_both_traces(const char *question, const char *answer)
{
    expect_answer("out/run.paje", question, answer);
    expect_answer("out/replay.txt --platform out/platform.xml --hostfile out/hostfile", question,
                  answer);
}

#define BLAMED ".findings | map(.rank | values) | unique"

Test(diagnosis, the_straggler_is_blamed_and_nobody_else)
{
    static const int sizes[] = {4, 9, 16, 64};
    for (int seed = 1; seed <= 20; seed++) {
        for (size_t i = 0; i < COUNT_OF(sizes); i++) {
            const char *slow = record("straggler", sizes[i], seed);
            expect_of_both_traces("[.findings[0].kind, (" BLAMED ")]",
                                  format("[\"imbalance\",[%s]]", slow));
        }
    }
}

Test(diagnosis, a_balanced_halo_blames_nobody)
{
    for (int seed = 1; seed <= 20; seed++) {
        record("halo", 4 << seed % 5, seed);
        expect_of_both_traces(BLAMED, "[]");
    }
}

Test(diagnosis, a_serialised_halo_is_a_chain_of_late_receivers_with_or_without_a_slow_rank)
{
    const char *question =
        "[any(.findings[]; .kind == \"late_receiver\" and (.text | test(\"chain\"))), (" BLAMED
        ")]";
    for (int seed = 1; seed <= 6; seed++) {
        record("serial", 8 << seed % 3, seed);
        expect_of_both_traces(question, "[true,[]]");
        const char *slow = record("two-faults", 8 << seed % 3, seed);
        expect_of_both_traces(question, format("[true,[%s]]", slow));
    }
}

/* Rank 1 starts its second of work when rank 0's has ended and a message has crossed: on an
 * instant network that is 2 s in all, of which each works for half. */
Test(diagnosis, a_replay_splits_communication_into_serialisation_and_transfer)
{
    write_file("a",
               "0 compute 1e9\n0 send 1 0 1000000000 6\n1 recv 0 0 1000000000 6\n1 compute 1e9\n");
    expect_answer("a",
                  "[.elapsed > 2.8, (.elapsed_on_instant_network - 2, .efficiency.serialisation - "
                  "0.5 | fabs < 1e-6)]",
                  "[true,true,true]");
    expect_answer("a", ".efficiency.transfer - 2 / .elapsed | fabs < 1e-6", "true");
}

Test(diagnosis, a_waitall_counts_its_latest_sender_only)
{
    load_records(
        3, "push 1 S r0 PMPI_Waitall\npush 3 S r1 PMPI_Send\nsend 3 L 0 m r1 a 0\npop 3 S r1\n"
           "push 8 S r2 PMPI_Send\nsend 8 L 0 m r2 b 0\npop 8 S r2\n"
           "recv 9 L 0 m r0 a\nrecv 9 L 0 m r0 b\npop 9 S r0\n");
    expect_answer("trace.paje", ".waits.late_sender", "7");
}

Test(diagnosis, the_others_wait_for_a_broadcasts_root_and_the_root_for_a_reduction)
{
    write_file("bcast", "0 compute 1e9\n0 bcast 1 1 6\n1 compute 3e9\n1 bcast 1 1 6\n2 compute "
                        "5e9\n2 bcast 1 1 6\n");
    expect_answer("bcast", ".waits.collective", "2");
    write_file("reduce", "0 compute 1e9\n0 reduce 1 0 1 6\n1 compute 3e9\n1 reduce 1 0 1 6\n2 "
                         "compute 7e9\n2 reduce 1 0 1 6\n");
    expect_answer("reduce", ".waits.collective", "4");
}

/* Each receives, from 1 to 2 s, what the other sends at 3 s. */
Test(diagnosis, clock_skew_and_unmatched_halves_give_neither_negative_waits_nor_a_loop)
{
    load_records(2, "push 1 S r0 PMPI_Recv\nrecv 2 L 0 m r0 a\npop 2 S r0\n"
                    "push 1 S r1 PMPI_Recv\nrecv 2 L 0 m r1 b\nrecv 2 L 0 m r1 lost\npop 2 S r1\n"
                    "push 3 S r0 PMPI_Send\nsend 3 L 0 m r0 b 0\npop 4 S r0\n"
                    "push 3 S r1 PMPI_Send\nsend 3 L 0 m r1 a 0\npop 4 S r1\n");
    expect_answer("trace.paje", "[.waits[], .critical_path.length]", "[2,0,0,4]");
    char *said = output_of("ranklane diagnose trace.paje");
    expect_has(said, "clock");
    expect_has(output_of("ranklane render trace.paje --keys 'w w w w W'"), "Root cause");
}

Test(diagnosis, a_trace_without_calls_has_a_profile_and_says_why_it_has_no_findings)
{
    load_records(2, "set 0 S r0 work\nreset 2 S r0\n");
    expect_answer("trace.paje",
                  "[.findings, .efficiency.parallel, (.verdict | test(\"no MPI calls\"))]",
                  "[[],null,true]");
    expect_has(output_of("ranklane stats --csv trace.paje"), "work,MPI_STATE,1,2.000000000,");
    cr_assert_str_eq(output_of("ranklane stats --by rank --json trace.paje | jq -j .[0].computing"),
                     "null");
}

Test(diagnosis, every_public_trace_has_sound_figures)
{
    lines files =
        split_lines(output_of("cd %s && tail -n +2 SOURCES.tsv | cut -f1", corpus("paje")));
    cr_assert_gt(files.count, 0);
    ARRAY_EACH (file, files) {
        expect_answer(
            format("%s/%s", corpus("paje"), *file),
            "all(.waits[], (.findings[].gain | values); . >= 0) and all(.efficiency[] | values; . "
            ">= 0 and . <= 1)",
            "true");
        output_of("for by in op rank pair; do ranklane stats --by $by --json %s/%s | jq -e 'type "
                  "== \"array\"' || exit; done",
                  corpus("paje"), *file);
    }
}

/* Under the sanitizers this also shows that no sum overflows. */
Test(diagnosis, a_run_may_span_the_whole_range_of_times)
{
    load_records(
        3, "push -3.9e9 S r0 PMPI_Recv\npush -3.9e9 S r2 PMPI_Barrier\npush 3.8e9 S r1 PMPI_Send\n"
           "send 3.8e9 L 0 m r1 k 8\nrecv 3.9e9 L 0 m r0 k\npop 3.9e9 S r0\npop 3.9e9 S r1\npop "
           "3.9e9 S r2\n");
    expect_answer("trace.paje", "[.waits.late_sender, .findings[0].rank]", "[7700000000,1]");
    output_of("ranklane render trace.paje --keys 'w c Tab z Tab Tab b b Tab Enter' && ranklane "
              "stats trace.paje && "
              "ranklane export trace.paje -o a.svg && ranklane export trace.paje -o a.json");
}

/* Writes 12 steps on four ranks, and returns the first finding's ranks and gains. In `step`, $slow
 * is 1 on rank 2, and $next and $before are the neighbours in a ring. */
static char *first_finding_of(const char *step)
{
    return output_of(
        "for r in 0 1 2 3; do slow=$((r == 2)) next=$(((r + 1) %% 4)) before=$(((r + 3) %% 4)); "
        "for i in $(seq 12); do for action in %s; do echo $r $action; done; done; done > a; "
        "ranklane diagnose --json a | jq -cj '[(.findings | length), (.findings[0] | .kind, "
        ".ranks, (.gain, .gain_if_removed | values | round))]'",
        step);
}

/* It takes 3 s where the others take 1 s, and then 2 s as they do. */
Test(diagnosis, a_rank_that_is_slow_in_one_part_of_a_step_gains_all_of_that)
{
    cr_assert_str_eq(
        first_finding_of("\"compute $((1 + 2 * slow))e9\" barrier 'compute 2e9' 'allreduce 1 0 6'"),
        "[1,\"imbalance\",[2],18,24]");
}

/* It takes 3 s in place of 1 s in every third step. */
Test(diagnosis, work_that_recurs_on_one_rank_is_one_finding)
{
    cr_assert_str_eq(first_finding_of("\"compute $((1 + 2 * slow * (i % 3 == 0)))e9\" barrier"),
                     "[1,\"slow_phase\",[2],6,8]");
}

/* Nobody waits through its computing, but its transfer of about 1 s could have run meanwhile. */
Test(diagnosis, a_late_receive_that_only_exposes_its_transfer_is_found)
{
    expect_has(first_finding_of(
                   "\"isend $next 0 1000000000 6\" \"compute $((3 * slow))e9\" \"irecv $before 0 "
                   "1000000000 6\" \"compute $((3 - 3 * slow))e9\" waitall barrier"),
               "[1,\"late_receiver\",[2],10]");
}
