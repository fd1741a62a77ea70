/* Prints a line of milliseconds for each thing that lanes can show, at 200x50: to the first frame
 * of it and to the finished one, the slowest key of a tour, and the slowest change of filter to its
 * first frame and its finished one. All but the first two are medians of a few tours. */
#include "import/import.h"
#include "ui/dispatch.h"
#include "ui/viewer.h"

#include <locale.h>
#include <stdio.h>
#include <sys/eventfd.h>

enum { TOURS = 3 };

static const char *const moves[] = {"l", "j",   "+",    "+", "L", "+", "+",    "+",    "H",
                                    "+", "+",   "+",    "+", "+", "+", "+",    "+",    "+",
                                    "+", "+",   "L",    ".", "m", "m", "PgDn", "PgUp", "-",
                                    "-", "End", "Home", "0", "i", ">", "<",    "I",    "0"};

static const char *const filters[] = {"rank:0-31", "wait",     "tag:1",   "dur>100us", "from:1ms",
                                      "peer:3",    "iter:2-9", "!site:x", ""};

static int compare_times(const void *left, const void *right)
{
    return COMPARE(*(const double *)left, *(const double *)right);
}

struct delays {
    double answer, finish;
};

static struct delays draw(struct app *app, time_ns start)
{
    struct grid grid = {0};
    viewer_draw(app, &grid, app->wake);
    double answer = (double)(monotonic_now() - start) / 1e6;
    while (app_is_busy(app) && eventfd_read(app->wake, &(eventfd_t){0}) == 0)
        viewer_draw(app, &grid, app->wake);
    grid_free(&grid);
    return (struct delays){answer, (double)(monotonic_now() - start) / 1e6};
}

static struct delays slowest(struct app *app, enum show show, const char *const *steps,
                             size_t count)
{
    double answers[TOURS] = {0};
    double finishes[TOURS] = {0};
    for (size_t i = 0; i < TOURS * count; i++) {
        if (i % count == 0) /* a tour of the states of many lanes starts with them merged */
            pane_set_show(app_pane(app), show);
        time_ns start = monotonic_now();
        if (steps == filters)
            pane_set_filter(app_pane(app), steps[i % count], &(struct filter_error){0});
        else
            event_play(steps[i % count], dispatch_event, app);
        struct delays taken = draw(app, start);
        answers[i / count] = MAX(answers[i / count], taken.answer);
        finishes[i / count] = MAX(finishes[i / count], taken.finish);
    }
    qsort(answers, TOURS, sizeof *answers, compare_times);
    qsort(finishes, TOURS, sizeof *finishes, compare_times);
    return (struct delays){answers[TOURS / 2], finishes[TOURS / 2]};
}

static void measure(struct app *app, enum show show)
{
    time_ns start = monotonic_now();
    pane_set_show(app_pane(app), show);
    struct delays first = draw(app, start);
    struct delays key = slowest(app, show, moves, COUNT_OF(moves));
    struct delays filter = slowest(app, show, filters, COUNT_OF(filters));
    printf("%s %.1f %.1f %.1f %.1f %.1f\n", show_word(show), first.answer, first.finish, key.answer,
           filter.answer, filter.finish);
}

int main(int argc, char **argv)
{
    struct filter_error err = {.error.message = "usage: frames TRACE [SECOND]"};
    setlocale(LC_CTYPE, "C.UTF-8");
    struct run *runs[RUNS] = {0};
    for (int run = RUN_A; run < RUNS && run + 1 < argc; run++)
        runs[run] = run_read(
            &(struct run_source){.paths = {.at = (const char **)argv + 1 + run, .count = 1}}, false,
            (struct progress){0}, &err.error);
    if (!runs[RUN_A] || (argc > 2 && !runs[RUN_B])) {
        fprintf(stderr, "%s\n", err.error.message);
        return 1;
    }
    struct app *app = app_open(&(struct app_setup){.run = runs[RUN_A],
                                                   .filter = "",
                                                   .theme = theme_make(256, GLYPHS_BRAILLE, false),
                                                   .width = 200,
                                                   .height = 50},
                               &err);
    if (runs[RUN_B])
        app_open_second(app, runs[RUN_B]);
    ARRAY_EACH (document, app->documents)
        document_need(*document, RUN_DIAGNOSIS);
    app->wake = eventfd(0, EFD_CLOEXEC);
    draw(app, 0);
    for (enum show show = SHOW_STATES; show <= SHOW_BLAME; show++)
        measure(app, show);
    app_free(app);
    run_release(runs[RUN_A]);
    run_release(runs[RUN_B]);
    return 0;
}
