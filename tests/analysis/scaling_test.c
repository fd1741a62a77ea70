/* Scaling studies, against published figures and of programs with a planted limit. */
#include "support/support.h"

#include <math.h>

SUITE(scaling);

static void record_sizes(const char *arguments)
{
    output_of(
        "rm -rf run-*; sed 's/0-7/0-255/' $SOURCE/data/replay/platform.xml > big.xml; "
        "for n in 256 4 32; do $SOURCE/scripts/smpi-record run-$n $SOURCE/tests/programs/scaling.c "
        "-np $n -platform big.xml --cfg=smpi/allgather:rdb -- %s; done",
        arguments);
}

static void expect_limit(const char *arguments, const char *answer)
{
    record_sizes(arguments);
    expect_json("compare run-*",
                "[.problem, .limit.kind, (.limit.site | sub(\" [(].*\"; \"\")), (.runs | "
                "map(.ranks))] | flatten | join(\",\")",
                format("%s,4,32,256", answer));
}

Test(scaling, a_serial_part_is_told_from_work_that_every_rank_repeats)
{
    expect_limit("serial fixed", "fixed,serial_part,computing before Bcast at solve_coarse");
    /* Each of five steps has 5 ms that should have shrunk to a 64th. */
    expect_json("compare run-*", ".sites[0].excess * 1e6 | round", "24609");
    expect_limit("replicated fixed", "fixed,computing,computing before Bcast at solve_coarse");
}

Test(scaling, a_growing_collective_and_a_growing_imbalance_are_named_with_their_sites)
{
    expect_limit("collective growing", "growing,transfer,Allgather at share_table");
    expect_limit("imbalance fixed", "fixed,imbalance,computing before Barrier at move_particles");
}

Test(scaling, a_study_is_a_panel_a_figure_and_a_report_whose_names_stay_text)
{
    record_sizes("none growing");
    expect_json("compare run-*", ".limit.kind", "null");
    expect_json("compare run-* --problem fixed", ".limit.kind", "computing");
    char *frame = output_of("ranklane compare run-* --size 80x24");
    expect_has(frame, "Nothing grows by much");
    expect_has(frame, "Efficiency for a growing problem");
    expect_has(output_of("ranklane compare run-* --size 80x24 --keys End"), "transfer");
    expect_has(output_of("ranklane compare run-* --size 40x12 --keys 'Right Right'"), "256");
    output_of("mv run-4 'run-<b>'; ranklane compare run-* -o study.svg; xmllint --noout study.svg; "
              "ranklane compare run-* -o study.html");
    expect_has(read_file("study.html"), "run-&lt;b&gt;");
    expect_has(read_file("study.svg"), "stroke-dasharray");
    cr_assert_eq(run("ranklane compare run-* --fail-above 5%%").status, 2);
}

Test(scaling, a_run_that_did_not_end_has_no_speed_up)
{
    output_of("cp $SOURCE/data/halo.paje a; cp a b; head -c 20000 a > cut");
    expect_json("compare a b cut", "[.runs[2].speedup, .limit.kind]", "[null,null]");
    expect_has(output_of("ranklane compare a b cut"), "Cannot tell how it scales, because in cut");
}

Test(scaling, the_study_of_epoch_agrees_with_the_published_factors)
{
    /* Dimemas splits the communication efficiency a little differently. */
    static const struct {
        const char *row, *key;
        double tolerance;
    } figures[] = {{"Parallel efficiency", "efficiency.parallel * 100", 0.02},
                   {"Load balance", "efficiency.load_balance * 100", 0.02},
                   {"Communication efficiency", "efficiency.communication * 100", 0.02},
                   {"Serialization efficiency", "efficiency.serialisation * 100", 0.2},
                   {"Transfer efficiency", "efficiency.transfer * 100", 0.2},
                   {"Computation scalability", "efficiency.computation_scalability * 100", 0.02},
                   {"Global efficiency", "efficiency.global * 100", 0.02},
                   {"IPC scalability", "efficiency.ipc_scalability * 100", 0.02},
                   {"Instruction scalability", "efficiency.instruction_scalability * 100", 0.02},
                   {"Frequency scalability", "efficiency.frequency_scalability * 100", 0.02},
                   {"Speedup", "speedup", 1e-5}};
    const char *folder = format("%s/epoch", corpus("paraver"));
    output_of("ranklane compare %s/*.prv.gz --from 0 --json > study.json", folder);
    for (size_t i = 0; i < COUNT_OF(figures); i++) {
        char *published =
            output_of("grep '^%s;' %s/modelfactors.csv | cut -d';' -f2-4 | tr ';' ' '",
                      figures[i].row, folder);
        char *ours = output_of("jq '.runs[] | .%s' study.json", figures[i].key);
        for (int run = 0; run < 3; run++) {
            double expected = strtod(published, &published);
            double got = strtod(ours, &ours);
            cr_assert(expected > 0 && fabs(got - expected) <= figures[i].tolerance,
                      "%s: %f, not %f", figures[i].row, got, expected);
        }
    }
}
