#include "ui/paint/painters.h"

#include <math.h>

/* A name that does not fit loses its middle, since its end is often what tells it apart. */
void paint_name(struct surface *surface, struct box *line, const char *text, struct pen pen)
{
    if (grid_text_width(surface->grid, text) > line->width) {
        int tail = line->width / 2;
        line->width -= tail;
        grid_write_short(surface->grid, line, text, pen);
        line->width += tail;
    }
    grid_write(surface->grid, line, grid_text_tail(surface->grid, text, line->width), pen);
}

static void paint_label(struct surface *surface, int index, bool is_current, bool is_at_fault)
{
    const struct row *row = surface_row(surface, index);
    struct box bar = surface_bar(surface, index);
    struct box line = surface_label_line(surface, bar.y + (bar.height - 1) / 2);
    bool minor = row->kind == ROW_LEVEL || row->kind == ROW_VARIABLE;
    struct pen pen = minor               ? surface->theme->quiet
                     : row->has_children ? surface->theme->title
                                         : PLAIN_PEN;
    if (is_current) {
        pen = surface->theme->accent;
        grid_put(surface->grid, 0, line.y, '>', pen);
    }
    if (is_at_fault) {
        pen = surface->theme->fault;
        grid_put(surface->grid, 0, line.y, is_current ? '>' : '!', pen);
    }
    int indent = MIN(row_indent_width(row), line.width / 2);
    line.x += indent;
    line.width -= indent;
    if (row->has_children)
        grid_write(surface->grid, &line, row->is_folded ? "▸ " : "▾ ", surface->theme->quiet);
    buffer_clear(&surface->text);
    row_add_label(&surface->text, surface->trace, row);
    paint_name(surface, &line, buffer_text(&surface->text), pen);
}

static void paint_scroll_bar(struct surface *surface)
{
    struct box lanes = surface->layout->lanes;
    int rows = (int)surface->pane->rows.list.count;
    int shown = surface->end_row - surface->first_row;
    if (shown == rows)
        return;
    int length = MAX(1, lanes.height * shown / rows);
    int top = (int)((int64_t)(lanes.height - length) * surface->first_row / (rows - shown));
    int x = lanes.x + lanes.width;
    grid_fill(surface->grid, (struct box){x, lanes.y, 1, lanes.height},
              surface->theme->glyphs->lines[NORTH | SOUTH], surface->theme->faint);
    grid_fill(surface->grid, (struct box){x, lanes.y + top, 1, length},
              surface->theme->glyphs->thumb, surface->theme->title);
}

bool paint_is_grave(const struct surface *surface, const struct finding *finding)
{
    const double least_grave = 0.05;
    return !(fmax(finding->gain, finding->gain_if_removed) <
             least_grave * (double)span_length(surface->document->focus));
}

/* Where most ranks are at fault, marks would tell nothing apart. */
bool *paint_marked_lanes(const struct surface *surface, const struct finding *finding)
{
    bool *is_marked = NEW(bool, trace_container_count(surface->trace));
    if (finding && paint_is_grave(surface, finding) &&
        finding->culprits.count <= MAX(surface->document->rank_count / 2, 2U))
        ARRAY_EACH (culprit, finding->culprits)
            is_marked[*culprit] = true;
    return is_marked;
}

/* Where arrows are left out, a mark shows whom the cursor's lane exchanges messages with. */
static void mark_partners(struct surface *surface, const struct arrows *arrows)
{
    ARRAY_EACH (partner, arrows->partners) {
        uint32_t row = surface->pane->rows.row_of[*partner];
        if (arrows->hidden == 0 || row < (uint32_t)surface->first_row ||
            row >= (uint32_t)surface->end_row)
            continue;
        struct box bar = surface_bar(surface, (int)row);
        grid_put(surface->grid, bar.x - 1, bar.y + (bar.height - 1) / 2,
                 surface->theme->glyphs->partner, surface->theme->accent);
    }
}

void paint_margins(struct surface *surface, const struct time_line_frame *frame)
{
    int current = pane_row_index(surface->pane);
    bool *is_marked = paint_marked_lanes(surface, frame->finding);
    bool *is_at_fault = NEW(bool, surface->pane->rows.list.count);
    for (uint32_t id = 0; id < trace_container_count(surface->trace); id++)
        if (is_marked[id] && surface->pane->rows.row_of[id] != NO_ID)
            is_at_fault[surface->pane->rows.row_of[id]] = true;
    memory_free(is_marked);
    for (int row = surface->first_row; row < surface->end_row; row++)
        paint_label(surface, row, row == current, is_at_fault[row]);
    memory_free(is_at_fault);
    mark_partners(surface, &frame->arrows);
    paint_scroll_bar(surface);
}
