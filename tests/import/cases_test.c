/* The results that traces/cases/CASES.tsv lists. Those of repair and replay are tested there. */
#include "support/screen.h"

SUITE(cases);

#define CASES "$SOURCE/tests/traces/cases/"

static void expect_states(const char *name, const char *expected)
{
    expect_same_lines(output_of("ranklane dump -l 1 " CASES
                                "%s.paje | awk -F', ' '/^State/ {print $2, $8, $4, $5}'",
                                name),
                      expected, name);
}

static char *problems_of(const char *name)
{
    return run("cd " CASES "; ranklane check %s.paje | cut -d: -f2-", name).out;
}

Test(cases, commas_and_mixed_records_export_as_even_tables)
{
    expect_has(
        output_of("ranklane export " CASES "comma-inside-quoted-value.paje --format csv -o -"),
        ",\"pack(x, y)\",1.000000000,2.000000000,");
    expect_has(
        output_of("ranklane export " CASES "comma-inside-quoted-value.paje --table links -o -"),
        ",\"halo, east\",1.000000000,3.000000000,");
    cr_assert_str_eq(
        output_of(
            "for t in states links variables; do ranklane export " CASES
            "mixed-record-kinds-for-csv.paje --table $t -o - | awk -F, '{printf NF \" \"}'; done"),
        "10 10 15 15 7 7 ");
    expect_has(output_of("ranklane dump -l 0 " CASES "mixed-record-kinds-for-csv.paje"),
               "0, 3, 3, 5\n");
}

Test(cases, missing_and_empty_fields)
{
    expect_has(problems_of("declared-size-field-missing"), "47: record lacks");
    expect_has(output_of("ranklane dump -u " CASES "declared-size-field-missing.paje"),
               "Send, 64\n");
    cr_assert_str_empty(problems_of("empty-quoted-call-location"));
    char *dump = output_of("ranklane dump -u " CASES "empty-quoted-call-location.paje");
    expect_has(dump, "Init, , 0\n");
    expect_has(dump, "Send, ring.c, 12\n");
}

Test(cases, clock_skew_names_both_lines)
{
    cr_assert_str_eq(
        problems_of("receive-before-send-clock-skew"),
        "63: link ends 500.0 ms before it starts (clock skew?); its other half is at line 66\n");
}

Test(cases, a_cut_file_shows_what_was_read_and_where_it_ends)
{
    cr_assert_str_eq(problems_of("file-cut-mid-line"), "46: the file is cut off here\n");
    expect_states(
        "file-cut-mid-line",
        "rank-0 PMPI_Send 0.0 1.0\nrank-0 PMPI_Barrier 2.0 2.0\nrank-1 PMPI_Recv 1.0 2.0");
    expect_has(
        output_of("ranklane render " CASES "file-cut-mid-line.paje --keys '/ recv Enter Enter'"),
        "2 s (never closed)");
}

Test(cases, time_after_an_init_of_no_length_is_outside_mpi)
{
    struct screen *screen = screen_open(
        load_file(SOURCE_DIR "/tests/traces/cases/gap-after-zero-length-init.paje"), 50, 10);
    expect_papers(screen, 3, "....................@.........SSSSSSSSSS");
    expect_papers(screen, 4, "..........RRRRRRRRRRRRRRRRRRRRRRRRRRRRRR");
}

Test(cases, the_problems_panel_leads_to_the_place)
{
    struct screen *screen =
        screen_open(load_records(2, "set 0 S r0 a\npop 1 S r1\nset 2 S r1 PMPI_Send\nsend 2 L 0 m "
                                    "r1 k 8\npop 3 S r1\nreset 9 S r0\n"),
                    80, 24);
    expect_has(screen_line(screen, 0), "2 warnings: p");
    press(screen, "f rank:0 Enter p");
    expect_line(screen, 2, " 1× PopState with no open state, ignored");
    expect_has(screen_line(screen, 3), "rank-1     1.000 s");
    press(screen, "Down");
    expect_has(screen_line(screen, 5), ">");
    press(screen, "Enter");
    expect_has(screen_line(screen, -2),
               "rank-1  PMPI_Send  2.000 → 3.000 s (1.000 s)  to an unknown receiver");
    expect_has(screen_text(screen), "○");
    screen = screen_open(load_records(1, ""), 80, 24);
    press(screen, "p Down Enter");
    expect_has(screen_text(screen), "Nothing was odd");
}
