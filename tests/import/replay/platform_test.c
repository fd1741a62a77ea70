#include "import/replay/platform/units.h"
#include "support/support.h"

#include <math.h>

SUITE(platform);

static struct result check_on(const char *elements)
{
    write_file("a.txt", "0 send 1 0 8 6\n1 recv 0 0 8 6\n");
    write_file("p.xml", format("<platform version='4.1'>\n<zone id='z' routing='Full'><host id='a' "
                               "speed='1Gf'/><host id='b' speed='1Gf'/>\n%s\n</zone></platform>",
                               elements));
    return run("ranklane check a.txt --platform p.xml");
}

#define JOINED "<link id='l' bandwidth='1GBps'/><route src='a' dst='b'><link_ctn id='l'/></route>"

/* smpirun takes each of these. */
Test(platform, a_whole_number_may_be_written_as_a_real)
{
    const char *numbers[] = {"0", "0.0", "+0", " 0 ", "0e0", "00"};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        succeeded(check_on(
            format("<host id='c' speed='1Gf' pstate='%s' core='2.0'/>" JOINED, numbers[i])));
}

Test(platform, units)
{
    static const struct {
        const char *text;
        enum quantity quantity;
        double value;
    } cases[] = {{"2m", SECONDS, 120},
                 {"5e-4", SECONDS, 5e-4},
                 {"3ps", SECONDS, 3e-12},
                 {"1Gbps", BYTES_PER_SECOND, 125e6},
                 {"2KiBps", BYTES_PER_SECOND, 2048},
                 {"1.25E8", BYTES_PER_SECOND, 125e6},
                 {"1Ef", FLOPS, 1e18},
                 {"3megaflops", FLOPS, 3e6}};
    double value;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        cr_assert(units_parse(slice_of(cases[i].text), cases[i].quantity, &value) &&
                      fabs(value / cases[i].value - 1) < 1e-15,
                  "%s", cases[i].text);
    cr_assert_not(units_parse(slice_of("1Gf"), SECONDS, &value));
    cr_assert_not(units_parse(slice_of("1mBps"), BYTES_PER_SECOND, &value));
}

Test(platform, a_fault_is_named_with_its_line)
{
    static const char *const cases[][2] = {
        {"<link id='l' bandwidth='0'/>", "above 0"},
        {"<link id='l' bandwidth='fast'/>", "125MBps"},
        {"<host id='a' speed='1f'/>", "used twice"},
        {"<host id='c'/>", "speed is missing"},
        {"<route src='a' dst='b'><link_ctn id='x'/></route>", "no link 'x'"},
        {"<route src='a' dst='q'/>", "no 'q'"},
        {"<zone id='v' routing='Wifi'/>", "Wifi"},
        {"<cabinet id='c'/>", "<cabinet>"},
        {"<cluster id='c' radical='0-2' speed='1f' bw='1' lat='0' topology='TORUS' "
         "topo_parameters='2,2'/>",
         "describes 4 hosts"},
        {"<cluster id='c' radical='0-999999999' speed='1f' bw='1' lat='0'/>", "limit"},
        {"<host id='c' speed=1/>", "xml"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct result result = check_on(cases[i][0]);
        cr_assert_eq(result.status, 1);
        expect_has(result.err, "p.xml:3: ");
        expect_has(result.err, cases[i][1]);
    }
    expect_has(check_on("").err, "a.txt:1: the platform has no route from a to b");
}

Test(platform, what_is_not_modelled_is_named_with_its_line)
{
    cr_assert_eq(check_on(JOINED).status, 0);
    expect_has(check_on(JOINED "<trace_connect trace='t' element='a'/>").out,
               "p.xml:3: <trace_connect> is not modelled");
    expect_has(check_on(JOINED "<host id='c' speed='1f' speed_file='x'><disk id='d'/></host>").out,
               "p.xml:3: <disk>");
    expect_has(check_on(JOINED "<host id='c' speed='1f' speed_file='x'/>").out, "speed_file");
    expect_has(
        check_on(JOINED "<config><prop id='smpi/coll-selector' value='mpich'/></config>").out,
        "smpi/coll-selector");
}

/* Opening the pipe would block, so the limit only ends a test that has failed. */
Test(platform, no_dtd_or_entity_is_loaded)
{
    write_file("a.txt", "0 compute 1\n");
    write_file(
        "p.xml",
        "<?xml version='1.0'?>\n<!DOCTYPE platform SYSTEM 'pipe' [<!ENTITY outside SYSTEM 'pipe'>"
        "<!ENTITY % more SYSTEM 'pipe'> %more;]>\n<platform><host id='a' "
        "speed='1f'/>&outside;</platform>");
    expect_has(output_of("mkfifo pipe; timeout 60 ranklane info a.txt --platform p.xml"),
               "0 s to 1 s");
}

Test(platform, the_command_line_wins_over_the_files_settings)
{
    check_on(JOINED "<config><prop id='smpi/os' value='0:2:0'/></config>");
    expect_has(output_of("ranklane info a.txt --platform p.xml"), "(2.000 s)");
    expect_has(output_of("ranklane info a.txt --platform p.xml --cfg=smpi/os:0:3:0"), "(3.000 s)");
}

Test(platform, an_unknown_key_name_or_host_says_what_is_known)
{
    check_on(JOINED);
    struct result result = run("ranklane info a.txt --cfg=smpi/bcast:magic");
    cr_assert_eq(result.status, 2);
    expect_has(result.err, "flattree scatter_rdb_allgather");
    expect_has(run("ranklane info a.txt --cfg=smpi/magic:1").err, "smpi/allreduce");
    write_file("hosts", "a\n\nnowhere:2\n");
    expect_has(run("ranklane info a.txt --platform p.xml --hostfile hosts").err,
               "hosts:3: the platform has no host 'nowhere'");
}

Test(platform, the_built_in_cluster_is_that_of_the_sample)
{
    cr_assert_str_eq(output_of("ranklane dump -l 9 $SOURCE/data/replay"),
                     output_of("cd $SOURCE/data/replay; ranklane dump -l 9 . --platform "
                               "platform.xml --hostfile hostfile"));
}

Test(platform, every_public_one_carries_a_replay_as_in_smpirun)
{
    const char *folder = corpus("replay");
    lines files = split_lines(output_of("ls %s/platforms/*.xml", folder));
    cr_assert_geq(files.count, 13);
    output_of("for r in {0..39}; do echo $r init; echo $r allgather 3000 3000 0 0; echo $r compute "
              "1e6; done >a.txt; echo a.txt >index");
    ARRAY_EACH (file, files) {
        char *ours =
            output_of("ranklane info --json index --platform %s | sed -n 's/.*\"end\"://p'", *file);
        char *theirs =
            run("TMPDIR=. smpirun -np 40 -platform %s -replay index --cfg=network/optim:Full "
                "--log=smpi_replay.fmt:%%.12r%%e%%m%%n 2>&1 | grep 'Simulation time'",
                *file)
                .out;
        if (strstr(*file, "v3_") == NULL) /* smpirun refuses version 3 */
            cr_expect_leq(fabs(strtod(ours, NULL) / strtod(theirs, NULL) - 1), 1e-6,
                          "%s: %s, not %s", *file, ours, theirs);
    }
}

Test(platform, a_mistyped_attribute_is_named_and_a_route_can_be_one_way)
{
    expect_has(check_on(JOINED "<link id='k' bandwidth='1' lat='1s'/>").out,
               "p.xml:3: the attribute lat of <link>");
    cr_assert_eq(check_on("<link id='l' bandwidth='1'/><route src='a' dst='b' "
                          "symmetrical='NO'><link_ctn id='l'/></route>")
                     .status,
                 0);
}
