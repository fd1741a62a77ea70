/* Two runs in the viewer. Both have 100 iterations of 1 ms, but in A rank 2 computes for 1 ms more
 * in iterations 20 to 29. */
#include "support/calls.h"
#include "support/lockstep.h"
#include "support/sample.h"
#include "support/screen.h"

SUITE(pair);

static struct screen *open_pair(const struct trace *a, const struct trace *b, struct theme theme)
{
    struct screen *screen = screen_open_with(a, 80, 24, theme);
    app_open_second(screen->app, kept_run_of(b, "other.paje"));
    press(screen, "");
    return screen;
}

static struct screen *sick_and_well(void)
{
    const struct trace *sick = lockstep_load((struct lockstep){4, 100, lockstep_slow_phase});
    return open_pair(sick, lockstep_load((struct lockstep){4, 100, lockstep_even}),
                     theme_make(256, GLYPHS_BRAILLE, false));
}

static const struct position *position(const struct screen *screen, int run)
{
    return &screen->app->pair.panes[run]->position;
}

static void expect_one_window(const struct screen *screen)
{
    cr_assert(
        viewport_equals(position(screen, RUN_A)->viewport, position(screen, RUN_B)->viewport));
    cr_assert_eq(position(screen, RUN_A)->cursor.at, position(screen, RUN_B)->cursor.at);
    cr_assert_eq(position(screen, RUN_A)->cursor.container,
                 position(screen, RUN_B)->cursor.container);
}

Test(pair, the_maps_of_both_runs_merge_the_same_ranks_at_any_height)
{
    const struct trace *trace = lockstep_load((struct lockstep){400, 10, lockstep_even});
    struct screen *screen = open_pair(trace, trace, theme_make(256, GLYPHS_BRAILLE, false));
    struct pane *const *panes = screen->app->pair.panes;
    for (int height = 24; height < 30; height++) {
        app_resize(screen->app, 80, height);
        press(screen, "");
        cr_assert_gt(panes[RUN_A]->heat.picture.per_row, 1);
        cr_assert_eq(panes[RUN_A]->heat.picture.per_row, panes[RUN_B]->heat.picture.per_row,
                     "at %d lines", height);
    }
}

Test(pair, zoom_cursor_and_filter_are_tied_by_time)
{
    struct screen *screen = sick_and_well();
    expect_has(screen_line(screen, -3), " B is 9.1% faster  rank 2 computes for 10.00 ms less");
    expect_one_window(screen);
    press(screen, "+ + L j j");
    expect_one_window(screen);
    press(screen, "o + H k f rank:1-2 Enter");
    expect_one_window(screen);
    expect_has(screen_text(screen), ">B  other.paje");
    expect_lacks(screen_text(screen), "rank-0");
    press(screen, "O");
    expect_lacks(screen_text(screen), "other.paje");
}

Test(pair, they_can_be_tied_by_iteration_or_not_at_all)
{
    struct screen *screen = sick_and_well();
    press(screen, "t g i50 Enter");
    cr_assert_eq(position(screen, RUN_A)->cursor.at, 60500000);
    cr_assert_eq(position(screen, RUN_B)->cursor.at, 50500000);
    cr_assert_eq(position(screen, RUN_A)->viewport.cell, position(screen, RUN_B)->viewport.cell);
    cr_assert_eq(viewport_column(position(screen, RUN_A)->viewport, 60000000),
                 viewport_column(position(screen, RUN_B)->viewport, 50000000));
    press(screen, "t 0 End f rank:1 Enter");
    expect_has(screen_line(screen, 0), "not tied");
    cr_assert_eq(position(screen, RUN_B)->cursor.at, 50500000);
    expect_has(screen_text(screen), "rank-0");
}

Test(pair, the_panels_give_both_values_and_the_change)
{
    struct screen *screen = sick_and_well();
    press(screen, "Tab");
    expect_has(screen_line(screen, -2), "rank-2  ");
    expect_has(screen_line(screen, -2), "1.900 ms → 900.0 us (-1.000 ms)");
    press(screen, "b");
    expect_has(screen_line(screen, -2), "1.000 ms → 0 s (-1.000 ms)");
    press(screen, "Tab");
    expect_has(screen_line(screen, 3), ">Allreduce       17.50 ms    10.00 ms   -7.500 ms   -43%");
    press(screen, "b");
    expect_has(screen_line(screen, 3), ">rank-2          100.0 ms    90.00 ms   -10.00 ms   -10%");
    press(screen, "d");
    expect_has(screen_text(screen), ">gone     7% → -     rank-2 ");
    press(screen, "Enter");
    expect_has(screen_text(screen), ">rank-2");
    cr_assert_eq(position(screen, RUN_A)->cursor.at / 20000000, 1);
}

Test(pair, the_matrix_opens_on_the_pair_that_changed_most)
{
    const char *messages = "set 0 S r0 PMPI_Send\nsend 0 L 0 m r0 a 100\nrecv 1 L 0 m r1 a\nsend 1 "
                           "L 0 m r1 b %d\nrecv 2 L 0 m r0 b\n";
    const struct trace *a = load_records(2, format(messages, 200));
    struct screen *screen = open_pair(a, load_records(2, format(messages, 500)),
                                      theme_make(256, GLYPHS_BRAILLE, false));
    press(screen, "Tab Tab Tab b b b b");
    expect_has(screen_line(screen, -2), "rank-1 → rank-0  A: 200 B  B: 500 B");
}

static struct swatch swatch_of(const struct screen *screen, int run, const char *name)
{
    const struct document *document = screen->app->pair.panes[run]->document;
    uint32_t id = 0;
    while (strcmp(trace_value(document->trace, id)->name, name) != 0)
        id++;
    return document->swatches[id];
}

static bool look_alike(struct swatch a, struct swatch b)
{
    return a.fill == b.fill && a.pen.paper == b.pen.paper;
}

Test(pair, a_colour_means_the_same_in_both)
{
    const char *values =
        "value gemm S gemm \"0 1 0\"\nvalue geqr S geqr \"0 1 0\"\nvalue getrf S getrf \"0 1 0\"\n";
    const struct trace *a =
        load_records(1, format("%sset 0 S r0 gemm\nset 9 S r0 geqr\nreset 10 S r0\n", values));
    const struct trace *b =
        load_records(1, format("%sset 0 S r0 getrf\nset 9 S r0 geqr\nreset 10 S r0\n", values));
    for (int colors = 0; colors <= 256; colors += 256) {
        struct screen *screen = open_pair(a, b, theme_make(colors, GLYPHS_BRAILLE, false));
        cr_assert(look_alike(swatch_of(screen, RUN_A, "geqr"), swatch_of(screen, RUN_B, "geqr")));
        cr_assert_not(
            look_alike(swatch_of(screen, RUN_A, "gemm"), swatch_of(screen, RUN_B, "getrf")));
    }
    struct screen *screen = sick_and_well();
    press(screen, "s s");
    cr_assert_eq(screen->app->pair.panes[RUN_B]->heat.picture.highest,
                 screen->app->pair.panes[RUN_A]->heat.picture.highest);
    cr_assert_geq(screen->app->pair.panes[RUN_B]->heat.picture.highest, 0.5);
}

static char *frame(const char *trace, const char *keys)
{
    return output_of("ranklane render $SOURCE/data/%s --size 140x30 --keys '%s'", trace, keys);
}

Test(pair, a_prediction_ends_where_its_findings_gain_says)
{
    for (int finding = 0; finding < 2; finding++) {
        char *end = output_of("ranklane diagnose --json $SOURCE/data/two-faults.paje | jq "
                              "'(.elapsed - .findings[%d].gain) * 1000' | xargs printf %%.2f",
                              finding);
        expect_has(frame("two-faults.paje", finding == 0 ? "P" : "d j P"),
                   format("B  two-faults.paje · 16 ranks · %s ms predicted for", end));
    }
    expect_has(frame("two-faults.paje", "C overlap;network:0 Enter"),
               "predicted for overlap; network:0");
    expect_has(frame("two-faults.paje", "P d j P"), "predicted for overlap; isend; balance");
    expect_has(frame("two-faults.paje", "C faster Enter"), "What if: faster");
    expect_has(frame("straggler-fixed.paje --what-if network:0", "P"), "There is no finding here");
}

Test(pair, an_algorithm_opens_beside_the_original_and_settings_complete)
{
    char *best =
        output_of("ranklane compare $SOURCE/data/replay --try --json | jq -j '.runs[0].setting'");
    expect_has(frame("replay", "A"), format(">%s ", best));
    cr_assert_str_eq(frame("replay", "A Enter"), frame("replay", format("R %s Enter", best)));
    expect_has(frame("replay", "A Enter"), "simulated");
    expect_has(frame("replay", "R smpi/allr Tab"),
               "default  redbcast  rdb  lr\n Rerun with --cfg: smpi/allreduce:");
    expect_has(frame("replay", "R smpi/allr Tab l Tab"), "--cfg: smpi/allreduce:lr");
    expect_has(frame("halo.paje", "A"), "opened with --platform");
}

Test(pair, the_copied_command_reopens_it_and_the_prompt_saves_both)
{
    char *keys = "P t + + L j";
    char *command = strstr(output_of("ranklane render $SOURCE/data/two-faults.paje --size 400x30 "
                                     "--keys '%s y' | tail -n 1 | tr -d '\\n'",
                                     keys),
                           "ranklane compare");
    cr_assert(command);
    cr_assert_str_eq(
        output_of("%s --size 400x30 | head -n -1", command),
        output_of(
            "ranklane render $SOURCE/data/two-faults.paje --size 400x30 --keys '%s' | head -n -1",
            keys));
    expect_has(frame("two-faults.paje", "P e C-u pair.svg Enter"), "Wrote a figure of both runs");
    expect_has(read_file("pair.svg"), "predicted for overlap");
}

static const char *random_keys(int count)
{
    static const char *const keys[] = {"o",
                                       "o",
                                       "t",
                                       "Tab",
                                       "Tab",
                                       "S-Tab",
                                       "d",
                                       "p",
                                       "+",
                                       "+",
                                       "-",
                                       "L",
                                       "H",
                                       "j",
                                       "k",
                                       "l",
                                       "End",
                                       "s",
                                       "S",
                                       "F",
                                       "x",
                                       "c",
                                       "w",
                                       "I",
                                       ">",
                                       "[",
                                       "]",
                                       "b",
                                       "Enter",
                                       "Esc",
                                       "u",
                                       "0",
                                       "m",
                                       "Space",
                                       "Press:30,16",
                                       "Press:20,5",
                                       "WheelUp:40,17",
                                       "f rank:1-2 Enter",
                                       "f C-u iter:1 Enter Esc",
                                       "f C-u from:2ms Enter",
                                       "P",
                                       "P",
                                       "A",
                                       "r",
                                       "y"};
    const char *text = "";
    while (count-- > 0)
        text = format("%s %s", text, keys[random_below(COUNT_OF(keys))]);
    return text;
}

Test(pair, any_two_traces_stand_any_keys)
{
    lines files = split_lines(output_of(
        "ls -d $SOURCE/data/{*.paje,solver,replay} "
        "$SOURCE/tests/traces/{cases/{nano,mixed,file-cut,replay-head}*,quirks/gtg-single.trace}"));
    for (int seed = 0; seed < 80; seed++) {
        random_seed(seed);
        char *command = format("ranklane compare %s %s --size %dx%d --color %s --keys '%s%s%s'",
                               files.at[random_below((int64_t)files.count)],
                               files.at[random_below((int64_t)files.count)], 40 + random_below(100),
                               10 + random_below(40), seed % 2 ? "always" : "never",
                               random_keys(70), seed % 4 ? "" : " O", random_keys(10));
        struct result result = run("%s", command);
        cr_assert_eq(result.status, 0, "seed %d: %.400s", seed, result.err);
    }
}
