/* --what-if, against arithmetic and against the trace itself. */
#include "support/archive.h"
#include "support/calls.h"

SUITE(retime);

static void expect_end(const char *arguments, const char *seconds)
{
    char *end = output_of("ranklane info --json %s | jq -j '.end * 1e5 | round / 1e5'", arguments);
    cr_assert_str_eq(end, seconds, "%s ends at %s, not %s", arguments, end, seconds);
}

static void expect_unchanged(const char *trace)
{
    output_of("for table in states links variables events; do "
              "cmp <(ranklane export %s --table $table -o - 2>/dev/null) "
              "<(ranklane export %s --table $table -o - --what-if scale:1 --what-if network:1 "
              "2>/dev/null) || exit; done",
              trace, trace);
    expect_has(output_of("ranklane info %s --what-if scale:1", trace), "predicted");
}

Test(retime, no_change_gives_back_every_public_trace)
{
    lines files =
        split_lines(output_of("cd %s && tail -n +2 SOURCES.tsv | cut -f1", corpus("paje")));
    lines folders = corpus_archives();
    cr_assert_gt(files.count, 0);
    ARRAY_EACH (file, files)
        expect_unchanged(format("%s/%s", corpus("paje"), *file));
    ARRAY_EACH (folder, folders)
        expect_unchanged(*folder);
}

Test(retime, no_change_gives_back_the_samples)
{
    expect_unchanged("$SOURCE/data/solver");
    expect_unchanged("$SOURCE/data/two-faults.paje");
    expect_unchanged("$SOURCE/data/replay");
}

/* Each receives what the other sends later, and one message has no sender. */
Test(retime, a_cycle_of_skewed_clocks_is_given_back_and_can_be_changed)
{
    load_calls("Recv@1-2<a<lost Send@3-4>b; Recv@1-2<b Send@3-4>a");
    expect_unchanged("trace.paje");
    expect_has(output_of("timeout 60 ranklane info trace.paje --what-if scale:2"), "predicted");
}

/* Rank 1 sends after 6 s of computing. The transfer takes 1 s, and rank 0 then computes for 2 s. */
Test(retime, a_receive_ends_a_transfer_after_the_later_of_its_two_posts)
{
    load_calls("Recv@4-7<a Finalize@9-9; Send@6-6>a Finalize@6-6");
    expect_end("trace.paje --what-if 'scale:0.75 rank:1'", "7.5");
    expect_end("trace.paje --what-if 'scale:0 rank:1'", "7");
    expect_end("trace.paje --what-if 'scale:2 rank:0'", "13");
    expect_end("trace.paje --what-if 'scale:2 rank:0 from:7'", "11");
    expect_end("trace.paje --what-if network:0", "8");
    expect_end("trace.paje --what-if network:3", "11");
    expect_end("trace.paje --what-if network:0 --what-if 'scale:0 rank:1'", "6");
}

/* The send waits until 5 s for its receiver. Without that it ends at 2 s, with 4 s still to
 * compute. */
Test(retime, overlap_frees_a_send_from_its_receiver)
{
    load_calls("Ssend@1-6>a Finalize@10-10; Recv@5-6<a Finalize@6-6");
    expect_end("trace.paje --what-if overlap", "6");
    expect_end("trace.paje --what-if 'overlap rank:0'", "10");
}

Test(retime, a_fault_that_is_taken_away_is_not_found_again)
{
    cr_assert_str_eq(output_of("ranklane diagnose --json $SOURCE/data/two-faults.paje --what-if "
                               "overlap --what-if isend | jq -cj '.findings | map(.kind)'"),
                     "[\"imbalance\"]");
}

/* The ranks take turns to compute for 3 s and for 1 s, and each barrier takes 1 s. */
Test(retime, balance_gives_each_rank_the_mean_of_each_phase)
{
    load_calls("Barrier@3-4 Barrier@5-8 Barrier@11-12 Barrier@13-16; "
               "Barrier@1-4 Barrier@7-8 Barrier@9-12 Barrier@15-16");
    expect_end("trace.paje --what-if balance", "12");
    expect_end("trace.paje --what-if 'balance iter:1-2'", "14");
}

/* Each computes for 8 s in all, but rank 0 mostly before the barriers and rank 1 before the sums.
 */
Test(retime, balance_can_be_confined_to_the_phases_that_a_call_ends)
{
    load_calls("Barrier@3-4 Allreduce@5-8 Barrier@11-12 Allreduce@13-16; "
               "Barrier@1-4 Allreduce@7-8 Barrier@9-12 Allreduce@15-16");
    expect_end("trace.paje --what-if 'balance op:barrier'", "14");
    expect_end("trace.paje --what-if balance:0.25", "14");
    expect_end("trace.paje --what-if trim", "8");
    expect_end("trace.paje --what-if 'trim rank:0'", "12");
    expect_end("trace.paje --what-if no-barrier", "10");
}

/* Rank 0 computes for 4 s between the two calls, where rank 1 has no computing to lengthen. */
Test(retime, a_rank_without_work_in_a_phase_gets_its_share)
{
    load_calls("Barrier@1-2 Allreduce@6-7; Barrier@1-2 Allreduce@2-7");
    expect_end("trace.paje --what-if balance", "5");
    cr_assert_str_eq(output_of("ranklane stats trace.paje --what-if balance --by rank --json | jq "
                               "-cj 'map(.computing)'"),
                     "[3,3]");
}

/* Each rank computes for 2 s while it has the token. */
Test(retime, sending_first_lets_ranks_compute_at_the_same_time)
{
    load_calls(
        "Send@2-2>a Finalize@2-2; Recv@0-2<a Send@4-4>b Finalize@4-4; Recv@0-4<b Finalize@6-6");
    expect_end("trace.paje --what-if send-first", "2");
}

Test(retime, file_calls_are_not_the_network)
{
    load_calls("File_write@1-5 Barrier@5-6; Barrier@1-6");
    expect_end("trace.paje --what-if network:0", "5");
    expect_end("trace.paje --what-if io:0.5", "4");
}

Test(retime, a_change_can_name_a_function)
{
    write_archive(1, "0 0 enter slow; 0 4 leave slow; 0 4 enter other; 0 5 leave other; "
                     "0 5 enter MPI_Finalize; 0 5 leave MPI_Finalize");
    expect_end("archive --what-if 'scale:0.5 op:slow'", "3");
    expect_end("archive --what-if 'scale:0 !op:slow'", "4");
}

Test(retime, a_change_that_makes_no_sense_is_refused_with_its_text)
{
    load_calls("Barrier@1-2; Barrier@1-2");
    const char *changes[][2] = {{"faster", "scale:F, balance"},
                                {"scale:-1", "a factor"},
                                {"overlap:2", "no factor"},
                                {"balance:2", "from 0 to 1"},
                                {"scale:2 tag:3", "does not apply"},
                                {"scale:2 rank:9", "no such rank"},
                                {"scale:2 iter:7", "no such iteration"}};
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        struct result result = run("ranklane info trace.paje --what-if '%s'", changes[i][0]);
        cr_assert_neq(result.status, 0);
        expect_has(result.err, changes[i][1]);
    }
}

/* The model looks only so far up for the outermost call, so this message ends in an inner one. */
Test(retime, a_message_inside_deeply_nested_calls_is_given_back)
{
    const char *records = "push 5 S r1 PMPI_Send\nsend 5 L 0 PTP r1 a 8\npop 6 S r1\n";
    for (int depth = 0; depth < 20; depth++)
        records = format("%spush 1 S r0 PMPI_Recv\n", records);
    load_records(2, format("%srecv 7 L 0 PTP r0 a\nreset 7 S r0\n", records));
    expect_unchanged("trace.paje");
    expect_has(output_of("ranklane diagnose trace.paje"), "rank");
}

Test(retime, a_prediction_past_the_longest_time_is_refused)
{
    load_calls("Recv@4-7<a Finalize@9-9; Send@6-6>a Finalize@6-6");
    struct result result = run("ranklane info trace.paje --what-if scale:1e6 --what-if scale:1e6");
    cr_assert_eq(result.status, 2);
    expect_has(result.err, "years");
}

Test(retime, stats_says_that_its_times_are_predicted)
{
    expect_has(output_of("ranklane stats $SOURCE/data/solver --what-if balance"), "redicted");
    expect_has(run("ranklane stats --csv $SOURCE/data/solver --what-if balance").err, "redicted");
}
