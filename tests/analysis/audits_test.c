/* The diagnosis of the corpus's programs, whose faults and gains its tables give. */
#include "support/sample.h"

SUITE(audits);

/* Its arguments are the table's ranks, gain and steps, and its inputs the run and its twin. */
static const char judge[] =
    "(.[0].focus | .to - .from) as $length | .[0].findings as $found"
    "| ($ranks | if test(\"^[0-9,-]+$\") then [scan(\"([0-9]+)(?:-([0-9]+))?\")"
    "    | range(.[0] | tonumber; (.[1] // .[0] | tonumber) + 1)] else [] end) as $guilty"
    "| [(select($found == []) | \"not found\"),"
    "   (select([$found[].ranks[]] - $guilty != []) | \"an innocent rank\"),"
    "   (select(any($found[1:][]; .gain != null)) | \"two findings\"),"
    "   (select(all($found[0] | .gain, .gain_if_removed | values; 100 * . / $length - $gain | fabs "
    "> 5)) | \"its gain\"),"
    "   (select(.[0].iterations != ($steps | split(\" \")[0] | tonumber)) | \"its steps\"),"
    "   (select([.[1].findings[].ranks[]] != []) | \"a rank of the twin\")] | join(\", \")";

Test(audits, each_fault_is_one_finding_and_no_twin_has_a_rank_named)
{
    output_of("tar -xf %s/recorded.tar.zst", corpus("audits"));
    write_file("judge.jq", judge);
    lines rows =
        split_lines(output_of("tail -n +2 %s/CASES.tsv | while IFS=$'\\t' read -r name _ ranks "
                              "gain steps _; do echo -n \"$name:\"; "
                              "for fault in 1 0; do ranklane diagnose --json $name-$fault; done | "
                              "jq -rs --arg ranks \"$ranks\" --argjson gain $gain --arg steps "
                              "\"$steps\" -f judge.jq; done",
                              corpus("audits")));
    cr_assert_geq(rows.count, 26);
    ARRAY_EACH (row, rows)
        cr_assert_str_eq(strchr(*row, ':'), ":", "%s", *row);
    expect_json("diagnose noise-1", ".findings[0].kind", "interruptions");
    expect_json("diagnose barrier-1", ".findings[0].kind", "barrier");
    expect_json("diagnose dots-1", ".findings[0].kind", "small_messages");
    expect_json("diagnose token-1", ".findings[0].kind", "serialisation");
    expect_json(
        "diagnose twophase-1",
        ".findings[0].text | test(\"0-7.* work.*8-15.* particles|8-15.* particles.*0-7.* work\")",
        "true");
}

/* On a network that is four times as slow, smpirun runs the program in 189 ms. */
Test(audits, a_prediction_from_hidden_transfers_has_a_range)
{
    output_of("tar -xf %s/recorded.tar.zst", corpus("audits"));
    char *said = run("ranklane info nooverlap-0 --what-if network:4").err;
    expect_has(said, "anything from ");
    cr_assert_lt(strtod(strstr(said, "anything from ") + strlen("anything from "), NULL), 189);
    cr_assert_gt(strtod(strstr(said, " ms to ") + strlen(" ms to "), NULL), 189);
    cr_assert_str_empty(run("ranklane info nooverlap-1 --what-if network:4").err);
}

Test(audits, real_programs)
{
    const char *named = "[.findings[].ranks[]]";
    output_of("tar -xf %1$s/archives.tar.zst; cp %1$s/miniamr-sites.paje.xz .", corpus("apps"));
    expect_json("diagnose lulesh-27", "[.iterations, [.findings[].ranks[]]]", "[30,[13]]");
    expect_json("diagnose lulesh-8-even", "[.iterations, [.findings[].ranks[]]]", "[30,[]]");
    expect_json("diagnose comd", "[.iterations, .health]", "[30,\"healthy\"]");
    expect_json("diagnose miniamr", ".findings[0] | [.ranks, (.text | test(\"before Waitany\"))]",
                "[[0],true]");
    expect_json("diagnose miniamr-sites.paje.xz", "[.iterations, .findings[0].site]",
                "[20,\"comm.c:207\"]");
    expect_json("diagnose lammps-uneven",
                "[.findings[0].ranks, (.findings[0].gain / .elapsed - 0.33 | fabs < 0.05)]",
                "[[0],true]");
    expect_json("diagnose lammps-balanced", named, "[]");
    expect_json("diagnose lammps-disc", "[.iterations // 2000, .findings[0].kind]",
                "[2000,\"moving_imbalance\"]");
    expect_json("diagnose lammps-melt", ".iterations", "200");
    expect_json("diagnose lammps-flow", ".iterations // 200", "200");
    expect_json("diagnose lammps-starved", ".findings | map(.kind)", "[\"no_core\"]");
    expect_json("diagnose cloverleaf-eztrace",
                "[.iterations, any(.assumptions[]; test(\"EZTrace\"))]", "[30,false]");
}

Test(audits, runs_that_were_misread)
{
    const char *first = ".findings[0] | [.kind, .ranks]";
    expect_json("diagnose " MISREAD "work-after-finalize", first, "[\"shut_down\",[0]]");
    expect_json("diagnose " MISREAD "slow-finalize",
                "[.health, (.account.shut_down * 100 | round)]", "[\"healthy\",3]");
    expect_json("diagnose " MISREAD "collective-output", first, "[\"io\",[]]");
    expect_json("diagnose " MISREAD "two-long-stretches",
                ".findings | map([.ranks, (.gain_if_removed * 1000 | round)])", "[[[0],18]]");
    expect_json("diagnose " MISREAD "bursty-steps",
                "[.iterations, (.findings[0].gain / .elapsed * 10 | round)]", "[300,4]");
    expect_json("diagnose " MISREAD "pipeline-sweeps", ".iterations", "20");
    expect_json("diagnose " MISREAD "pipeline-last-sweep", "[.findings[].ranks[]]", "[]");
    expect_json("diagnose " MISREAD "most-ranks-slow.txt",
                ".findings[0].gain / .elapsed * 100 | round", "39");
}
