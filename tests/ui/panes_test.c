/* At 80x41 each of two panes has 20 lines, and the last line is the app's. */
#include "support/calls.h"
#include "support/screen.h"
#include "ui/dispatch.h"
#include "ui/draw.h"
#include "ui/panels/panel.h"

SUITE(panes);

enum { WIDTH = 80, PANE_LINES = 20 };

static const char tour[] = "+ + L j , m w c Enter [ l l ] F f recv Enter Tab b Down Tab b d";

static const struct trace *two_ranks(void)
{
    return load_records(2, "set 0 S r0 computing\nset 6 S r0 PMPI_Send\nsend 6 L 0 m r0 a 100\n"
                           "reset 8 S r0\nset 1 S r1 PMPI_Recv\nrecv 7 L 0 m r1 a\n"
                           "set 7 S r1 computing\nreset 10 S r1\n");
}

static const struct trace *three_ranks(void)
{
    return load_records(3, "set 0 S r0 PMPI_Barrier\nset 1 S r1 PMPI_Barrier\n"
                           "set 2 S r2 PMPI_Barrier\nreset 3 S r0\nreset 3 S r1\nreset 3 S r2\n");
}

/* Without a second trace, both panes look at one document. */
static struct screen *two_panes(const struct trace *first, const struct trace *second)
{
    struct screen *screen = screen_open(first, WIDTH, 2 * PANE_LINES + 1);
    struct document *document =
        second ? app_add_document(screen->app, kept_run_of(second, "other.paje"))
               : screen_pane(screen)->document;
    cr_assert(app_add_pane(screen->app, document, "", &(struct filter_error){0}));
    press(screen, "");
    return screen;
}

/* With colours and styles. */
static char *pane_cells(const struct screen *screen, int pane)
{
    struct grid part = screen->grid;
    part.cells = grid_at(&screen->grid, 0, pane * PANE_LINES);
    part.height = PANE_LINES;
    return grid_text(&part, true);
}

static void expect_keys_reach_only(struct screen *screen, int pane)
{
    char *own = pane_cells(screen, pane);
    char *other = pane_cells(screen, 1 - pane);
    app_focus(screen->app, (size_t)pane);
    char *keys = format("%s", tour);
    for (char *key; (key = strsep(&keys, " "));) {
        press(screen, key);
        if (screen->app->prompt.kind == PROMPT_NONE) /* its advice covers the lowest line */
            cr_assert_str_eq(pane_cells(screen, 1 - pane), other, "after %s", key);
    }
    cr_assert_str_neq(pane_cells(screen, pane), own);
}

Test(panes, two_traces_are_painted_into_one_grid)
{
    struct screen *screen = two_panes(two_ranks(), three_ranks());
    expect_has(screen_line(screen, 0), "trace.paje · 2 ranks · 10.00 s");
    expect_has(screen_line(screen, PANE_LINES - 1), "rank-0  computing");
    expect_has(screen_line(screen, PANE_LINES), "other.paje · 3 ranks · 3.000 s");
    expect_has(screen_line(screen, -2), "rank-0  PMPI_Barrier");
    expect_has(screen_line(screen, -1), "? help");
}

Test(panes, a_pane_looks_as_it_does_alone)
{
    struct screen *both = two_panes(two_ranks(), NULL);
    struct screen *alone = screen_open(two_ranks(), WIDTH, PANE_LINES + 1);
    app_focus(both->app, 1);
    press(both, tour);
    press(alone, tour);
    cr_assert_str_eq(pane_cells(both, 1), pane_cells(alone, 0));
}

Test(panes, keys_leave_the_other_trace_unchanged)
{
    struct screen *screen = two_panes(two_ranks(), three_ranks());
    expect_keys_reach_only(screen, 0);
    expect_keys_reach_only(screen, 1);
}

Test(panes, keys_leave_another_pane_on_the_same_document_unchanged)
{
    struct screen *screen = two_panes(two_ranks(), NULL);
    expect_keys_reach_only(screen, 1);
    expect_keys_reach_only(screen, 0);
}

Test(panes, a_click_focuses_a_pane_and_counts_from_its_corner)
{
    struct screen *screen = two_panes(two_ranks(), three_ranks());
    char *upper = pane_cells(screen, 0);
    press(screen, "Press:70,34 Release:70,34");
    expect_has(screen_line(screen, -2), "rank-2  PMPI_Barrier");
    press(screen, "d");
    press(screen, "Press:14,21");
    expect_has(screen_text(screen), "Durations of PMPI_Barrier");
    cr_assert_str_eq(pane_cells(screen, 0), upper);
}

Test(panes, a_new_trace_reaches_every_pane_on_its_document)
{
    const struct trace *later = three_ranks(); /* it must outlive the screen */
    struct screen *screen = two_panes(two_ranks(), NULL);
    struct document *document = screen_pane(screen)->document;
    press(screen, "f rank:1 Enter Tab");
    cr_assert(app_replace_run(screen->app, document, kept_run_of(later, "trace.paje"),
                              TRACE_REPLACED, &(struct filter_error){0}));
    press(screen, "");
    expect_has(screen_line(screen, 0), "rank:1 · 1 of 3 states");
    expect_has(screen_line(screen, 3), ">Barrier");
    expect_has(screen_line(screen, PANE_LINES), "3 ranks");
}

Test(panes, each_needs_room_of_its_own)
{
    struct screen *screen = two_panes(two_ranks(), NULL);
    app_resize(screen->app, WIDTH, 18);
    press(screen, "");
    expect_has(screen_text(screen), "40x19 needed");
}

static void *copy_of(const void *bytes, size_t size)
{
    return memcpy(keep(NEW(char, size), memory_free), bytes, size);
}

/* A painter that scrolled, cached or analysed would have to change one of these structs. */
Test(panes, painting_changes_nothing)
{
    struct screen *screen = two_panes(two_ranks(), three_ranks());
    const struct pane *pane = screen_pane(screen);
    char *keys = format("%s p ?", tour);
    for (char *key; (key = strsep(&keys, " "));) {
        event_play(key, dispatch_event, screen->app);
        draw_prepare(screen->app);
        void *app_before = copy_of(screen->app, sizeof *screen->app);
        void *pane_before = copy_of(pane, sizeof *pane);
        void *document_before = copy_of(pane->document, sizeof *pane->document);
        const void *state = pane->panel_slots.at[pane->panel].state;
        void *state_before = copy_of(state, panels[pane->panel]->state_size);
        keep(draw_paint(&screen->grid, screen->app).at, memory_free);
        cr_assert_arr_eq(screen->app, app_before, sizeof *screen->app, "after %s", key);
        cr_assert_arr_eq(pane, pane_before, sizeof *pane, "after %s", key);
        cr_assert_arr_eq(pane->document, document_before, sizeof *pane->document, "after %s", key);
        cr_assert_arr_eq(state, state_before, panels[pane->panel]->state_size, "after %s", key);
    }
}
