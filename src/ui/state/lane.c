#include "ui/state/lane.h"

#include <math.h>

/* The states looked at for one cell, in search of those that the time index cannot see: the ones
 * of no length. */
enum { MOST_PROBED = 64 };

/* A frame has the time for so many cells of single lanes. They are far cheaper in a trace with
 * fewer states than that. */
enum { MOST_MERGED_CELLS = 12000, FEWEST_STATES_FOR_DRAFTS = 500000 };

/* A draft of a row goes by so many of its lanes. */
enum { DRAFTED_LANES = 2 };

static struct level_set levels_of(const struct filtered_trace *filtered, const struct row *row,
                                  uint32_t position)
{
    if (row->kind == ROW_LEVEL)
        return (struct level_set){&row->item, 1};
    return filtered_trace_lane_levels(filtered,
                                      trace_container_at(filtered->selection->trace, position));
}

static struct lane_cell cell_from(struct mix mix)
{
    const double nearly_all = 0.95;
    struct share first = {NO_ID, 0};
    ARRAY_EACH (share, mix.shares)
        first = share_compare(share, &first) < 0 ? *share : first;
    bool is_gap = mix.gap > first.time;
    return (struct lane_cell){.alive = mix.total > 0,
                              .value = is_gap ? NO_ID : first.value,
                              .second = is_gap ? first.value : NO_ID,
                              .second_share = mix.total > 0 ? first.time / mix.total : 0,
                              .tick = NO_ID,
                              .is_pure = first.time >= nearly_all * mix.total};
}

static uint32_t display_id_of(const struct trace *trace, const struct level *level, size_t index)
{
    return trace_value(trace, level_value(level, index))->display_id;
}

static double selected_fraction(const struct selection *selection, const struct level *level)
{
    double selected = 0;
    for (size_t i = 0; i < level_path_count(level); i++) {
        struct path path = level_path(level, i);
        selected += selection_has_value(selection, path.value) ? path.count : 0;
    }
    return selected / (double)level_count(level);
}

/* Whether the row is one lane with few enough states in view to show them one by one. */
static bool is_sparse(const struct filtered_trace *filtered, const struct row *row,
                      struct viewport viewport)
{
    if (row->lanes.last - row->lanes.first > 1)
        return false;
    struct level_set levels = levels_of(filtered, row, row->lanes.first);
    double expected = 0;
    for (size_t i = 0; i < levels.count; i++) {
        const struct level *level = trace_level(filtered->selection->trace, levels.at[i]);
        struct index_range range = level_touching(level, viewport_span(viewport));
        if (time_by_value_level_shows(filtered->times, levels.at[i]))
            expected += (double)(range.last - range.first) *
                        fmax(selected_fraction(filtered->selection, level), 1.0 / MOST_PROBED);
    }
    return expected <= viewport.width;
}

/* The first column whose middle is not before the time. */
static int column_from(struct viewport viewport, time_ns at)
{
    return (int)CLAMP(ceil(viewport_position(viewport, at) - 0.5), -1, viewport.width);
}

static void mark_state(struct lane_cell *cells, struct viewport viewport, struct span span,
                       uint32_t display_id, time_ns born, bool has_tick)
{
    int first = column_from(viewport, span.from);
    int column = viewport_column(viewport, span.from);
    if (first >= 0 && first < column_from(viewport, span.to) && cells[first].value == display_id)
        cells[first].begins = span.from > born; /* the first can also fill the cell before */
    else if (column >= 0 && column < viewport.width && span.to - span.from < viewport.cell &&
             cells[column].value != display_id && has_tick)
        cells[column].tick = display_id;
}

/* An instant of idling between two tasks is worth no tick. */
static void mark_level(struct lane_cell *cells, const struct filtered_trace *filtered, uint32_t id,
                       struct viewport viewport)
{
    const struct trace *trace = filtered->selection->trace;
    const struct level *level = trace_level(trace, id);
    time_ns born =
        selection_clip(filtered->selection,
                       trace_container(trace, trace_track(trace, level->track)->container)->life)
            .from;
    struct index_range range = level_touching(level, viewport_span(viewport));
    for (size_t i = range.first; i < range.last && time_by_value_level_shows(filtered->times, id);
         i++)
        if (selection_has_state(filtered->selection, level, i))
            mark_state(cells, viewport, level_span(level, i), display_id_of(trace, level, i), born,
                       trace_value(trace, level_value(level, i))->role != VALUE_SLEEPING);
}

static uint32_t probe_level(const struct filtered_trace *filtered, uint32_t id, struct span cell)
{
    const struct level *level = trace_level(filtered->selection->trace, id);
    if (!time_by_value_level_has_instants(filtered->times, id))
        return NO_ID;
    struct index_range range = level_touching(level, (struct span){cell.from, cell.to - 1});
    for (size_t i = range.first; i < MIN(range.last, range.first + MOST_PROBED); i++)
        if (span_length(level_span(level, i)) == 0 &&
            selection_has_state(filtered->selection, level, i))
            return display_id_of(filtered->selection->trace, level, i);
    return NO_ID;
}

static uint32_t probe(const struct filtered_trace *filtered, const struct row *row,
                      struct span cell)
{
    uint32_t found = NO_ID;
    for (uint32_t position = row->lanes.first; found == NO_ID && position < row->lanes.last;
         position++) {
        struct level_set levels = levels_of(filtered, row, position);
        for (size_t i = 0; found == NO_ID && i < levels.count; i++)
            found = probe_level(filtered, levels.at[i], cell);
    }
    return found;
}

static bool is_mostly_waiting(const struct filtered_trace *filtered, const struct waits *waits,
                              const struct row *row, struct span cell, bool is_call)
{
    double waiting = 0;
    double in_calls = 0;
    for (uint32_t position = row->lanes.first; position < row->lanes.last; position++) {
        uint32_t id = trace_container_at(waits->trace, position);
        const struct timeline *line = &waits->graph->timelines[id];
        struct span span = span_clip(cell, line->life);
        if (filtered->sources[position].track == NO_ID)
            continue;
        time_ns waited = interval_set_time(&waits->lanes[id].waiting, span);
        if (!is_call && waited < span_length(cell))
            return false;
        waiting += (double)waited;
        in_calls += (double)(span_length(span) - interval_set_time(&line->computing, span) -
                             interval_set_time(&line->tracer, span));
    }
    /* SimGrid writes probing as computing, which then waits for all of the cell. */
    return waiting > 0 &&
           (is_call ? 2 * waiting >= in_calls
                    : waiting >= (double)span_length(cell) * (row->lanes.last - row->lanes.first));
}

struct lane_cell *lane_cells(struct filtered_trace *filtered, const struct waits *waits,
                             const struct row *row, struct viewport viewport)
{
    struct lane_cell *cells = NEW(struct lane_cell, (size_t)viewport.width);
    const struct selection *selection = filtered->selection;
    struct span life =
        selection_clip(selection, trace_container(selection->trace, row->container)->life);
    bool sparse = is_sparse(filtered, row, viewport);
    bool is_inner_level =
        row->kind == ROW_LEVEL && trace_level(selection->trace, row->item)->depth > 0;
    for (int column = 0; column < viewport.width; column++) {
        struct span span = viewport_cell(viewport, column);
        struct lane_cell *cell = &cells[column];
        *cell = cell_from(row_mix(filtered, row, span));
        cell->alive &= !is_inner_level; /* dots would fill a flame chart */
        cell->alive |= row->kind == ROW_LANE && span.from <= life.to && span.to > life.from;
        enum value_role role =
            cell->value != NO_ID ? trace_value(selection->trace, cell->value)->role : VALUE_OTHER;
        cell->waits = waits && (role == VALUE_CALL || role == VALUE_COMPUTING) &&
                      is_mostly_waiting(filtered, waits, row, span, role == VALUE_CALL);
        if (sparse)
            cell->second = NO_ID;
        else if (cell->value == NO_ID && cell->second == NO_ID)
            cell->tick = probe(filtered, row, span);
    }

    struct level_set levels = levels_of(filtered, row, row->lanes.first);
    for (size_t i = 0; sparse && i < levels.count; i++)
        mark_level(cells, filtered, levels.at[i], viewport);
    return cells;
}

static bool is_current(const struct cached_lane *lane, const struct row *row,
                       struct viewport viewport)
{
    return lane->cells && lane->row.kind == row->kind && lane->row.item == row->item &&
           lane->row.lanes.first == row->lanes.first && lane->row.lanes.last == row->lanes.last &&
           viewport_equals(lane->viewport, viewport);
}

struct filling {
    const struct filtered_trace *filtered;
    const struct waits *waits;
    struct cached_lane *lines;
    ARRAY(size_t) stale; /* of those lines */
};

static void fill_line(void *context, struct time_by_value *times, size_t number)
{
    const struct filling *filling = context;
    struct cached_lane *lane = &filling->lines[filling->stale.at[number]];
    struct filtered_trace own = *filling->filtered;
    struct row row = lane->row;
    own.times = times;
    while (lane->is_draft && row.lanes.first + DRAFTED_LANES < row.lanes.last &&
           own.sources[row.lanes.first].track == NO_ID)
        row.lanes.first++;
    row.lanes.last = lane->is_draft ? row.lanes.first + DRAFTED_LANES : row.lanes.last;
    lane->cells = lane_cells(&own, filling->waits, &row, lane->viewport);
}

void lane_cache_fill(lane_cache *cache, struct filtered_trace *filtered, const struct waits *waits,
                     const struct row *rows, size_t count, struct viewport viewport, bool may_draft)
{
    int64_t cells_left =
        may_draft && filtered->selection->trace->state_count >= FEWEST_STATES_FOR_DRAFTS
            ? MOST_MERGED_CELLS
            : INT64_MAX;
    while (cache->count < count)
        ARRAY_PUSH(*cache, (struct cached_lane){0});
    for (; cache->count > count; cache->count--)
        memory_free(ARRAY_LAST(*cache).cells);
    for (size_t line = 0; line < count; line++) /* a new line costs a draft at the least */
        cells_left -= is_current(&cache->at[line], &rows[line], viewport)
                          ? 0
                          : DRAFTED_LANES * viewport.width;
    struct filling filling = {.filtered = filtered, .waits = waits, .lines = cache->at};
    for (size_t line = 0; line < count; line++) {
        struct cached_lane *lane = &cache->at[line];
        int64_t lanes = rows[line].lanes.last - rows[line].lanes.first;
        bool is_draft = lanes > DRAFTED_LANES && cells_left <= 0;
        if (is_current(lane, &rows[line], viewport) && lane->knows_waits == (waits != NULL) &&
            (is_draft || !lane->is_draft))
            continue;
        cells_left -= lanes > DRAFTED_LANES ? lanes * viewport.width : 0;
        memory_free(lane->cells);
        *lane = (struct cached_lane){rows[line], viewport, waits != NULL, is_draft, NULL};
        if (rows[line].kind == ROW_LEVEL) /* it shares its track with the rows around it */
            lane->cells = lane_cells(filtered, waits, &rows[line], viewport);
        else if (rows[line].kind != ROW_VARIABLE)
            ARRAY_PUSH(filling.stale, line);
    }
    time_by_value_each(filtered->times, filling.stale.count,
                       filling.stale.count * (size_t)viewport.width, fill_line, &filling);
    ARRAY_FREE(filling.stale);
}

bool lane_cache_has_drafts(const lane_cache *cache)
{
    ARRAY_EACH (lane, *cache)
        if (lane->is_draft)
            return true;
    return false;
}

void lane_cache_clear(lane_cache *cache)
{
    ARRAY_EACH (lane, *cache)
        memory_free(lane->cells);
    ARRAY_FREE(*cache);
}
