/* At 50x12 the time line is 40 columns from column 9, so here one column is one millisecond, and
 * the two lanes are lines 4 and 7. Every expected line follows from the records by counting. */
#include "support/screen.h"

SUITE(screen);

static const char records[] =
    "set 0 S r0 computing\nset 10e-3 S r0 PMPI_Send\nsend 10e-3 L 0 PTP r0 1_2_7_1 524288\n"
    "set 14e-3 S r0 computing\npush 25e-3 S r0 PMPI_Recv\npop 25e-3 S r0\n"
    "set 30e-3 S r0 computing\n"
    "push 2e-3 S r1 PMPI_Recv\nrecv 14e-3 L 0 PTP r1 1_2_7_1\n"
    "set 14e-3 S r1 computing\nset 30e-3 S r1 PMPI_Wait\nreset 0.039999999 S r1\n";

static struct screen *two_ranks(void)
{
    return screen_open(load_records(2, records), 50, 12);
}

static struct pen pen_at(const struct screen *screen, int column, int y)
{
    return grid_at(&screen->grid, screen_pane(screen)->layout.lanes.x + column, y)->pen;
}

Test(screen, lanes_have_colours_names_ticks_boundaries_and_an_arrow)
{
    struct screen *screen = two_ranks();
    expect_line(screen, 0, " trace.paje · 2 ranks · 40.00 ms");
    expect_line(screen, 2, "         ▏0 ms     ▏10 ms    ▏20 ms    ▏30 ms");
    expect_line(screen, 4, ">rank-0            ●         ┼    ▎    ▏");
    expect_line(screen, 5, "                   ⠈⠢⡀");
    expect_line(screen, 6, "                     ⠈⠢⡀");
    expect_line(screen, 7, " rank-1  ··╱╱╱╱╱╱╱╱    ▼                Wait");
    expect_papers(screen, 4, "ccccccccccSSSScccccc@ccccccccccccccccccc");
    expect_papers(screen, 7, "..RRRRRRRRRRRRccccccccccccccccWWWWWWWWWW");
    cr_assert_eq(pen_at(screen, 25, 4).ink, pen_at(screen, 11, 7).paper, "the tick is a Recv");
    expect_line(screen, -2, " rank-0  computing  14.00 → 30.00 ms (16.00 ms)");
}

/* Of 80 ms: 52 computing, 12 Recv, 10 Wait, 4 Send, 2 in no state. From 10.5 to 30.5 ms, of 40:
 * 32.5, 3.5 Send, 3.5 Recv and 0.5 Wait. */
Test(screen, the_legend_gives_shares_of_the_window)
{
    struct screen *screen = screen_open(load_records(2, records), 90, 12);
    expect_has(screen_line(screen, -4), " ■ computing 65%  ■ Recv 15%  ■ Wait 12%  ■ Send 5%  · ");
    expect_has(screen_line(screen, -4), "╱ waiting");
    press(screen, "f from:10.5ms Space to:30.5ms Enter");
    expect_has(screen_line(screen, -4), " ■ computing 81%  ■ Send 9%  ■ Recv 9%  ■ Wait 1%");
}

Test(screen, a_message_is_followed_to_its_peer_and_back)
{
    struct screen *screen = two_ranks();
    press(screen, ",");
    expect_line(screen, 5, "                   │");
    expect_line(screen, 6, "                   └───┐");
    expect_has(screen_line(screen, -2), "rank-0  PMPI_Send  4.000 ms  to rank-1, tag 7");
    press(screen, "m");
    expect_papers(screen, 7, "..RRRRRRRRRRRR@cccccccccccccccWWWWWWWWWW");
    expect_has(screen_line(screen, -2), "rank-1  PMPI_Recv  12.00 ms  from rank-0");
    press(screen, "m");
    expect_papers(screen, 4, "cccccccccc@SSScccccccccccccccccccccccccc");
}

Test(screen, the_pane_has_exact_times_tag_and_size)
{
    struct screen *screen = screen_open(load_records(2, records), 80, 24);
    press(screen, "/ send Enter Enter");
    static const char *const facts[] = {"start    10 ms",         "end      14 ms",
                                        "received 14 ms in Recv", "tag      7",
                                        "size     524,288 bytes", "7, 512 KiB"};
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        expect_has(screen_text(screen), facts[i]);
}

Test(screen, zoom_goes_down_to_nanoseconds_and_is_undone)
{
    struct screen *screen = two_ranks();
    char *whole = screen_text(screen);
    press(screen, "+");
    expect_papers(screen, 4, "SSSSSSSccccccccccccc@ccccccccccccccccccc");
    expect_has(screen_line(screen, 1), "run ──■■■■■■──");
    press(screen, "u");
    cr_assert_str_eq(screen_text(screen), whole);
    press(screen, "g 14ms Enter ++++++++++++++++++++");
    cr_assert_eq(screen_pane(screen)->position.viewport.cell, 1);
    expect_papers(screen, 4, "SSSSSSSSSSSSSS@ccccccccccccccccccccccccc");
    expect_has(screen_line(screen, 2), " 14 ms ");
    expect_has(screen_line(screen, 2), "▏+10 ns");
}

Test(screen, the_filter_applies_as_it_is_typed_and_escape_takes_it_back)
{
    struct screen *screen = two_ranks();
    char *whole = screen_text(screen);
    press(screen, "f rec");
    expect_papers(screen, 7, "..RRRRRRRRRRRR..........................");
    expect_has(screen_line(screen, 0), "rec · 2 of 8 states");
    press(screen, "(");
    expect_line(screen, -2, " bad pattern: missing closing parenthesis");
    expect_papers(screen, 7, "..RRRRRRRRRRRR..........................");
    cr_assert(grid_at(&screen->grid, (int)strlen(" Filter: "), 11)->pen.style & UNDERLINE);
    press(screen, "Esc");
    cr_assert_str_eq(screen_text(screen), whole);
}

Test(screen, the_prompt_edits_and_remembers_lines)
{
    struct screen *screen = two_ranks();
    press(screen, "f wait Enter f C-u recv C-a ! C-e Space xé C-w");
    expect_line(screen, -1, " Filter: !recv");
    press(screen, "Up");
    expect_line(screen, -1, " Filter: wait");
    press(screen, "Down C-u nothing Enter");
    expect_has(screen_text(screen), "The filter keeps nothing.");
}

Test(screen, an_arrow_to_a_filtered_rank_leaves_a_stub)
{
    struct screen *screen = two_ranks();
    press(screen, "f rank:1 Enter");
    expect_has(screen_text(screen), "▽");
    expect_lacks(screen_text(screen), "●");
    press(screen, ", m");
    expect_has(screen_text(screen), "The filter hides the other end");
}

Test(screen, a_dragged_range_is_measured_and_exported_and_replacing_asks)
{
    struct screen *screen = two_ranks();
    press(screen, "Press:21,7 Drag:30,7 Release:36,7");
    expect_has(screen_line(screen, 2), " 15.00 ms ");
    write_file("part.csv", "precious");
    press(screen, "f recv Enter e C-u part.csv Enter");
    expect_has(screen_line(screen, -2), "Replace it?");
    press(screen, "n");
    cr_assert_str_eq(read_file("part.csv"), "precious");
    press(screen, "Enter y");
    expect_line(screen, -1, " Wrote 2 rows to part.csv");
    expect_has(read_file("part.csv"), "PMPI_Recv,0.012500000,0.014000000,");
    press(screen, "e C-u trace.paje Enter");
    expect_has(screen_text(screen), "this is the trace being read");
    press(screen, "C-u part.xls Enter");
    expect_has(screen_text(screen), "ends in .paje, .csv");
}

Test(screen, without_colour_or_unicode_states_are_letters)
{
    struct screen *screen =
        screen_open_with(load_records(2, records), 50, 12, theme_make(0, GLYPHS_ASCII, false));
    expect_line(screen, 4, ">rank-0  ==========oSSS===========!====|=========");
    expect_line(screen, 6, "                   +---+");
    expect_line(screen, 7, " rank-1  ..R///////RRRRv=============== Wait WWWW");
    expect_papers(screen, 7, "........................................");
}

Test(screen, too_many_arrows_are_hidden_and_counted)
{
    struct buffer text = {0};
    for (int i = 0; i < 300; i++)
        buffer_printf(&text, "send %de-5 L 0 m r0 %d 0\nrecv %de-5 L 0 m r1 %d\n", 13 * i, i,
                      13 * i, i);
    buffer_add_text(&text, "set 0 S r0 computing\nreset 0.039999999 S r0\n");
    struct screen *screen = screen_open(load_records(2, keep(text.at, memory_free)), 50, 12);
    press(screen, "j");
    /* The 8 that arrive in the cell of the cursor are selected. */
    expect_has(screen_text(screen), " 292 arrows hidden");
    press(screen, "a");
    expect_has(screen_text(screen), "▼▼▼");
    expect_lacks(screen_text(screen), "hidden");
}

static char *legend_of_ring(const char *more)
{
    struct buffer text = {0};
    for (int i = 0; i < 32; i++)
        buffer_printf(&text, "send %d L 0 m r%d k 0\nrecv %d.5 L 0 m r%d k\n", i, i % 8, i,
                      (i + 1) % 8);
    buffer_add_text(&text, more);
    struct screen *screen = screen_open(load_records(8, keep(text.at, memory_free)), 120, 24);
    return screen_line(screen, screen_pane(screen)->layout.legend);
}

Test(screen, the_legend_tells_who_sends_to_whom)
{
    expect_has(legend_of_ring(""), "rank n sends only to n+1");
    expect_has(legend_of_ring("send 33 L 0 m r5 k 0\nrecv 34 L 0 m r2 k\n"),
               "rank n sends mostly to n+1");
}

/* Rank 0 sends to rank 1 at 10 ms, and gets its answer in the same column. */
Test(screen, an_exchange_has_a_head_at_both_ends)
{
    struct screen *screen = screen_open(
        load_records(2,
                     "set 0 S r0 computing\nsend 0.01 L 0 m r0 a 0\nrecv 0.0101 L 0 m r1 a\nsend "
                     "0.0102 L 0 m r1 b 0\nrecv 0.0103 L 0 m r0 b\nreset 0.039999999 S r0\n"),
        50, 12);
    expect_has(screen_text(screen), "▲");
    expect_has(screen_text(screen), "▼");
}

Test(screen, nested_states_variables_and_events_have_rows_and_marks)
{
    struct screen *screen = screen_open(
        load_records(
            1,
            "push 0 S r0 PMPI_Wait\npush 4e-3 S r0 PMPI_Recv\npop 8e-3 S r0\nevent 1e-3 E r0 go\n"
            "let 0 V r0 7\nlet 2e-3 V r0 1\nlet 4e-3 V r0 0\npop 0.039999999 S r0\n"),
        52, 12);
    press(screen, "x");
    expect_has(screen_line(screen, 3), ">rank-0    ▁◆▁▁Recv▁Wait");
    expect_papers(screen, 3, "WWWWRRRRWWWWWWWWWWWW@WWWWWWWWWWWWWWWWWWW");
    expect_papers(screen, 4, "WWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWW");
    expect_papers(screen, 5, "....RRRR................................");
    expect_has(screen_line(screen, 6), "   LOAD    ▇▇▁▁··");
}

Test(screen, a_host_folds_into_the_state_that_most_of_its_ranks_are_in)
{
    struct screen *screen =
        screen_open(load_records(0, "create 0 h P 0 host\ncreate 0 a P h rank0\ncreate 0 b P h "
                                    "rank1\ncreate 0 c P h rank2\ncreate 0 d P 0 rank3\n"
                                    "set 0 S a PMPI_Send\nset 0 S b PMPI_Recv\nset 0 S c "
                                    "PMPI_Recv\ndestroy 0.039999999 P h\n"),
                    50, 12);
    expect_line(screen, 3, " ▾ host");
    press(screen, "Space");
    expect_lacks(screen_text(screen), "rank1");
    expect_has(screen_line(screen, 4), ">▸ host");
    expect_papers(screen, 4, "RRRRRRRRRRRRRRRRRRRR@RRRRRRRRRRRRRRRRRRR");
}

Test(screen, thousands_of_ranks_open_fitted_and_each_can_be_reached)
{
    struct buffer text = {0};
    for (int rank = 0; rank < 4096; rank++)
        buffer_printf(&text, "set 0 S r%d computing\nreset 1 S r%d\n", rank, rank);
    struct screen *screen = screen_open(load_records(4096, keep(text.at, memory_free)), 80, 24);
    expect_has(screen_line(screen, 3), ">0–255");
    expect_has(screen_line(screen, 18), "3840–4095");
    press(screen, "g 4000 Enter");
    expect_has(screen_text(screen), ">rank-4000");
    press(screen, "u Enter");
    expect_has(screen_text(screen), "All of 0–511");
}

Test(screen, wide_characters_keep_the_lanes_aligned)
{
    struct screen *screen = screen_open(
        load_records(0, "create 0 a P 0 漢字\nset 0 S a 計算\nreset 0.039999999 S a\n"), 50, 10);
    expect_line(screen, 5, ">漢字     計算               ┼");
}

Test(screen, a_tiny_window_gets_a_message)
{
    expect_line(screen_open(load_records(2, records), 20, 5), 2, "  Window too small");
}

Test(screen, a_wait_for_several_messages_leads_to_the_one_sent_last)
{
    struct screen *screen = screen_open(
        load_records(3, "push 0 S r0 PMPI_Waitall\nsend 1 L 0 m r1 a 0\nsend 8 L 0 m r2 b 0\n"
                        "recv 9 L 0 m r0 a\nrecv 9 L 0 m r0 b\npop 9 S r0\n"),
        80, 24);
    expect_has(screen_line(screen, -2), "waited 8.000 s for rank-2");
    press(screen, "M");
    expect_has(screen_line(screen, -2), "from rank-1");
}

Test(screen, a_click_on_a_tip_selects_its_message_and_events_can_be_found)
{
    struct screen *screen = screen_open(
        load_records(
            2, "set 0 S r0 computing\nset 0.0102 S r0 PMPI_Send\nsend 0.0102 L 0 m r0 k 0\n"
               "set 0.0102 S r0 computing\nrecv 0.02 L 0 m r1 k\nevent 0.039999999 E r1 saved\n"),
        50, 12);
    press(screen, "Press:19,4 Release:19,4");
    expect_has(screen_line(screen, -2), "PMPI_Send");
    press(screen, "/ sav Enter");
    expect_has(screen_line(screen, -2), "◆ saved");
}

Test(screen, the_axis_stays_readable_under_a_range)
{
    struct screen *screen = two_ranks();
    press(screen, "Press:9,7 Drag:30,7 Release:48,7");
    expect_line(screen, 2, "         ▏0 ms           39.00 ms      ▏30 ms");
}

Test(screen, the_first_state_of_a_window_has_no_boundary_in_it)
{
    struct screen *screen = two_ranks();
    for (int from = 15000; from < 15500; from += 50) {
        press(screen, format("f C-u from:%dus Space to:24ms Enter", from));
        expect_lacks(screen_line(screen, 4), "▏");
    }
}

Test(screen, a_damaged_file_says_so_in_the_header)
{
    const struct trace *trace = load_file(SOURCE_DIR "/tests/traces/reported/bitflip.paje.gz");
    expect_has(screen_line(screen_open(trace, 80, 24), 0), " damaged");
}

Test(screen, a_huge_name_keeps_its_end_on_the_lane_and_is_cut_in_the_details)
{
    char *name = output_of("head -c 100000 /dev/zero | tr '\\0' x; printf éé-end");
    struct screen *screen = screen_open(
        load_records(0, format("create 0 a P 0 %s\nset 0 S a %s\nreset 1 S a\n", name, name)), 200,
        50);
    expect_has(screen_text(screen), "xéé-end");
    press(screen, "Enter");
    expect_has(screen_text(screen), "xxxxxxxx");
}
