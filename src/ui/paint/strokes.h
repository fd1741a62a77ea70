/* Lines over the lanes, gathered first so that those which cross in one cell are all seen. */
#pragma once

#include "ui/paint/surface.h"

/* In cells from the lanes' corner: a cell's middle is at 0.5. It may lie far outside. */
struct point {
    double x, y;
};

struct strokes {
    int width, height;
    uint8_t *dots;  /* by cell: braille's eight bits */
    uint8_t *joins; /* by cell: enum direction */
};

struct strokes strokes_new(struct box area);
void strokes_free(struct strokes *strokes);

void strokes_diagonal(struct strokes *strokes, struct point from, struct point to);

/* Up or down to the line `turn`, along it, then up or down to the end. */
void strokes_elbow(struct strokes *strokes, struct point from, struct point to, int turn);

/* The cell's glyph, or 0. */
uint32_t strokes_glyph(const struct strokes *strokes, const struct glyphs *glyphs, int x, int y);
