#include "ui/state/pane.h"

#include "ui/state/pair.h"

#include <assert.h>

static int label_width(const struct pane *pane)
{
    struct grid ruler = theme_ruler(pane->theme);
    struct buffer label = {0};
    int widest = 0;
    ARRAY_EACH (row, pane->rows.list) {
        buffer_clear(&label);
        row_add_label(&label, pane->trace, row);
        int width = grid_text_width(&ruler, buffer_text(&label));
        widest = MAX(widest, row_label_offset(row) + width);
    }
    buffer_free(&label);
    return widest + 2; /* a margin on each side */
}

bool pane_find_focus(const struct pane *pane, struct span *focus)
{
    const double most_of_run = 0.97;
    const struct pane *tied = pair_tied(pane);
    struct span extent = pane->filtered.extent;
    *focus = pane->document->focus;
    if (tied) {
        time_ns offset = extent.from - tied->filtered.extent.from;
        *focus = span_union(*focus, (struct span){tied->document->focus.from + offset,
                                                  tied->document->focus.to + offset});
    }
    return pane->trace == pane->document->trace && !pane->trace->partial &&
           span_length(selection_clip(pane->filtered.selection, pane->trace->span)) ==
               span_length(pane->trace->span) &&
           (double)span_length(*focus) < most_of_run * (double)span_length(extent);
}

void pane_show_focus(struct pane *pane)
{
    struct span focus;
    pane_set_viewport(pane,
                      viewport_fit(pane_find_focus(pane, &focus) ? focus : pane->filtered.extent,
                                   pane->layout.lanes.width));
}

bool pane_shows_focus(const struct pane *pane)
{
    struct viewport viewport = pane->position.viewport;
    struct span focus;
    return viewport.width > 0 && pane_find_focus(pane, &focus) &&
           viewport_equals(viewport, viewport_confine(viewport_fit(focus, viewport.width),
                                                      pane->filtered.extent));
}

static void fit_viewport(struct pane *pane, bool zoomed)
{
    struct viewport viewport = pane->position.viewport;
    int width = pane->layout.lanes.width;
    if (zoomed && pane_shows_focus(pane)) {
        pane_show_focus(pane);
        return;
    }
    if (!zoomed) {
        viewport = viewport_fit(pane->filtered.extent, width);
    } else if (viewport.width != width) {
        struct span shown = viewport_span(viewport);
        viewport = viewport_fit((struct span){shown.from, shown.to - 1}, width);
    }
    pane_set_viewport(pane, viewport);
}

static struct span expected_span(const struct pane *pane)
{
    struct span span = pane->trace->span;
    double share = pane->document->loaded_share;
    double length = share > 0 ? (double)span_length(span) / share : 0;
    span.to = MAX(span.to, span.from + (time_ns)MIN(length, (double)(TIME_MAX - span.from) / 2));
    return span;
}

struct span pane_extent(const struct pane *pane)
{
    const struct pane *tied = pair_tied(pane);
    struct span extent = selection_clip(pane->filtered.selection, expected_span(pane));
    if (tied) {
        time_ns length = span_length(selection_clip(tied->filtered.selection, tied->trace->span));
        extent.to = MAX(extent.to, extent.from + MIN(length, TIME_MAX - extent.from));
    }
    return extent;
}

int pane_finding_lines(const struct pane *pane)
{
    enum { HEIGHT_FOR_TWO = 22 };
    if (pane->pair)
        return pair_run_of(pane) == RUN_B;
    return !pane->filtered.has_ranks ? 0 : pane->box.height >= HEIGHT_FOR_TWO ? 2 : 1;
}

/* A pair has one line of tabs at its top, and one that compares its runs at its bottom. */
void pane_lay_out(struct pane *pane, bool zoomed)
{
    const struct pane *tied = pair_tied(pane);
    struct layout_parts parts = {.tabs = !pane->pair || pane->box.y == 0,
                                 .finding_lines = pane_finding_lines(pane),
                                 .details = pane->details_open};
    pane->filtered.extent = pane_extent(pane);
    pane->layout = layout_make(pane->box.width, pane->box.height, parts);
    rows_build(&pane->rows, &pane->filtered, &pane->arrangement, pane->layout.lanes.height);
    overall_mix_clear(&pane->overall);
    pane->label_width = label_width(pane);
    layout_fit_rows(&pane->layout, (int)pane->rows.list.count,
                    MAX(pane->label_width, tied ? tied->label_width : 0));
    if (!pane->filtered.has_calls) /* or the chart of all ranks gets them */
        layout_fill_with_details(&pane->layout, (int)pane->rows.list.count);
    fit_viewport(pane, zoomed);
    pane_reveal_cursor(pane);
}

void pane_rearrange(struct pane *pane)
{
    pane_lay_out(pane, pane_is_zoomed(pane));
}

void pane_sort(struct pane *pane, enum show measure, struct span span)
{
    struct arrangement *arrangement = &pane->arrangement;
    memory_free(arrangement->scores);
    arrangement->scores = NULL;
    arrangement->sorted_by = measure;
    arrangement->sorted_span = span;
    if (measure != SHOW_AUTO) {
        struct heat *heat =
            heat_new(pane->filtered.selection, pane->filtered.times,
                     (struct heat_request){measure, 0, pane->document->run->analysis.waits});
        arrangement->scores = NEW(double, trace_container_count(pane->trace));
        ARRAY_EACH (lane, heat->lanes)
            arrangement->scores[lane->container] = heat_amount(heat, lane, span);
        heat_free(heat);
        arrangement->fit_all = false;
    }
    heat_view_sort(&pane->heat, arrangement->scores);
    pane_rearrange(pane);
}

void pane_set_box(struct pane *pane, struct box box)
{
    bool resized =
        box.width != pane->box.width || box.height != pane->box.height || box.y != pane->box.y;
    pane->box = box;
    if (resized)
        pane_rearrange(pane);
}

/* The cursor keeps its container through filters that hide it, and meanwhile shows on the next. */
int pane_row_index(const struct pane *pane)
{
    const struct cursor *cursor = &pane->position.cursor;
    const struct rows *rows = &pane->rows;
    uint32_t own = NO_ID;
    for (size_t position = trace_container(pane->trace, cursor->container)->position;
         own == NO_ID && position < trace_container_count(pane->trace); position++)
        own = rows->row_of[trace_container_at(pane->trace, position)];
    if (own == NO_ID)
        return (int)rows->list.count - 1;
    for (size_t i = own + 1;
         i < rows->list.count && rows->list.at[i].container == cursor->container; i++)
        if (rows->list.at[i].kind == cursor->kind && rows->list.at[i].item == cursor->item)
            return (int)i;
    return (int)own;
}

int pane_end_row(const struct pane *pane)
{
    return MIN(pane->position.top + pane->layout.capacity, (int)pane->rows.list.count);
}

const struct row *pane_row(const struct pane *pane)
{
    int index = pane_row_index(pane);
    return index < 0 ? NULL : &pane->rows.list.at[index];
}

void pane_move_to_row(struct pane *pane, int row)
{
    if (pane->rows.list.count == 0)
        return;
    const struct row *target = &pane->rows.list.at[CLAMP(row, 0, (int)pane->rows.list.count - 1)];
    pane->position.cursor = (struct cursor){
        pane->position.cursor.at, target->container, target->kind, target->item, NO_STATE, NO_ID};
    pane_reveal_cursor(pane);
}

void pane_reveal_cursor(struct pane *pane)
{
    struct position *position = &pane->position;
    int row = pane_row_index(pane);
    int capacity = pane->layout.capacity;
    if (row < position->top - 1 || row > position->top + capacity)
        position->top = row - capacity / 2; /* a jump lands in the middle */
    position->top = CLAMP(position->top, row - capacity + 1, row);
    position->top = CLAMP(position->top, 0, (int)pane->rows.list.count - capacity);

    struct span extent = pane->filtered.extent;
    struct viewport viewport = position->viewport;
    position->cursor.at = CLAMP(position->cursor.at, extent.from, extent.to);
    int column = viewport_column(viewport, position->cursor.at);
    if (column < 0 || column >= viewport.width)
        viewport.first = floor_divide(position->cursor.at, viewport.cell) - viewport.width / 2;
    position->viewport = viewport_confine(viewport, extent);
    assert(row < 0 || (row >= position->top && row < pane_end_row(pane)));
}

void pane_set_viewport(struct pane *pane, struct viewport viewport)
{
    struct cursor *cursor = &pane->position.cursor;
    viewport = pane->position.viewport = viewport_confine(viewport, pane->filtered.extent);
    int column = viewport_column(viewport, cursor->at);
    if (column < 0 || column >= viewport.width) {
        cursor->at = viewport_middle(viewport, CLAMP(column, 0, viewport.width - 1));
        cursor->state = NO_STATE;
        cursor->link = NO_ID;
    }
}

bool pane_is_zoomed(const struct pane *pane)
{
    struct viewport viewport = pane->position.viewport;
    return viewport.cell < viewport_fit(pane->filtered.extent, viewport.width).cell;
}

bool pane_range(const struct pane *pane, struct span *range)
{
    time_ns a = pane->marked[RANGE_START] ? pane->marks[RANGE_START] : pane->position.cursor.at;
    time_ns b = pane->marked[RANGE_END] ? pane->marks[RANGE_END] : pane->position.cursor.at;
    *range = (struct span){MIN(a, b), MAX(a, b)};
    return pane->marked[RANGE_START] || pane->marked[RANGE_END];
}

const char *pane_window(const struct pane *pane, struct span *window)
{
    if (pane_range(pane, window))
        return "the marked range";
    if (pane_shows_focus(pane) && pane_find_focus(pane, window))
        return "the focus";
    *window = span_clip(viewport_span(pane->position.viewport), pane->filtered.extent);
    return pane_is_zoomed(pane) ? "the window" : "the whole run";
}

bool pane_time_limits(const struct pane *pane, struct span *limits)
{
    bool limited = pane_range(pane, limits) || pane_is_zoomed(pane);
    *limits = (struct span){TIME_MIN, TIME_MAX};
    if (limited)
        pane_window(pane, limits);
    return limited;
}

__attribute__((format(printf, 3, 0))) static void set_note(struct pane *pane, bool is_error,
                                                           const char *format, va_list arguments)
{
    buffer_clear(&pane->note);
    buffer_vprintf(&pane->note, format, arguments);
    pane->note_is_error = is_error;
}

void pane_note(struct pane *pane, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    set_note(pane, false, format, arguments);
    va_end(arguments);
}

void pane_warn(struct pane *pane, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    set_note(pane, true, format, arguments);
    va_end(arguments);
}
