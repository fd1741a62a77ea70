/* Eight ranks and 400 iterations of 1 ms. In iterations 200 to 239 rank 5 computes for 1 ms more,
 * and in iteration 220 for 2 ms more. So the run takes 441 ms, of which 41 are its doing. */
#include "support/lockstep.h"
#include "support/screen.h"

SUITE(long_run);

static int slow_phase(int rank, int iteration)
{
    return 900 + (rank == 5 && iteration >= 200 && iteration < 240 ? 1000 : 0) +
           (rank == 5 && iteration == 220 ? 1000 : 0);
}

static const struct lockstep run_with_slow_phase = {8, 400, slow_phase};

static struct screen *open_run(void)
{
    return screen_open(lockstep_load(run_with_slow_phase), 80, 24);
}

/* A heat map has its scale above the chart of all ranks. */
static char *legend(const struct screen *screen)
{
    int y = screen_pane(screen)->layout.lanes.y;
    while (y < screen_pane(screen)->layout.legend && !strstr(screen_line(screen, y), "Time "))
        y++;
    return screen_line(screen, y);
}

static int line_of(const struct screen *screen, const char *label)
{
    int y = screen_pane(screen)->layout.lanes.y;
    while (y < screen->grid.height && strncmp(screen_line(screen, y), label, strlen(label)) != 0)
        y++;
    cr_assert_lt(y, screen->grid.height, "no '%s' in\n%s", label, screen_text(screen));
    return y;
}

static struct cell cell_at(const struct screen *screen, int y, int ms)
{
    const struct pane *pane = screen_pane(screen);
    return *grid_at(
        &screen->grid,
        pane->layout.lanes.x + viewport_column(pane->position.viewport, (time_ns)ms * 1000000), y);
}

/* The place of a cell on the scale, with colours or without. */
static int level_at(const struct screen *screen, const char *label, int ms)
{
    const struct theme *theme = &screen->app->theme;
    struct cell cell = cell_at(screen, line_of(screen, label), ms);
    for (int level = 0; level < theme->scale_steps; level++)
        if (theme->scale ? theme->scale[level] == cell.pen.paper
                         : theme->glyphs->shades[level] == cell.glyph)
            return level;
    return -1;
}

Test(long_run, it_opens_as_a_heat_map_that_shows_the_slow_phase_on_any_terminal)
{
    const struct theme themes[] = {theme_make(256, GLYPHS_BRAILLE, false),
                                   theme_make(8, GLYPHS_BRAILLE, false),
                                   theme_make(0, GLYPHS_ASCII, false)};
    for (size_t i = 0; i < COUNT_OF(themes); i++) {
        struct screen *screen =
            screen_open_with(lockstep_load(run_with_slow_phase), 80, 24, themes[i]);
        expect_has(legend(screen), "Time in MPI");
        cr_assert_geq(level_at(screen, "!rank-5", 250), 0);
        cr_assert_gt(level_at(screen, " rank-2", 250), level_at(screen, "!rank-5", 250) + 2);
        cr_assert_eq(level_at(screen, " rank-2", 100), level_at(screen, "!rank-5", 100));
    }
}

Test(long_run, the_first_finding_is_told_and_its_span_marked)
{
    struct screen *screen = open_run();
    expect_has(screen_line(screen, -4), "! 8% to gain  rank-5 ");
    color marked = screen->app->theme.fault.paper;
    cr_assert_neq(cell_at(screen, 2, 185).pen.paper, marked);
    cr_assert_eq(cell_at(screen, 2, 205).pen.paper, marked);
    cr_assert_eq(cell_at(screen, 2, 275).pen.paper, marked);
    cr_assert_neq(cell_at(screen, 2, 295).pen.paper, marked);
}

Test(long_run, s_steps_through_what_lanes_show)
{
    struct screen *screen = open_run();
    char *first = screen_text(screen);
    press(screen, "s");
    expect_has(legend(screen), "Time waiting 0%");
    cr_assert_eq(level_at(screen, "!rank-5", 250), 0);
    cr_assert_gt(level_at(screen, " rank-2", 250), 0);
    press(screen, "s");
    expect_has(legend(screen), "Time waiting caused 0%");
    cr_assert_gt(level_at(screen, "!rank-5", 250), 0);
    cr_assert_eq(level_at(screen, " rank-2", 250), 0);
    press(screen, "s");
    expect_has(legend(screen), "■ computing");
    press(screen, "s Right Left");
    cr_assert_str_eq(screen_text(screen), first);
    expect_has(output_of("ranklane render trace.paje --show blame"), "Time waiting caused");
    cr_assert_eq(run("ranklane render trace.paje --show heat").status, 2);
}

Test(long_run, the_cursor_reads_a_cell_and_zooming_in_arrives_at_states)
{
    struct screen *screen = open_run();
    press(screen, "g 215ms Enter j j");
    expect_has(screen_line(screen, -2), "rank-2  55% in MPI (all: 49%)  iterations 20");
    press(screen, "+ + + + + +");
    expect_has(legend(screen), "■ Allreduce");
    expect_has(screen_text(screen), ">rank-2");
}

Test(long_run, capital_s_sorts_the_lanes_and_at_last_restores_them)
{
    struct screen *screen = open_run();
    press(screen, "S");
    cr_assert_gt(line_of(screen, "!rank-5"), line_of(screen, " rank-7"));
    press(screen, "S");
    expect_has(screen_line(screen, 1), "sorted by waiting");
    cr_assert_gt(line_of(screen, "!rank-5"), line_of(screen, " rank-7"));
    press(screen, "S");
    cr_assert_lt(line_of(screen, ">rank-5"), line_of(screen, " rank-0"));
    press(screen, "S");
    cr_assert_gt(line_of(screen, ">rank-5"), line_of(screen, " rank-4"));
    cr_assert_lt(line_of(screen, ">rank-5"), line_of(screen, " rank-6"));
}

static void expect_window_around(const struct screen *screen, int from_ms, int to_ms)
{
    struct span window = viewport_span(screen_pane(screen)->position.viewport);
    struct span wanted = {(time_ns)from_ms * 1000000, (time_ns)to_ms * 1000000};
    cr_assert(window.from <= wanted.from && window.to >= wanted.to &&
                  span_length(window) < 2 * span_length(wanted),
              "%ld to %ld", window.from, window.to);
}

Test(long_run, keys_move_by_iterations)
{
    struct screen *screen = open_run();
    press(screen, "I");
    expect_line(screen, -1,
                " Iteration 220 of 0-399 takes 3.000 ms; a typical one takes 1.000 ms.");
    expect_window_around(screen, 240, 243);
    expect_has(screen_text(screen), ">rank-5");
    press(screen, "g i40 Enter");
    expect_window_around(screen, 40, 41);
    press(screen, "> >");
    expect_window_around(screen, 42, 43);
    press(screen, "<");
    expect_window_around(screen, 41, 42);
    press(screen, "0 i");
    expect_has(screen_line(screen, -1), "takes 1.000 ms; a typical");
    press(screen, "g i0 Enter <");
    expect_line(screen, -1, " No earlier iteration.");
    press(screen, "g i400 Enter");
    expect_has(screen_text(screen), "this run has iterations 0 to 399");
}

Test(long_run, a_panel_lists_the_iterations_and_leads_to_the_slowest)
{
    struct screen *screen = open_run();
    press(screen, "S-Tab s");
    expect_has(screen_text(screen),
               "slowest rank\n>      220   240.0 ms   3.000 ms   14.00 ms  rank-5\n");
    press(screen, "Enter");
    expect_window_around(screen, 240, 243);
}

Test(long_run, a_run_without_iterations_says_so)
{
    struct screen *screen = screen_open(lockstep_load((struct lockstep){2, 1, slow_phase}), 80, 24);
    press(screen, "i");
    expect_line(screen, -1, " No iterations were found in this run.");
}

Test(long_run, a_figure_has_the_heat_map)
{
    lockstep_load(run_with_slow_phase);
    expect_has(output_of("ranklane export trace.paje --format svg -o -"), "Time in MPI");
    expect_has(output_of("ranklane export trace.paje --show blame --format svg -o -"),
               "Time waiting caused");
    expect_has(output_of("ranklane export trace.paje --show states --format svg -o -"),
               ">Allreduce<");
}
