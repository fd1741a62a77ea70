#include "model/query/counts.h"
#include "support/screen.h"

SUITE(simgrid);

static const struct trace *quirk(const char *name)
{
    return load_file(format(SOURCE_DIR "/tests/traces/quirks/%s.trace", name));
}

Test(simgrid, ranks_sort_by_number_and_threads_share_theirs)
{
    const struct trace *trace = load_records(0, "create 0 a P 0 rank-10\ncreate 0 b P 0 rank2\n"
                                                "create 0 c P 0 \"P#3\"\ncreate 0 d P c T0\n");
    static const int expected[] = {NO_RANK, 2, 3, 3, 10};
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        cr_assert_eq(trace_container(trace, trace_container_at(trace, i))->rank, expected[i]);
}

/* The file has three hosts, three ranks, four messages and two platform edges. */
Test(simgrid, ranks_group_under_hosts_and_platform_edges_are_no_messages)
{
    struct counts counts = counts_of(select_from(quirk("smpi-grouped"), ""));
    cr_assert_eq(counts.ranks, 3);
    cr_assert_eq(counts.links, 6);
    cr_assert_eq(counts.messages, 4);
}

Test(simgrid, computing_and_sleeping_are_not_mpi_time)
{
    const struct trace *trace =
        load_records(1, "set 0 S r0 computing\nset 1 S r0 sleeping\nset 2 S r0 PMPI_Test\n");
    cr_assert_eq(trace_value(trace, 0)->role, VALUE_COMPUTING);
    cr_assert_neq(trace_value(trace, 1)->role, VALUE_CALL);
    cr_assert_eq(trace_value(trace, 2)->role, VALUE_CALL);
    cr_assert_str_eq(trace_value(trace, 2)->short_name, "Test");
}

Test(simgrid, call_locations_are_fields_and_no_warning)
{
    const struct trace *trace = quirk("smpi-call-location");
    struct screen *screen = screen_open(trace, 100, 30);
    press(screen, "/ send Enter Enter");
    expect_has(screen_text(screen), "Fname");
    expect_has(screen_text(screen), "Lnumber");
    cr_assert_eq(trace_anomaly_count(trace), 0);
}

/* 1 to 11, count 1 and 11 to 1, count 1 both spell 1111. */
Test(simgrid, glued_keys_that_collide_pair_first_in_first_out)
{
    const struct trace *trace =
        load_records(12, "send 1 L 0 PTP r1 1111 8\nsend 2 L 0 PTP r11 1111 9\n"
                         "recv 3 L 0 PTP r11 1111\nrecv 4 L 0 PTP r1 1111\n");
    expect_same_lines(
        table_of(select_from(trace, ""), "links"),
        "1,11,rank-1,rank-11,MPI_LINK,PTP,1.000000000,3.000000000,2.000000000,,8,1111,0,,\n"
        "11,1,rank-11,rank-1,MPI_LINK,PTP,2.000000000,4.000000000,2.000000000,,9,1111,0,,\n",
        "links");
}

Test(simgrid, the_old_computation_type_shows_its_flops)
{
    const struct trace *trace =
        load_records(1, "stype C P COMPUTATION\npush 0 C r0 computing\npop 4 C r0 1250000\n"
                        "push 4 S r0 PMPI_Barrier\npop 5 S r0\n");
    struct screen *screen = screen_open(trace, 100, 30);
    press(screen, "Enter");
    expect_has(screen_text(screen), "Flops    1250000");
    cr_assert_eq(trace_anomaly_count(trace), 0);
}
