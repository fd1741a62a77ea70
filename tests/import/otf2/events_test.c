/* The records that no sample has, and what an archive can be asked. */
#include "support/archive.h"
#include "support/calls.h"
#include "support/paje.h"
#include "support/screen.h"

SUITE(otf2);

#define CALL(lane, from, name, records, to)                                                        \
    lane " " from " enter MPI_" name ";" records lane " " to " leave MPI_" name ";"

static char *links(const char *options)
{
    return output_of("ranklane export archive %s -o - --table links | tail -n +2 | tr -d '\\r' | "
                     "cut -d, -f1,2,6,7,8,11,15 | sed 's/\\.0*,/,/g'",
                     options);
}

Test(otf2, an_archive_is_found_by_any_of_its_names)
{
    write_archive(1, "0 1 enter main; 0 2 leave main");
    const char *names[] = {"archive", "archive/", "archive/traces.otf2", "archive/traces",
                           "archive/traces.def"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        cr_assert_eq(load_file(names[i])->state_count, 1);
    expect_has(run("ranklane info - <archive/traces.otf2").err, "cannot be piped");
    expect_has(run("cp archive/traces.otf2 archive/other.otf2; ranklane info archive").err,
               "more than one");
}

Test(otf2, peers_and_roots_are_ranks_in_their_communicator)
{
    const struct trace *trace = load_archive(
        4, CALL("1", "1", "Send", "1 1 send 0 0 8 1;", "2")
               CALL("3", "0", "Recv", "3 2 recv 1 0 8 1;", "2")
                   CALL("1", "3", "Bcast", "1 6 collective 1 0;", "6")
                       CALL("3", "5", "Bcast", "3 6 collective 1 0;", "6")
                           CALL("0", "0", "Init", "", "9") CALL("2", "0", "Init", "", "9"));
    cr_assert_str_eq(links(""), "1,3,PTP,1,2,8,odd\n");
    cr_assert_str_eq(describe_waits(trace), "1 Bcast 3-5 collective 3; 3 Recv 0-1 late_sender 1");
}

Test(otf2, threads_send_in_the_order_of_time_and_complete_each_others_requests)
{
    write_archive(2, CALL("0.1", "1", "Send", "0.1 1 send 1 0 10;", "2")
                         CALL("0", "3", "Send", "0 3 send 1 0 20;", "4")
                             CALL("1", "0", "Irecv", "1 0 irecv 5;", "0")
                                 CALL("1", "4", "Recv", "1 5 recv 0 0 20;", "5")
                                     CALL("1.1", "6", "Wait", "1.1 7 got 0 0 10 5;", "7"));
    expect_same_lines(links(""), "0,1,PTP,1,7,10,world\n0,1,PTP,3,5,20,world", "links");
}

Test(otf2, a_cancelled_send_is_no_message)
{
    const struct trace *trace =
        load_archive(2, CALL("0", "1", "Isend", "0 1 isend 1 0 10 1;", "1")
                            CALL("0", "2", "Wait", "0 2 cancel 1;", "2")
                                CALL("0", "3", "Send", "0 3 send 1 0 20;", "4")
                                    CALL("1", "0", "Recv", "1 5 recv 0 0 20;", "5"));
    cr_assert_str_eq(links(""), "0,1,PTP,3,5,20,world\n");
    cr_assert_eq(trace_anomaly_count(trace), 0);
}

Test(otf2, one_sided_transfers_are_arrows_in_the_direction_of_their_data)
{
    const struct trace *trace =
        load_archive(2, CALL("0", "1", "Put", "0 1 put 1 8 1;", "1")
                            CALL("0", "2", "Get", "0 2 get 1 16 2;", "2")
                                CALL("0", "3", "Win_flush", "0 4 landed 1; 0 5 landed 2;", "5")
                                    CALL("1", "0", "Recv", "", "9"));
    const char *expected = "0,1,put,1,4,8,world\n1,0,get,2,5,16,world\n";
    expect_same_lines(links(""), expected, "archive");
    cr_assert_str_empty(describe_waits(trace));
    output_of("ranklane export archive -o a.paje && ranklane export a.paje -o archive/traces.otf2 "
              "--force");
    expect_same_lines(links(""), expected, "export");
}

Test(otf2, a_running_total_is_shown_as_its_rate)
{
    write_archive(1, "0 0 count 100; 0 2 count 120; 0 3 count 150");
    expect_has(output_of("ranklane export archive -o - --table variables"),
               "cycles/s,0.000000000,2.000000000,2.000000000,10\r\n0,rank-0,cycles/"
               "s,2.000000000,3.000000000,1.000000000,30");
}

Test(otf2, a_flush_is_shown_and_no_rank_is_blamed_for_it)
{
    write_archive(2, "0 0 enter main; 0 1 flush 9;" CALL(
                         "0", "9", "Barrier", "0 9 collective 0 -1;",
                         "9") "0 10 leave main;"
                              "1 0 enter main;" CALL("1", "1", "Barrier", "1 9 collective 0 -1;",
                                                     "9") "1 10 leave main");
    expect_has(output_of("ranklane dump archive"),
               "1.000000, 9.000000, 8.000000, 1.000000, Buffer flush");
    cr_assert_str_eq(output_of("ranklane diagnose archive --json | jq '[.findings[] | select(.rank "
                               "!= null)] | length'"),
                     "0\n");
    expect_has(output_of("ranklane diagnose archive"), "tracer");
}

Test(otf2, messages_after_a_gap_are_not_paired_by_a_count_that_is_off)
{
    const struct trace *trace =
        load_archive(2, "0 1 off; 0 4 on;" CALL("0", "5", "Send", "0 5 send 1 0 8;", "5")
                            CALL("1", "2", "Recv", "1 3 recv 0 0 8;", "3")
                                CALL("1", "4", "Recv", "1 6 recv 0 0 8;", "6"));
    cr_assert_str_empty(links(""));
    cr_assert_eq(trace->anomalies[ANOMALY_NOT_RECORDED].count, 3);
    expect_has(output_of("ranklane diagnose archive"), "Cannot tell");
}

static const char call_tree[] = "0 0 enter main; 0 1 enter solve;" CALL(
    "0", "2", "Barrier", "0 5 collective 0 -1;",
    "5") "0 6 leave solve; 0 6 enter save;" CALL("0", "7", "Barrier", "0 8 collective 0 -1;",
                                                 "8") "0 9 leave save; 0 10 leave main;"
                                                      "1 0 enter main; 1 1 enter solve;" CALL(
                                                          "1", "4", "Barrier",
                                                          "1 5 collective 0 -1;", "5")
                                                          CALL("1", "5", "Barrier",
                                                               "1 6 collective 1 -1;",
                                                               "6") "1 6 leave solve; 1 6 enter "
                                                                    "save;" CALL("1", "7",
                                                                                 "Barrier",
                                                                                 "1 8 collective 0 "
                                                                                 "-1;",
                                                                                 "8") "1 9 leave "
                                                                                      "save; 1 10 "
                                                                                      "leave main";

Test(otf2, the_profile_by_path_is_a_tree_with_total_own_and_waiting_time)
{
    write_archive(2, call_tree);
    cr_assert_str_eq(output_of("ranklane stats archive --by path --json | jq -r '.[] | \"\\(.path) "
                               "\\(.calls) \\(.total + 0) \\(.own + 0) \\(.waiting + 0)\"'"),
                     "main 2 20 4 2\nmain;solve 2 10 5 2\nmain;solve;MPI_Barrier 3 5 5 "
                     "2\nmain;save 2 6 4 0\nmain;save;MPI_Barrier 2 2 2 0\n");
    expect_has(output_of("ranklane stats archive --by path"), "\n    MPI_Barrier ");
}

Test(otf2, sites_and_communicators_group_and_filter_calls)
{
    write_archive(2, call_tree);
    cr_assert_str_eq(
        output_of("ranklane stats archive --by site --csv | cut -d, -f1,5,6"),
        "site,operation,calls\nsolve (solve.c),MPI_Barrier,3\nsave (save.c),MPI_Barrier,2\n");
    const char *list = "-o - --format csv | tail -n +2 | cut -d, -f1,5,9,10";
    cr_assert_str_eq(output_of("ranklane export archive --filter comm:odd %s", list),
                     "1,5.000000000,solve (solve.c),odd\r\n");
    cr_assert_str_eq(
        output_of("ranklane export archive --filter 'site:save rank:0 !comm:odd op:barrier' %s",
                  list),
        "0,7.000000000,save (save.c),world\r\n");
}

Test(otf2, a_replays_lines_are_its_sites)
{
    write_file("actions.txt", "0 sleep 1\n0 barrier\n1 barrier\n");
    output_of("ranklane export actions.txt -o a.paje && ranklane export actions.txt -o a.otf2");
    const char *paths[] = {"actions.txt", "a.paje", "a.otf2"};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        cr_assert_str_eq(
            output_of("ranklane stats %s --by site --op barrier --csv | cut -d, -f1", paths[i]),
            "site\nactions.txt:3\nactions.txt:2\n");
}

Test(otf2, the_screen_gives_site_communicator_and_call_tree)
{
    struct screen *screen = screen_open(load_archive(2, call_tree), 120, 30);
    press(screen, "g 3s Enter");
    expect_has(screen_text(screen), "in solve (solve.c) on world");
    press(screen, "Tab b b");
    expect_has(screen_text(screen), "call tree");
    expect_has(screen_text(screen), "▾ solve");
    press(screen, "b");
    expect_has(screen_text(screen), "Barrier in save");
}

Test(otf2, a_selection_by_rank_reads_no_other_file)
{
    write_archive(2, call_tree);
    char *expected = output_of("ranklane dump archive --rank 0");
    struct result result = run("rm archive/traces/1.evt && ranklane dump archive --rank 0");
    cr_assert_str_empty(result.err);
    cr_assert_str_eq(result.out, expected);
}

Test(otf2, more_locations_than_descriptors)
{
    struct buffer events = {0};
    for (int rank = 0; rank < 100; rank++)
        buffer_printf(&events, "%d 0 enter main; %d 1 leave main;", rank, rank);
    write_archive(100, keep(events.at, memory_free));
    expect_has(
        output_of(
            "ulimit -n 32; ranklane export archive -o again.otf2 && ranklane info again.otf2"),
        "states      100\n");
}
