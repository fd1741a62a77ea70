/* A viewer that works in the background, against one that finishes each key before the next. */
#include "support/calls.h"
#include "support/sample.h"
#include "support/screen.h"
#include "ui/control/jump.h"
#include "ui/dispatch.h"
#include "ui/draw.h"

#include <sys/eventfd.h>

SUITE(backlog);

/* It has enough states for drafts, and for work that outlasts a frame. */
static const struct trace *load_large(void)
{
    output_of("awk -v ranks=400 -v steps=260 -v functions=3 -v flight=1 -v group=0 "
              "-f $SOURCE/bench/program.awk > large.paje");
    return load_file("large.paje");
}

static struct screen *open_analysed(const struct trace *trace, bool has_threads)
{
    struct screen *screen = screen_open(trace, 100, 30);
    document_need(screen_pane(screen)->document, RUN_DIAGNOSIS);
    screen->app->wake = has_threads ? eventfd(0, EFD_CLOEXEC) : -1;
    viewer_draw(screen->app, &screen->grid, screen->app->wake);
    return screen;
}

static void type(struct screen *screen, const char *keys)
{
    event_play(keys, dispatch_event, screen->app);
    viewer_draw(screen->app, &screen->grid, screen->app->wake);
}

static char *finished_text(struct screen *screen)
{
    while (app_is_busy(screen->app) && eventfd_read(screen->app->wake, &(eventfd_t){0}) == 0)
        type(screen, "");
    return grid_text(&screen->grid, true);
}

static void expect_alike(struct screen *patient, struct screen *hasty, const char *const *scripts,
                         size_t count)
{
    for (size_t i = 0; i < count; i++) {
        for (char *rest = format("%s", scripts[i]), *key; (key = strsep(&rest, " "));) {
            type(patient, key);
            type(hasty, key);
            const struct pane *tied = pair_tied(screen_pane(hasty));
            if (tied)
                cr_assert_str_eq(tied->filtered.filter, screen_pane(hasty)->filtered.filter);
        }
        cr_assert_str_eq(finished_text(hasty), finished_text(patient), "after %s:\n%s\n%s",
                         scripts[i], screen_text(hasty), screen_text(patient));
    }
}

Test(backlog, keys_lead_to_the_same_screen_however_fast_they_come)
{
    static const char *const scripts[] = {"f w a i t Enter",
                                          "s s",
                                          "+ + f t o : 1 Backspace 2 0 m s Backspace Backspace Esc",
                                          "Esc f d u r > 1 u s Enter j",
                                          "s s s",
                                          "f Space r a n k : 3 - 9 Enter + l",
                                          "Esc 0 s s s",
                                          "f i t e r : 2 Enter",
                                          "Esc f ! s i t e : x Enter"};
    const struct trace *trace = load_large();
    expect_alike(open_analysed(trace, false), open_analysed(trace, true), scripts,
                 COUNT_OF(scripts));
}

Test(backlog, a_jump_that_changes_the_filter_lands_as_it_does_in_a_small_trace)
{
    static const char *const scripts[] = {"Tab Down Enter", "f Space r a n k : 3 Enter"};
    const struct trace *trace = load_large();
    struct screen *patient = open_analysed(trace, false);
    struct screen *hasty = open_analysed(trace, true);
    expect_alike(patient, hasty, scripts, COUNT_OF(scripts));
    uint32_t hidden = trace_container_at(trace, 300);
    struct trace_location location = {hidden, {1000000, 2000000}, NO_STATE};
    jump_and_zoom(screen_pane(patient), location, location.span);
    jump_and_zoom(screen_pane(hasty), location, location.span);
    cr_expect_str_empty(screen_pane(hasty)->filtered.filter);
    expect_alike(patient, hasty, (const char *[]){""}, 1);
    cr_expect_eq(screen_pane(hasty)->position.cursor.container, hidden);
}

static struct screen *open_pair(const struct trace *trace, bool has_threads)
{
    struct screen *screen = open_analysed(trace, has_threads);
    app_open_second(screen->app, kept_run_of(trace, "other.paje"));
    document_need(screen->app->pair.panes[RUN_B]->document, RUN_DIAGNOSIS);
    finished_text(screen);
    return screen;
}

Test(backlog, two_runs_take_their_filters_together)
{
    static const char *const scripts[] = {"f w a i t Enter", "+ + o f Space t o : 9 0 m s Enter l",
                                          "f Space r a n k : 1 Esc",
                                          "Esc o t t f d u r > 1 u s Enter", "t"};
    const struct trace *trace = load_large();
    expect_alike(open_pair(trace, false), open_pair(trace, true), scripts, COUNT_OF(scripts));
}

Test(backlog, merged_lanes_are_first_a_draft_that_says_so)
{
    const struct trace *trace = load_large();
    struct screen *patient = open_analysed(trace, false);
    struct screen *hasty = open_analysed(trace, true);
    pane_set_show(screen_pane(patient), SHOW_STATES);
    pane_set_show(screen_pane(hasty), SHOW_STATES);
    type(patient, "");
    type(hasty, "");
    cr_expect(strstr(screen_line(hasty, 0), " draft"), "%s", screen_text(hasty));
    cr_expect_str_eq(finished_text(hasty), finished_text(patient));
}

Test(backlog, the_header_says_that_a_filter_is_on_its_way)
{
    struct screen *screen = screen_open(load_records(2, "push 1 S r0 a\npop 2 S r0\n"), 80, 24);
    struct pane *pane = screen_pane(screen);
    backlog_ask_for_filter(&pane->backlog,
                           selection_begin(pane->trace, NULL, "rank:1", &(struct filter_error){0}),
                           (struct heat_request){.measure = SHOW_STATES});
    click_targets targets = draw_paint(&screen->grid, screen->app);
    ARRAY_FREE(targets);
    cr_expect(strstr(screen_line(screen, 0), "filtering"), "%s", screen_text(screen));
    press(screen, "");
    cr_expect(!strstr(screen_line(screen, 0), "filtering") &&
                  strstr(screen_line(screen, 0), "rank:1"),
              "%s", screen_text(screen));
}

Test(backlog, a_site_pattern_that_runs_away_in_the_background_is_reported_and_changes_nothing)
{
    struct screen *screen =
        open_analysed(load_file(format("%s/data/solver", getenv("SOURCE"))), true);
    struct pane *pane = screen_pane(screen);
    const char *filter = "site:^(.|.|.|.)+\\b\\B";
    backlog_ask_for_filter(&pane->backlog,
                           selection_begin(pane->trace, NULL, filter, &(struct filter_error){0}),
                           (struct heat_request){.measure = SHOW_MPI});
    type(screen, "");
    expect_has(finished_text(screen), "pattern");
    cr_expect_str_eq(pane->filtered.filter, "");
    cr_expect_null(pane->backlog.filter);
}
