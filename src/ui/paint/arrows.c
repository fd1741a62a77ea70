#include "ui/paint/painters.h"

#include "ui/paint/strokes.h"

#include <math.h>

/* A stub reaches through the gutter, and stops short of the next lane. */
static const double stub_lines = 1.25;

/* A slanted line runs from the edge of one bar to that of the other. */
static const double to_edge = 0.45;

struct tip {
    struct point at;
    uint32_t glyph;
};

typedef ARRAY(struct tip) tip_list;

/* Arrows that share a style. Tips go on last, so that no line hides one, and heads last of all, so
 * that an exchange has a head at both ends. */
struct layer {
    struct surface *surface;
    enum arrow_style style;
    bool square;
    bool is_within_lane; /* some arrow never leaves its bar */
    struct strokes strokes;
    tip_list starts, heads;
};

/* On the edge of the row's bar that faces `direction`: 1 is down. */
static struct point point_on(const struct surface *surface, int row, time_ns at, int direction)
{
    struct box bar = surface_bar(surface, row);
    int line = bar.y - surface->layout->lanes.y + (direction > 0 ? bar.height - 1 : 0);
    double x = viewport_position(surface->viewport, at);
    return (struct point){floor(x) + 0.5, line + 0.5};
}

static void add_whole(struct layer *layer, const struct link *link, int from_row, int to_row)
{
    const struct surface *surface = layer->surface;
    const struct glyphs *glyphs = surface->theme->glyphs;
    int direction = COMPARE(to_row, from_row);
    struct point from = point_on(surface, from_row, link->half[SEND].at, direction);
    struct point to = point_on(surface, to_row, link->half[RECEIVE].at, -direction);
    bool has_gutter = surface->layout->pitch > 1;
    layer->is_within_lane |= direction == 0 && layer->style == ARROW_HIGHLIGHTED;
    bool turns_at_once = has_gutter || fabs(to.x - from.x) > LONGEST_SIDESTEP;
    bool from_side =
        from.x != to.x && (direction == 0 || (layer->square && !has_gutter && turns_at_once));
    if (layer->square)
        strokes_elbow(&layer->strokes, from, to,
                      turns_at_once ? (int)to.y - (has_gutter ? direction : 0) : (int)from.y);
    else
        strokes_diagonal(&layer->strokes, (struct point){from.x, from.y + direction * to_edge},
                         (struct point){to.x, to.y - direction * to_edge});
    uint32_t head = direction < 0 ? glyphs->up : glyphs->down;
    if (from_side)
        head = to.x > from.x ? glyphs->right : glyphs->left;
    ARRAY_PUSH(layer->starts,
               (struct tip){from, trace_link_label(surface->trace, link).inferred ? glyphs->inferred
                                                                                  : glyphs->sent});
    ARRAY_PUSH(layer->heads, (struct tip){to, head});
}

static bool lies_above(const struct surface *surface, uint32_t container, uint32_t other)
{
    const uint32_t *row_of = surface->pane->rows.row_of;
    return row_of[container] != NO_ID ? row_of[container] < row_of[other]
                                      : trace_container(surface->trace, container)->position <
                                            trace_container(surface->trace, other)->position;
}

/* A hollow tip, with a short line towards where the other lane would be. */
static void add_stub(struct layer *layer, const struct link *link, enum side side, int row)
{
    const struct surface *surface = layer->surface;
    const struct glyphs *glyphs = surface->theme->glyphs;

    uint32_t other = link->half[side_opposite(side)].container;
    int direction =
        other == NO_ID || lies_above(surface, other, link->half[side].container) ? -1 : 1;
    struct point at = point_on(surface, row, link->half[side].at, direction);
    struct point away = {at.x, at.y + direction * stub_lines};
    if (surface->layout->pitch > 1 && other != NO_ID && layer->square)
        strokes_elbow(&layer->strokes, at, away, (int)at.y);
    else if (surface->layout->pitch > 1 && other != NO_ID)
        strokes_diagonal(&layer->strokes, at, away);
    uint32_t head = direction > 0 ? glyphs->stub_up : glyphs->stub_down;
    if (side == SEND)
        ARRAY_PUSH(layer->starts, (struct tip){at, glyphs->stub_sent});
    else
        ARRAY_PUSH(layer->heads, (struct tip){at, head});
}

static void add_arrow(struct layer *layer, uint32_t id)
{
    struct link link = trace_link(layer->surface->trace, id);
    int from_row = arrows_end_row(layer->surface->pane, &link, SEND);
    int to_row = arrows_end_row(layer->surface->pane, &link, RECEIVE);
    if (from_row >= 0 && to_row >= 0)
        add_whole(layer, &link, from_row, to_row);
    else if (from_row >= 0 || to_row >= 0)
        add_stub(layer, &link, from_row >= 0 ? SEND : RECEIVE, MAX(from_row, to_row));
}

/* A line passes behind a bar, where there are gutters to follow it by. */
static bool is_behind_bar(const struct layer *layer, int column, int line)
{
    const struct surface *surface = layer->surface;
    int row = surface->first_row + line / surface->layout->pitch;
    struct box bar = surface_bar(surface, row);
    int y = surface->layout->lanes.y + line;
    const struct cell *cell = grid_at(surface->grid, surface->layout->lanes.x + column, y);
    bool is_empty = cell->pen.paper == DEFAULT_COLOR &&
                    (cell->glyph == ' ' || cell->glyph == surface->theme->glyphs->gap);
    return surface->layout->pitch > 1 && !layer->is_within_lane && !is_empty &&
           row < surface->end_row && y >= bar.y && y < bar.y + bar.height;
}

static void put(const struct layer *layer, int column, int line, uint32_t glyph)
{
    const struct surface *surface = layer->surface;
    int x = surface->layout->lanes.x + column;
    int y = surface->layout->lanes.y + line;
    struct pen pen = surface_pen_over(surface, x, y);
    if (layer->style == ARROW_PASSING &&
        (pen.paper != DEFAULT_COLOR || grid_at(surface->grid, x, y)->glyph != ' '))
        return;
    if (layer->style == ARROW_PASSING)
        pen = surface->theme->quiet;
    else if (layer->style >= ARROW_OF_LANE && pen.paper == DEFAULT_COLOR)
        pen = surface->theme->accent;
    else if (layer->style >= ARROW_OF_LANE && surface->theme->colors == 256 &&
             pen.ink != CUBE_BLACK)
        pen.ink = surface->theme->highlight;
    grid_put(surface->grid, x, y, glyph, pen);
}

static void put_tips(const struct layer *layer, const tip_list *tips)
{
    ARRAY_EACH (tip, *tips)
        if (tip->at.x >= 0 && tip->at.x < layer->surface->layout->lanes.width)
            put(layer, (int)tip->at.x, (int)tip->at.y, tip->glyph);
}

static void paint_layer(struct surface *surface, const uint32_t *links, size_t count,
                        enum arrow_style style)
{
    struct box lanes = surface->layout->lanes;
    struct layer layer = {.surface = surface,
                          .style = style,
                          .square = style >= ARROW_OF_LANE || surface->layout->pitch == 1 ||
                                    surface->theme->glyph_set != GLYPHS_BRAILLE,
                          .strokes = strokes_new(lanes)};
    for (size_t i = 0; i < count; i++)
        add_arrow(&layer, links[i]);
    for (int cell = 0; cell < lanes.width * lanes.height; cell++) {
        int x = cell % lanes.width;
        int y = cell / lanes.width;
        uint32_t glyph = strokes_glyph(&layer.strokes, surface->theme->glyphs, x, y);
        if (glyph != 0 && !is_behind_bar(&layer, x, y))
            put(&layer, x, y, glyph);
    }
    put_tips(&layer, &layer.starts);
    put_tips(&layer, &layer.heads);
    ARRAY_FREE(layer.starts);
    ARRAY_FREE(layer.heads);
    strokes_free(&layer.strokes);
}

void paint_arrows(struct surface *surface, const struct arrows *arrows)
{
    for (enum arrow_style style = 0; style < ARROW_STYLES; style++)
        if (arrows->drawn[style].count > 0)
            paint_layer(surface, arrows->drawn[style].at, arrows->drawn[style].count, style);
}
