/* What only the whole trace shows: how its waits count, and whether its files are whole. */
#include "support/replay.h"

SUITE(evidence);

static char *check(const char *first, const char *second)
{
    write_file("r0.txt", first);
    write_file("r1.txt", second);
    write_file("index", "r0.txt\nr1.txt\n");
    struct result result = run("ranklane check index");
    cr_assert_str_empty(result.err, "%s", result.err);
    cr_assert_eq(result.status, result.out[0] != '\0');
    return result.out;
}

/* In a ring, a wait for the left neighbour that counts from 1 also names the send to the right. */
Test(evidence, a_ring_is_timed_alike_whichever_way_its_waits_count)
{
    for (int base = 0; base < 2; base++)
        output_of("mkdir %d; for r in {0..3}; do l=$(((r + 3) %% 4)) n=$(((r + 1) %% 4)) b=%d; "
                  "printf \"$r %%s\\n\" init \"compute ${r}e6\" \"irecv $l 5 1e5 6\" \"isend $n 5 "
                  "1e5 6\" "
                  "\"wait $((l + b)) $((r + b)) 5\" 'compute 1e6' \"wait $((r + b)) $((n + b)) 5\" "
                  "finalize; done >%d/a.txt",
                  base, base, base);
    cr_assert_str_eq(output_of("ranklane dump -l 9 0/a.txt"),
                     output_of("ranklane dump -l 9 1/a.txt"));
    cr_assert_eq(run("ranklane check 0/a.txt").status, 0);
    cr_assert_eq(split_lines(run("ranklane check 1/a.txt").out).count, 1);
}

Test(evidence, a_wrong_wait_does_not_make_a_current_trace_an_old_one)
{
    char *problems = check("0 irecv 1 7 8 6\n0 wait 2 1 7\n", "1 isend 0 7 8 6\n1 wait 1 0 7\n");
    expect_has(problems, "r0.txt:2: ");
    expect_lacks(problems, "from 1");
}

Test(evidence, an_isendrecv_without_one_partner_leaves_the_next_one_alone)
{
    write_file("a.txt", "0 isendRecv 8 1 8 -333 6 6\n0 isendRecv 1e6 1 8 -333 6 6\n0 wait -333 0 "
                        "7\n0 sleep 2\n0 wait -333 0 7\n"
                        "1 sleep 1\n1 recv 0 7 8 6\n1 recv 0 7 1e6 6\n");
    expect_end_within("a.txt", 2, ONE_NANOSECOND);
}

Test(evidence, an_empty_last_file_is_still_a_rank)
{
    static const char *const ways[] = {"index", "r0.txt r1.txt", "folder"};
    check("0 compute 1\n", "");
    output_of("mkdir folder; cp r?.txt folder; touch folder/notes.txt");
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        char *problems = run("ranklane check %s", ways[i]).out;
        expect_has(problems, "r1.txt: this action file is empty");
        cr_assert_eq(split_lines(problems).count, 1);
        expect_has(output_of("ranklane info --json %s", ways[i]), "\"ranks\": 2");
    }
}

Test(evidence, a_recording_cut_at_any_byte_is_reported)
{
    const char *first = "0 init\n0 recv 1 12 1000 14\n0 finalize\n";
    const char *second = "1 init\n1 send 0 12 1000 14\n1 compute 1.25e+06\n1 sleep 12\n1 finalize";
    for (int length = (int)strlen("1 init"); length < (int)strlen(second); length++)
        expect_has(check(first, format("%.*s", length, second)), "cut off");
    cr_assert_str_empty(check(first, second));
}

Test(evidence, a_trace_without_finalize_gives_other_signs)
{
    expect_has(check("0 send 1 0 80 0\n0 send 1 0 80 0\n", "1 recv 0 0 80 0\n1 recv 0 0 8"),
               "r1.txt:2: the file is cut off");
    expect_has(check("0 compute 1e9\n", "1 compute 1e"), "r1.txt:1: the file is cut off");
    expect_has(check("0 compute 250000\n", "1 compute 250"), "r1.txt:1: the file may be cut off");
    write_file("a.txt", "0 init\n1 init\n0 compute 12");
    expect_has(run("ranklane check a.txt").out, "a.txt:3: the file may be cut off");
}

Test(evidence, a_sound_file_may_lack_its_last_newline)
{
    cr_assert_str_empty(check("0 compute 2500\n", "1 compute 2500"));
    cr_assert_str_empty(check("0 compute 2500", "1 compute 25"));
    cr_assert_str_empty(check("0 init\n0 finalize\n", "1 init\n1 finalize"));
    cr_assert_str_empty(check("0 send 1 0 8 6\n", "1 recv 0 0 8 6"));
    cr_assert_str_empty(check("p0 send p1 1e6\n", "p1 recv p0"));
}
