/* The glyphs and pens that a terminal can show. Only bars and the header set a background, so the
 * same theme suits dark and light terminals. */
#pragma once

#include "ui/screen/grid.h"

enum glyph_set { GLYPHS_BRAILLE, GLYPHS_BOX, GLYPHS_ASCII };

enum direction { NORTH = 1, SOUTH = 2, WEST = 4, EAST = 8 };

enum { SHADES = 5 };

struct glyphs {
    const uint32_t *eighths; /* 0 to 8, filled from below */
    const uint32_t *lines;   /* by the directions that they join */
    uint32_t sent, inferred, up, down, left, right;
    uint32_t stub_sent, stub_up, stub_down; /* the other end is not shown */
    uint32_t gap, shade, hatch, boundary, tick, edge, event, stuck, thumb, cross, partner;
    const uint32_t *shades; /* SHADES of them, from light to dense */
};

enum { HEAT_LEVELS = 5, CHANGE_LEVELS = 5 };

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): there are few, grouped by topic */
struct theme {
    int colors; /* 0, 8 or 256 */
    enum glyph_set glyph_set;
    bool trace_palette;
    const struct glyphs *glyphs;
    struct pen quiet, faint, accent, title, key, error;
    struct pen header, header_strong, header_filter, badge;
    struct pen cursor, range, chart, fault;
    color boundary, highlight, pointer;
    const color *scale; /* of the time line's heat map, from dark to bright; NULL without colours */
    int scale_steps;
    struct {
        color paper;
        uint32_t fill;
    } heat[HEAT_LEVELS],        /* coolest first */
        changes[CHANGE_LEVELS]; /* from much less to much more */
};

struct theme theme_make(int colors, enum glyph_set glyph_set, bool trace_palette);

/* Whether one cell can show two colours, one above the other. */
static inline bool theme_has_half_blocks(const struct theme *theme)
{
    return theme->colors > 0 && theme->glyph_set != GLYPHS_ASCII;
}

/* A grid without cells, for measuring text before anything is painted. */
static inline struct grid theme_ruler(const struct theme *theme)
{
    return (struct grid){.ascii = theme->glyph_set == GLYPHS_ASCII};
}
