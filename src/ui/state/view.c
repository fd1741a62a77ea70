#include "ui/state/view.h"

#include "base/text.h"

static int label_width(const struct view *view)
{
    struct grid measure = {.ascii = view->theme.glyph_set == GLYPHS_ASCII};
    struct buffer label = {0};
    int widest = 0;
    ARRAY_EACH (row, view->rows.list) {
        buffer_clear(&label);
        row_add_label(&label, view->trace, row);
        int width = grid_text_width(&measure, buffer_text(&label));
        widest = MAX(widest, row_label_offset(row) + width);
    }
    buffer_free(&label);
    return widest + 2; /* a margin on each side */
}

static void fit_viewport(struct view *view, bool zoomed)
{
    struct viewport viewport = view->position.viewport;
    int width = view->layout.lanes.width;
    if (!zoomed) {
        viewport = viewport_fit(view->filtered->extent, width);
    } else if (viewport.width != width) {
        struct span shown = viewport_span(viewport);
        viewport = viewport_fit((struct span){shown.from, shown.to - 1}, width);
    }
    view_set_viewport(view, viewport);
}

void view_lay_out(struct view *view, bool zoomed)
{
    view->layout = layout_make(view->width, view->height, view->filtered->links->link_count > 0,
                               view->details_open);
    rows_build(&view->rows, view->filtered, &view->arrangement, view->layout.lanes.height);
    layout_fit_rows(&view->layout, (int)view->rows.list.count, label_width(view));
    fit_viewport(view, zoomed);
    view_reveal_cursor(view);
}

void view_rearrange(struct view *view)
{
    view_lay_out(view, view_is_zoomed(view));
}

void view_resize(struct view *view, int width, int height)
{
    if (width == view->width && height == view->height)
        return;
    view->width = width;
    view->height = height;
    view_rearrange(view);
}

bool view_set_filter(struct view *view, const char *filter, struct filter_error *err)
{
    if (strcmp(filter, view->filtered->filter) == 0)
        return true;
    struct filtered_trace *filtered = filtered_trace_new(view->link_order, filter, err);
    if (!filtered)
        return false;
    bool zoomed = view_is_zoomed(view);
    analysis_cache_drop_diagnosis(&view->analyses);
    selection_free(view->analyses.window);
    view->analyses.window = NULL;
    filtered->waits = view->analyses.waits;
    filtered_trace_free(view->filtered);
    lane_cache_clear(&view->lanes);
    view->filtered = filtered;
    view->position.cursor.state = NO_STATE;
    view->position.cursor.link = NO_ID;
    view_lay_out(view, zoomed);
    return true;
}

/* The cursor keeps its container through filters that hide it, and meanwhile shows on the next. */
int view_row_index(const struct view *view)
{
    const struct cursor *cursor = &view->position.cursor;
    const struct rows *rows = &view->rows;
    uint32_t own = NO_ID;
    for (size_t position = trace_container(view->trace, cursor->container)->position;
         own == NO_ID && position < trace_container_count(view->trace); position++)
        own = rows->row_of[trace_container_at(view->trace, position)];
    if (own == NO_ID)
        return (int)rows->list.count - 1;
    for (size_t i = own + 1;
         i < rows->list.count && rows->list.at[i].container == cursor->container; i++)
        if (rows->list.at[i].kind == cursor->kind && rows->list.at[i].item == cursor->item)
            return (int)i;
    return (int)own;
}

int view_end_row(const struct view *view)
{
    return MIN(view->position.top + view->layout.capacity, (int)view->rows.list.count);
}

const struct row *view_row(const struct view *view)
{
    int index = view_row_index(view);
    return index < 0 ? NULL : &view->rows.list.at[index];
}

void view_move_to_row(struct view *view, int row)
{
    if (view->rows.list.count == 0)
        return;
    const struct row *target = &view->rows.list.at[CLAMP(row, 0, (int)view->rows.list.count - 1)];
    view->position.cursor = (struct cursor){
        view->position.cursor.at, target->container, target->kind, target->item, NO_STATE, NO_ID};
    view_reveal_cursor(view);
}

void view_reveal_cursor(struct view *view)
{
    struct position *position = &view->position;
    int row = view_row_index(view);
    int capacity = view->layout.capacity;
    if (row < position->top - 1 || row > position->top + capacity)
        position->top = row - capacity / 2; /* a jump lands in the middle */
    position->top = CLAMP(position->top, row - capacity + 1, row);
    position->top = CLAMP(position->top, 0, (int)view->rows.list.count - capacity);

    struct span extent = view->filtered->extent;
    struct viewport viewport = position->viewport;
    position->cursor.at = CLAMP(position->cursor.at, extent.from, extent.to);
    int column = viewport_column(viewport, position->cursor.at);
    if (column < 0 || column >= viewport.width)
        viewport.first = floor_divide(position->cursor.at, viewport.cell) - viewport.width / 2;
    position->viewport = viewport_confine(viewport, extent);
}

void view_set_viewport(struct view *view, struct viewport viewport)
{
    struct cursor *cursor = &view->position.cursor;
    viewport = view->position.viewport = viewport_confine(viewport, view->filtered->extent);
    int column = viewport_column(viewport, cursor->at);
    if (column < 0 || column >= viewport.width) {
        cursor->at = viewport_middle(viewport, CLAMP(column, 0, viewport.width - 1));
        cursor->state = NO_STATE;
        cursor->link = NO_ID;
    }
}

bool view_is_zoomed(const struct view *view)
{
    struct viewport viewport = view->position.viewport;
    return viewport.cell < viewport_fit(view->filtered->extent, viewport.width).cell;
}

bool view_range(const struct view *view, struct span *range)
{
    time_ns a = view->marked[0] ? view->marks[0] : view->position.cursor.at;
    time_ns b = view->marked[1] ? view->marks[1] : view->position.cursor.at;
    *range = (struct span){MIN(a, b), MAX(a, b)};
    return view->marked[0] || view->marked[1];
}

const char *view_window(const struct view *view, struct span *window)
{
    if (view_range(view, window))
        return "the marked range";
    *window = span_clip(viewport_span(view->position.viewport), view->filtered->extent);
    return view_is_zoomed(view) ? "the window" : "the whole run";
}

bool view_time_limits(const struct view *view, struct span *limits)
{
    bool limited = view_range(view, limits) || view_is_zoomed(view);
    *limits = (struct span){TIME_MIN, TIME_MAX};
    if (limited)
        view_window(view, limits);
    return limited;
}

void view_note(struct view *view, bool is_error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_clear(&view->note);
    buffer_vprintf(&view->note, format, arguments);
    va_end(arguments);
    view->note_is_error = is_error;
}
