/* What a run opens on, and the pictures of its findings. */
#include "model/query/site.h"
#include "support/archive.h"
#include "support/lockstep.h"
#include "support/scenes.h"
#include "support/screen.h"

SUITE(first_screen);

static struct screen *open_plain(const struct trace *trace, int width, int height)
{
    return screen_open_with(trace, width, height, theme_make(0, GLYPHS_ASCII, false));
}

/* 100 s of Init, and then 8 s in which rank 1 waits for half of the time. */
Test(first_screen, it_leaves_out_the_start_up_until_zero_is_pressed)
{
    char *records = "";
    for (int rank = 0; rank < 2; rank++)
        records = format("%spush 0 S r%d PMPI_Init\npop 100 S r%d\npush %d S r%d PMPI_Barrier\n"
                         "pop 108 S r%d\ndestroy 108 P r%d\n",
                         records, rank, rank, 108 - 4 * rank, rank, rank, rank);
    struct screen *screen = screen_open(load_records(2, records), 80, 24);
    expect_has(screen_line(screen, 0), "focus 8.000 s");
    expect_has(screen_text(screen), "Barrier 25%");
    press(screen, "0");
    expect_has(screen_text(screen), "Init 93%");
    press(screen, "0");
    expect_has(screen_text(screen), "Barrier 25%");
}

static int one_of_four_is_slow(int rank, int iteration)
{
    (void)iteration;
    return rank == 2 ? 1900 : 900;
}

static int count_in_column(const struct screen *screen, int x, struct span ys, uint32_t glyph)
{
    int count = 0;
    for (int y = (int)ys.from; y < ys.to; y++)
        count += grid_at(&screen->grid, x, y)->glyph == glyph;
    return count;
}

/* Of the 8 ms that four ranks spend on an iteration, they compute for 4.6. */
Test(first_screen, spare_rows_stack_what_all_ranks_do)
{
    struct screen *screen =
        open_plain(lockstep_load((struct lockstep){4, 400, one_of_four_is_slow}), 80, 50);
    const struct layout *layout = &screen_pane(screen)->layout;
    struct span rows = {layout->lanes.y, layout->legend};
    while (!strstr(screen_line(screen, (int)rows.from++), "Time in MPI"))
        cr_assert_lt(rows.from, rows.to);
    int computing = count_in_column(screen, 20, rows, '=');
    cr_assert_geq(span_length(rows), 8);
    cr_assert_eq(computing + count_in_column(screen, 20, rows, 'A'), span_length(rows));
    cr_assert_float_eq(computing, (double)span_length(rows) * 4.6 / 8, 0.51);
}

static int count_of(const char *text, const char *part)
{
    int count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

static int one_is_a_little_slow(int rank, int iteration)
{
    (void)iteration;
    return rank == 2 ? 940 : 900;
}

Test(first_screen, only_a_rank_that_matters_is_marked)
{
    char *text = screen_text(
        screen_open(lockstep_load((struct lockstep){8, 50, one_of_four_is_slow}), 80, 24));
    cr_assert(count_of(text, "!rank-") == 1 && strstr(text, "!rank-2"), "%s", text);
    expect_lacks(screen_text(screen_open(
                     lockstep_load((struct lockstep){8, 50, one_is_a_little_slow}), 80, 24)),
                 "!rank-");
}

Test(first_screen, the_rank_at_fault_is_in_sight_among_thousands)
{
    char *text = screen_text(
        screen_open(lockstep_load((struct lockstep){4096, 6, one_of_four_is_slow}), 80, 24));
    expect_has(text, "to gain  rank-2 computes");
    expect_has(text, "4,096 ranks");
}

/* Rank 2 computes for 76 ms, and each of the others for 36. */
Test(first_screen, a_finding_has_its_account_and_a_bar_for_each_rank)
{
    struct screen *screen =
        screen_open(lockstep_load((struct lockstep){4, 40, one_of_four_is_slow}), 120, 40);
    press(screen, "d");
    expect_has(screen_text(screen), "■ transfer 5%");
    expect_has(screen_text(screen), "mean 46.00 ms");
    cr_assert_eq(count_of(screen_text(screen), " 36.00 ms"), 3);
    expect_has(screen_text(screen), "■ 76.00 ms");
}

Test(first_screen, a_stuck_job_has_one_row_for_each_place)
{
    build_scenes("openmpi");
    kill_job("4 ranklane record ./scenes cycle", 4, 0.3);
    char *text = output_of("ranklane render run --size 100x24");
    expect_has(text, "in 2 places");
    expect_has(text, "Ranks 0-1,3 AAA");
    expect_has(text, "waits for a message from rank 0 with tag 99");
    expect_has(output_of("ranklane render run --size 200x24 --keys V | grep '^>'"),
               "/* the receive */");
}

/* Rank 0 has a second thread, which works for all of the 10 s. */
static const char threaded[] =
    "0 0 enter main; 0 0 enter solve; 0 0 enter kernel; 0 8 leave kernel; 0 8 leave solve;"
    "0 8 enter save; 0 8 enter pack; 0 9 leave pack; 0 10 leave save; 0 10 leave main;"
    "1 0 enter main; 1 0 enter solve; 1 0 enter kernel; 1 8 leave kernel; 1 8 leave solve;"
    "1 10 leave main; 0.1 0 enter helper; 0.1 10 leave helper";

Test(first_screen, the_call_tree_opens_on_its_hot_path_and_folds)
{
    struct screen *screen = screen_open(load_archive(2, threaded), 120, 30);
    press(screen, "Tab b b");
    expect_has(screen_text(screen), " kernel ");
    expect_has(screen_text(screen), "▸ save");
    expect_lacks(screen_text(screen), " pack ");
    expect_has(screen_text(screen), "threads: helper");
    press(screen, "Home Space");
    expect_lacks(screen_text(screen), " solve ");
    expect_json("stats archive --by path",
                "map(select(.path | test(\"^main(;solve|;save)?$\")) | .inclusive * 100 | round)",
                "[100,80,10]");
}

Test(first_screen, lanes_can_show_the_function_that_a_rank_computes_in)
{
    write_archive(2, threaded);
    char *text = output_of("ranklane render archive --show function | grep 'Computes in'");
    expect_has(text, "kernel");
    expect_lacks(text, "solve");
}

/* Rank 1 counts twice as fast as rank 0. */
Test(first_screen, lanes_can_show_a_counter_on_a_scale_that_fits)
{
    write_archive(2, "0 0 count 0; 0 0 enter f; 0 10 count 3000; 0 10 leave f;"
                     "1 0 count 0; 1 0 enter f; 1 10 count 6000; 1 10 leave f");
    char *scale = output_of("ranklane render archive --show counter | grep cycles");
    expect_has(scale, "300");
    expect_has(scale, "600");
}

Test(first_screen, the_partners_of_the_cursors_lane_are_marked)
{
    char *text = output_of("ranklane render $SOURCE/data/pipeline.paje --keys 'j j j'");
    cr_assert(strstr(text, "rank-0 ↔") && strstr(text, "rank-4 ↔"), "%s", text);
    cr_assert_eq(count_of(text, "↔"), 3); /* and once in the line that lists them */
}

Test(first_screen, a_name_is_brief_without_its_templates_and_outer_scopes)
{
    const char *cases[][2] = {{"main", "main"},
                              {"LAMMPS_NS::PairLJCut::compute", "PairLJCut::compute"},
                              {"a::b<c::d<int>, e>::f<g>", "b::f"},
                              {"a::b::operator<", "b::operator<"},
                              {"<unknown>", "<unknown>"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct buffer name = {0};
        add_brief_name(&name, cases[i][0]);
        cr_assert_str_eq(buffer_text(&name), cases[i][1]);
        buffer_free(&name);
    }
}
