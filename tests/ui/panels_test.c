/* Three ranks in a row. Rank 0 computes until 6 s and sends; rank 1, which has waited since 1 s,
 * passes that on at 7 s to rank 2, which has waited since 2 s and is done at 10 s. */
#include "support/screen.h"

SUITE(panels);

static struct screen *relay(void)
{
    return screen_open(
        load_records(
            3, "set 0 S r0 computing\nset 6 S r0 PMPI_Send\nsend 6 L 0 m r0 a 100\nset 6.5 S r0 "
               "computing\n"
               "set 0 S r1 computing\nset 1 S r1 PMPI_Recv\nrecv 7 L 0 m r1 a\n"
               "set 7 S r1 PMPI_Send\nsend 7 L 0 m r1 b 900\nreset 7.5 S r1\ndestroy 7.5 P r1\n"
               "set 0 S r2 computing\nset 2 S r2 PMPI_Recv\nrecv 8 L 0 m r2 b\n"
               "set 8 S r2 computing\nreset 10 S r2\ndestroy 7 P r0\n"),
        100, 24);
}

Test(panels, a_wait_is_explained_and_followed_to_its_root_and_back)
{
    struct screen *screen = relay();
    press(screen, "g 2 Enter");
    expect_has(screen_line(screen, -2), "waited 5.000 s for rank-1, which waited for rank-0");
    press(screen, "w");
    expect_has(screen_line(screen, -2), "rank-1  PMPI_Recv");
    expect_has(screen_line(screen, -2), "waited 5.000 s for rank-0, which was computing");
    press(screen, "w");
    expect_has(screen_line(screen, -2), "rank-0  computing");
    expect_has(screen_line(screen, -1), "Root cause");
    press(screen, "u u");
    expect_has(screen_line(screen, -2), "rank-2  PMPI_Recv");
    press(screen, "W");
    expect_has(screen_line(screen, -2), "rank-0  computing");
}

/* It is on rank 0 until 6 s, on rank 1 until 7 s, and on rank 2 until 10 s. */
Test(panels, the_critical_path_is_laid_over_the_lanes)
{
    struct screen *screen = relay();
    char *plain = screen_text(screen);
    press(screen, "c");
    expect_has(screen_line(screen, -5), "rank-0 60%");
    expect_has(screen_line(screen, -5), "rank-2 30%");
    expect_has(screen_line(screen, -5), "rank-1 10%");
    press(screen, "c");
    cr_assert_str_eq(screen_text(screen), plain);
}

Test(panels, two_keys_lead_to_the_rank_at_fault)
{
    struct screen *screen = relay();
    press(screen, "d");
    expect_has(screen_text(screen),
               "rank-0 computes 1.7 times as long as the mean rank (6.500 s against 3.833 s)");
    press(screen, "Enter");
    expect_has(screen_line(screen, -2), "rank-0  computing");
}

/* computing: 6.5 + 1 + 4 s in 5 states; Recv: 6 + 6 s; Send: 0.5 + 0.5 s. */
Test(panels, the_profile_sorts_filters_and_jumps)
{
    struct screen *screen = relay();
    press(screen, "Tab");
    expect_has(screen_line(screen, 3), ">Recv");
    expect_has(screen_line(screen, 3), "12.00 s");
    expect_has(screen_line(screen, 4), "11.50 s");
    expect_has(screen_text(screen), "Durations of PMPI_Recv");
    press(screen, "s");
    expect_has(screen_line(screen, 3), "computing");
    press(screen, "Home z");
    expect_has(screen_line(screen, -2), "rank-0  computing");
    expect_has(screen_line(screen, -2), "(6.000 s)");
    press(screen, "0 Tab End Enter");
    expect_has(screen_line(screen, 0), "2 of 9 states");
}

Test(panels, the_profile_follows_a_marked_range_and_the_filter)
{
    struct screen *screen = relay();
    press(screen, "g 0s Enter [ g 3s Enter ] f recv Enter Tab");
    expect_has(screen_line(screen, 3), "3.000 s");
    expect_lacks(screen_text(screen), "computing");
}

Test(panels, the_matrix_filters_to_a_pair)
{
    struct screen *screen = relay();
    press(screen, "Tab Tab b");
    expect_has(screen_line(screen, -2), "rank-1 → rank-2  1 message, 900 B");
    press(screen, "Enter");
    expect_has(screen_line(screen, 0), "rank:1,2 peer:1,2 · 6 of 9 states");
}

/* Walks over every cell, and adds up what the detail line says. */
static long messages_in_matrix(struct screen *screen, int size)
{
    long messages = 0;
    for (int sender = 0; sender < size; sender++) {
        press(screen, sender == 0 ? "Home" : "Down");
        for (int receiver = 0; receiver < size; receiver++)
            press(screen, "Left");
        for (int receiver = 0; receiver < size; receiver++) {
            messages += strtol(strstr(screen_line(screen, -2), "  "), NULL, 10);
            press(screen, "Right");
        }
    }
    return messages;
}

Test(panels, the_matrix_bins_thousands_of_ranks)
{
    struct buffer text = {0};
    for (int rank = 0; rank < 4096; rank++)
        buffer_printf(&text, "send 0 L 0 m r%d k%d 1\nrecv 1 L 0 m r%d k%d\n", rank, rank, rank ^ 1,
                      rank);
    struct screen *screen = screen_open(load_records(4096, keep(text.at, memory_free)), 80, 24);
    press(screen, "Tab Tab");
    const struct pane *pane = screen_pane(screen);
    int size = 0;
    ARRAY_EACH (target, screen->app->targets)
        size += target->kind == CLICK_ITEM && target->box.y == layout_body(&pane->layout).y + 2;
    int per_bin = (4096 + size - 1) / size;
    expect_has(screen_line(screen, -2), format("0–%d", per_bin - 1));
    cr_assert(size <= 24 && size * per_bin >= 4096);
    cr_assert_eq(messages_in_matrix(screen, size), 4096);
}

Test(panels, off_a_wait_the_lanes_longest_one_is_taken)
{
    struct screen *screen = relay();
    press(screen, "g 2 Enter g 9s Enter w");
    expect_has(screen_line(screen, -2), "rank-2  PMPI_Recv");
    press(screen, "g 9s Enter W");
    expect_has(screen_line(screen, -2), "rank-0  computing");
}

Test(panels, the_critical_path_is_scrolled_into_view)
{
    struct buffer text = {0};
    for (int rank = 0; rank < 64; rank++)
        buffer_printf(&text, "push %d S r%d PMPI_Barrier\npop 10 S r%d\n", rank == 50 ? 9 : 1, rank,
                      rank);
    struct screen *screen = screen_open(load_records(64, keep(text.at, memory_free)), 80, 24);
    press(screen, "c");
    expect_has(screen_text(screen), ">rank-50");
}

Test(panels, a_findings_state_is_marked_by_its_edges)
{
    struct screen *screen = relay();
    press(screen, "d Enter [ ]");
    expect_has(screen_line(screen, -1), "(6.000 s)");
}

Test(panels, a_row_is_filtered_to_even_if_its_term_begins_another)
{
    struct screen *screen = relay();
    press(screen, "f rank:1-2 Enter Tab b Enter");
    cr_assert_str_eq(screen_pane(screen)->filtered.filter, "rank:1-2 rank:1");
    press(screen, "Tab Enter");
    cr_assert_str_eq(screen_pane(screen)->filtered.filter, "rank:1-2 rank:1");
}

Test(panels, a_click_opens_a_tab_and_a_second_one_on_a_row_is_enter)
{
    struct screen *screen = relay();
    press(screen, "d");
    press(screen, "Press:14,1");
    press(screen, "Press:5,4");
    expect_has(screen_line(screen, 4), ">computing");
    press(screen, "Press:5,4");
    cr_assert_str_eq(screen_pane(screen)->filtered.filter, "op:^computing$");
}
