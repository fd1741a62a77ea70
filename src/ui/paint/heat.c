/* The heat map. With half blocks, a line of the screen holds two of its pixels. */
#include "ui/paint/painters.h"

#include "base/search.h"
#include "ui/prepare/wording.h"

#include <math.h>

/* -1 where there is nothing to show. */
static int level_at(const struct surface *surface, const struct heat_view *view, int column,
                    int pixel)
{
    if (pixel >= view->pixels)
        return -1;
    float share = heat_picture_cell(&view->picture, column, heat_view_row_at(view, pixel)).share;
    return isnan(share) ? -1
                        : heat_picture_level(&view->picture, share, surface->theme->scale_steps);
}

static struct cell cell_of(const struct theme *theme, int upper, int lower)
{
    if (!theme->scale)
        return (struct cell){upper < 0 ? ' ' : theme->glyphs->shades[upper], PLAIN_PEN};
    color above = (color)(upper < 0 ? DEFAULT_COLOR : theme->scale[upper]);
    color below = (color)(lower < 0 ? DEFAULT_COLOR : theme->scale[lower]);
    if (upper == lower)
        return (struct cell){' ', {DEFAULT_COLOR, above, 0}};
    return upper < 0 ? (struct cell){U'▄', {below, above, 0}}
                     : (struct cell){U'▀', {above, below, 0}};
}

static int line_count(const struct heat_view *view)
{
    return (view->pixels + view->per_line - 1) / view->per_line;
}

/* Where a row is several lines thick, the middle one. */
static int line_of_row(const struct heat_view *view, int row)
{
    return (heat_view_first_pixel(view, row) + heat_view_first_pixel(view, row + 1) - 1) / 2 /
           view->per_line;
}

static void write_name(struct surface *surface, int line, uint32_t container, uint32_t mark,
                       struct pen pen)
{
    struct box room = surface_label_line(surface, surface->layout->lanes.y + line);
    grid_fill(surface->grid, room, ' ', PLAIN_PEN);
    grid_put(surface->grid, 0, room.y, mark, mark == ' ' ? PLAIN_PEN : pen);
    paint_name(surface, &room, trace_lane_label(surface->trace, container), pen);
}

/* Where rows are thinner than a line, round ones have their names, with a line between them. */
static void paint_names(struct surface *surface, const struct time_line_frame *frame)
{
    const struct heat_view *view = frame->heat;
    int step = 1;
    while (view->picture.height > line_count(view) &&
           step * line_count(view) < 2 * view->picture.height)
        step *= 2;
    for (int row = 0; row < view->picture.height; row += step)
        write_name(surface, line_of_row(view, row),
                   view->heat->lanes.at[(size_t)row * view->picture.per_row].container, ' ',
                   step > 1 ? surface->theme->quiet : PLAIN_PEN);
    bool *is_at_fault = NEW(bool, trace_container_count(surface->trace));
    for (size_t i = 0; frame->finding && i < frame->finding->culprits.count; i++)
        is_at_fault[frame->finding->culprits.at[i]] = true;
    size_t at_cursor = heat_view_place_of(view, surface->pane->position.cursor.container);
    uint32_t current = view->heat->lanes.at[at_cursor].container;
    write_name(surface, line_of_row(view, (int)(at_cursor / view->picture.per_row)), current, '>',
               surface->theme->accent);
    for (size_t place = view->heat->lanes.count; place-- > 0;) {
        uint32_t container = view->heat->lanes.at[place].container;
        if (is_at_fault[container])
            write_name(surface, line_of_row(view, (int)(place / view->picture.per_row)), container,
                       container == current ? '>' : '!', surface->theme->fault);
    }
    memory_free(is_at_fault);
}

static void paint_cursor(struct surface *surface, const struct heat_view *view)
{
    const struct theme *theme = surface->theme;
    struct cursor cursor = surface->pane->position.cursor;
    int row = heat_view_row_of(view, cursor.container);
    int column = CLAMP(viewport_column(surface->viewport, cursor.at), 0, view->picture.width - 1);
    int level = level_at(surface, view, column, heat_view_first_pixel(view, row));
    struct pen pen = cell_of(theme, level, level).pen;
    pen.ink = (color)(color_ink_on(pen.paper) == CUBE_BLACK ? CUBE_BLACK : theme->pointer);
    pen.style = theme->scale ? BOLD : REVERSE;
    grid_put(surface->grid, surface->layout->lanes.x + column,
             surface->layout->lanes.y + line_of_row(view, row), theme->glyphs->cross, pen);
}

void paint_heat(struct surface *surface, const struct time_line_frame *frame)
{
    const struct heat_view *view = frame->heat;
    struct box lanes = surface->layout->lanes;
    for (int line = 0; line < line_count(view); line++) {
        for (int column = 0; column < view->picture.width; column++) {
            struct cell cell =
                cell_of(surface->theme, level_at(surface, view, column, line * view->per_line),
                        level_at(surface, view, column, (line + 1) * view->per_line - 1));
            grid_put(surface->grid, lanes.x + column, lanes.y + line, cell.glyph, cell.pen);
        }
    }
    paint_names(surface, frame);
    paint_range(surface, lanes.y + line_count(view));
    paint_cursor(surface, view);
}

static const char *how_to_read(const struct heat *heat, bool has_colors)
{
    if (heat->measure == SHOW_BLAME)
        return has_colors ? "bright: others wait for it" : "dense: others wait for it";
    if (heat->measure == SHOW_WAITING || heat->counts_all_states)
        return "";
    return has_colors ? "dark: busy computing" : "sparse: busy computing";
}

void paint_heat_legend(struct surface *surface, const struct heat_view *view)
{
    const struct theme *theme = surface->theme;
    struct box line = surface_line(surface, surface->layout->legend);
    grid_write(surface->grid, &line, surface_text(surface, "Time %s", heat_title(view->heat)),
               theme->title);
    grid_write(surface->grid, &line, surface_text(surface, " %.0f%% ", 100 * view->picture.lowest),
               PLAIN_PEN);
    for (int level = 0; level < theme->scale_steps; level++) {
        struct cell cell = cell_of(theme, level, level);
        grid_write(surface->grid, &line, surface_text(surface, "%lc", cell.glyph), cell.pen);
    }
    grid_write(surface->grid, &line,
               surface_text(surface, " %.0f%%  ", 100 * view->picture.highest), PLAIN_PEN);
    if (view->picture.per_row > 1 &&
        grid_write_right(surface->grid, &line,
                         surface_text(surface, "%s ranks a row",
                                      decimal_format_count(view->picture.per_row).text),
                         theme->quiet))
        line.width -= 2;
    if ((int)strlen(how_to_read(view->heat, theme->scale)) <= line.width)
        grid_write(surface->grid, &line, how_to_read(view->heat, theme->scale), theme->quiet);
}

static void add_iterations(struct buffer *out, const struct waits *waits, struct span span)
{
    const struct iterations *iterations = waits ? &waits->facts->iterations : NULL;
    if (!iterations || iterations->count == 0)
        return;
    size_t first =
        MAX(search_column(iterations->edges.at, iterations->count + 1, span.from + 1), 1) - 1;
    size_t end =
        MIN(search_column(iterations->edges.at, iterations->count + 1, span.to), iterations->count);
    if (first + 1 == end)
        buffer_printf(out, "iteration %zu  ", first);
    else if (first < end)
        buffer_printf(out, "iterations %zu-%zu  ", first, end - 1);
}

void paint_heat_details(struct surface *surface, const struct time_line_frame *frame)
{
    const struct heat_view *view = frame->heat;
    struct cursor cursor = surface->pane->position.cursor;
    struct heat_column column = view->picture.columns[CLAMP(
        viewport_column(surface->viewport, cursor.at), 0, view->picture.width - 1)];
    struct box line = surface_line(surface, surface->layout->detail);
    grid_write_short(
        surface->grid, &line,
        trace_lane_label(
            surface->trace,
            view->heat->lanes.at[heat_view_place_of(view, cursor.container)].container),
        surface->theme->accent);
    if (isnan(frame->heat_at_cursor)) {
        grid_write(surface->grid, &line, "  not running", PLAIN_PEN);
        return;
    }
    grid_write(surface->grid, &line,
               surface_text(surface, "  %s %s", decimal_format_percent(frame->heat_at_cursor).text,
                            heat_title(view->heat)),
               surface->theme->title);
    surface_text(surface, " (all: %s)  ", decimal_format_percent(column.mean).text);
    add_iterations(&surface->text, surface->document->run->analysis.waits, column.span);
    grid_write_short(surface->grid, &line, buffer_text(&surface->text), PLAIN_PEN);
    buffer_clear(&surface->text);
    wording_add_span(&surface->text, column.span);
    if (grid_text_width(surface->grid, buffer_text(&surface->text)) > line.width)
        surface_text(surface, "at %s",
                     time_format_instant(column.span.from, span_length(column.span)).text);
    grid_write_short(surface->grid, &line, buffer_text(&surface->text), PLAIN_PEN);
}
