/* The stack of open states on each track. */
#include "base/parallel.h"
#include "model/build/builder_internal.h"
#include "model/build/tree.h"

#include <assert.h>

/* Where a file has one rank after another, the last one's open blocks would be most of the memory.
 * A track that goes on after all only opens them again. */
static void seal_if_done(struct builder *b, uint32_t track)
{
    enum { FEWEST_STATES = 8 };
    ARRAY_EACH (id, b->trace->tracks.at[track].levels) {
        struct level *level = &b->trace->levels.at[*id];
        if (b->tracks.at[track].open == 0 && level->states.count >= FEWEST_STATES)
            level_seal_last(level);
    }
}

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
        if (*track > 0)
            seal_if_done(builder, *track - 1);
        ARRAY_PUSH(trace->tracks,
                   (struct track){.container = record.container, .type = record.type});
        ARRAY_PUSH(builder->tracks, (struct track_draft){.container = record.container,
                                                         .top = NO_ID,
                                                         .latest = TIME_MIN,
                                                         .last_closed = NO_STATE,
                                                         .latest_half = TIME_MIN});
    }
    return draft->last_track = *track;
}

/* The file's order decides the stack, so a time that goes back is moved up. */
static inline time_ns advance(struct builder *b, uint32_t track, time_ns at)
{
    struct track_draft *draft = &b->tracks.at[track];
    build_touch(b, draft->container, at);
    if (at < draft->latest) {
        builder_note(b, ANOMALY_TIME_GOES_BACK);
        builder_count_delay(b, draft->latest - at);
    }
    return draft->latest = MAX(draft->latest, at);
}

static struct state_ref top_state(const struct builder *b, uint32_t track)
{
    uint32_t level = b->tracks.at[track].top;
    if (level == NO_ID)
        return NO_STATE;
    return (struct state_ref){level, (uint32_t)b->trace->levels.at[level].states.count - 1};
}

/* The state must be the last of its level. */
static inline bool is_call(const struct trace *trace, struct state_ref state)
{
    if (!state_exists(state))
        return false;
    const struct level *level = &trace->levels.at[state.level];
    return trace->values.at[level->paths.at[build_last_state(level)->path].value].role ==
           VALUE_CALL;
}

uint32_t build_level(struct trace *trace, uint32_t track, uint32_t depth)
{
    if (depth == trace->tracks.at[track].levels.count) {
        if (depth == 0)
            ARRAY_PUSH(trace->containers.at[trace->tracks.at[track].container].tracks, track);
        ARRAY_PUSH(trace->tracks.at[track].levels, (uint32_t)trace->levels.count);
        ARRAY_PUSH(trace->levels,
                   level_new((uint32_t)trace->levels.count, track, depth, trace->store));
    }
    return trace->tracks.at[track].levels.at[depth];
}

__attribute__((noinline)) static uint32_t look_up_path(struct builder *b, uint32_t level_id,
                                                       uint32_t parent, uint32_t value)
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

static uint32_t path_for(struct builder *b, const struct level *level, uint32_t parent,
                         uint32_t value)
{
    uint32_t *recent = &b->recent_paths[value % RECENT_PATHS];
    if (*recent >= level->paths.count || level->paths.at[*recent].value != value ||
        level->paths.at[*recent].parent != parent)
        *recent = look_up_path(b, level->id, parent, value);
    return *recent;
}

/* Messages look for their state on the track that had the last call, or else on the first. */
static void note_role(struct builder *b, uint32_t track, uint32_t value)
{
    struct track_draft *draft = &b->tracks.at[track];
    uint32_t *call_track = &b->containers.at[draft->container].call_track;
    draft->is_in_call = b->trace->values.at[value].role == VALUE_CALL;
    b->trace->tracks.at[track].has_calls |= draft->is_in_call;
    *call_track = *call_track == NO_ID || draft->is_in_call ? track : *call_track;
}

struct state_ref builder_push_on_track(struct builder *builder, uint32_t track, time_ns at,
                                       uint32_t value, uint32_t fields, uint32_t details)
{
    struct trace *trace = builder->trace;
    at = advance(builder, track, at);
    if (builder->tracks.at[track].open == DEEPEST_STATE) {
        builder->passed_limit = "states nest more than 65,536 deep (are they never popped?)";
        return NO_STATE;
    }
    struct state_ref parent = top_state(builder, track);
    uint32_t parent_path =
        state_exists(parent) ? build_last_state(&trace->levels.at[parent.level])->path : NO_ID;
    uint32_t level_id = build_level(trace, track, builder->tracks.at[track].open++);
    struct level *level = &trace->levels.at[level_id];
    builder->tracks.at[track].top = level_id;
    if (level->states.count % BLOCK_ROWS == 0 && level->states.count > 0)
        level_seal_last(level);
    uint32_t path = path_for(builder, level, parent_path, value);
    *TABLE_APPEND(&level->states, struct state_row) =
        (struct state_row){at, 0, path, parent.index, fields, NO_ID, details, NO_ID};

    note_role(builder, track, value);
    return (struct state_ref){level_id, (uint32_t)level->states.count - 1};
}

struct state_ref builder_push_state(struct builder *builder, struct record record, uint32_t value)
{
    return builder_push_on_track(builder, builder_track(builder, record), record.at, value,
                                 record.fields, NO_ID);
}

static inline struct level *close_top(struct builder *b, uint32_t track, time_ns at)
{
    struct state_ref state = top_state(b, track);
    assert(state_exists(state));
    struct level *level = &b->trace->levels.at[state.level];
    struct state_row *row = build_last_state(level);
    assert(row->start <= at); /* searches rely on the order */
    row->length = at - row->start;
    b->all_links_need_review |= at < b->tracks.at[track].latest_half;
    b->tracks.at[track].is_in_call = false;
    uint32_t open = --b->tracks.at[track].open;
    b->tracks.at[track].top = open > 0 ? b->trace->tracks.at[track].levels.at[open - 1] : NO_ID;
    b->tracks.at[track].last_closed = state;
    return level;
}

void builder_pop_on_track(struct builder *builder, uint32_t track, time_ns at, uint32_t fields)
{
    at = advance(builder, track, at);
    if (builder->tracks.at[track].open == 0) {
        builder_note(builder, ANOMALY_POP_WITHOUT_PUSH);
        return;
    }
    build_last_state(close_top(builder, track, at))->closing = fields;
}

void builder_pop_state(struct builder *builder, struct record record)
{
    builder_pop_on_track(builder, builder_track(builder, record), record.at, record.fields);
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
    while (b->tracks.at[track].open > 0)
        close_top(b, track, at);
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

/* Exports end every state, so a call that never ended says so in its details. Finalize often lacks
 * its end. */
static bool mark_if_open_call(struct builder *b, struct state_ref state)
{
    bool is_open_call = is_call(b->trace, state);
    if (is_open_call && trace_state_operation(b->trace, state) != OP_FINALIZE &&
        stored_call_details(b->trace, state).peer.role < PEER_UNKNOWN)
        builder_set_call_peer(b, state, (struct call_peer){.role = PEER_UNKNOWN});
    return is_open_call;
}

void build_close_states(struct builder *b, uint32_t container, time_ns at)
{
    ARRAY_EACH (track, b->trace->containers.at[container].tracks) {
        struct state_ref top = top_state(b, *track);
        if (!state_exists(top))
            continue;
        b->has_ended_in_call |=
            mark_if_open_call(b, top) && trace_state_operation(b->trace, top) != OP_FINALIZE;
        close_all(b, *track, at);
    }
}

/* Some producers write the end of a message just after the call that received it. */
struct state_ref build_current_call(const struct builder *b, uint32_t container, time_ns at)
{
    uint32_t track = b->containers.at[container].call_track;
    if (track == NO_ID)
        return NO_STATE;
    struct state_ref top = top_state(b, track);
    struct state_ref closed = b->tracks.at[track].last_closed;
    if (!b->tracks.at[track].is_in_call && !is_call(b->trace, top) &&
        trace_state_operation(b->trace, closed) != OP_NONE &&
        trace_state_span(b->trace, closed).to == at)
        return closed;
    return top;
}

static void seal_level(void *trace, size_t id)
{
    struct level *level = &((struct trace *)trace)->levels.at[id];
    level_seal_last(level);
    table_seal(&level->states);
}

void build_finish_states(struct builder *b)
{
    struct trace *trace = b->trace;
    for (uint32_t track = 0; track < trace->tracks.count; track++) {
        time_ns end = trace->containers.at[trace->tracks.at[track].container].life.to;
        mark_if_open_call(b, top_state(b, track));
        while (b->tracks.at[track].open > 0)
            close_top(b, track, end)->last_unfinished = true;
    }
    tree_list_states(trace);
    parallel_each(trace->levels.count, MIN(trace->state_count, trace->levels.count * BLOCK_ROWS),
                  seal_level, trace);
}
