#include "support/screen.h"

SUITE(repair);

#define CASES "$SOURCE/tests/traces/cases/"

/* As "source>destination start..end", with i if it is inferred. */
static char *arrows_of(const char *arguments)
{
    return output_of("ranklane export %s --table links -o - | awk -F, 'NR > 1 {printf \"%%s>%%s "
                     "%%g..%%g%%s\\n\", $1, $2, $7, $8, $13 + 0 ? \"i\" : \"\"}'",
                     arguments);
}

static char *halves_of(const char *arguments)
{
    return output_of("ranklane check %s | grep never | cut -d: -f2 | paste -sd' '; true",
                     arguments);
}

static void expect_arrows(const char *arguments, const char *arrows, const char *lone_lines)
{
    expect_same_lines(arrows_of(arguments), arrows, arguments);
    cr_assert_str_eq(halves_of(arguments), format("%s\n", lone_lines), "%s: %s", arguments,
                     halves_of(arguments));
}

Test(repair, the_known_cases_by_key_and_repaired)
{
    expect_arrows(CASES "any-source-link-keys-differ.paje --no-repair", "", "64 66");
    expect_arrows(CASES "any-source-link-keys-differ.paje", "1>0 1..2i", "");
    expect_arrows(CASES "sendrecv-ring-keys-differ.paje --no-repair", "", "64 66 68 69 71 73");
    expect_arrows(CASES "sendrecv-ring-keys-differ.paje", "0>1 0..1i\n1>2 0..1i\n2>0 0..1i", "");
    expect_arrows(CASES "sendrecv-swap-gives-self-arrow.paje --no-repair", "0>0 0..1", "65 66");
    expect_arrows(CASES "sendrecv-swap-gives-self-arrow.paje", "0>1 0..1i\n1>0 0..1i", "");
    expect_arrows(CASES "link-never-ended-after-wait.paje", "", "58");
}

static void compare_with_program(int ranks, const char *options)
{
    output_of("TMPDIR=. smpirun -quiet -np %d -platform $SOURCE/data/replay/platform.xml -trace "
              "-trace-file run.paje %s "
              "--cfg=tracing/smpi/display-sizes:yes --cfg=tracing/precision:9 "
              "--cfg=smpi/simulate-computation:no --cfg=smpi/wtime:0 ./exchanges >reported",
              ranks, options);
    output_of("ranklane export run.paje --table links -o - | awk -F, 'NR > 1 {print $1, $2, $10, "
              "$11, $8}' >drawn");
    cr_assert_gt(split_lines(read_file("reported")).count, 40);
    expect_same_lines(output_of("cut -d' ' -f1-4 drawn"), output_of("cut -d' ' -f1-4 reported"),
                      format("%d ranks", ranks));
    cr_assert_str_empty(
        output_of("grep -v ' 0.000000000$' reported | sort | comm -23 - <(sort drawn)"),
        "%d ranks, wrong ends:\n%s", ranks, read_file(".out"));
    expect_has(output_of("ranklane info --json run.paje"), "\"unmatched\": 0,");
}

Test(repair, arrows_are_the_messages_that_programs_report)
{
    output_of("smpicc -o exchanges $SOURCE/tests/programs/exchanges.c");
    compare_with_program(2, "");
    compare_with_program(3, "");
    compare_with_program(8, "");
    compare_with_program(3, "--cfg=tracing/smpi/computing:yes");
}

Test(repair, the_waitall_of_a_replay_ends_the_messages_of_the_run)
{
    static const char *const patterns[] = {"halo", "ring", "pipeline"};
    static const char *const columns = "--table links -o - | cut -d, -f1,2,7,10,11";
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        output_of("rm -rf t; $SOURCE/scripts/make-trace %s 9 4 t", patterns[i]);
        expect_same_lines(
            output_of("ranklane export t/replayed.paje %s | cut -d, -f1,2,4,5", columns),
            output_of("ranklane export t/run.paje %s | cut -d, -f1,2,4,5", columns), patterns[i]);
        expect_lacks(run("ranklane check t/replayed.paje").out, "before it starts");
    }
}

/* The waits end in the other order than MPI's rule would guess, and a wildcard sets repair going.
 */
Test(repair, what_the_keys_paired_rightly_stays)
{
    load_records(
        2, "send 1 L 0 PTP r0 1_2_7_1 0\nsend 2 L 0 PTP r0 1_2_7_2 0\nsend 3 L 0 PTP r0 1_2_8_3 0\n"
           "set 3 S r1 PMPI_Recv\nrecv 4 L 0 PTP r1 -1_2_-444_4\nrecv 5 L 0 PTP r1 1_2_7_2\nrecv 6 "
           "L 0 PTP r1 1_2_7_1\n");
    expect_arrows("trace.paje", "0>1 1..6\n0>1 2..5\n0>1 3..4i", "");
}

Test(repair, nothing_is_invented)
{
    load_records(
        2, "set 0 S r1 PMPI_Recv\nrecv 1 L 0 PTP r1 -1_2_-444_1\nsend 2 L 0 PTP r0 1_2_7_2 0\n"
           "send 0 L 0 PTP r0 1_2_-112_3 0\n");
    cr_assert_str_empty(arrows_of("trace.paje"), "neither a later send nor a collective's fits");
}

Test(repair, older_versions_key_sendrecv_by_process_id)
{
    write_with_header(
        "1i #This file was generated using SimGrid-3.25.0",
        format("%sset 0 S r0 PMPI_Sendrecv\nsend 0 L 0 PTP r0 1_2_5_1 0\nset 0 S r1 PMPI_Sendrecv\n"
               "send 0 L 0 PTP r1 2_1_5_2 0\nrecv 1 L 0 PTP r1 1_2_5_1\nrecv 1 L 0 PTP r0 "
               "-555_1_5_3\n",
               paje_ranks(2)));
    expect_arrows("trace.paje", "0>1 0..1\n1>0 0..1i", "");
}

Test(repair, with_internals_a_sendrecv_is_drawn_once)
{
    load_records(
        2, "set 0 S r0 PMPI_Sendrecv\nsend 0 L 0 PTP r0 1_1_5_1 0\nsend 0 L 0 PTP r0 1_2_5_2 0\n"
           "set 0 S r1 PMPI_Sendrecv\nsend 0 L 0 PTP r1 2_0_5_3 0\nsend 0 L 0 PTP r1 2_1_5_4 0\n"
           "recv 1 L 0 PTP r1 1_2_5_2\nrecv 1 L 0 PTP r1 0_2_5_5\nrecv 1 L 0 PTP r0 2_1_5_4\nrecv "
           "1 L 0 PTP r0 1_1_5_1\n");
    expect_arrows("trace.paje", "0>1 0..1\n1>0 0..1", "");
}

Test(repair, inferred_links_are_marked_on_screen_and_survive_export)
{
    output_of("ranklane export " CASES
              "any-source-link-keys-differ.paje -o out.paje && pj_dump -q out.paje");
    expect_arrows("out.paje", "1>0 1..2i", "");
    struct screen *screen = screen_open(load_file("out.paje"), 140, 24);
    expect_has(screen_text(screen), "◉");
    expect_has(screen_line(screen, -2), "from rank-1, tag 9, inferred");
}

Test(repair, halves_to_and_from_no_partner_are_no_messages)
{
    load_records(1, "send 0 L 0 PTP r0 1_-1_1_5 0\nrecv 1 L 0 PTP r0 -666_1_1_2\n");
    cr_assert_str_empty(output_of("ranklane check trace.paje"));
    cr_assert_eq(split_lines(run("ranklane check --no-repair trace.paje").out).count, 2);
}
