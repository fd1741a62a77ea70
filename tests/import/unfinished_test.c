/* A run that did not end is known as such to every command, and stays so in every export. */
#include "support/support.h"

SUITE(unfinished);

static void expect_not_complete(const char *trace, const char *whole)
{
    expect_json(format("info %s", trace), ".complete", "false");
    expect_json(format("diagnose %s", trace), ".health != \"healthy\"", "true");
    cr_assert_eq(run("ranklane check %s", trace).status, 1, "%s", trace);
    struct result gate = run("ranklane compare %s %s --fail-above 1000%%", whole, trace);
    cr_assert_eq(gate.status, 1, "%s", trace);
    expect_lacks(gate.out, "% faster");
}

static void expect_unfinished(const char *trace, const char *whole)
{
    expect_json(format("info %s", whole), ".complete", "true");
    expect_not_complete(trace, whole);
    const char *exports[] = {"again.paje", "again.otf2", "again.lanes"};
    for (size_t i = 0; i < COUNT_OF(exports); i++) {
        output_of("ranklane export %s -o %s --force", trace, exports[i]);
        expect_not_complete(exports[i], whole);
    }
}

Test(unfinished, a_paje_file_cut_at_or_in_a_line)
{
    output_of(
        "cp $SOURCE/data/straggler.paje whole; head -n 571 whole >at; head -c 20000 whole >in");
    expect_unfinished("at", "whole");
    expect_unfinished("in", "whole");
}

Test(unfinished, a_replay_without_finalize)
{
    write_file("whole", "0 init\n0 compute 2e9\n0 finalize\n");
    write_file("cut", "0 init\n0 compute 1e9\n");
    expect_unfinished("cut", "whole");
    expect_has(run("ranklane check cut").out, "cut:2: rank-0 never reaches Finalize");
}

Test(unfinished, a_deadlock)
{
    expect_unfinished(MISREAD "deadlock.paje", MISREAD "no-deadlock.paje");
    write_file("whole", "0 send 1 0 1 6\n1 recv 0 0 1 6\n");
    write_file("stuck", "0 recv 1 0 1 6\n1 recv 0 0 1 6\n");
    expect_unfinished("stuck", "whole");
}

Test(unfinished, event_files_that_are_shorter_than_their_definitions_state)
{
    output_of("ranklane export $SOURCE/data/solver -o long.otf2 && mkdir part && "
              "ranklane export $SOURCE/data/solver --to 10ms -o part/long.otf2 && "
              "cp -r long.otf2 long.def part/");
    expect_unfinished("part/long.otf2", "long.otf2");
}

Test(unfinished, event_files_without_an_anchor)
{
    struct result result = run("cp -r $SOURCE/data/solver run; rm run/traces.*; ranklane info run");
    cr_assert_eq(result.status, 1);
    expect_has(result.err, "probably died");
}

Test(unfinished, a_window_past_both_ends_passes_no_gate)
{
    const char *runs = "$SOURCE/data/straggler-fixed.paje $SOURCE/data/straggler.paje";
    struct result gate = run("ranklane compare %s --from 5 --fail-above 1%%", runs);
    cr_assert_eq(gate.status, 1);
    expect_has(gate.err, "the window holds nothing");
    cr_assert_eq(run("ranklane compare %s --to 5 --fail-above 1%%", runs).status, 1);
}
