#include "ui/state/view.h"

#include "base/text.h"

/* Past these, a trace opens with all lanes fitted in, and with its variables hidden. */
enum { MANY_LANES = 256, MANY_VARIABLES = 16 };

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
        viewport = viewport_fit(view->scene->extent, width);
    } else if (viewport.width != width) {
        struct span shown = viewport_span(viewport);
        viewport = viewport_fit((struct span){shown.from, shown.to - 1}, width);
    }
    view_set_viewport(view, viewport);
}

static void lay_out(struct view *view, bool zoomed)
{
    view->layout =
        layout_make(view->width, view->height, view->scene->links->link_count > 0, view->pane_open);
    rows_build(&view->rows, view->scene, &view->arrangement, view->layout.lanes.height);
    layout_fit_rows(&view->layout, (int)view->rows.list.count, label_width(view));
    fit_viewport(view, zoomed);
    view_reveal_cursor(view);
}

void view_rearrange(struct view *view)
{
    lay_out(view, view_is_zoomed(view));
}

static void describe_trace(struct view *view)
{

    view->rank_count = census_ranks(view->trace, NULL);
    const char *name = basename(path_display_name(view->path));
    text_add_clean(&view->name, slice_of(*name && strcmp(name, ".") != 0 ? name : view->path));
}

static int first_row_with_states(const struct view *view)
{
    for (int row = 0; row < view_end_row(view); row++)
        if (view->scene->lane_track[view->rows.list.at[row].container] != NO_ID)
            return row;
    return 0;
}

/* In the middle of the run, or of the first lane's life if that lies elsewhere. */
static void place_cursor(struct view *view)
{
    struct cursor *cursor = &view->position.cursor;
    cursor->at = MIN(viewport_middle(view->position.viewport, view->layout.lanes.width / 2),
                     view->scene->extent.to);
    view_move_to_row(view, first_row_with_states(view));
    struct span life =
        selection_clip(view->scene->selection, view->trace->containers.at[cursor->container].life);
    if (cursor->at < life.from || cursor->at > life.to)
        cursor->at = life.from + (life.to - life.from) / 2;
}

/* A deadlocked replay opens on its first stuck call. */
static void show_deadlock(struct view *view)
{
    const struct anomaly *deadlock = &view->trace->anomalies[ANOMALY_DEADLOCK];
    if (deadlock->count == 0 || view->scene->filter[0] != '\0')
        return;
    uint32_t level = scene_lane_levels(view->scene, deadlock->first.container).at[0];
    struct state_ref call = {level, (uint32_t)view->trace->levels.at[level].count - 1};
    view->position.cursor = (struct cursor){
        deadlock->first.at, deadlock->first.container, ROW_LANE, NO_ID, call, NO_ID};
    view_reveal_cursor(view);
    view_note(view, true, "%s", deadlock->first.text);
}

struct view *view_new(const struct view_setup *setup, struct filter_error *err)
{
    const struct trace *trace = setup->trace;
    struct link_order *link_order = link_order_new(trace);
    struct scene *scene = scene_new(link_order, setup->filter, err);
    if (!scene) {
        link_order_free(link_order);
        return NULL;
    }
    struct view *view = NEW(struct view, 1);
    *view = (struct view){
        .trace = trace,
        .path = setup->path,
        .theme = setup->theme,
        .swatches = palette_make(trace, &setup->theme),
        .link_order = link_order,
        .scene = scene,
        .problems = problem_list_make(trace),
        .arrangement = {.marks = NEW(uint8_t, trace->containers.count),
                        .variables =
                            trace->levels.count == 0 || trace->variables.count <= MANY_VARIABLES},
        .width = setup->width,
        .height = setup->height,
        .position.cursor = {scene->extent.from, ROOT, ROW_LANE, NO_ID, NO_STATE, NO_ID},
    };
    describe_trace(view);
    rows_build(&view->rows, scene, &view->arrangement, 0);
    view->arrangement.fit_all = view->rows.lane_count > MANY_LANES && trace->levels.count > 0;
    lay_out(view, false);
    place_cursor(view);
    show_deadlock(view);
    if (trace->partial)
        view_note(view, false, "Stopped: this is only the first part of the trace.");
    return view;
}

void view_free(struct view *view)
{
    for (size_t kind = 0; kind < PROMPTS; kind++)
        history_free(&view->prompt.histories[kind]);
    editor_free(&view->prompt.editor);
    buffer_free(&view->prompt.advice);
    free(view->prompt.filter_before);
    buffer_free(&view->note);
    buffer_free(&view->name);
    ARRAY_FREE(view->undo);
    ARRAY_FREE(view->problems.lines);
    rows_free(&view->rows);
    lane_cache_clear(&view->lanes);
    free(view->arrangement.marks);
    scene_free(view->scene);
    link_order_free(view->link_order);
    free(view->swatches);
    free(view);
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
    if (strcmp(filter, view->scene->filter) == 0)
        return true;
    struct scene *scene = scene_new(view->link_order, filter, err);
    if (!scene)
        return false;
    bool zoomed = view_is_zoomed(view);
    scene_free(view->scene);
    lane_cache_clear(&view->lanes);
    view->scene = scene;
    view->position.cursor.state = NO_STATE;
    view->position.cursor.link = NO_ID;
    lay_out(view, zoomed);
    return true;
}

/* The cursor keeps its container through filters that hide it, and meanwhile shows on the next. */
int view_row_index(const struct view *view)
{
    const struct cursor *cursor = &view->position.cursor;
    const struct rows *rows = &view->rows;
    uint32_t own = NO_ID;
    for (size_t position = view->trace->containers.at[cursor->container].position;
         own == NO_ID && position < view->trace->containers.count; position++)
        own = rows->row_of[view->trace->order[position]];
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

    struct span extent = view->scene->extent;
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
    viewport = view->position.viewport = viewport_confine(viewport, view->scene->extent);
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
    return viewport.cell < viewport_fit(view->scene->extent, viewport.width).cell;
}

bool view_range(const struct view *view, struct span *range)
{
    time_ns a = view->marked[0] ? view->marks[0] : view->position.cursor.at;
    time_ns b = view->marked[1] ? view->marks[1] : view->position.cursor.at;
    *range = (struct span){MIN(a, b), MAX(a, b)};
    return view->marked[0] || view->marked[1];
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
