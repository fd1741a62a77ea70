#include "support/replay.h"

SUITE(settings);

/* Two ranks with small and large messages, a test, a probe and both kinds of computing. */
static void write_trace(void)
{
    write_file(
        "0.txt",
        "0 init\n0 sleep 1e-3\n0 send 1 0 100 6\n0 isend 1 1 0 6\n0 wait 0 1 1\n0 compute 1e7\n"
        "0 send 1 2 100000 6\n0 allreduce 10 2e6 6\n0 finalize\n");
    write_file(
        "1.txt",
        "1 init\n1 irecv 0 0 100 6\n1 test 0 1 0\n1 test 0 1 0\n1 wait 0 1 0\n1 recv 0 1 0 6\n"
        "1 recv 0 2 -1 6\n1 allreduce 10 2e6 6\n1 finalize\n");
    write_file("index", "0.txt\n1.txt\n");
}

static void write_two_hosts(const char *config, const char *on_host, const char *on_link)
{
    write_trace();
    write_platform(
        format("<config>%s</config><zone id='z' routing='Full'><host id='a' speed='1Gf'>%s</host>"
               "<host id='b' speed='1Gf'/><link id='l' bandwidth='1GBps' latency='1ms'>%s</link>"
               "<route src='a' dst='b'><link_ctn id='l'/></route></zone>",
               config, on_host, on_link));
}

static char *check_with(const char *settings)
{
    struct result result = run("ranklane check index --platform p.xml %s", settings);
    cr_assert_str_empty(result.err, "%s", result.err);
    return result.out;
}

Test(settings, values_are_read_as_smpirun_reads_them)
{
    static const char *const settings[] = {"smpi/os:0:1ms:0",
                                           "smpi/os:0:1:1ms:5",
                                           "smpi/os:0::1:0;;",
                                           "smpi/os:0:1:0;0:2:0",
                                           "smpi/os:0:5:0;1e3:1:0",
                                           "smpi/os:0:-1:0",
                                           "smpi/or:0:-1:0.1",
                                           "smpi/ois:0:1:0,smpi/or:0:1:0",
                                           "smpi/bw-factor:0:0.5:3",
                                           "smpi/lat-factor:",
                                           "smpi/lat-factor:0:0",
                                           "network/TCP-gamma:-1",
                                           "network/weight-S:-5",
                                           "smpi/send-is-detached-thresh:0x10",
                                           "smpi/send-is-detached-thresh:0120",
                                           "network/crosstraffic:off",
                                           "smpi/init:0.25",
                                           "smpi/grow-injected-times:no",
                                           "smpi/simulate-computation:0",
                                           "network/latency-factor:2",
                                           "network/latency-factor:2 network/model:CM02",
                                           "network/model:LV08,network/bandwidth-factor:0.5"};
    write_two_hosts("", "", "");
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        expect_end_as_in_smpirun(2, format("'--cfg=%s'", settings[i]));
}

Test(settings, a_hosts_overheads_win_over_the_command_line)
{
    write_two_hosts("", "<prop id='smpi/or' value='0:1:0'/><prop id='smpi/ois' value='0:2:0'/>",
                    "");
    expect_end_as_in_smpirun(2, "--cfg=smpi/or:0:0.1:0 --cfg=smpi/os:0:0.01:0");
    cr_assert_str_empty(check_with(""));
}

Test(settings, every_key_of_smpirun_is_taken_with_its_default)
{
    write_two_hosts("", "", "");
    lines defaults = split_lines(output_of(
        "TMPDIR=. smpirun -np 2 -platform p.xml -replay index /usr/lib/*/simgrid/smpireplaymain "
        "--help 2>&1 | "
        "awk '/^   [^ ]+: / {key = $1} /Current value:/ && key {print key $NF; key = \"\"}' | "
        "sed 's/:value:$/:/' | grep -v '^smpi/np\\|^network/.*-factor'"));
    struct buffer options = {0};
    cr_assert_geq(defaults.count, 100);
    ARRAY_EACH (setting, defaults)
        buffer_printf(&options, " '--cfg=%s'", *setting);
    cr_expect_str_empty(check_with(buffer_text(&options)));
    buffer_free(&options);
}

Test(settings, old_and_new_spellings_mean_the_same)
{
    static const char *const pairs[][2] = {
        {"smpi/bw_factor:0:0.1", "smpi/bw-factor:0:0.1"},
        {"network/bandwidth-factor:0:0.1", "smpi/bw-factor:0:0.1"},
        {"smpi/lat-factor:7", "smpi/lat-factor:0:7"},
        {"network/TCP_gamma:2000", "network/TCP-gamma:2000"},
        {"smpi/send_is_detached_thres:10", "smpi/send-is-detached-thresh:10"},
        {"smpi/simulateComputation:no", "smpi/simulate-computation:no"},
        {"smpi/barrier-finalization:yes", "smpi/finalization-barrier:yes"},
        {"smpi/os:0:1e-3", "smpi/os:0:1e-3:0"},
        {"network/model:raw", "network/model:CM02,network/TCP-gamma:0,network/crosstraffic:no"}};
    write_two_hosts("", "", "");
    char *plain = output_of("ranklane dump -l 9 index --platform p.xml");
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        char *first = output_of("ranklane dump -l 9 index --platform p.xml --cfg=%s", pairs[i][0]);
        cr_expect_str_neq(first, plain, "%s", pairs[i][0]);
        cr_expect_str_eq(
            first, output_of("ranklane dump -l 9 index --platform p.xml --cfg=%s", pairs[i][1]),
            "%s", pairs[i][0]);
    }
}

Test(settings, one_that_is_not_followed_is_reported_wherever_it_stands)
{
    static const char *const settings[][2] = {{"smpi/coll-selector", "mpich"},
                                              {"smpi/bcast", "NTSL"},
                                              {"smpi/gather", "ompi"},
                                              {"host/model", "ptask_L07"},
                                              {"network/model", "IB"},
                                              {"plugin", "host_dvfs"},
                                              {"smpi/iprobe", "0"},
                                              {"surf/precision", "1e-3"},
                                              {"maxmin/concurrency-limit", "2"},
                                              {"precision/work-amount", "0.1"},
                                              {"smpi/barrier-collectives", "yes"},
                                              {"network/latency-factor", "2"},
                                              {"smpi/os", "1e3:1:0"}};
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        char *setting = format("%s:%s", settings[i][0], settings[i][1]);
        write_two_hosts("", "", "");
        expect_has(check_with(format("--cfg=%s", setting)), format("--cfg=%s ", setting));
        write_two_hosts(format("<prop id='%s' value='%s'/>", settings[i][0], settings[i][1]), "",
                        "");
        expect_has(check_with(""), format("p.xml:2: the setting %s ", setting));
    }
    write_two_hosts("", "<prop id='smpi/bw-factor' value='0:1'/>",
                    "<prop id='smpi/os' value='0:1:0'/>");
    expect_has(check_with(""), "smpi/bw-factor has no effect on a <host>");
    expect_has(check_with(""), "smpi/os has no effect on a <link>");
}

Test(settings, one_that_is_overridden_or_is_user_data_is_not_reported)
{
    write_two_hosts(
        "<prop id='smpi/coll_selector' value='mpich'/><prop id='precision/timing' value='1e-9'/>",
        "<prop id='wattage_off' value='1'/>", "<prop id='plugin' value='mine'/>");
    cr_assert_str_empty(check_with("--cfg=smpi/coll-selector:default"));
}
