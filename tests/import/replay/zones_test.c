/* Platforms that the random ones do not cover. */
#include "support/replay.h"

SUITE(zones);

#define HOSTS "<host id='a' speed='1Gf'/><host id='b' speed='2Gf'/>"
#define LINKS                                                                                      \
    "<link id='l' bandwidth='1GBps' latency='1ms'/><link id='m' bandwidth='20MBps' "               \
    "latency='3ms'/>"

static void write_trace(void)
{
    output_of(
        "for r in {0..1}; do echo $r init; echo $r alltoall 70000 70000 6 6; echo $r compute 1e6; "
        "echo $r finalize; done >a.txt; echo a.txt >index");
}

Test(zones, each_is_timed_as_in_smpirun)
{
    static const char *const platforms[] = {
        "<zone id='z' routing='Vivaldi'><host id='a' speed='1Gf' coordinates='1 2 3'/><host id='b' "
        "speed='1Gf' coordinates='-4 2 -1'/></zone>",
        "<zone id='z' routing='Cluster'>" HOSTS LINKS "<host_link id='a' up='l' down='m'/></zone>",
        "<cluster id='c' prefix='n' suffix='' radical='0-9' speed='1Gf' bw='1GBps' lat='1ms' "
        "topology='TORUS' topo_parameters='2,3'/>",
        "<zone id='z' routing='Full'><cluster id='c' prefix='a' suffix='' radical='0' speed='1Gf' "
        "bw='1GBps' lat='1ms' bb_bw='9MBps' bb_lat='2ms'/>"
        "<cluster id='d' prefix='b' suffix='' radical='0' speed='1Gf' bw='1GBps' "
        "lat='1ms'/><zoneRoute src='c' dst='d' gw_src='ac_router' gw_dst='b0'>"
        "<link_ctn id='c_backbone'/><link_ctn id='__loopback__'/></zoneRoute></zone>",
        "<!-- a -- b --><zone id='z'routing='Full'><!-- \xe9 \" ---> <host id='a0'/> -->" HOSTS
            LINKS "<route src='a' dst='b' symmetrical='yes'><link_ctn id='l'/></route></zone>",
    };
    write_trace();
    for (size_t i = 0; i < COUNT_OF(platforms); i++) {
        write_platform(platforms[i]);
        expect_end_as_in_smpirun(2, "");
    }
}

Test(zones, what_smpirun_cannot_route_is_refused)
{
    static const char *const cases[][2] = {
        {"<zone id='z' routing='Vivaldi'>" HOSTS "</zone>", "both need coordinates"},
        {"<zone id='z' routing='Vivaldi'><host id='a' speed='1f' coordinates='1 2'/></zone>",
         "p.xml:2: <host>: coordinates"},
        {"<zone id='z' routing='Cluster'>" HOSTS "</zone>", "no route from"},
        {"<zone id='z' routing='Cluster'>" HOSTS LINKS
         "<route src='a' dst='b'><link_ctn id='l'/></route></zone>",
         "from a host to itself"},
        {"<zone id='z' routing='Cluster'>" HOSTS "<host_link id='a' up='x' down='x'/></zone>",
         "no link 'x'"},
        {"<zone id='z' routing='Full'><peer id='a' speed='1f' bw_in='1' bw_out='1'/></zone>",
         "routing=\"Vivaldi\""},
        {"<zone id='z' routing='Wifi'/>", "not modelled"},
        {"<zone id='z' routing='Full'><zone id='x' routing='None'><host id='a' speed='1f'/><router "
         "id='r'/></zone>"
         "<zone id='y' routing='Full'><host id='b' speed='1f'/></zone>" LINKS
         "<zoneRoute src='x' dst='y' gw_src='r' gw_dst='b'><link_ctn id='l'/></zoneRoute></zone>",
         "no route from"},
        {"<zone id='z' routing='Full'><zone id='x' routing='Full'><host id='a' speed='1f'/></zone>"
         "<zone id='y' routing='Full'><host id='b' speed='1f'/></zone>" LINKS
         "<bypassZoneRoute src='x' dst='y' gw_src='b' gw_dst='b'/><bypassZoneRoute src='y' dst='x' "
         "gw_src='a' gw_dst='a'/></zone>",
         "in a circle"},
        {"<!-- never closed", "p.xml:"},
    };
    write_trace();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_platform(cases[i][0]);
        struct result result = run("ranklane info index --platform p.xml");
        cr_assert_eq(result.status, 1, "%s", cases[i][0]);
        expect_has(result.err, cases[i][1]);
    }
}

Test(zones, a_comment_keeps_the_numbers_of_later_lines)
{
    write_trace();
    write_platform("<!-- --\n\n--><host id='a'/>");
    expect_has(run("ranklane info index --platform p.xml").err, "p.xml:4: <host>");
}

Test(zones, a_host_name_may_hold_blanks_only_where_a_platform_has_it)
{
    write_file("a.txt", "0 compute 1\n1 compute 1\n2 compute 1\n3 compute 1\n");
    write_platform("<host id='my box' speed='1f'/>");
    write_file("hosts", "my box:2\nmy box slots=2\n");
    expect_end_within("a.txt --platform p.xml --hostfile hosts", 4, ONE_NANOSECOND);
    expect_has(run("ranklane info a.txt --hostfile hosts").err, "hosts:1: expected one HOST");
}
