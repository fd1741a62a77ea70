/* Prints, in milliseconds, the slowest key of a tour at 200x50, the slowest change of filter, and a
 * frame with all lanes fitted in. Each is the median of a few tours. */
#include "import/import.h"
#include "ui/viewer.h"

#include <locale.h>
#include <stdio.h>

enum { TOURS = 3 };

static const char *const moves[] = {
    "l", "j", "+", "+", "L", "+", "+", "+", "H",    "+",    "+", "+", "+",   "+",    "+", "+",
    "+", "+", "+", "+", "L", ".", "m", "m", "PgDn", "PgUp", "-", "-", "End", "Home", "0"};
static const char *const zooms[] = {"+", "-"};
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

int main(int argc, char **argv)
{
    struct filter_error err = {.error.message = "usage: frames TRACE"};
    setlocale(LC_CTYPE, "C.UTF-8");
    struct trace *trace = argc == 2 ? import_trace((struct paths){(const char **)argv + 1, 1},
                                                   &(struct import_options){0}, &err.error)
                                    : NULL;
    if (!trace) {
        fprintf(stderr, "%s\n", err.error.message);
        return 1;
    }
    struct app *app = app_open(&(struct app_setup){.trace = trace,
                                                   .path = argv[1],
                                                   .filter = "",
                                                   .theme = theme_make(256, GLYPHS_BRAILLE, false),
                                                   .width = 200,
                                                   .height = 50},
                               &err);
    double key = slowest(app, moves, COUNT_OF(moves), false);
    double filter = slowest(app, filters, COUNT_OF(filters), true);
    app_pane(app)->arrangement.fit_all = true;
    pane_rearrange(app_pane(app));
    printf("%.1f %.1f %.1f\n", key, filter, slowest(app, zooms, COUNT_OF(zooms), false));
    app_free(app);
    trace_free(trace);
    return 0;
}
