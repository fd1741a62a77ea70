/* The replays among the cases that users of SimGrid have reported, with smpirun's results. */
#include "support/replay.h"

SUITE(reported_replays);

#define IN_REPORTED "cd $SOURCE/tests/traces/reported && "

Test(reported_replays, each_ends_when_it_does_in_smpirun)
{
    static const struct {
        const char *arguments;
        double end, tolerance;
    } cases[] = {
        {.arguments = "wait-by-pid.txt --platform flat.xml", .end = 3.00027777},
        {.arguments = "pair.txt --platform no-computation.xml", .end = 0.002014932},
        {.arguments = "pair.txt --platform flat.xml --cfg=smpi/simulate-computation:no",
         .end = 0.002014932},
        {.arguments = "one-send.txt --platform host-prop.xml", .end = 1.002015, .tolerance = 1e-6},
        {.arguments = "small-isends.txt --platform new-factor-key.xml", .end = 0.010327122},
        {.arguments = "one-send.txt --platform scalar.xml", .end = 0.002015, .tolerance = 1e-6},
        {.arguments = "small-isends.txt --platform negative-fit.xml", .end = 0.010331320},
        {.arguments = "colls.txt --platform flat.xml --cfg=smpi/display-timing:yes "
                      "--cfg=smpi/cpu-threshold:-1 --cfg=smpi/coll-selector:default",
         .end = 0.054261487},
        {.arguments = "one-send.txt --platform plain.xml --cfg=smpi/os:1000:1:0",
         .end = 1.00201482},
        {.arguments = "one-send.txt --platform plain.xml --cfg=smpi/os:1000:1:0 --simgrid 4",
         .end = 0.002015,
         .tolerance = 1e-6},
        {.arguments = "one-send.txt --platform plain.xml --cfg=network/model:LV08 "
                      "--cfg=smpi/lat-factor:0:100",
         .end = 0.01301,
         .tolerance = 1e-6},
        {.arguments = "one-send.txt --platform plain.xml --cfg=network/model:LV08 "
                      "--cfg=smpi/lat-factor:0:100 --simgrid 4",
         .end = 0.1,
         .tolerance = 1e-6},
        {.arguments = "pair.txt --platform cluster-zone.xml", .end = 2.502131368},
        {.arguments = "pair.txt --platform vivaldi.xml", .end = 3.068850150},
        {.arguments = "pair.txt --platform gateway-without-inner-route.xml", .end = 3.022807358},
        {.arguments = "pair.txt --platform blank-in-host-name.xml --hostfile spaces.hosts",
         .end = 2000.178643412},
        {.arguments = "pair.txt --platform dashes-in-comment.xml", .end = 3.002014932},
    };
    output_of("cp -r $SOURCE/tests/traces/reported/* .");
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_end_within(cases[i].arguments, cases[i].end,
                          fmax(cases[i].tolerance, ONE_NANOSECOND));
}

Test(reported_replays, waits_that_count_from_one_are_explained)
{
    expect_has(
        run(IN_REPORTED "ranklane check wait-by-pid.txt").out,
        "wait-by-pid.txt:4: the waits of this trace count ranks from 1, as SimGrid 3.20 to 3.28");
    expect_has(output_of(IN_REPORTED "ranklane dump -l 2 wait-by-pid.txt --platform flat.xml"),
               "rank-0, MPI_STATE, 0.00, 2.00, 2.00, 0.00, PMPI_Wait");
}

Test(reported_replays, info_says_that_computing_is_off_and_whose_rules_apply)
{
    expect_has(output_of(IN_REPORTED "ranklane info pair.txt --platform no-computation.xml"),
               "computing is switched off");
    expect_has(output_of(IN_REPORTED "ranklane info pair.txt --platform scalar.xml"), "SimGrid 4");
    expect_has(output_of(IN_REPORTED "ranklane info pair.txt --simgrid 4"), "SimGrid 4");
    expect_lacks(
        output_of(IN_REPORTED "ranklane info pair.txt --platform scalar.xml --simgrid 3.32"),
        "SimGrid 4");
    cr_assert_eq(run(IN_REPORTED "ranklane info pair.txt --simgrid 5").status, 2);
}

Test(reported_replays, a_character_that_looks_like_a_hyphen_is_named)
{
    struct result result =
        run(IN_REPORTED "ranklane info pair.txt --platform minus-sign-radical.xml");
    cr_assert_eq(result.status, 1);
    expect_has(result.err, "minus-sign-radical.xml:4: ");
    expect_has(result.err, "U+2212");
}

/* Rank 2 computes for 5 ms before it posts, so the waits of both its neighbours last until then. */
Test(reported_replays, one_wait_ends_both_halves_of_an_isendrecv)
{
    char *info = output_of(IN_REPORTED "ranklane info --json isendrecv.txt");
    expect_has(info, "\"links\": 8");
    expect_has(info, "{\"kind\": \"approximated\", \"count\": 8");
    expect_lacks(info, "unmatched_wait");
    char *states = output_of(IN_REPORTED "ranklane dump -l 3 isendrecv.txt");
    expect_has(states, "rank-3, MPI_STATE, 0.001, 0.001, 0.000, 0.000, PMPI_Isendrecv");
    expect_has(states, "rank-3, MPI_STATE, 0.001, 0.005, 0.004, 0.000, PMPI_Wait");
}
