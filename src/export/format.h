/* What each export format provides. export/formats.c lists them. */
#pragma once

#include "analysis/heat/heat.h"
#include "analysis/scaling/study.h"
#include "export/csv.h"
#include "export/output.h"
#include "model/query/selection.h"
#include "workspace/run.h"

/* In the order of FIGURE_ARROW_WORDS. */
enum figure_arrows { FIGURE_ARROWS_AUTO, FIGURE_ARROWS_ALL, FIGURE_ARROWS_NONE };

#define FIGURE_ARROW_WORDS "auto|all|none"

/* Zeroed, it holds the defaults. */
struct figure_options {
    enum show show;
    uint32_t counter; /* see show_variable_type */
    enum figure_arrows arrows;
    bool shows_path;         /* the critical one */
    double width, font_size; /* in pixels */
    const double *scores;    /* by container, to sort the lanes by; may be NULL */
    const struct waits *waits;
    const char *title;               /* may be NULL */
    const struct run_source *source; /* for a report's names and commands */
    size_t most_strips;              /* with more lanes, several share a strip */

    /* A second run to draw below the first, on the same scales. Only its scores, waits, title and
     * source count. */
    const struct selection *second;
    const struct figure_options *second_options;

    const struct study *study; /* if it is set, the figure is of this and of no selection */
};

struct export_options {
    struct figure_options figure;
    enum csv_table table;        /* for a format that holds one table */
    struct paths source_folders; /* a report quotes the sources in these, and no others */
    bool trace_palette;          /* a figure takes the trace's colours in place of ours */
};

struct export_result {
    const char *loss; /* what the format could not hold, as a clause; NULL if nothing */
};

enum { MOST_EXTENSIONS = 3 };

struct export_format {
    const char *name;                        /* as --format takes it */
    const char *extensions[MOST_EXTENSIONS]; /* the usual one first */
    const char *title;                       /* "SVG figure" */
    bool holds_one_table, is_figure;
    bool is_report;        /* a figure that finds the focus by itself */
    bool holds_everything; /* even links with one end, and the problems */
    struct export_result (*write)(const struct selection *selection, struct export_options options,
                                  struct output *output);
    /* In place of output_check; may be NULL. */
    bool (*check)(const struct destination *destination, struct error *err);
    /* A format of several files has this in place of `write`. */
    bool (*save)(const struct selection *selection, const struct destination *destination,
                 struct export_result *result, struct error *err);
};

/* It ends with NULL. The first is the default. */
extern const struct export_format *const export_formats[];
