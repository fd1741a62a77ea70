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
    struct screen *screen = screen_open(
        load_records(
            0, "create 0 a P 0 MPI-3\ncreate 0 b P a \" \"\nset 0 S b Waiting\nreset 1 S b\n"),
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
