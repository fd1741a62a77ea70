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

enum display_id {
    PASSING, /* with neither end in the window: faint, and only between the lanes */
    ORDINARY,
    HIGHLIGHTED,
    LOOKS
};

/* Arrows that share a look. Tips go on last, so that no line hides one. */
struct layer {
    struct frame *frame;
    enum display_id display_id;
    bool square;
    struct strokes strokes;
    ARRAY(struct tip) tips;
};

/* On the edge of the row's bar that faces `direction`: 1 is down. */
static struct point point_on(const struct frame *frame, int row, time_ns at, int direction)
{
    struct box bar = frame_bar(frame, row);
    int line = bar.y - frame->layout->lanes.y + (direction > 0 ? bar.height - 1 : 0);
    double x = viewport_position(frame->viewport, at);
    return (struct point){floor(x) + 0.5, line + 0.5};
}

static void add_whole(struct layer *layer, const struct link *link, int from_row, int to_row)
{
    const struct frame *frame = layer->frame;
    const struct glyphs *glyphs = frame->theme->glyphs;
    int direction = COMPARE(to_row, from_row);
    struct point from = point_on(frame, from_row, link->half[SEND].at, direction);
    struct point to = point_on(frame, to_row, link->half[RECEIVE].at, -direction);
    bool has_gutter = frame->layout->pitch > 1;
    bool from_side = from.x != to.x && (direction == 0 || (layer->square && !has_gutter));
    if (layer->square)
        strokes_elbow(&layer->strokes, from, to, (int)to.y - (has_gutter ? direction : 0));
    else
        strokes_diagonal(&layer->strokes, from, to);
    uint32_t head = direction < 0 ? glyphs->up : glyphs->down;
    if (from_side)
        head = to.x > from.x ? glyphs->right : glyphs->left;
    ARRAY_PUSH(layer->tips,
               (struct tip){from, trace_link_label(frame->trace, link).inferred ? glyphs->inferred
                                                                                : glyphs->sent});
    ARRAY_PUSH(layer->tips, (struct tip){to, head});
}

/* A hollow tip, with a short line towards where the other lane would be. */
static void add_stub(struct layer *layer, const struct link *link, enum side side, int row)
{
    const struct frame *frame = layer->frame;
    const struct glyphs *glyphs = frame->theme->glyphs;

    uint32_t other = link->half[side_opposite(side)].container;
    int direction =
        other == NO_ID || trace_container(frame->trace, other)->position <
                              trace_container(frame->trace, link->half[side].container)->position
            ? -1
            : 1;
    struct point at = point_on(frame, row, link->half[side].at, direction);
    struct point away = {at.x, at.y + direction * 1.25};
    if (frame->layout->pitch > 1 && other != NO_ID && layer->square)
        strokes_elbow(&layer->strokes, at, away, (int)at.y);
    else if (frame->layout->pitch > 1 && other != NO_ID)
        strokes_diagonal(&layer->strokes, at, away);
    uint32_t head = direction > 0 ? glyphs->stub_up : glyphs->stub_down;
    ARRAY_PUSH(layer->tips, (struct tip){at, side == SEND ? glyphs->stub_sent : head});
}

static void add_arrow(struct layer *layer, uint32_t id)
{
    struct link link = trace_link(layer->frame->trace, id);
    int from_row = arrows_end_row(layer->frame->view, &link, SEND);
    int to_row = arrows_end_row(layer->frame->view, &link, RECEIVE);
    if (from_row >= 0 && to_row >= 0)
        add_whole(layer, &link, from_row, to_row);
    else if (from_row >= 0 || to_row >= 0)
        add_stub(layer, &link, from_row >= 0 ? SEND : RECEIVE, MAX(from_row, to_row));
}

static void put(const struct layer *layer, int column, int line, uint32_t glyph)
{
    const struct frame *frame = layer->frame;
    int x = frame->layout->lanes.x + column;
    int y = frame->layout->lanes.y + line;
    struct pen pen = frame_pen_over(frame, x, y);
    if (layer->display_id == PASSING &&
        (pen.paper != DEFAULT_COLOR || grid_at(frame->grid, x, y)->glyph != ' '))
        return;
    if (layer->display_id == PASSING)
        pen = frame->theme->quiet;
    else if (layer->display_id == HIGHLIGHTED && pen.paper == DEFAULT_COLOR)
        pen = frame->theme->accent;
    else if (layer->display_id == HIGHLIGHTED && frame->theme->colors == 256 &&
             pen.ink != CUBE_BLACK)
        pen.ink = frame->theme->highlight;
    grid_put(frame->grid, x, y, glyph, pen);
}

static void paint_layer(struct frame *frame, const uint32_t *links, size_t count,
                        enum display_id display_id)
{
    struct box lanes = frame->layout->lanes;
    struct layer layer = {.frame = frame,
                          .display_id = display_id,
                          .square = display_id == HIGHLIGHTED ||
                                    frame->theme->glyph_set != GLYPHS_BRAILLE,
                          .strokes = strokes_new(lanes)};
    for (size_t i = 0; i < count; i++)
        add_arrow(&layer, links[i]);
    for (int cell = 0; cell < lanes.width * lanes.height; cell++) {
        int x = cell % lanes.width;
        int y = cell / lanes.width;
        uint32_t glyph = strokes_glyph(&layer.strokes, frame->theme->glyphs, x, y);
        if (glyph != 0)
            put(&layer, x, y, glyph);
    }
    ARRAY_EACH (tip, layer.tips)
        if (tip->at.x >= 0 && tip->at.x < lanes.width)
            put(&layer, (int)tip->at.x, (int)tip->at.y, tip->glyph);
    ARRAY_FREE(layer.tips);
    strokes_free(&layer.strokes);
}

static size_t room_for_arrows(const struct frame *frame)
{
    int lines = MIN((frame->end_row - frame->first_row + 1) * frame->layout->pitch,
                    frame->layout->lanes.height);
    return (size_t)(frame->viewport.width * lines / CELLS_PER_ARROW);
}

static bool is_focused(const struct frame *frame, uint32_t link, size_t most)
{
    for (size_t i = 0; i < frame->focus.messages.count; i++)
        if (frame->focus.messages.at[i].link == link)
            return frame->focus.messages.count <= most || i == frame->focus.current;
    return false;
}

static bool passes_through(const struct frame *frame, uint32_t id)
{
    const struct link_half *half = trace_link(frame->trace, id).half;
    struct span window = viewport_span(frame->viewport);
    return MIN(half[SEND].at, half[RECEIVE].at) < window.from &&
           MAX(half[SEND].at, half[RECEIVE].at) >= window.to;
}

void paint_arrows(struct frame *frame)
{
    const struct focus *focus = &frame->focus;
    enum arrow_mode mode =
        frame->path && frame->view->arrows == ARROWS_AUTO ? ARROWS_SELECTED : frame->view->arrows;
    struct arrows arrows = arrows_find(frame->view);
    size_t room = room_for_arrows(frame);
    bool all = mode == ARROWS_ALL || (mode == ARROWS_AUTO && arrows.count <= room);
    const bool drawn[LOOKS] = {all && frame->layout->pitch > 1, all, true};
    ARRAY(uint32_t) links[LOOKS] = {{0}};
    for (size_t i = 0; i < focus->messages.count; i++)
        if (focus->messages.count <= room || i == focus->current)
            ARRAY_PUSH(links[HIGHLIGHTED], focus->messages.at[i].link);
    ARRAY_EACH (link, arrows.links) {
        enum display_id display_id = passes_through(frame, *link) ? PASSING : ORDINARY;
        if (!is_focused(frame, *link, room))
            ARRAY_PUSH(links[display_id], *link);
    }
    if (arrows.links.count < arrows.count) /* too many even to list */
        frame->hidden_arrows = arrows.count - links[HIGHLIGHTED].count;
    frame->more_hidden = arrows.more;
    for (enum display_id display_id = PASSING; display_id < LOOKS; display_id++) {
        if (drawn[display_id])
            paint_layer(frame, links[display_id].at, links[display_id].count, display_id);
        else
            frame->hidden_arrows += links[display_id].count;
        ARRAY_FREE(links[display_id]);
    }
    ARRAY_FREE(arrows.links);
}
