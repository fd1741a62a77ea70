/* What each export format provides. export/formats.c lists them. */
#pragma once

#include "export/csv.h"
#include "export/output.h"
#include "model/query/selection.h"

struct export_options {
    enum csv_table table; /* for a format that holds one table */
    bool trace_palette;   /* a figure takes the trace's colours in place of ours */
};

struct export_result {
    uint64_t altered; /* texts that the format could not hold as they are */
};

enum { MOST_EXTENSIONS = 3 };

struct export_format {
    const char *name;                        /* as --format takes it */
    const char *extensions[MOST_EXTENSIONS]; /* the usual one first */
    const char *title;                       /* "SVG figure" */
    bool holds_one_table, is_figure;
    struct export_result (*write)(const struct selection *selection, struct export_options options,
                                  struct output *output);
    /* A format of several files has these two in place of `write`. */
    bool (*check)(const struct destination *destination, struct error *err);
    bool (*save)(const struct selection *selection, const struct destination *destination,
                 struct error *err);
};

/* It ends with NULL. The first is the default. */
extern const struct export_format *const export_formats[];
