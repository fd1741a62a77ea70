/* Prints a line of milliseconds for each thing that lanes can show: the first frame, the slowest
 * key of a tour at 200x50, and the slowest change of filter. The last two are medians of a few
 * tours. */
#include "import/import.h"
#include "ui/viewer.h"

#include <locale.h>
#include <stdio.h>

enum { TOURS = 3 };

static const char *const moves[] = {"l", "j",   "+",    "+", "L", "+", "+",    "+",    "H",
                                    "+", "+",   "+",    "+", "+", "+", "+",    "+",    "+",
                                    "+", "+",   "L",    ".", "m", "m", "PgDn", "PgUp", "-",
                                    "-", "End", "Home", "0", "i", ">", "<",    "I",    "0"};

static const char *const filters[] = {"rank:0-31", "wait",   "tag:1", "dur>100us",
                                      "from:1ms",  "peer:3", ""};

static int compare_times(const void *left, const void *right)
{
    return COMPARE(*(const double *)left, *(const double *)right);
}

static double slowest(struct app *app, const char *const *steps, size_t count, bool as_filters)
{
    double worst[TOURS] = {0};
    struct grid grid = {0};
    struct filter_error err;
    for (size_t i = 0; i < TOURS * count; i++) {
        time_ns start = monotonic_now();
        if (as_filters)
            pane_set_filter(app_pane(app), steps[i % count], &err);
        viewer_play(app, as_filters ? "" : steps[i % count], &grid);
        double taken = (double)(monotonic_now() - start) / 1e6;

        worst[i / count] = MAX(worst[i / count], taken);
    }
    grid_free(&grid);
    qsort(worst, TOURS, sizeof *worst, compare_times);
    return worst[TOURS / 2];
}

static void measure(struct app *app, enum show show)
{
    struct grid grid = {0};
    time_ns start = monotonic_now();
    pane_set_show(app_pane(app), show);
    viewer_play(app, "", &grid);
    double first = (double)(monotonic_now() - start) / 1e6;
    grid_free(&grid);
    double key = slowest(app, moves, COUNT_OF(moves), false);
    printf("%s %.1f %.1f %.1f\n", show_word(show), first, key,
           slowest(app, filters, COUNT_OF(filters), true));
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
    for (enum show show = SHOW_STATES; show <= SHOW_BLAME; show++)
        measure(app, show);
    app_free(app);
    run_release(runs[RUN_A]);
    run_release(runs[RUN_B]);
    return 0;
}
