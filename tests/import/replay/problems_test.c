#include "support/screen.h"

SUITE(problems);

#define CASES "$SOURCE/tests/traces/cases/"

static void expect_check(const char *actions, const char *expected)
{
    write_file("a", actions);
    struct result result = run("ranklane check a");
    cr_assert_str_eq(result.out, expected, "%s", result.out);
    cr_assert_eq(result.status, *expected != '\0');
}

Test(problems, a_deadlock_names_its_cycle_and_who_hangs_on_it)
{
    expect_check(
        "0 recv 1 4 8 6\n1 send 2 5 1e6 6\n2 recv 0 6 8 6\n3 recv 0 -444 8 6\n4 recv 5 0 8 6\n5 "
        "init\n",
        "a:1: deadlock: rank 0 waits in recv for rank 1 to send (tag 4); cycle: 0 -> 1 -> 2 -> 0\n"
        "a:2: deadlock: rank 1 waits in send for rank 2 to receive (tag 5); cycle: 1 -> 2 -> 0 -> "
        "1\n"
        "a:3: deadlock: rank 2 waits in recv for rank 0 to send (tag 6); cycle: 2 -> 0 -> 1 -> 2\n"
        "a:4: deadlock: rank 3 waits in recv for rank 0 to send, which is stuck at a:1\n"
        "a:5: deadlock: rank 4 waits in recv for rank 5 to send (tag 0), but rank 5 has "
        "finished\n");
}

Test(problems, probes_that_can_never_succeed_are_a_deadlock_and_no_hang)
{
    expect_check(
        "0 recv 1 0 -1 6\n1 compute 1e7\n1 recv 0 0 -1 6\n",
        "a:1: deadlock: rank 0 waits in recv for rank 1 to send (tag 0); cycle: 0 -> 1 -> 0\n"
        "a:3: deadlock: rank 1 waits in recv for rank 0 to send (tag 0); cycle: 1 -> 0 -> 1\n");
    expect_check(
        "0 recv 1 0 -1 6\n0 send 2 0 8 6\n1 compute 1e7\n1 send 0 0 8 6\n2 recv 0 0 -1 6\n", "");
}

Test(problems, lost_and_oversized_messages)
{
    expect_check("0 send 1 3 100 0\n1 compute 0\n",
                 "a:1: the message from rank 0 to rank 1 (tag 3, 800 B) is never received\n");
    expect_check(
        "0 send 1 3 100 0\n1 recv 0 3 10 0\n",
        "a:2: this receive has room for 80 bytes, but rank 0 sends 800; all are transferred\n");
}

Test(problems, ranks_that_disagree_on_a_collective)
{
    static const char *const cases[][2] = {
        {"0 barrier\n1 barrier\n0 bcast 8\n1 reduce 8 0\n",
         "a:4: ranks disagree on collective number 2: rank 1 calls reduce, but rank 0 calls bcast "
         "at a:3"},
        {"0 bcast 8 0\n1 bcast 8 1\n",
         "rank 1 calls bcast with root 1, but rank 0 calls bcast with root 0 at a:1"},
        {"0 allreduce 8 0\n1 allreduce 9 0\n", "on 9 bytes"},
        {"0 bcast 8\n1 init\n", "a:1: ranks disagree on collective number 1: rank 0 calls bcast, "
                                "but rank 1 has no collective left"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_file("a", cases[i][0]);
        struct result result = run("ranklane check a");
        cr_assert_eq(result.status, 1);
        expect_has(result.out, cases[i][1]);
    }
}

Test(problems, the_viewer_shows_the_run_up_to_a_deadlock_and_marks_it)
{
    write_file("a", "0 compute 1e7\n0 recv 1 0 8 6\n1 compute 39999999\n1 recv 0 0 8 6\n");
    struct screen *screen = screen_open(load_file("a"), 50, 11);
    expect_has(screen_line(screen, 0), "deadlock");
    expect_has(screen_text(screen), "Where the ranks stand");
    press(screen, "Esc");
    expect_papers(screen, 4, "ccccccccccRRRRRRRRRRRRRRRRRRRRRRRRRRRRR@");
    expect_has(screen_line(screen, 6), "✕");
    expect_has(screen_text(screen), "Rank 0 waits in Recv at a:2");
}

static void expect_facts(const char *path, const char *facts)
{
    cr_assert_str_eq(
        output_of(
            "cd / && ranklane info --json %s | grep -E '\"(actions|ranks|links)\"' | tr -dc '0-9,'",
            path),
        facts);
}

Test(problems, the_known_cases)
{
    expect_facts(CASES "replay-list-relative-paths.txt", "7,2,1,");
    expect_has(output_of("ranklane dump -l 1 " CASES "replay-list-relative-paths.txt"),
               "rank-1, MPI_STATE, 0.0, 1.0, 1.0, 0.0, PMPI_Recv");
    expect_facts(CASES "replay-wait-without-arguments.txt", "8,2,1,");
    expect_has(output_of("ranklane info --json " CASES "replay-wait-without-arguments.txt"),
               "\"old_dialect\", \"count\": 2, \"first_line\": 5");
    expect_facts(CASES "replay-head-to-head-deadlock.txt", "8,2,0,");
    struct result result = run("ranklane check " CASES "replay-head-to-head-deadlock.txt");
    cr_assert_eq(result.status, 1);
    expect_has(result.out, ":3: deadlock: rank 0");
    expect_has(result.out, ":4: deadlock: rank 1");
}
