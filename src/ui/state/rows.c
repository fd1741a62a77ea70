#include "ui/state/rows.h"

struct outline {
    uint32_t shown_children;
    int indent; /* of the rows that its children get */
    bool has_lane, has_variables;
};

bool rows_can_expand(const struct trace *trace, uint32_t container)
{
    const struct container *c = trace_container(trace, container);
    return c->variables.count > 0 || c->tracks.count > 1 ||
           (c->tracks.count == 1 && trace_track(trace, c->tracks.at[0])->levels.count > 1);
}

bool rows_is_threaded_rank(const struct trace *trace, uint32_t container)
{
    const struct container *c = trace_container(trace, container);
    return c->rank != NO_RANK && c->subtree > 1 && container_has_calls(trace, c) &&
           trace_container(trace, c->parent)->rank != c->rank;
}

static bool has_lane(const struct filtered_trace *filtered, uint32_t id)
{
    const struct trace *trace = filtered->selection->trace;
    const struct container *container = trace_container(trace, id);
    bool bare_trace = trace_level_count(trace) + trace_variable_count(trace) == 0;
    bool idle_leaf =
        container->subtree == 1 && id != ROOT && (container->rank != NO_RANK || bare_trace);
    return selection_has_container(filtered->selection, id) &&
           (container->tracks.count > 0 || container_event_count(container) > 0 || idle_leaf ||
            filtered->links->lists[id][SEND].count > 0 ||
            filtered->links->lists[id][RECEIVE].count > 0);
}

/* A thread that only runs one worker repeats that worker's lane. It comes back when it is expanded,
 * or when the filter asks for states by name. */
static bool repeats_its_child(const struct filtered_trace *filtered,
                              const struct arrangement *arrangement, uint32_t id)
{
    const struct trace *trace = filtered->selection->trace;
    const struct container *own = trace_container(trace, id);
    if (own->subtree != 2 || own->rank != NO_RANK || container_has_calls(trace, own) ||
        container_event_count(own) > 0 || filter_has(&filtered->selection->filter, TERM_OP))
        return false;
    uint32_t child = trace_container_at(trace, own->position + 1);
    return filtered->lane_track[child] != NO_ID && !(arrangement->marks[child] & MARK_EXPANDED) &&
           !(arrangement->marks[id] & MARK_EXPANDED) &&
           filtered->links->lists[id][SEND].count + filtered->links->lists[id][RECEIVE].count == 0;
}

static struct outline *make_outline(const struct filtered_trace *filtered,
                                    const struct arrangement *arrangement)
{
    const struct trace *trace = filtered->selection->trace;
    struct outline *outline = NEW(struct outline, trace_container_count(trace));
    for (size_t position = trace_container_count(trace); position-- > 0;) {
        uint32_t id = trace_container_at(trace, position);
        struct outline *own = &outline[id];
        own->has_lane = has_lane(filtered, id) && !repeats_its_child(filtered, arrangement, id);
        own->has_variables = selection_has_container(filtered->selection, id) &&
                             trace_container(trace, id)->variables.count > 0 &&
                             (arrangement->variables || arrangement->marks[id] & MARK_EXPANDED);
        if (id != ROOT && (own->has_lane || own->has_variables || own->shown_children > 0))
            outline[trace_container(trace, id)->parent].shown_children++;
    }
    return outline;
}

static void add_row(struct rows *rows, const struct filtered_trace *filtered, struct row row)
{
    const struct trace *trace = filtered->selection->trace;
    uint32_t last = row_covered_lanes(trace, &row).last;
    if (row.kind != ROW_LEVEL && row.kind != ROW_VARIABLE)
        for (uint32_t position = row.lanes.first; position < last; position++)
            if (selection_has_container(filtered->selection, trace_container_at(trace, position)) ||
                trace_container_at(trace, position) == row.container)
                rows->row_of[trace_container_at(trace, position)] = (uint32_t)rows->list.count;
    ARRAY_PUSH(rows->list, row);
}

static void add_sub_rows(struct rows *rows, const struct filtered_trace *filtered, struct row row,
                         bool levels, bool variables)
{
    const struct trace *trace = filtered->selection->trace;
    const struct container *container = trace_container(trace, row.container);
    row.indent++;
    row.has_children = row.is_folded = false;
    row.kind = ROW_LEVEL;
    for (size_t i = 0; levels && i < container->tracks.count; i++) {
        const struct track *track = trace_track(trace, container->tracks.at[i]);
        if (container->tracks.at[i] == filtered->lane_track[row.container] &&
            track->levels.count == 1)
            continue; /* it would only repeat the lane */
        ARRAY_EACH (level, track->levels) {
            row.item = *level;
            add_row(rows, filtered, row);
        }
    }
    row.kind = ROW_VARIABLE;
    for (size_t i = 0; variables && i < container->variables.count; i++) {
        row.item = container->variables.at[i];
        add_row(rows, filtered, row);
    }
}

/* Returns the position to go on from. A parent that would head a single child, or all rows, is
 * skipped. */
static uint32_t add_container(struct rows *rows, const struct filtered_trace *filtered,
                              uint8_t marks, struct outline *outline, uint32_t position)
{
    uint32_t id = trace_container_at(filtered->selection->trace, position);
    const struct container *container = trace_container(filtered->selection->trace, id);
    struct outline *own = &outline[id];
    own->indent = id == ROOT ? 0 : outline[container->parent].indent;
    const struct outline *above = &outline[container->parent];
    bool heads_all = container->parent == ROOT && above->shown_children == 1 && !above->has_lane &&
                     !above->has_variables;
    if (!own->has_lane && !own->has_variables &&
        (id == ROOT || own->shown_children < 2 || heads_all))
        return position + 1;
    struct row row = {.kind = own->has_lane ? ROW_LANE : ROW_HEADING,
                      .container = id,
                      .item = NO_ID,
                      .lanes = {position, position + 1},
                      .indent = own->indent++,
                      .has_children = own->shown_children > 0 || !own->has_lane,
                      .stands_for_parent =
                          id != ROOT && container->rank != NO_RANK &&
                          trace_container(filtered->selection->trace, container->parent)->rank ==
                              container->rank &&
                          above->shown_children == 1 && !above->has_lane && !above->has_variables};
    row.is_folded = row.has_children && marks & MARK_FOLDED;
    /* Merged with its threads, a rank's calls would be outvoted by them. */
    if (row.is_folded &&
        !(own->has_lane && rows_is_threaded_rank(filtered->selection->trace, id))) {
        row.kind = ROW_FOLDED;
        row.lanes.last = position + container->subtree;
    }
    add_row(rows, filtered, row);
    if (row.kind != ROW_FOLDED)
        add_sub_rows(rows, filtered, row, own->has_lane && marks & MARK_EXPANDED,
                     own->has_variables);
    return position + (row.is_folded ? container->subtree : 1);
}

static void add_bins(struct rows *rows, const struct filtered_trace *filtered,
                     const struct outline *outline, int height)
{
    const struct trace *trace = filtered->selection->trace;
    size_t per_row = bin_size(rows->lane_count, (size_t)height);
    struct row row = {0};
    size_t seen = 0;
    for (uint32_t position = 0; position < trace_container_count(trace); position++) {
        uint32_t id = trace_container_at(trace, position);
        if (!outline[id].has_lane)
            continue;
        bool is_first = seen++ % per_row == 0;
        row = (struct row){.kind = is_first ? ROW_LANE : ROW_BIN,
                           .container = is_first ? id : row.container,
                           .item = NO_ID,
                           .lanes = {is_first ? position : row.lanes.first, position + 1}};
        if (seen % per_row == 0 || seen == rows->lane_count)
            add_row(rows, filtered, row);
    }
}

static void add_sorted(struct rows *rows, const struct filtered_trace *filtered,
                       const struct arrangement *arrangement, const struct outline *outline)
{
    const struct trace *trace = filtered->selection->trace;
    uint32_t *order = NEW(uint32_t, rows->lane_count);
    for (uint32_t id = 0, count = 0; id < trace_container_count(trace); id++)
        if (outline[id].has_lane)
            order[count++] = id;
    qsort_r(order, rows->lane_count, sizeof *order, heat_compare_scores, arrangement->scores);
    for (const uint32_t *id = order; id < order + rows->lane_count; id++) {
        uint32_t position = trace_container(trace, *id)->position;
        struct row row = {
            .kind = ROW_LANE, .container = *id, .item = NO_ID, .lanes = {position, position + 1}};
        add_row(rows, filtered, row);
        add_sub_rows(rows, filtered, row, arrangement->marks[*id] & MARK_EXPANDED,
                     outline[*id].has_variables);
    }
    memory_free(order);
}

void rows_build(struct rows *rows, const struct filtered_trace *filtered,
                const struct arrangement *arrangement, int height)
{
    const struct trace *trace = filtered->selection->trace;
    size_t count = trace_container_count(trace);
    rows->list.count = rows->lane_count = 0;
    rows->row_of = memory_resized(rows->row_of, count, sizeof *rows->row_of);
    memset(rows->row_of, 0xff, count * sizeof *rows->row_of);
    struct outline *outline = make_outline(filtered, arrangement);
    for (size_t id = 0; id < count; id++)
        rows->lane_count += outline[id].has_lane;
    if (arrangement->fit_all && rows->lane_count > 0)
        add_bins(rows, filtered, outline, MAX(height, 1));
    else if (arrangement->scores)
        add_sorted(rows, filtered, arrangement, outline);
    else
        for (uint32_t position = 0; position < count;)
            position = add_container(rows, filtered,
                                     arrangement->marks[trace_container_at(trace, position)],
                                     outline, position);
    memory_free(outline);
}

void rows_free(struct rows *rows)
{
    ARRAY_FREE(rows->list);
    memory_free(rows->row_of);
}

void row_add_label(struct buffer *out, const struct trace *trace, const struct row *row)
{
    const struct container *container = trace_container(trace, row->container);
    if (row->kind == ROW_VARIABLE) {
        buffer_add_text(out, trace_type(trace, trace_variable(trace, row->item)->type)->name);
    } else if (row->kind == ROW_LEVEL) {
        const struct level *level = trace_level(trace, row->item);
        if (level->depth > 0 || container->tracks.count == 1)
            buffer_printf(out, "depth %u", level->depth);
        else
            buffer_add_text(out, trace_type(trace, trace_track(trace, level->track)->type)->name);
    } else if (row->kind == ROW_BIN) {
        const struct container *last =
            trace_container(trace, trace_container_at(trace, row->lanes.last - 1));
        if (container->rank != NO_RANK && last->rank > container->rank)
            buffer_printf(out, "%d–%d", container->rank, last->rank);
        else
            buffer_printf(out, "%s…", container->name);
    } else {
        container = row->stands_for_parent ? trace_container(trace, container->parent) : container;
        bool blank = slice_trimmed(slice_of(container->name)).length == 0;
        buffer_add_text(out, row->container == ROOT ? ROOT_LABEL
                             : blank                ? "(unnamed)"
                             : row->indent == 0     ? container->label
                                                    : container->name);
    }
}

struct mix row_mix(struct filtered_trace *filtered, const struct row *row, struct span span)
{
    if (row->kind == ROW_LEVEL)
        return filtered_trace_level_mix(filtered, row->item, span);
    return row->kind == ROW_VARIABLE ? (struct mix){0}
                                     : filtered_trace_mix(filtered, row->lanes, span);
}
