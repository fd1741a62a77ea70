/* The heat map. With half blocks, a line of the screen holds two of its pixels. */
#include "ui/paint/painters.h"

#include "base/search.h"
#include "ui/prepare/wording.h"

#include <math.h>

static struct swatch swatch_of_level(const struct theme *theme, int level)
{
    return theme->scale ? (struct swatch){{DEFAULT_COLOR, theme->scale[level], 0}, ' '}
                        : (struct swatch){PLAIN_PEN, theme->glyphs->shades[level]};
}

static struct swatch swatch_at(const struct surface *surface, const struct heat_view *view,
                               int column, int pixel)
{
    struct swatch nothing = {PLAIN_PEN, ' '};
    if (pixel >= view->pixels)
        return nothing;
    struct heat_cell cell =
        heat_picture_cell(&view->picture, column, heat_view_row_at(view, pixel));
    if (view->heat->measure == SHOW_FUNCTION)
        return cell.function == NO_ID ? nothing : surface->document->swatches[cell.function];
    return isnan(cell.share)
               ? nothing
               : swatch_of_level(surface->theme, heat_picture_level(&view->picture, cell.share,
                                                                    surface->theme->scale_steps));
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
    while (view->picture.height > heat_view_lines(view) &&
           step * heat_view_lines(view) < 2 * view->picture.height)
        step *= 2;
    for (int row = 0; row < view->picture.height; row += step)
        write_name(surface, line_of_row(view, row),
                   view->heat->lanes.at[(size_t)row * view->picture.per_row].container, ' ',
                   step > 1 ? surface->theme->quiet : PLAIN_PEN);
    bool *is_at_fault = paint_marked_lanes(surface, frame->finding);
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
    struct pen pen = swatch_at(surface, view, column, heat_view_first_pixel(view, row)).pen;
    pen.ink = (color)(color_ink_on(pen.paper) == CUBE_BLACK ? CUBE_BLACK : theme->pointer);
    pen.style = theme->scale ? BOLD : REVERSE;
    grid_put(surface->grid, surface->layout->lanes.x + column,
             surface->layout->lanes.y + line_of_row(view, row), theme->glyphs->cross, pen);
}

void paint_heat(struct surface *surface, const struct time_line_frame *frame)
{
    const struct heat_view *view = frame->heat;
    struct box lanes = surface->layout->lanes;
    for (int line = 0; line < heat_view_lines(view); line++) {
        for (int column = 0; column < view->picture.width; column++)
            surface_put_halves(surface, lanes.x + column, lanes.y + line,
                               swatch_at(surface, view, column, line * view->per_line),
                               swatch_at(surface, view, column, (line + 1) * view->per_line - 1));
    }
    paint_names(surface, frame);
    paint_range(surface, lanes.y + heat_view_lines(view));
    paint_cursor(surface, view);
}

static const char *how_to_read(const struct heat *heat, bool has_colors)
{
    if (heat->measure == SHOW_BLAME)
        return has_colors ? "bright: others wait for it" : "dense: others wait for it";
    if (heat->measure != SHOW_MPI || heat->counts_all_states)
        return "";
    return has_colors ? "dark: busy computing" : "sparse: busy computing";
}

static void write_scale(struct surface *surface, const struct heat_view *view, struct box *line)
{
    const struct theme *theme = surface->theme;
    grid_write(surface->grid, line,
               surface_text(surface, "%s%s ", view->heat->measure == SHOW_COUNTER ? "" : "Time ",
                            heat_title(view->heat)),
               theme->title);
    buffer_clear(&surface->text);
    heat_picture_add_end(&surface->text, &view->picture, view->heat, false);
    buffer_add_byte(&surface->text, ' ');
    grid_write(surface->grid, line, buffer_text(&surface->text), PLAIN_PEN);
    for (int level = 0; level < theme->scale_steps; level++)
        grid_write(surface->grid, line,
                   surface_text(surface, "%lc", swatch_of_level(theme, level).fill),
                   swatch_of_level(theme, level).pen);
    surface_text(surface, " ");
    heat_picture_add_end(&surface->text, &view->picture, view->heat, true);
    buffer_add_text(&surface->text, "  ");
    grid_write(surface->grid, line, buffer_text(&surface->text), PLAIN_PEN);
}

static void write_functions(struct surface *surface, const struct heat_view *view, struct box *line)
{
    struct shares functions = heat_picture_functions(&view->picture, surface->trace);
    struct buffer name = {0};
    grid_write(surface->grid, line, "Computes in ", surface->theme->title);
    ARRAY_EACH (function, functions) {
        buffer_clear(&name);
        add_brief_name(&name, trace_value(surface->trace, function->value)->short_name);
        if (!paint_legend_entry(surface, line, surface->document->swatches[function->value],
                                buffer_text(&name), -1))
            break;
    }
    buffer_free(&name);
    memory_free(functions.at);
}

void paint_heat_legend(struct surface *surface, const struct heat_view *view, int y)
{
    const struct theme *theme = surface->theme;
    struct box line = surface_line(surface, y);
    if (y < surface->layout->legend) /* or it would seem to be the title of the chart below */
        grid_write(surface->grid, &line, surface_text(surface, "%lc ", theme->glyphs->up),
                   theme->quiet);
    (view->heat->measure == SHOW_FUNCTION ? write_functions : write_scale)(surface, view, &line);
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
    surface_text(surface, "  %s %s", heat_format(view->heat, frame->heat_at_cursor).text,
                 heat_title(view->heat));
    if (frame->function_at_cursor != NO_ID) {
        buffer_add_text(&surface->text, ", most in ");
        add_brief_name(&surface->text,
                       trace_value(surface->trace, frame->function_at_cursor)->short_name);
    }
    grid_write_short(surface->grid, &line, buffer_text(&surface->text), surface->theme->title);
    surface_text(surface, " (all: %s)  ", heat_format(view->heat, column.mean).text);
    add_iterations(&surface->text, surface->document->run->analysis.waits, column.span);
    grid_write_short(surface->grid, &line, buffer_text(&surface->text), PLAIN_PEN);
    buffer_clear(&surface->text);
    wording_add_span(&surface->text, column.span);
    if (grid_text_width(surface->grid, buffer_text(&surface->text)) > line.width)
        surface_text(surface, "at %s",
                     time_format_instant(column.span.from, span_length(column.span)).text);
    grid_write_short(surface->grid, &line, buffer_text(&surface->text), PLAIN_PEN);
}
