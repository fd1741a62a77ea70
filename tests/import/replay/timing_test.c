/* End times that smpirun 3.32 gives, and others that follow from the rules by arithmetic. */
#include "support/support.h"

#include <math.h>

SUITE(timing);

static const char backbone[] =
    "<platform version='4.1'><cluster id='c' prefix='n' suffix='' radical='0-99' speed='1Gf' "
    "bw='125MBps' lat='50us' bb_bw='2.25GBps' bb_lat='500us'/></platform>";

/* `expected` holds each rank's finish, in seconds. */
static void expect_finishes(const char *actions, const char *options, const char *expected)
{
    write_file("platform.xml", backbone);
    write_file("actions.txt", actions);
    lines ends = split_lines(
        output_of("ranklane export actions.txt --platform platform.xml %s -o - --format csv |"
                  "awk -F, 'NR > 1 && $6 > end[$1] + 0 {end[$1] = $6} END {for (r = 0; r <= $1; "
                  "r++) print end[r] + 0 ? end[r] : 0}'",
                  options));
    char *rest = format("%s", expected);
    ARRAY_EACH (end, ends)
        cr_assert_leq(fabs(strtod(*end, NULL) - strtod(rest, &rest)), 1e-9,
                      "%s gives %s, not one of %s", actions, *end, expected);
    cr_assert_str_empty(rest);
}

Test(timing, one_message_at_each_size)
{
    expect_finishes("0 send 1 0 0 6\n1 recv 0 0 0 6\n", "", "0 0.001208959619");
    expect_finishes("0 send 1 0 1000 6\n1 recv 0 0 1000 6\n", "", "0 0.001193946985");
    expect_finishes("0 send 1 0 65536 6\n1 recv 0 0 65536 6\n", "",
                    "0.007543637777 0.007543637777");
    expect_finishes("0 send 1 0 1e6 6\n1 recv 0 0 1e6 6\n", "", "0.015490655617 0.015490655617");
}

Test(timing, cross_traffic_slows_both_directions_and_one_host)
{
    expect_finishes("0 sendRecv 1e6 1 1e6 1 6 6\n1 sendRecv 1e6 0 1e6 0 6 6\n", "",
                    "0.015915880398 0.015915880398");
    write_file("hosts", "n0:2\n");
    expect_finishes("0 send 1 0 1e6 6\n1 recv 0 0 1e6 6\n", "--hostfile hosts",
                    "0.015915880398 0.015915880398");
}

Test(timing, barrier_and_allreduce)
{
    expect_finishes("0 barrier\n1 barrier\n2 barrier\n3 barrier\n", "",
                    "0.001209274857 0.002418549715 0.002418549715 0.002418549715");
    expect_finishes(
        "0 allreduce 1000 0 0\n1 allreduce 1000 0 0\n2 allreduce 1000 0 0\n3 allreduce 1000 0 0\n",
        "", "0.001489698723 0.002920423205 0.002920423205 0.004292173446");
}

Test(timing, simgrids_example_on_32_ranks)
{
    const char *folder = corpus("replay");
    write_file("platform.xml", backbone);
    char *end = output_of("ranklane info --json %s/current/ranks32/smpi_replay.txt --platform "
                          "platform.xml | sed -n 's/.*\"end\"://p'",
                          folder);
    cr_assert_leq(fabs(strtod(end, NULL) - 77.478821434), 1e-8, "%s", end);
}

/* Both run at half speed for 2 s, and the longer then has 2e9 flops left. */
Test(timing, computations_share_a_core_and_sleeping_does_not)
{
    write_file("hosts", "n0\n");
    expect_finishes("0 compute 1e9\n1 compute 3e9\n2 sleep 3\n", "--hostfile hosts", "2 4 3");
}

Test(timing, a_rank_waits_for_its_leftover_requests_and_for_a_final_barrier)
{
    expect_finishes("0 isend 1 0 1e6 6\n1 irecv 0 0 1e6 6\n", "", "0.015490655617 0.015490655617");
    expect_finishes("0 init\n1 init\n2 init\n3 finalize\n", "--cfg=smpi/finalization-barrier:yes",
                    "0.001209274857 0.002418549715 0.002418549715 0.002418549715");
}

/* Failed tests sleep 0.1, 0.2 and 0.3 ms. */
Test(timing, tests_back_off)
{
    expect_finishes("0 irecv 1 0 0 6\n0 test 1 0 0\n0 test 1 0 0\n0 test 1 0 0\n0 send 2 0 0 6\n1 "
                    "sleep 1\n1 send 0 0 0 6\n2 recv 0 0 0 6\n",
                    "", "1.001208959619 1 0.001808959619");
}

Test(timing, synchronous_sends_wait_and_buffered_ones_do_not)
{
    expect_finishes("0 Ssend 1 0 0 6\n1 recv 0 0 0 6\n", "", "0.001208959619 0.001208959619");
    expect_finishes("0 bsend 1 0 1e6 6\n1 recv 0 0 1e6 6\n", "", "0 0.015490655617");
}

Test(timing, a_deployment_places_ranks_and_delays_their_start)
{
    write_file("deploy.xml", "<platform version='4.1'>\n"
                             "<actor host='n7' function='x'><argument value='a'/><argument "
                             "value='1'/><argument value='f'/><argument value='1e9'/></actor>\n"
                             "<actor host='n7' function='x'><prop id='instance_id' "
                             "value='a'/><prop id='rank' value='0'/></actor></platform>");
    expect_finishes("0 compute 1e9\n1 sleep 1\n", "--deployment deploy.xml", "2 3");
}
