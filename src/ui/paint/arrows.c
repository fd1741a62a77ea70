#include "ui/paint/painters.h"

#include "ui/paint/strokes.h"
#include "ui/state/arrows.h"

#include <math.h>

/* With fewer cells than this for each, arrows cannot be told apart. */
enum { CELLS_PER_ARROW = 30 };

struct tip {
    struct point at;
    uint32_t glyph;
};

enum arrow_style {
    PASSING, /* with neither end in the window: faint, and only between the lanes */
    ORDINARY,
    HIGHLIGHTED,
    ARROW_STYLES
};

/* Arrows that share a look. Tips go on last, so that no line hides one. */
struct layer {
    struct surface *surface;
    enum arrow_style style;
    bool square;
    struct strokes strokes;
    ARRAY(struct tip) tips;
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
    bool from_side = from.x != to.x && (direction == 0 || (layer->square && !has_gutter));
    if (layer->square)
        strokes_elbow(&layer->strokes, from, to, (int)to.y - (has_gutter ? direction : 0));
    else
        strokes_diagonal(&layer->strokes, from, to);
    uint32_t head = direction < 0 ? glyphs->up : glyphs->down;
    if (from_side)
        head = to.x > from.x ? glyphs->right : glyphs->left;
    ARRAY_PUSH(layer->tips,
               (struct tip){from, trace_link_label(surface->trace, link).inferred ? glyphs->inferred
                                                                                  : glyphs->sent});
    ARRAY_PUSH(layer->tips, (struct tip){to, head});
}

/* A hollow tip, with a short line towards where the other lane would be. */
static void add_stub(struct layer *layer, const struct link *link, enum side side, int row)
{
    const struct surface *surface = layer->surface;
    const struct glyphs *glyphs = surface->theme->glyphs;

    uint32_t other = link->half[side_opposite(side)].container;
    int direction =
        other == NO_ID || trace_container(surface->trace, other)->position <
                              trace_container(surface->trace, link->half[side].container)->position
            ? -1
            : 1;
    struct point at = point_on(surface, row, link->half[side].at, direction);
    struct point away = {at.x, at.y + direction * 1.25};
    if (surface->layout->pitch > 1 && other != NO_ID && layer->square)
        strokes_elbow(&layer->strokes, at, away, (int)at.y);
    else if (surface->layout->pitch > 1 && other != NO_ID)
        strokes_diagonal(&layer->strokes, at, away);
    uint32_t head = direction > 0 ? glyphs->stub_up : glyphs->stub_down;
    ARRAY_PUSH(layer->tips, (struct tip){at, side == SEND ? glyphs->stub_sent : head});
}

static void add_arrow(struct layer *layer, uint32_t id)
{
    struct link link = trace_link(layer->surface->trace, id);
    int from_row = arrows_end_row(layer->surface->view, &link, SEND);
    int to_row = arrows_end_row(layer->surface->view, &link, RECEIVE);
    if (from_row >= 0 && to_row >= 0)
        add_whole(layer, &link, from_row, to_row);
    else if (from_row >= 0 || to_row >= 0)
        add_stub(layer, &link, from_row >= 0 ? SEND : RECEIVE, MAX(from_row, to_row));
}

static void put(const struct layer *layer, int column, int line, uint32_t glyph)
{
    const struct surface *surface = layer->surface;
    int x = surface->layout->lanes.x + column;
    int y = surface->layout->lanes.y + line;
    struct pen pen = surface_pen_over(surface, x, y);
    if (layer->style == PASSING &&
        (pen.paper != DEFAULT_COLOR || grid_at(surface->grid, x, y)->glyph != ' '))
        return;
    if (layer->style == PASSING)
        pen = surface->theme->quiet;
    else if (layer->style == HIGHLIGHTED && pen.paper == DEFAULT_COLOR)
        pen = surface->theme->accent;
    else if (layer->style == HIGHLIGHTED && surface->theme->colors == 256 && pen.ink != CUBE_BLACK)
        pen.ink = surface->theme->highlight;
    grid_put(surface->grid, x, y, glyph, pen);
}

static void paint_layer(struct surface *surface, const uint32_t *links, size_t count,
                        enum arrow_style style)
{
    struct box lanes = surface->layout->lanes;
    struct layer layer = {.surface = surface,
                          .style = style,
                          .square =
                              style == HIGHLIGHTED || surface->theme->glyph_set != GLYPHS_BRAILLE,
                          .strokes = strokes_new(lanes)};
    for (size_t i = 0; i < count; i++)
        add_arrow(&layer, links[i]);
    for (int cell = 0; cell < lanes.width * lanes.height; cell++) {
        int x = cell % lanes.width;
        int y = cell / lanes.width;
        uint32_t glyph = strokes_glyph(&layer.strokes, surface->theme->glyphs, x, y);
        if (glyph != 0)
            put(&layer, x, y, glyph);
    }
    ARRAY_EACH (tip, layer.tips)
        if (tip->at.x >= 0 && tip->at.x < lanes.width)
            put(&layer, (int)tip->at.x, (int)tip->at.y, tip->glyph);
    ARRAY_FREE(layer.tips);
    strokes_free(&layer.strokes);
}

static size_t room_for_arrows(const struct surface *surface)
{
    int lines = MIN((surface->end_row - surface->first_row + 1) * surface->layout->pitch,
                    surface->layout->lanes.height);
    return (size_t)(surface->viewport.width * lines / CELLS_PER_ARROW);
}

static bool is_focused(const struct surface *surface, uint32_t link, size_t most)
{
    for (size_t i = 0; i < surface->focus.messages.count; i++)
        if (surface->focus.messages.at[i].link == link)
            return surface->focus.messages.count <= most || i == surface->focus.current;
    return false;
}

static bool passes_through(const struct surface *surface, uint32_t id)
{
    const struct link_half *half = trace_link(surface->trace, id).half;
    struct span window = viewport_span(surface->viewport);
    return MIN(half[SEND].at, half[RECEIVE].at) < window.from &&
           MAX(half[SEND].at, half[RECEIVE].at) >= window.to;
}

void paint_arrows(struct surface *surface)
{
    const struct focus *focus = &surface->focus;
    enum arrow_mode mode = surface->path && surface->view->arrows == ARROWS_AUTO
                               ? ARROWS_SELECTED
                               : surface->view->arrows;
    struct arrows arrows = arrows_find(surface->view);
    size_t room = room_for_arrows(surface);
    bool all = mode == ARROWS_ALL || (mode == ARROWS_AUTO && arrows.count <= room);
    const bool drawn[ARROW_STYLES] = {all && surface->layout->pitch > 1, all, true};
    ARRAY(uint32_t) links[ARROW_STYLES] = {{0}};
    for (size_t i = 0; i < focus->messages.count; i++)
        if (focus->messages.count <= room || i == focus->current)
            ARRAY_PUSH(links[HIGHLIGHTED], focus->messages.at[i].link);
    ARRAY_EACH (link, arrows.links) {
        enum arrow_style style = passes_through(surface, *link) ? PASSING : ORDINARY;
        if (!is_focused(surface, *link, room))
            ARRAY_PUSH(links[style], *link);
    }
    if (arrows.links.count < arrows.count) /* too many even to list */
        surface->hidden_arrows = arrows.count - links[HIGHLIGHTED].count;
    surface->more_hidden = arrows.more;
    for (enum arrow_style style = PASSING; style < ARROW_STYLES; style++) {
        if (drawn[style])
            paint_layer(surface, links[style].at, links[style].count, style);
        else
            surface->hidden_arrows += links[style].count;
        ARRAY_FREE(links[style]);
    }
    ARRAY_FREE(arrows.links);
}
