/* The ranks, messages and units of tools other than SimGrid. */
#include "support/screen.h"

SUITE(producers);

static char *table(const char *name, const char *columns)
{
    return output_of(
        "ranklane export trace.paje --table %s -o - | tail -n +2 | tr -d '\\r' | cut -d, -f%s",
        name, columns);
}

Test(producers, akypuera_has_sizes_and_its_mark_is_no_tag)
{
    write_with_header("s/% Size string/% MessageSize string\\n% Mark string/; s/MPI_LINK/LINK/",
                      "create 2 b P 0 rank1\ncreate 1 a P 0 rank0\nsend 3 L 0 PTP a 0_1_0 4026 "
                      "9\nrecv 4 L 0 PTP b 0_1_0\n");
    cr_assert_str_eq(table("links", "1,2,10,11"), "0,1,,4026\n");
}

Test(producers, eztrace_is_in_milliseconds_with_hexadecimal_tags_and_clearer_aliases)
{
    write_with_header("", "ctype CT_Program 0 Program\nltype L_MPI_P2P 0 P P \"MPI point to "
                          "point\"\nvalue STV_MPI_Send S Sending \"1 .6 0\"\n"
                          "create 0 p3 P 0 \"P#3\"\ncreate 0 t P p3 \"P#3_T#17\"\ncreate 0 p4 P 0 "
                          "\"P#4\"\nset 1.5e+01 S t STV_MPI_Send\n"
                          "send 15 L_MPI_P2P 0 \"src=3, dest=4, len=800, tag=1f\" t \"k   1\" "
                          "-\nrecv 20 L_MPI_P2P 0 x p4 \"k   1\"\n");
    expect_has(output_of("ranklane export trace.paje --table links -o -"),
               "0.015000000,0.020000000,0.005000000,31,800,");
    cr_assert_str_eq(table("states", "1,4"), "3,Sending\n");
    output_of("ranklane export trace.paje -o again.paje && pj_dump -q again.paje");
    expect_has(output_of("ranklane export again.paje --op '^send$' --format csv -o -"), "Sending");
}

Test(producers, starpu_has_its_rank_on_the_mpi_thread_and_sizes_as_values)
{
    write_with_header(
        "s/% Size string/% MPITAG string/",
        "ctype MPIP 0 \"MPI Program\"\nctype MPICt P \"MPI Communication Thread\"\nltype MPIL MPIP "
        "MPICt MPICt \"MPI communication\"\n"
        "create 0 0_p P 0 program0\ncreate 0 0_mpict MPICt 0_p 0_mpict\ncreate 0 1_p P 0 program1\n"
        "create 0 1_mpict MPICt 1_p 1_mpict\ncreate 0 1_w0 P 1_p 1_CPU0\nset 0 S 1_w0 chol\n"
        "send 1 MPIL 0 3686400 0_mpict mpicom_1 42\nrecv 2 MPIL 0 3686400 1_mpict mpicom_1\n");
    cr_assert_str_eq(table("links", "1,2,7,10,11"), "0,1,0.001000000,42,3686400\n");
    cr_assert_str_eq(table("states", "1,2"), "1,1_CPU0\n");
}

Test(producers, batsim_has_lanes_without_ranks)
{
    load_records(0, "create 0 m P 0 host0\nset 0 S m job!1\nset 1 S m Waiting\n");
    cr_assert_str_eq(table("states", "1,2,4"), ",host0,job!1\n,host0,Waiting\n");
}

Test(producers, converters_number_tasks_and_locations)
{
    load_records(0, "ctype K 0 TASK\ncreate 0 a K 0 task-2\ncreate 0 b P a thread-1\ncreate 0 c P "
                    "0 task-5\ncreate 0 d P 0 t4294967303\n"
                    "create 0 e P 0 t9\nset 0 S b Running\nset 0 S c Running\nset 0 S d "
                    "MPI_Recv\nset 0 S e Idle\n");
    expect_same_lines(table("states", "1,2"), "2,thread-1\n,task-5\n7,t4294967303\n,t9", "ranks");
}

Test(producers, parsec_has_lanes_named_by_a_blank)
{
    struct screen *screen =
        screen_open(load_records(0, "create 0 a P 0 MPI-3\ncreate 0 b P a \" \"\ncreate 0 c P a "
                                    "other\nset 0 S b Waiting\nreset 1 S b\n"),
                    80, 24);
    expect_has(screen_text(screen), "(unnamed)");
    cr_assert_str_eq(table("states", "1,2"), "3,MPI-3/ \n");
}

Test(producers, netgen_pushes_before_it_pops)
{
    write_with_header("", "ctype T 0 \"Task Manager\"\ncreate 0 t P 0 thread\npush 0 S t a\npush 1 "
                          "S t b\npop 1 S t\npop 3 S t\npush 4 S t c\npop 4 S t\n");
    cr_assert_str_eq(table("states", "4,7,8"),
                     "a,0.001000000,0\nb,0.002000000,0\nc,0.000000000,0\n");
}

/* The results below are those of tests/traces/reported/CASES.tsv. */
static void take_reported(const char *name)
{
    output_of("cp $SOURCE/tests/traces/reported/%s.paje trace.paje", name);
}

static void export_in_place(void)
{
    output_of("ranklane export trace.paje -o again.paje && pj_dump -q again.paje && mv again.paje "
              "trace.paje");
}

static char *waiting_by_rank(void)
{
    return output_of("ranklane stats trace.paje --by rank --json | jq -cj 'map(.waiting + 0)'");
}

Test(producers, netgen_without_sorting_has_timers_of_no_length)
{
    take_reported("netgen-unsorted");
    cr_assert_str_eq(table("states", "1,4-6"), "0,outer,0.001000000,0.009000000\n"
                                               "0,instant,0.002000000,0.002000000\n"
                                               "1,MPI - Barrier,0.001000000,0.009000000\n");
}

Test(producers, netgen_names_its_calls_with_a_dash)
{
    take_reported("netgen-two-ranks");
    cr_assert_str_eq(waiting_by_rank(), "[0.03,0]");
}

Test(producers, tau2paje_has_brackets_after_its_calls_and_the_tag_in_mark)
{
    take_reported("tau2paje");
    for (int round = 0; round < 2; round++, export_in_place()) {
        cr_assert_str_eq(table("links", "10,11"), "42,800\n");
        cr_assert_str_eq(
            output_of("ranklane diagnose --json trace.paje | jq -j '.waits.collective + 0'"),
            "3.5");
        expect_has(output_of("ranklane info trace.paje --op '^recv$'"), "states      1\n");
    }
}

Test(producers, prv2paje_numbers_its_tasks_with_dots_and_has_sizes_as_values)
{
    take_reported("prv2paje");
    for (int round = 0; round < 2; round++, export_in_place())
        cr_assert_str_eq(table("links", "1,2,11"), "1,2,800\n");
}

Test(producers, parsec_counts_in_microseconds)
{
    take_reported("parsec");
    expect_has(output_of("ranklane info --json trace.paje"), "\"end\": 0.003000000");
}

/* It is a ring of four, twice round. Rank 2 computes for 5 ms, and the others for 1 ms. */
Test(producers, the_end_of_an_isendrecv_is_moved_to_its_wait)
{
    take_reported("isendrecv");
    expect_same_lines(table("links", "1,2"), "0,1\n0,1\n1,2\n1,2\n2,3\n2,3\n3,0\n3,0", "ring");
    expect_lacks(table("links", "9"), "-");
    expect_has(output_of("ranklane info --json trace.paje"), "\"unmatched\": 0");
    expect_has(output_of("ranklane info --json trace.paje --op '^wait$'"), "\"messages\": 8");
    /* Rank 3 waits from 1 to 5 ms, and from 6.040415 to 10.040414 ms. */
    expect_has(waiting_by_rank(), ",0,0.007999999]");
}

Test(producers, a_time_of_centuries_names_the_limit_and_only_advice_that_can_help)
{
    take_reported("refused/centuries");
    struct result result = run("ranklane info trace.paje");
    expect_has(result.err, "126 years");
    expect_lacks(result.err, "--time-unit");
    write_with_header("", "create 1700000000123.5 a P 0 a\n");
    expect_has(run("ranklane info trace.paje").err, "--time-unit");
}

Test(producers, names_that_pj_dump_reserves_survive_an_export)
{
    take_reported("export-type-zero");
    export_in_place();
    load_records(
        0, "ctype T 0 0\nstype U T 0\nvtype W T 0\netype X T 0\nltype Y 0 T T 0\ncreate 0 a T 0 0\n"
           "push 1 U a 0\nlet 1 W a 0\nevent 1 X a 0\nsend 1 Y 0 0 a 0 0\nrecv 2 Y 0 0 a 0\npop 2 "
           "U a\n");
    char *before = output_of("ranklane dump trace.paje");
    export_in_place();
    expect_same_lines(output_of("ranklane dump trace.paje"), before, "names of 0");
}

Test(producers, a_tab_in_a_name_is_spelled_out)
{
    load_records(1, "set 0 S r0 \"a\tb\"\n");
    cr_assert_str_eq(table("states", "4"), "a\\x09b\n");
}

Test(producers, idling_between_tasks_is_drawn_like_sleep_and_without_ticks)
{
    char *records = "";
    for (int task = 0; task < 4; task++)
        records =
            format("%sset %d S r0 Idle\nset %d S r0 Sleeping\n", records, 2 * task, 2 * task + 1);
    struct screen *screen = screen_open(load_records(1, records), 80, 24);
    const struct box *lanes = &screen_pane(screen)->layout.lanes;
    for (int y = lanes->y; y < lanes->y + screen_pane(screen)->layout.pitch; y++)
        expect_lacks(screen_line(screen, y), "▎");
}
