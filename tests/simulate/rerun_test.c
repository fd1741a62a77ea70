/* Recorded runs on other platforms, against smpirun's run of the program there. */
#include "support/support.h"

#include <math.h>

SUITE(rerun);

static const char *const platforms[] = {"flat", "backbone", "tree", "slow"};

static void write_platforms(void)
{
    const char *attributes[] = {
        "bw='1.25GBps' lat='10us'", "bw='1.25GBps' lat='10us' bb_bw='2.5GBps' bb_lat='0us'",
        "bw='1.25GBps' lat='10us' topology='FAT_TREE' topo_parameters='2;4,4;1,2;1,1'",
        "bw='125MBps' lat='50us'"};
    for (size_t i = 0; i < COUNT_OF(platforms); i++)
        write_file(
            format("%s.xml", platforms[i]),
            format("<?xml version='1.0'?>\n<!DOCTYPE platform SYSTEM "
                   "'https://simgrid.org/simgrid.dtd'>\n<platform version='4.1'><cluster id='c' "
                   "prefix='h' suffix='' radical='0-15' speed='1Gf' %s/></platform>\n",
                   attributes[i]));
}

struct program {
    const char *source;
    int ranks;
};

static const struct program communicators = {"$SOURCE/tests/programs/communicators.c", 12};

static struct program audits(void)
{
    return (struct program){format("%s/programs.c", corpus("audits")), 16};
}

static void build(struct program program)
{
    write_platforms();
    output_of("smpicc -O1 -w -o program %s -lm", program.source);
}

static void record(struct program program, const char *arguments)
{
    output_of("rm -rf run; $SOURCE/scripts/smpi-record run %s -np %d -platform flat.xml -- %s",
              program.source, program.ranks, arguments);
}

static double truth(struct program program, const char *platform, const char *options,
                    const char *arguments)
{
    return strtod(output_of("smpirun -quiet --log=root.thres:error -np %d -platform %s.xml %s "
                            "--cfg=smpi/simulate-computation:no --cfg=smpi/host-speed:1Gf "
                            "--cfg=smpi/wtime:0 ./program %s | sort -g | tail -n 1",
                            program.ranks, platform, options, arguments),
                  NULL);
}

static double length_of(const char *arguments)
{
    return strtod(output_of("ranklane info --json %s | jq '.end - .start'", arguments), NULL);
}

static void expect_length(const char *arguments, double expected, double tolerance)
{
    double length = length_of(arguments);
    cr_assert(fabs(length / expected - 1) <= tolerance, "%s takes %.9f, not %.9f", arguments,
              length, expected);
}

static void expect_agreement(struct program program, const char *arguments, double tolerance)
{
    record(program, arguments);
    for (size_t i = 0; i < COUNT_OF(platforms); i++)
        expect_length(format("run --platform %s.xml", platforms[i]),
                      truth(program, platforms[i], "", arguments), tolerance);
}

/* What is left is the cost of the two Comm_splits, which is only modelled roughly. */
Test(rerun, communicators_requests_and_every_sort_of_collective_agree_with_smpirun)
{
    build(communicators);
    expect_agreement(communicators, "grid", 0.005);
    expect_agreement(communicators, "uneven", 0.005);
    expect_agreement(communicators, "crossed", 0.005);
    expect_agreement(communicators, "overlapped", 0.015);
}

Test(rerun, the_audit_patterns_agree_with_smpirun)
{
    const char *patterns[] = {"coupled", "lu",   "fft",   "ioserver_slow", "persistent",
                              "fence",   "pscw", "token", "transpose",     "nooverlap"};
    build(audits());
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        expect_agreement(audits(), format("%s 1", patterns[i]), 0.002);
}

Test(rerun, a_change_is_made_before_the_simulation_and_so_meets_contention)
{
    build(audits());
    record(audits(), "chain 1");
    double fixed = truth(audits(), "backbone", "", "chain 0");
    expect_length("run --platform backbone.xml --what-if overlap", fixed, 0.02);
    expect_length("run --platform backbone.xml --what-if isend", fixed, 0.02);
    cr_assert_lt(length_of("run --what-if overlap"), 0.8 * fixed);
    record(audits(), "barrier 1");
    expect_length("run --platform slow.xml --what-if no-barrier",
                  truth(audits(), "slow", "", "barrier 0"), 0.002);
}

Test(rerun, each_tried_algorithm_takes_as_long_as_under_smpirun)
{
    build(communicators);
    record(communicators, "grid");
    lines trials = split_lines(output_of(
        "ranklane compare run --platform tree.xml --try --json | jq -r "
        "'.runs[] | select(.setting | test(\"pair\") | not) | \"\\(.elapsed) \\(.setting)\"'"));
    cr_assert_eq(trials.count, 19);
    ARRAY_EACH (trial, trials) {
        char *setting;
        double elapsed = strtod(*trial, &setting);
        double expected = truth(communicators, "tree", format("--cfg=%s", setting + 1), "grid");
        cr_assert(fabs(elapsed / expected - 1) < 0.02, "%s takes %f", *trial, expected);
    }
}

Test(rerun, hosts_are_shared_only_if_the_speed_of_the_recording_is_given)
{
    build(communicators);
    record(communicators, "crossed");
    output_of("printf 'h%%s:2\\n' 0 1 2 3 4 5 > hosts; sed s/1Gf/2Gf/ flat.xml > fast.xml");
    expect_length("run --platform flat.xml --hostfile hosts --cfg=smpi/host-speed:1Gf",
                  truth(communicators, "flat", "-hostfile hosts", "crossed"), 0.01);
    expect_length("run --platform fast.xml --cfg=smpi/host-speed:1Gf",
                  truth(communicators, "fast", "", "crossed"), 0.01);
    expect_length("run --platform fast.xml", length_of("run --platform flat.xml"), 0);
}

Test(rerun, every_export_simulates_alike_and_the_result_keeps_its_sites)
{
    build(communicators);
    record(communicators, "grid");
    double expected = length_of("run --platform slow.xml");
    const char *files[] = {"run.paje", "run.lanes", "archive/run.otf2"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        output_of("mkdir -p archive; ranklane export run -o %s", files[i]);
        expect_length(format("%s --platform slow.xml", files[i]), expected, 1e-6);
    }
    const char *sites = "--by site --csv | cut -d, -f1-6 | sort";
    cr_assert_str_eq(output_of("ranklane stats run --platform slow.xml %s", sites),
                     output_of("ranklane stats run %s", sites));
    expect_json("info run --platform slow.xml --cfg smpi/bcast:flattree", ".simulated_on",
                "slow.xml (with smpi/bcast:flattree)");
    expect_has(output_of("ranklane compare run --platform slow.xml"), "The simulation is ");
    expect_has(
        output_of("ranklane render run --platform slow.xml --keys 'R smpi/allreduce:lr Enter'"),
        "Simulated: ");
}

static void expect_refusal(const char *arguments, int status, const char *reason)
{
    struct result result = run("ranklane %s", arguments);
    cr_assert_eq(result.status, status, "%s: %s", arguments, result.err);
    expect_has(result.err, reason);
}

Test(rerun, what_a_trace_lacks_is_named)
{
    write_platforms();
    expect_refusal("info $SOURCE/data/halo.paje --platform flat.xml", 1,
                   "does not give the size of the data in PMPI_Allreduce");
    expect_refusal("compare $SOURCE/data/halo.paje --try", 2, "--platform");
    expect_refusal("info $SOURCE/data/halo.paje --platform flat.xml --what-if 'scale:2 rank:99'", 2,
                   "no such rank");
    expect_refusal("info $SOURCE/data/halo.paje --platform none.xml", 1, "none.xml");
    output_of("tar -xf %s/recorded.tar.zst", corpus("audits"));
    expect_refusal("info pscw-1 --platform flat.xml", 1, "puts and gets");
    expect_length("omp_threads-1 --platform flat.xml", length_of("omp_threads-1"), 0.05);
}

Test(rerun, a_program_that_relies_on_buffering_is_told_which_setting_to_raise)
{
    write_platforms();
    write_file("swap.c",
               "#include <mpi.h>\nchar data[1000];\nint main(int c, char **v) { int rank; "
               "MPI_Init(&c, &v); MPI_Comm_rank(MPI_COMM_WORLD, &rank); "
               "MPI_Send(data, 1000, MPI_CHAR, 1 - rank, 0, MPI_COMM_WORLD); "
               "MPI_Recv(data, 1000, MPI_CHAR, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE); "
               "return MPI_Finalize(); }\n");
    record((struct program){"swap.c", 2}, "");
    expect_refusal("info run --platform flat.xml --cfg smpi/send-is-detached-thresh:10", 1,
                   "never leaves its MPI_Send");
}

/* Without SMPI's factors, a message has twice the latency of a link. */
Test(rerun, latency_and_bandwidth_change_as_they_do_in_a_simulation)
{
    const char *patterns[][2] = {
        {"tiny 1", "latency"}, {"dots 1", "latency"}, {"nooverlap 1", "bandwidth"}};
    const char *plain = "--cfg smpi/lat-factor:0:1";
    write_platforms();
    output_of("sed s/1.25GBps/625MBps/ flat.xml > narrow.xml; sed s/10us/35us/ flat.xml > far.xml");
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        record(audits(), patterns[i][0]);
        output_of("ranklane export run --platform flat.xml %s --force -o run.lanes", plain);
        expect_length("run.lanes --what-if bandwidth:0.5",
                      length_of(format("run --platform narrow.xml %s", plain)), 0.02);
        expect_length("run.lanes --what-if latency:+50us",
                      length_of(format("run --platform far.xml %s", plain)), 0.02);
        expect_json("diagnose run", ".network.bound", patterns[i][1]);
        expect_has(output_of("ranklane diagnose run"), format("bound by %s", patterns[i][1]));
    }
    record(audits(), "fft 1");
    expect_refusal("info run --what-if bandwidth:2", 2, "different sizes");
    expect_refusal("info run --what-if latency:5us", 2, "latency:+5us");
}
