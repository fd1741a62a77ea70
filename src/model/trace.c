#include "model/trace.h"

#include "base/numeric.h"
#include "model/mpi.h"
#include "model/table/table_search.h"

#include <math.h>

#include <assert.h>

const struct row_layout step_layout = {
    .columns = 4, .row_size = sizeof(struct step), .offsets = {0, 8, 16, 24, 28}};
const struct row_layout event_layout = {
    .columns = 3, .row_size = sizeof(struct event), .offsets = {0, 8, 12, 16}};

struct state trace_state(const struct trace *trace, struct state_ref state)
{
    const struct level *level = &trace->levels.at[state.level];
    return (struct state){
        .span = level_span(level, state.index),
        .container = trace->tracks.at[level->track].container,
        .value = level_value(level, state.index),
        .depth = level->depth,
        .opening = (uint32_t)table_get(&level->states, state.index, STATE_OPENING),
        .closing = (uint32_t)table_get(&level->states, state.index, STATE_CLOSING),
        .unfinished = level->last_unfinished && state.index + 1 == level_count(level),
        .ref = state,
    };
}

size_t *trace_number_states(const struct trace *trace)
{
    size_t *first = NEW(size_t, trace->levels.count);
    for (size_t id = 1; id < trace->levels.count; id++)
        first[id] = first[id - 1] + level_count(&trace->levels.at[id - 1]);
    return first;
}

struct state_ref trace_state_parent(const struct trace *trace, struct state_ref state)
{
    const struct level *level = &trace->levels.at[state.level];
    if (level->depth == 0)
        return NO_STATE;
    return (struct state_ref){trace->tracks.at[level->track].levels.at[level->depth - 1],
                              (uint32_t)level_parent(level, state.index)};
}

struct state_ref trace_climb_to_call(const struct trace *trace, struct state_ref state)
{
    /* No library nests this deep in itself, and an odd file must not cost its whole depth. */
    enum { MOST_CLIMBED = 16 };
    struct state_ref call = NO_STATE;
    for (int i = 0; i < MOST_CLIMBED && state_exists(state); i++) {
        if (trace_state_operation(trace, state) != OP_NONE)
            call = state;
        state = trace_state_parent(trace, state);
    }
    return call;
}

struct link_label trace_link_label(const struct trace *trace, const struct link *link)
{
    struct link_label label = trace->labels.at[link->half[SEND].label];
    const struct link_label *end = &trace->labels.at[link->half[RECEIVE].label];
    if (label.tag == NO_NUMBER)
        label.tag = end->tag;
    if (label.bytes == NO_NUMBER)
        label.bytes = end->bytes;
    label.inferred |= end->inferred;
    return label;
}

struct span trace_step_span(const struct trace *trace, const struct variable *variable, size_t step)
{
    bool last = step + 1 == variable->steps.count;
    return (struct span){table_get(&variable->steps, step, 0),
                         last ? trace->containers.at[variable->container].life.to
                              : table_get(&variable->steps, step + 1, 0)};
}

size_t container_first_event(const struct container *container, time_ns at)
{
    return table_first_from(&container->events, at, 0);
}

size_t variable_first_step(const struct variable *variable, time_ns at)
{
    return table_first_from(&variable->steps, at, 0);
}

bool trace_step_at(const struct trace *trace, const struct variable *variable, time_ns at,
                   size_t *step)
{
    size_t after = variable_first_step(variable, at + 1);
    if (after == 0 || at > trace->containers.at[variable->container].life.to)
        return false;
    *step = after - 1;
    return true;
}

bool trace_variable_mean(const struct trace *trace, const struct variable *variable,
                         struct span span, double *mean)
{
    time_ns from = MAX(span.from, variable->steps.summaries[0].first);
    time_ns to = MIN(span.to, trace->containers.at[variable->container].life.to);
    if (from >= to)
        return false;
    struct step first = variable_step(variable, variable_first_step(variable, from + 1) - 1);
    struct step last = variable_step(variable, variable_first_step(variable, to) - 1);
    double area = last.area - first.area + last.value * (double)(to - last.at) -
                  first.value * (double)(from - first.at);
    *mean = first.at == last.at ? first.value : area / (double)(to - from);
    return true;
}

bool trace_must_state_plain_gaps(const struct trace *trace)
{
    ARRAY_EACH (value, trace->used_values)
        if (trace->values.at[*value].role == VALUE_COMPUTING)
            return trace->has_plain_gaps;
    return false;
}

uint64_t trace_anomaly_count(const struct trace *trace)
{
    uint64_t count = 0;
    for (size_t kind = 0; kind < ANOMALY_KINDS; kind++)
        count += trace->anomalies[kind].count;
    return count;
}

const char *path_display_name(const char *path)
{
    return strcmp(path, "-") == 0 ? "(standard input)" : path;
}

const struct link_order *trace_link_order(const struct trace *trace)
{
    return trace->link_order->is_complete ? trace->link_order : NULL;
}

struct trace *trace_new(void)
{
    struct trace *trace = NEW(struct trace, 1);
    trace->unit = UNIT_S;
    trace->span = (struct span){TIME_MAX, TIME_MIN};
    trace->store = store_new();
    trace->links = table_new(&link_layout, trace->store);
    trace->keys = text_table_new(trace->store);
    trace->fields.sets = text_table_new(trace->store);
    trace->link_order = NEW(struct link_order, 1);
    trace->mpi = NEW(struct mpi_records, 1);
    for (enum side side = SEND; side <= RECEIVE; side++)
        trace->mpi->stated_requests[side] = table_new(&request_layout, trace->store);
    for (enum anomaly_kind kind = 0; kind < ANOMALY_KINDS; kind++)
        trace->anomalies[kind].description = anomaly_description(kind);
    return trace;
}

static void free_parts(struct trace *trace)
{
    ARRAY_EACH (container, trace->containers) {
        ARRAY_FREE(container->tracks);
        ARRAY_FREE(container->variables);
        table_clear(&container->events);
    }
    ARRAY_EACH (track, trace->tracks)
        ARRAY_FREE(track->levels);
    ARRAY_EACH (level, trace->levels)
        level_free(level);
    ARRAY_EACH (variable, trace->variables)
        table_clear(&variable->steps);
    ARRAY_FREE(trace->files);
    ARRAY_FREE(trace->problems);
    ARRAY_FREE(trace->types);
    ARRAY_FREE(trace->values);
    ARRAY_FREE(trace->used_values);
    ARRAY_FREE(trace->containers);
    ARRAY_FREE(trace->tracks);
    ARRAY_FREE(trace->levels);
    ARRAY_FREE(trace->variables);
    table_clear(&trace->links);
    text_table_free(&trace->keys);
    link_order_clear(trace->link_order);
    memory_free(trace->link_order);

    ARRAY_FREE(trace->labels);
    mpi_records_free(trace->mpi);
    fields_free(&trace->fields);
    intern_free(&trace->names);
    arena_free(&trace->paths);
    memory_free(trace->order);
    store_free(trace->store);
    if (trace->file)
        trace->close_file(trace->file);
}

bool trace_has_functions(const struct trace *trace)
{
    ARRAY_EACH (value, trace->used_values)
        if (trace_value(trace, *value)->role == VALUE_FUNCTION)
            return true;
    return false;
}

bool trace_has_gaps(const struct trace *trace)
{
    ARRAY_EACH (value, trace->used_values)
        if (trace_value(trace, *value)->role == VALUE_GAP)
            return true;
    return false;
}

void trace_bequeath(struct trace *trace, struct trace *heir)
{
    assert(!heir->lender);
    heir->lender = trace;
}

void trace_free(struct trace *trace)
{
    while (trace && atomic_fetch_sub(&trace->borrowers, 1) == 0) {
        struct trace *lender = trace->lender;
        free_parts(trace);
        memory_free(trace);
        trace = lender;
    }
}

const char *trace_lane_label(const struct trace *trace, uint32_t container)
{
    const struct container *own = trace_container(trace, container);
    const struct container *parent = trace_container(trace, own->parent);
    return own->rank != NO_RANK && parent->rank == own->rank && parent->subtree == 2 &&
                   parent->tracks.count == 0
               ? parent->label
               : own->label;
}

double trace_variable_time(const struct trace *trace, uint32_t container, const char *name,
                           struct span span)
{
    ARRAY_EACH (id, trace_container(trace, container)->variables) {
        const struct variable *variable = trace_variable(trace, *id);
        double mean;
        if (strstr(trace_type(trace, variable->type)->name, name) &&
            trace_variable_mean(trace, variable, span, &mean))
            return mean * (double)span_length(span);
    }
    return NAN;
}
