/* Where the time went: a table with a bar for each row, and a histogram of the current row. */
#include "analysis/profile_columns.h"
#include "ui/control/jump.h"
#include "ui/control/narrow.h"
#include "ui/paint/painters.h"
#include "ui/panels/panel.h"

#include <assert.h>
#include <math.h>

/* A rank's bar has three parts, so it needs more room than an operation's. Past the widest, a name
 * or a bar would only push the figures away. */
enum { NARROWEST_RANK_BAR = 20, NARROWEST_OPERATION_BAR = 10, WIDEST_BAR = 60, WIDEST_NAME = 32 };

/* A call tree or a site needs more room for its names, and is indented by one column a level. */
enum { WIDEST_PLACE = 60, DEEPEST_INDENT = 16 };

static const char *const axis_titles[PROFILE_AXES] = {[PROFILE_BY_OPERATION] = "operation",
                                                      [PROFILE_BY_RANK] = "rank",
                                                      [PROFILE_BY_PATH] = "call tree",
                                                      [PROFILE_BY_SITE] = "call site"};

/* It is also above any column's importance. */
enum { MOST_COLUMNS = 16 };

/* The histogram takes the lines that the table leaves, within these bounds, once the body is tall
 * enough for both. Its counts are written at its left. */
enum {
    SHORTEST_HISTOGRAM = 6,
    TALLEST_HISTOGRAM = 14,
    HEIGHT_FOR_HISTOGRAM = 12,
    COUNTS_WIDTH = 10
};

/* Past this width buckets take three columns and not two, or each would hold too few calls. */
enum { WIDE_HISTOGRAM = 120 };

struct table_plan {
    int name_width, bar_width;
    int widths[MOST_COLUMNS]; /* 0 for a column that is left out */
    int height;               /* the rows that fit */
    bool splits_by_mpi;       /* a bar shows computing and MPI, and not own time */
    double longest_bar;       /* the time that fills one */
};

struct profile_state {
    enum profile_axis axis;
    const struct profile_column *sorted_by; /* largest first; NULL for the profile's own order */
    int current, top;

    bool has_rows, has_histogram;
    unsigned window_generation; /* that the rows count */
    struct profile profile;
    struct histogram histogram;
    uint32_t histogram_of; /* the id of its row */

    struct table_plan table;
    struct box histogram_area; /* it has no lines if there is no room */
};

static void drop_rows(void *own)
{
    struct profile_state *state = own;
    profile_free(&state->profile);
    state->has_rows = state->has_histogram = false;
}

static bool update(struct pane *pane)
{
    struct profile_state *state = panel_state(pane);
    if (!analysis_cache_need_window(pane))
        return false;
    if (state->has_rows && state->window_generation == pane->analyses.window_generation)
        return true;
    drop_rows(state);
    state->profile =
        profile_make(pane->document->analysis.waits, pane->analyses.window, state->axis);
    state->has_rows = true;
    state->window_generation = pane->analyses.window_generation;
    if (state->sorted_by)
        profile_sort(&state->profile, state->sorted_by->figure);
    return true;
}

static void move(struct pane *pane, int lines)
{
    struct profile_state *state = panel_state(pane);
    state->current = CLAMP(state->current + lines, 0, (int)state->profile.rows.count - 1);
}

static bool pick(struct pane *pane, int item)
{
    struct profile_state *state = panel_state(pane);
    return panel_pick(&state->current, item);
}

static const struct profile_row *current_row(const struct profile_state *state)
{
    return state->current < (int)state->profile.rows.count ? &state->profile.rows.at[state->current]
                                                           : NULL;
}

static uint32_t value_of(const struct profile_state *state, const struct profile_row *row)
{
    return profile_row_group(&state->profile, row)->value;
}

static const char *name_of(const struct profile_state *state, const struct trace *trace,
                           const struct profile_row *row)
{
    return state->axis == PROFILE_BY_RANK ? trace_container(trace, row->id)->label
                                          : trace_value(trace, value_of(state, row))->short_name;
}

/* Replaces the text. */
static const char *label_of(struct buffer *text, const struct profile_state *state,
                            const struct trace *trace, const struct profile_row *row)
{
    buffer_clear(text);
    buffer_printf(text, "%*s%s", (int)MIN(row->depth, (uint32_t)DEEPEST_INDENT), "",
                  name_of(state, trace, row));
    if (state->axis == PROFILE_BY_SITE &&
        site_is_known(profile_row_group(&state->profile, row)->site)) {
        struct site site = profile_row_group(&state->profile, row)->site;
        buffer_add_text(text, site.function ? " in " : " at ");
        site_add_text(
            text, site.function && site.line == 0 ? (struct site){.function = site.function} : site,
            SITE_FILE_NAME);
    }
    return buffer_text(text);
}

/* False if the current row has no state. */
static bool find_longest(struct pane *pane, struct trace_location *longest)
{
    const struct profile_row *row = current_row(panel_state(pane));
    if (!row || row->calls == 0)
        return false;
    struct state state = trace_state(pane->trace, row->longest_state);
    *longest = (struct trace_location){
        state.container, selection_clip(pane->analyses.window, state.span), row->longest_state};
    return true;
}

static void zoom_to_longest(struct pane *pane, int unused)
{
    (void)unused;
    struct trace_location longest;
    if (find_longest(pane, &longest))
        jump_and_zoom(pane, longest, longest.span);
}

static void add_exact_term(struct buffer *term, const char *kind, const char *name)
{
    struct buffer pattern = {0};
    buffer_add_byte(&pattern, '^');
    filter_add_literal(&pattern, name);
    buffer_add_byte(&pattern, '$');
    filter_add_term(term, kind, buffer_text(&pattern));
    buffer_free(&pattern);
}

static void add_term(struct buffer *term, const struct profile_state *state,
                     const struct trace *trace, const struct profile_row *row)
{
    bool by_rank = state->axis == PROFILE_BY_RANK;
    int32_t rank = by_rank ? trace_container(trace, row->id)->rank : NO_RANK;
    if (rank != NO_RANK) {
        filter_add_term(term, "rank", decimal_format(rank, 0, 0).text);
        return;
    }
    add_exact_term(term, by_rank ? "container" : "op", name_of(state, trace, row));
    struct buffer site = {0};
    if (state->axis == PROFILE_BY_SITE ||
        (state->axis == PROFILE_BY_PATH &&
         trace_state_operation(trace, row->longest_state) != OP_NONE))
        site_add_text(&site, site_of(trace, row->longest_state), SITE_WHOLE_PATH);
    if (site.length > 0 && (state->axis == PROFILE_BY_SITE ||
                            trace_call_details(trace, row->longest_state).site == NO_ID))
        add_exact_term(term, "site", buffer_text(&site));
    buffer_free(&site);
}

static void filter_to_row(struct pane *pane, int unused)
{
    (void)unused;
    const struct profile_state *state = panel_state(pane);
    if (!current_row(state))
        return;
    struct trace_location longest;
    bool has_longest = find_longest(pane, &longest); /* the new filter drops the window */
    struct buffer term = {0};
    add_term(&term, state, pane->trace, current_row(state));
    if (narrow_filter(pane, buffer_text(&term)) && has_longest)
        jump_to_location(pane, longest);
    buffer_free(&term);
}

static void reorder(struct profile_state *state, const struct profile_column *sorted_by)
{
    state->sorted_by = sorted_by;
    state->current = state->top = 0;
    drop_rows(state);
}

/* Past either end comes the profile's own order. */
static void sort_by_next(struct pane *pane, int direction)
{
    struct profile_state *state = panel_state(pane);
    struct profile_columns columns = profile_columns();
    int count = (int)columns.count;
    int index = state->sorted_by ? (int)(state->sorted_by - columns.at) : count;
    do
        index = (index + direction + count + 1) % (count + 1);
    while (index < count && columns.at[index].importance[state->axis] == 0);
    reorder(state, index < count ? &columns.at[index] : NULL);
}

/* A call tree needs nested states, and sites need those or stated ones. */
static bool has_axis(const struct trace *trace, enum profile_axis axis)
{
    bool is_nested = trace_level_count(trace) > trace_track_count(trace);
    bool has_functions = false;
    ARRAY_EACH (value, trace->used_values)
        has_functions |= trace_value(trace, *value)->role == VALUE_FUNCTION;
    return axis == PROFILE_BY_PATH
               ? is_nested
               : axis != PROFILE_BY_SITE || has_functions || trace_site_count(trace) > 0;
}

static void switch_axis(struct pane *pane, int unused)
{
    (void)unused;
    struct profile_state *state = panel_state(pane);
    do
        state->axis = (state->axis + 1) % PROFILE_AXES;
    while (!has_axis(pane->trace, state->axis));
    reorder(state, NULL);
}

static int column_width(const profile_rows *rows, const struct profile_column *column)
{
    double most = 0;
    ARRAY_EACH (row, *rows)
        most = fmax(most, column->figure(row));
    int figure = column->quantity == QUANTITY_TIME
                     ? (int)strlen("1.000 ms")
                     : (int)strlen(quantity_format(column->quantity, most).text);
    return MAX(figure, (int)strlen(column->key)) + 2;
}

/* The sorted column first, then the others by importance while they fit. */
static void choose_columns(struct profile_state *state, int room)
{
    struct profile_columns columns = profile_columns();
    int narrowest_bar = MIN(
        state->axis == PROFILE_BY_RANK ? NARROWEST_RANK_BAR : NARROWEST_OPERATION_BAR, room / 3);
    assert(columns.count <= MOST_COLUMNS);
    room -= narrowest_bar;
    for (int wanted = MOST_COLUMNS; wanted > 0; wanted--) {
        ARRAY_EACH (column, columns) {
            int importance =
                column == state->sorted_by ? MOST_COLUMNS : column->importance[state->axis];
            if (importance != wanted || isnan(column->figure(&state->profile.rows.at[0])))
                continue;
            int width = column_width(&state->profile.rows, column);
            if (width <= room)
                room -= state->table.widths[column - columns.at] = width;
        }
    }
    state->table.bar_width = MIN(narrowest_bar + room, WIDEST_BAR);
}

static double bar_time(const struct profile_state *state, const struct profile_row *row)
{
    return state->axis == PROFILE_BY_PATH ? row->total : row->own;
}

static void plan_table(struct profile_state *state, const struct pane *pane, int height)
{
    struct table_plan *table = &state->table;
    struct grid ruler = theme_ruler(pane->theme);
    int width = pane->layout.width - 2;
    *table = (struct table_plan){
        .name_width = (int)strlen("operation"),
        .height = height,
        .splits_by_mpi =
            state->axis == PROFILE_BY_RANK && pane->document->analysis.waits->ranks.count > 0,
    };
    struct buffer label = {0};
    ARRAY_EACH (row, state->profile.rows) {
        if (table->name_width < WIDEST_PLACE)
            table->name_width =
                MAX(table->name_width,
                    grid_text_width_up_to(&ruler, label_of(&label, state, pane->trace, row),
                                          WIDEST_PLACE));
        table->longest_bar =
            fmax(table->longest_bar,
                 table->splits_by_mpi ? row->computing + row->in_mpi : bar_time(state, row));
    }
    buffer_free(&label);
    bool has_places = state->axis == PROFILE_BY_PATH || state->axis == PROFILE_BY_SITE;
    table->name_width = MIN(table->name_width, has_places ? MIN(WIDEST_PLACE, width * 2 / 5)
                                                          : MIN(WIDEST_NAME, width / 4)) +
                        1;
    choose_columns(state, width - table->name_width);
}

/* The histogram's columns. Its area also holds a title, a scale and a line of figures. */
static struct box chart_in(struct box area)
{
    return (struct box){COUNTS_WIDTH, area.y + 1, area.width - COUNTS_WIDTH - 1, area.height - 3};
}

static void need_histogram(struct profile_state *state, const struct selection *window)
{
    const struct profile_row *row = &state->profile.rows.at[state->current];
    int width = chart_in(state->histogram_area).width;
    int buckets = MIN(width / (width > WIDE_HISTOGRAM ? 3 : 2), MOST_BUCKETS);
    if (state->has_histogram && state->histogram.buckets == buckets &&
        state->histogram_of == row->id)
        return;
    state->histogram = histogram_make(window, &state->profile.groups, row, buckets);
    state->histogram_of = row->id;
    state->has_histogram = true;
}

static void prepare(struct pane *pane)
{
    struct profile_state *state = panel_state(pane);
    struct box body = layout_body(&pane->layout);
    int count = (int)state->profile.rows.count;
    if (count == 0)
        return;
    assert(state->current >= 0 && state->current < count);
    int below = body.height >= HEIGHT_FOR_HISTOGRAM
                    ? CLAMP(body.height - count - 2, SHORTEST_HISTOGRAM, TALLEST_HISTOGRAM)
                    : 0;
    int height = body.height - 1 - below;
    plan_table(state, pane, height);
    state->top = CLAMP(state->top, state->current - height + 1, state->current);
    state->top = CLAMP(state->top, 0, count - height);
    state->histogram_area = (struct box){0};
    if (below > 0) {
        state->histogram_area =
            (struct box){0, body.y + 1 + MIN(height, count + 1), body.width, below + 1};
        need_histogram(state, pane->analyses.window);
    }
}

/* Paints the part of a bar that lies between two times. */
static void paint_part(struct surface *surface, const struct table_plan *plan, struct box bar,
                       double from, double to, struct swatch swatch)
{
    double scale = plan->longest_bar > 0 ? bar.width / plan->longest_bar : 0;
    int first = (int)lround(from * scale);
    int last = (int)lround(fmin(to * scale, bar.width));
    grid_fill(surface->grid, (struct box){bar.x + first, bar.y, last - first, 1}, swatch.fill,
              swatch.pen);
}

static void paint_bar(struct surface *surface, const struct profile_state *state,
                      const struct profile_row *row, struct box bar)
{
    const struct table_plan *plan = &state->table;
    if (state->axis != PROFILE_BY_RANK) {
        struct swatch swatch = surface->document->swatches[value_of(state, row)];
        double time = bar_time(state, row);
        grid_put(surface->grid, bar.x, bar.y, surface->theme->glyphs->tick,
                 (struct pen){swatch.pen.paper, SAME_COLOR, 0});
        paint_part(surface, plan, bar, 0, time, swatch);
        paint_part(surface, plan, bar, fmax(0, time - row->waiting), time,
                   palette_waiting(surface->theme, swatch));
        return;
    }
    struct swatch in_mpi = {{DEFAULT_COLOR, surface->theme->chart.ink, 0},
                            surface->theme->colors > 0 ? ' ' : 'M'};
    if (!plan->splits_by_mpi) {
        paint_part(surface, plan, bar, 0, row->own, in_mpi);
        return;
    }
    double all = row->computing + row->in_mpi;
    paint_part(surface, plan, bar, 0, row->computing, palette_computing(surface->theme));
    paint_part(surface, plan, bar, row->computing, all, in_mpi);
    paint_part(surface, plan, bar, all - row->waiting, all,
               palette_waiting(surface->theme, in_mpi));
}

static void paint_titles(struct surface *surface, const struct profile_state *state, int y)
{
    const struct theme *theme = surface->theme;
    const struct table_plan *table = &state->table;
    struct profile_columns columns = profile_columns();
    struct box bar = {1 + table->name_width, y, table->bar_width, 1};
    int x = bar.x + bar.width;
    grid_write_short(surface->grid, &(struct box){1, y, table->name_width - 1, 1},
                     axis_titles[state->axis], theme->title);
    grid_write_short(surface->grid, &bar,
                     table->splits_by_mpi             ? "computing, MPI"
                     : state->axis == PROFILE_BY_PATH ? "total time"
                                                      : "own time",
                     theme->quiet);
    ARRAY_EACH (column, columns) {
        struct box cell = {x, y, table->widths[column - columns.at], 1};
        bool sorts = column == state->sorted_by;
        x += cell.width;
        grid_write_right(surface->grid, &cell,
                         surface_text(surface, "%s%s", sorts ? "▾" : "", column->key),
                         sorts ? theme->accent : theme->title);
    }
}

static void paint_row(struct surface *surface, const struct profile_state *state, int item, int y)
{
    const struct profile_row *row = &state->profile.rows.at[item];
    const struct table_plan *table = &state->table;
    struct profile_columns columns = profile_columns();
    struct pen pen = item == state->current ? surface_highlight(surface, y, 1) : PLAIN_PEN;
    struct box bar = {1 + table->name_width, y, table->bar_width, 1};
    int x = bar.x + bar.width;
    surface_add_target(surface, (struct box){0, y, surface->layout->width, 1}, item);
    grid_write_short(surface->grid, &(struct box){1, y, table->name_width - 1, 1},
                     label_of(&surface->text, state, surface->trace, row), pen);
    paint_bar(surface, state, row, bar);
    ARRAY_EACH (column, columns) {
        struct box cell = {x, y, table->widths[column - columns.at], 1};
        struct number_text figure = quantity_format(column->quantity, column->figure(row));
        x += cell.width;
        grid_write_right(surface->grid, &cell, column->figure(row) == 0 ? "0" : figure.text, pen);
    }
}

static void write_spread(struct surface *surface, const struct profile_state *state,
                         const struct profile_row *row, int y)
{
    struct box line = surface_line(surface, y);
    if (state->axis == PROFILE_BY_RANK)
        surface_text(surface, "Computing %s; in MPI %s, of which waiting %s",
                     quantity_format(QUANTITY_TIME, row->computing).text,
                     quantity_format(QUANTITY_TIME, row->in_mpi).text,
                     quantity_format(QUANTITY_TIME, row->waiting).text);
    else
        surface_text(surface, "Per rank: %s to %s (%s), mean %s. Own time: %s",
                     quantity_format(QUANTITY_TIME, row->lane_least).text,
                     quantity_format(QUANTITY_TIME, row->lane_most).text,
                     trace_container(surface->trace, row->most_on)->label,
                     quantity_format(QUANTITY_TIME, row->lane_mean).text,
                     quantity_format(QUANTITY_TIME, row->own).text);
    grid_write_short(surface->grid, &line, buffer_text(&surface->text), PLAIN_PEN);
}

static void paint_durations(struct surface *surface, const struct profile_state *state)
{
    const struct profile_row *row = &state->profile.rows.at[state->current];
    struct box area = state->histogram_area;
    bool by_rank = state->axis == PROFILE_BY_RANK;
    struct pen pen = surface->theme->chart;
    if (!by_rank && trace_value(surface->trace, value_of(state, row))->role != VALUE_COMPUTING &&
        trace_value(surface->trace, value_of(state, row))->role != VALUE_FUNCTION)
        pen.ink = surface->document->swatches[value_of(state, row)].pen.paper;
    surface_rule(surface, area.y,
                 surface_text(surface, "Durations %s %s%s", by_rank ? "on" : "of",
                              by_rank ? trace_container(surface->trace, row->id)->label
                                      : trace_value(surface->trace, value_of(state, row))->name,
                              state->histogram.logarithmic ? ", on a logarithmic scale" : ""));
    if (row->calls > 0)
        paint_histogram(surface, &state->histogram, chart_in(area), pen);
    write_spread(surface, state, row, area.y + area.height - 1);
}

static void paint(struct surface *surface, const void *own)
{
    const struct profile_state *state = own;
    struct box body = layout_body(surface->layout);
    int count = (int)state->profile.rows.count;
    if (count == 0) {
        grid_write_paragraph(surface->grid,
                             (struct box){1, body.y + 1, body.width - 2, body.height - 1},
                             "There is no state in this window under this filter.", PLAIN_PEN);
        return;
    }
    paint_titles(surface, state, body.y);
    for (int item = state->top; item < MIN(count, state->top + state->table.height); item++)
        paint_row(surface, state, item, body.y + 1 + item - state->top);
    struct box corner = surface_line(surface, surface->layout->detail);
    if (state->histogram_area.height > 0) {
        paint_durations(surface, state);
        corner.y = state->histogram_area.y;
    }
    if (count > state->table.height)
        grid_write_right(surface->grid, &corner,
                         surface_text(surface, " row %d of %d ", state->current + 1, count),
                         surface->theme->quiet);
}

// clang-format off
static const struct action actions[] = {
    {.keys = {K_ENTER}, .help = "Filter to the row", .run = filter_to_row,
     .hint = {.text = "filter"}},
    {.keys = {'z'}, .help = "Zoom to its longest state", .run = zoom_to_longest,
     .hint = {.text = "longest"}},
    {.keys = {'s'}, .help = "Sort by the next column", .run = sort_by_next, .argument = 1,
     .hint = {.text = "sort"}},
    {.keys = {K_LEFT, 'h'}, .help = "Column to sort by", .run = sort_by_next, .argument = -1},
    {.keys = {K_RIGHT, 'l'}, .is_counterpart = true, .run = sort_by_next, .argument = 1},
    {.keys = {'b'}, .help = "Group by rank, path or site", .run = switch_axis,
     .hint = {.text = "group by"}},
};
// clang-format on

const struct panel profile_panel = {
    .title = "Profile",
    .scope = SCOPE_WINDOW,
    .actions = ACTION_TABLE(actions),
    .applies = panel_is_alone,
    .state_size = sizeof(struct profile_state),
    .release = drop_rows,
    .update = update,
    .prepare = prepare,
    .paint = paint,
    .move = move,
    .pick = pick,
};
