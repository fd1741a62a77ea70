/* How each state value looks. */
#pragma once

#include "model/trace.h"
#include "ui/screen/theme.h"

struct swatch {
    struct pen pen;
    uint32_t fill; /* a blank, or without colours a letter */
};

/* One for each value of the trace. The caller frees them. */
struct swatch *palette_make(const struct trace *trace, const struct theme *theme);

/* The same for a trace that is shown beside `other`, whose swatches its own then agree with. */
struct swatch *palette_make_beside(const struct trace *trace, const struct trace *other,
                                   const struct swatch *others, const struct theme *theme);

/* Time outside MPI calls. */
struct swatch palette_computing(const struct theme *theme);

/* All the computing, or all the calls, that a chart does not name. */
struct swatch palette_rest(const struct theme *theme, bool of_calls);

/* For a change from -1, which is the most that anything fell by, to 1. */
struct swatch palette_change(const struct theme *theme, double share);

/* The waiting part of a bar: hatched, in the colour that the legend gives the bar. */
struct swatch palette_waiting(const struct theme *theme, struct swatch bar);
