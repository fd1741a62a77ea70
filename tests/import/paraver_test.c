/* Paraver traces. Times in the small ones are milliseconds, and their results follow from those. */
#include "support/paje.h"

SUITE(paraver);

#define HALO "$SOURCE/tests/traces/paraver/halo"
#define THREADS "$SOURCE/tests/traces/paraver/threads.prv"
#define WARNINGS "[.warnings[] | .kind, .first_line]"

/* Each as "RANK FROM TO KIND PEER". */
static char *waits_of(const char *trace)
{
    return output_of("ranklane export %s -o - --table waits | awk -F, "
                     "'NR > 1 {print $1, $2 * 1000, $3 * 1000, $5, $9}'",
                     trace);
}

static void write_trace(int ranks, int duration, const char *records)
{
    char *tasks = format("1:1");
    for (int rank = 1; rank < ranks; rank++)
        tasks = format("%s,1:1", tasks);
    write_file("a.prv", format("#Paraver (01/01/26 at 10:00):%d_ms:1:1:%d(%s)\n%s", duration, ranks,
                               tasks, records));
}

/* The first Wait completes the second Irecv, and the file does not say what the third completes. */
Test(paraver, messages_are_tied_to_their_calls_and_the_root_is_known)
{
    cr_assert_str_eq(waits_of(HALO ".prv"), "0 30 60 late_sender 1\n0 62 70 late_sender 1\n"
                                            "0 82 100 late_receiver 1\n0 110 120 collective 1\n");
    expect_json("info " HALO ".prv", "[.format, .ranks, .messages, .end, .complete, .warnings]",
                "[\"paraver\",2,3,0.141,true,[]]");
    expect_json("stats " HALO ".prv --filter comm:world", "map([.operation, .calls])",
                "[[\"MPI_Bcast\",2]]");
}

Test(paraver, sites_hosts_counters_flushes_and_a_programs_events_are_kept)
{
    expect_json("stats " HALO ".prv --by site --op wait",
                "[.[0] | .function, .file, .line, .calls]",
                "[\"exchange_all_the_edges\",\"halo.c\",12,2]");
    expect_json("stats " HALO ".prv --by path --rank 0 --op exchange", "map([.path, .total])",
                "[[\"main;exchange_all_the_edges\",0.051]]");
    expect_json("stats " HALO ".prv --op flush", "map(.total)", "[0.005]");
    expect_json("info " HALO ".prv --container west", ".ranks", "1");
    const struct selection *all =
        select_from(load_file(SOURCE_DIR "/tests/traces/paraver/halo.prv"), "");
    expect_has(table_of(all, "variables"),
               "PAPI_TOT_INS/s,0.010000000,0.020000000,0.010000000,500000");
    cr_assert_str_eq(table_of(all, "events"), "0,rank-0,Phase,0.080000000,output\r\n");
}

Test(paraver, any_of_its_files_opens_it_however_they_were_saved)
{
    const char *answer = "ranklane stats --by site --csv %s && ranklane stats --container east %s";
    char *clean = output_of(answer, HALO ".prv", HALO ".prv");
    output_of(
        "for kind in prv pcf row; do { printf '\\xef\\xbb\\xbf'; sed 's/$/ \\r\\n\\r/; "
        "s/^LEVEL NODE/Level\\tNode/; s/^c:/C:/; s/^#Paraver/#PARAVER/; s/^VALUES/values/' " HALO
        ".$kind; } >a.b.$kind; done; gzip a.b.prv");
    const char *names[] = {"a.b.prv.gz", "a.b.pcf", "a.b.row"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        cr_assert_str_eq(output_of(answer, names[i], names[i]), clean);
    expect_has(run("ranklane export a.b.row --force --format paje -o a.b.pcf").err, "a.b.pcf");
    expect_has(run("rm a.b.prv.gz; ranklane info a.b.pcf").err, "its .prv is not beside it");
}

Test(paraver, without_its_labels_it_has_the_same_waits_and_says_what_it_lacks)
{
    output_of("cp " HALO ".prv a.prv; head -c -1 a.prv >b.prv");
    cr_assert_str_eq(waits_of("a.prv"), waits_of(HALO ".prv"));
    cr_assert_str_eq(waits_of("- <b.prv"), waits_of(HALO ".prv"));
    expect_has(output_of("ranklane diagnose a.prv"), "The .pcf file is missing");
}

/* The worker works for 10 ms of its 80. The five failed Tests take 2 ms of their 10. */
Test(paraver, threads_wait_in_barriers_and_a_monitor_is_no_rank)
{
    expect_json("info " THREADS, "[.ranks, .warnings]", "[1,[]]");
    expect_json("stats " THREADS " --op \"barrier|gap|test\"", "map([.operation, .total]) | sort",
                "[[\"MPI_Test\",0.003],[\"Measurement gap\",0.005],[\"OpenMP barrier\",0.031]]");
    expect_json("stats " THREADS " --container thread --op barrier", "map(.waiting)", "[0.029]");
}

/* Dimemas' calls can take no time, and its message arrives before its receive is posted. */
Test(paraver, calls_that_share_an_instant_get_one_message_each)
{
    write_trace(2, 9,
                "2:1:1:1:1:1:50000001:1\n2:1:1:1:1:1:50000001:0\n2:1:1:1:1:1:50000001:1\n"
                "2:1:1:1:1:1:50000001:0\n3:1:1:1:1:1:1:1:1:2:1:5:1:10:0\n"
                "3:1:1:1:1:1:1:1:1:2:1:5:1:20:0\n2:1:1:2:1:5:50000001:2\n2:1:1:2:1:5:50000001:0\n"
                "2:1:1:2:1:5:50000001:2\n2:1:1:2:1:9:50000001:0\n");
    const struct trace *trace = load_file("a.prv");
    cr_assert_eq(trace_link_count(trace), 2);
    for (uint32_t id = 0; id < 2; id++) {
        struct link link = trace_link(trace, id);
        cr_assert(link.half[SEND].state.index == id && link.half[RECEIVE].state.index == id);
        cr_assert_eq(link.half[RECEIVE].at, 5000000);
    }
}

/* Rank 0 entered the first barrier before the cut. In each later one it waits 6 ms for rank 1. */
Test(paraver, a_cut_inside_a_collective_does_not_shift_the_others)
{
    char *records = "#20260101:CUTTER:RUNAPP:\"c:/all.prv\":100:100:130\nc:1:1:2:1:2\n"
                    "2:1:1:2:1:1:50000002:8:50100004:1\n";
    for (int at = 2; at <= 22; at += 10)
        records = format("%s2:1:1:1:1:%d:50000002:0\n2:1:1:2:1:%d:50000002:0\n"
                         "2:1:1:1:1:%d:50000002:8:50100004:1\n%s",
                         records, at, at, at + 3,
                         at < 22 ? format("2:1:1:2:1:%d:50000002:8:50100004:1\n", at + 9) : "");
    write_trace(2, 30, format("%s2:1:1:1:1:30:50100004:0:50000002:0\n", records));
    cr_assert_str_eq(waits_of("a.prv"), "0 5 11 collective 1\n0 15 21 collective 1\n");
    expect_json("info a.prv", "[.subset, .warnings]", "[\"from:100ms to:130ms\",[]]");
}

Test(paraver, bad_records_are_skipped_with_their_line)
{
    const char *cases[][2] = {
        {"7:1:1", "unknown_record"},          {"2:1:1:3:1:5:1000:1", "unknown_record"},
        {"2:1:1:1:1:5:1000", "short_record"}, {"3:1:1:1:1:5:5", "short_record"},
        {"1:1:1:1:1:5:x:1", "bad_number"},    {"1:1:1:1:1:5:4:1", "bad_number"},
        {"c:1:1:3:1:2", "bad_definition"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_trace(2, 9, format("1:1:1:1:1:0:9:1\n%s\n", cases[i][0]));
        expect_json("info a.prv", WARNINGS, format("[\"%s\",3]", cases[i][1]));
    }
}

Test(paraver, what_cannot_be_read_is_refused_with_its_line)
{
    const char *cases[][2] = {
        {"#Paraver (date):9:1:1:2(1:1)\n1:1\n", "a.prv:1: the header has ')' in place of a task's"},
        {"#Paraver (date):9:1:1:1(2000000:1)\n1:1\n", "a.prv:1: the header lists more than"},
        {"new format\n#Paraver (date):9:1:1:1(1:1)\n", "a.prv:1: this is Paraver's \"new format\""},
        {"#Paraver (date):9:1:1:1(1:1)\n2:1:1:1:1:9000000000000000000:1:1\n",
         "a.prv:2: the time "}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_file("a.prv", cases[i][0]);
        struct result result = run("ranklane info a.prv");
        cr_assert_eq(result.status, 1);
        expect_has(result.err, cases[i][1]);
    }
}

Test(paraver, a_file_that_is_cut_off_anywhere_is_not_complete)
{
    cr_assert_str_eq(output_of("for bytes in $(seq 110 7 $(($(wc -c <" HALO ".prv) - 60))); do "
                               "head -c $bytes " HALO ".prv >a.prv; "
                               "ranklane info a.prv --json | jq .complete; done | sort -u"),
                     "false\n");
}

/* Each row is a file, its last time, and its messages, their bytes and its calls. */
Test(paraver, public_traces_have_the_counts_that_their_records_give)
{
    const char *folder = corpus("paraver");
    lines rows = split_lines(output_of("tail -n +2 %s/oracle.tsv | cut -f1,3,6-8", folder));
    cr_assert_geq(rows.count, 9);
    ARRAY_EACH (row, rows) {
        char *expected = strchr(*row, '\t');
        *expected++ = '\0';
        char *counts = output_of(
            "for question in info 'stats --by pair' stats; do ranklane $question --json '%s/%s'; "
            "done | jq -js '[(.[0].end * 1e9 | round) / (if .[0].time_unit == \"us\" then 1000 "
            "else 1 end), .[0].messages, ([.[1][].bytes] | add // 0), "
            "([.[2][] | select(.operation | startswith(\"MPI_\")).calls] | add // 0)] | @tsv'",
            folder, *row);
        cr_assert_str_eq(counts, expected, "%s: %s, not %s", *row, counts, expected);
    }
}

static double published(const char *figure, int column)
{
    return strtod(output_of("grep '^%s;' %s/epoch/modelfactors.csv | cut -d';' -f%d", figure,
                            corpus("paraver"), column),
                  NULL);
}

Test(paraver, epoch_has_its_published_efficiencies_and_ideal_time)
{
    for (int ranks = 1, column = 2; ranks <= 4; ranks *= 2, column++) {
        char *figures =
            output_of("ranklane diagnose --json --from 0 %s/epoch/epoch_%dproc.pcf | jq "
                      "'.efficiency.parallel, .efficiency.load_balance, "
                      ".elapsed_on_instant_network'",
                      corpus("paraver"), ranks);
        double parallel = 100 * strtod(figures, &figures);
        double balance = 100 * strtod(figures, &figures);
        double ideal_us = 1e6 * strtod(figures, NULL);
        cr_assert_float_eq(parallel, published("Parallel efficiency", column), 0.01);
        cr_assert_float_eq(balance, published("Load balance", column), 0.01);
        cr_assert_float_eq(ideal_us / published("#Runtime (ideal)", column), 1, 0.015);
    }
}
