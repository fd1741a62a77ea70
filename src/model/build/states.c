/* The stack of open states on each track. */
#include "base/parallel.h"
#include "model/build/builder_internal.h"

#include <assert.h>

uint32_t builder_track(struct builder *builder, struct record record)
{
    struct trace *trace = builder->trace;
    assert(!builder->input_ended && record.container < builder->containers.count);
    struct container_draft *draft = &builder->containers.at[record.container];
    if (draft->last_track != NO_ID && trace->tracks.at[draft->last_track].type == record.type)
        return draft->last_track;
    uint32_t *track = pair_map_at(&builder->track_of, record.container, record.type);
    if (*track == NO_ID) {
        *track = (uint32_t)trace->tracks.count;
        ARRAY_PUSH(trace->tracks,
                   (struct track){.container = record.container, .type = record.type});
        ARRAY_PUSH(builder->tracks,
                   (struct track_draft){.latest = TIME_MIN, .last_closed = NO_STATE});
    }
    return draft->last_track = *track;
}

/* The file's order decides the stack, so a time that goes back is moved up. */
static time_ns advance(struct builder *b, uint32_t track, time_ns at)
{
    struct track_draft *draft = &b->tracks.at[track];
    build_touch(b, b->trace->tracks.at[track].container, at);
    if (at < draft->latest)
        builder_note(b, ANOMALY_TIME_GOES_BACK);
    return draft->latest = MAX(draft->latest, at);
}

static struct state_ref top_state(const struct builder *b, uint32_t track)
{
    uint32_t open = b->tracks.at[track].open;
    if (open == 0)
        return NO_STATE;
    uint32_t level = b->trace->tracks.at[track].levels.at[open - 1];
    return (struct state_ref){level, (uint32_t)b->trace->levels.at[level].count - 1};
}

static bool is_call(const struct trace *trace, struct state_ref state)
{
    return state_exists(state) &&
           trace->values.at[trace_state_value(trace, state)].role == VALUE_CALL;
}

static uint32_t level_for(struct trace *trace, uint32_t track, uint32_t depth)
{
    if (depth == trace->tracks.at[track].levels.count) {
        if (depth == 0)
            ARRAY_PUSH(trace->containers.at[trace->tracks.at[track].container].tracks, track);
        ARRAY_PUSH(trace->tracks.at[track].levels, (uint32_t)trace->levels.count);
        ARRAY_PUSH(
            trace->levels,
            (struct level){.id = (uint32_t)trace->levels.count, .track = track, .depth = depth});
    }
    return trace->tracks.at[track].levels.at[depth];
}

static uint32_t path_for(struct builder *b, uint32_t level_id, uint32_t parent, uint32_t value)
{
    enum { SCANNED = 8 }; /* most levels have no more paths, and a scan beats two maps */
    struct level *level = &b->trace->levels.at[level_id];
    uint32_t count = (uint32_t)level->paths.count;
    for (uint32_t i = 0; i < MIN(count, (uint32_t)SCANNED); i++)
        if (level->paths.at[i].value == value && level->paths.at[i].parent == parent)
            return i;
    if (count >= SCANNED) {
        uint32_t *context = pair_map_at(&b->context_of, level_id, parent);
        if (*context == NO_ID)
            *context = b->context_count++;
        uint32_t *path = pair_map_at(&b->path_of, *context, value);
        if (*path != NO_ID)
            return *path;
        *path = count;
    }
    ARRAY_PUSH(level->paths, (struct path){.value = value, .parent = parent});
    return count;
}

struct state_ref builder_push_on_track(struct builder *builder, uint32_t track, time_ns at,
                                       uint32_t value)
{
    struct trace *trace = builder->trace;
    at = advance(builder, track, at);
    if (builder->tracks.at[track].open == DEEPEST_STATE) {
        builder->passed_limit = "states nest more than 65,536 deep (are they never popped?)";
        return NO_STATE;
    }
    struct state_ref parent = top_state(builder, track);
    uint32_t parent_path =
        state_exists(parent) ? trace->levels.at[parent.level].path[parent.index] : NO_ID;
    uint32_t level_id = level_for(trace, track, builder->tracks.at[track].open++);
    struct level *level = &trace->levels.at[level_id];
    level_append(level, at, path_for(builder, level_id, parent_path, value), parent.index);

    if (level->count == 1) /* no level may be empty */
        load_filter_pin(builder, (struct state_ref){level_id, 0});

    uint32_t *call_track = &builder->containers.at[trace->tracks.at[track].container].call_track;
    if (trace->values.at[value].role == VALUE_CALL)
        trace->tracks.at[track].has_calls = true;
    if (*call_track == NO_ID || trace->values.at[value].role == VALUE_CALL)
        *call_track = track;
    return (struct state_ref){level_id, (uint32_t)level->count - 1};
}

struct state_ref builder_push_state(struct builder *builder, struct record record, uint32_t value)
{
    struct state_ref state =
        builder_push_on_track(builder, builder_track(builder, record), record.at, value);
    if (record.fields != NO_ID && state_exists(state)) {
        struct level *level = &builder->trace->levels.at[state.level];
        level_set(level, &level->opening, state.index, record.fields);
    }
    return state;
}

static struct level *close_top(struct builder *b, uint32_t track, time_ns at)
{
    struct state_ref state = top_state(b, track);
    assert(state_exists(state));
    struct level *level = &b->trace->levels.at[state.level];
    level->end[state.index] = at;
    if (level->start[state.index] == at)
        level->paths.at[level->path[state.index]].has_instants = true;
    b->tracks.at[track].open--;
    b->tracks.at[track].last_closed = state;
    return level;
}

static inline void pop(struct builder *builder, uint32_t track, time_ns at, uint32_t fields)
{
    at = advance(builder, track, at);
    if (builder->tracks.at[track].open == 0) {
        builder_note(builder, ANOMALY_POP_WITHOUT_PUSH);
        return;
    }
    struct level *level = close_top(builder, track, at);
    level_set(level, &level->closing, level->count - 1, fields);
    if (builder->load_filter.filter)
        load_filter_closed_state(builder, track);
}

void builder_pop_state(struct builder *builder, struct record record)
{
    pop(builder, builder_track(builder, record), record.at, record.fields);
}

void builder_pop_on_track(struct builder *builder, uint32_t track, time_ns at)
{
    pop(builder, track, at, NO_ID);
}

bool builder_has_open_call(const struct builder *builder)
{
    for (uint32_t track = 0; track < builder->tracks.count; track++)
        if (is_call(builder->trace, top_state(builder, track)))
            return true;
    return false;
}

bool builder_has_open_state(struct builder *builder, struct record record)
{
    uint32_t track = builder_track(builder, record);
    return builder->tracks.at[track].open > 0;
}

static time_ns close_all(struct builder *b, uint32_t track, time_ns at)
{
    at = advance(b, track, at);
    while (b->tracks.at[track].open > 0) {
        close_top(b, track, at);
        if (b->load_filter.filter)
            load_filter_closed_state(b, track);
    }
    return at;
}

struct state_ref builder_set_state(struct builder *builder, struct record record, uint32_t value)
{
    record.at = close_all(builder, builder_track(builder, record), record.at);
    return builder_push_state(builder, record, value);
}

void builder_reset_state(struct builder *builder, struct record record)
{
    close_all(builder, builder_track(builder, record), record.at);
}

void build_close_states(struct builder *b, uint32_t container, time_ns at)
{
    ARRAY_EACH (track, b->trace->containers.at[container].tracks)
        if (b->tracks.at[*track].open > 0)
            close_all(b, *track, at);
}

/* Some producers write the end of a message just after the call that received it. */
struct state_ref build_current_call(const struct builder *b, uint32_t container, time_ns at)
{
    uint32_t track = b->containers.at[container].call_track;
    if (track == NO_ID)
        return NO_STATE;
    struct state_ref top = top_state(b, track);
    struct state_ref closed = b->tracks.at[track].last_closed;
    if (!is_call(b->trace, top) && is_call(b->trace, closed) &&
        b->trace->levels.at[closed.level].end[closed.index] == at)
        return closed;
    return top;
}

static int compare_tracks(const void *left, const void *right, void *context)
{
    const struct trace *trace = context;
    const struct track *a = &trace->tracks.at[*(const uint32_t *)left];
    const struct track *b = &trace->tracks.at[*(const uint32_t *)right];
    return a->has_calls != b->has_calls ? b->has_calls - a->has_calls : COMPARE(a->type, b->type);
}

static void add_up_level(void *trace, size_t level)
{
    level_add_up(&((struct trace *)trace)->levels.at[level]);
}

static void list_used_values(struct trace *trace)
{
    bool *is_listed = NEW(bool, trace->values.count);
    ARRAY_EACH (level, trace->levels) {
        ARRAY_EACH (path, level->paths) {
            if (!is_listed[path->value])
                ARRAY_PUSH(trace->used_values, path->value);
            is_listed[path->value] = true;
        }
    }
    free(is_listed);
}

void build_finish_states(struct builder *b)
{
    struct trace *trace = b->trace;
    for (uint32_t track = 0; track < trace->tracks.count; track++) {
        time_ns end = trace->containers.at[trace->tracks.at[track].container].life.to;
        while (b->tracks.at[track].open > 0)
            close_top(b, track, end)->last_unfinished = true;
    }
    ARRAY_EACH (level, trace->levels)
        trace->state_count += level->count;
    list_used_values(trace);
    parallel_each(trace->levels.count, trace->state_count, add_up_level, trace);
    ARRAY_EACH (container, trace->containers) {
        if (container->tracks.count > 1)
            qsort_r(container->tracks.at, container->tracks.count, sizeof *container->tracks.at,
                    compare_tracks, trace);
    }
}
