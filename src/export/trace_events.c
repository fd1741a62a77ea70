/* A selection as trace-event JSON, which Perfetto and chrome://tracing open. */
#include "export/format.h"

#include "base/json.h"
#include "base/pair_map.h"
#include "base/search.h"
#include "export/record_visitor.h"

/* Past 11 days a double, as which these are read, no longer holds every nanosecond. */
#define LATEST_EXACT INT64_C(1000000000000000)

/* All lanes are threads, numbered from 1, of one process. */
enum { PROCESS = 1, NO_THREAD = 0 };

/* One end of a link. It is written right after its state: among slices that touch one instant,
 * readers nest it in the one that they saw last. */
struct flow_end {
    struct state_ref state;
    uint32_t link;
    enum side side;
};

struct writer {
    const struct selection *selection;
    const struct trace *trace;
    struct json json;
    time_ns origin;
    struct pair_map
        thread_of; /* by container and state type; NO_ID for that gives the lane's own */
    uint32_t threads;
    struct pair_map flow_of;     /* by link: its number among the selected ones */
    ARRAY(struct flow_end) ends; /* of those whose state is selected, by state */
    struct buffer name;
};

static void add_time(struct writer *w, time_ns at)
{
    json_decimal(&w->json, "ts", at - w->origin, UNIT_US);
}

static void begin_event(struct writer *w, const char *phase)
{
    json_begin_object(&w->json, NULL, JSON_DENSE);
    json_string(&w->json, "ph", phase);
}

static void name_event(struct writer *w, uint32_t thread, const char *name, const char *category)
{
    json_integer(&w->json, "pid", PROCESS);
    json_integer(&w->json, "tid", thread);
    json_string(&w->json, "name", name);
    if (category)
        json_string(&w->json, "cat", category);
}

static void begin_arguments(struct writer *w)
{
    json_begin_object(&w->json, "args", JSON_DENSE);
}

static void end_arguments_and_event(struct writer *w)
{
    json_end(&w->json);
    json_end(&w->json);
}

static void add_known_number(struct writer *w, const char *key, int64_t number)
{
    if (number != NO_NUMBER)
        json_integer(&w->json, key, number);
}

static void add_fields(struct writer *w, uint32_t set)
{
    for (struct field f = fields_first(&w->trace->fields, set); f.value; fields_next(&f))
        json_string(&w->json, f.column->name, f.value);
}

static void begin_metadata(struct writer *w, uint32_t thread, const char *name)
{
    begin_event(w, "M");
    name_event(w, thread, name, thread == NO_THREAD ? NULL : "__metadata");
    begin_arguments(w);
}

static void add_thread(struct writer *w, uint32_t container, uint32_t type, const char *name)
{
    *pair_map_at(&w->thread_of, container, type) = ++w->threads;
    begin_metadata(w, w->threads, "thread_name");
    json_string(&w->json, "name", name);
    end_arguments_and_event(w);
    begin_metadata(w, w->threads, "thread_sort_index");
    json_integer(&w->json, "sort_index", w->threads);
    end_arguments_and_event(w);
}

/* A lane's further state types do not nest with its first, so each has a track of its own. */
static void add_lane(struct writer *w, uint32_t id)
{
    const struct container *container = trace_container(w->trace, id);
    add_thread(w, id, NO_ID, container->label);
    for (size_t i = 1; i < container->tracks.count; i++) {
        uint32_t type = trace_track(w->trace, container->tracks.at[i])->type;
        buffer_clear(&w->name);
        buffer_printf(&w->name, "%s: %s", container->label, trace_type(w->trace, type)->name);
        add_thread(w, id, type, buffer_text(&w->name));
    }
}

static uint32_t thread_for(const struct writer *w, uint32_t container, uint32_t type)
{
    uint32_t thread = pair_map_get(&w->thread_of, container, type);
    return thread != NO_ID ? thread : pair_map_get(&w->thread_of, container, NO_ID);
}

static bool has_slice(const struct writer *w, const struct link_half *half)
{
    return state_exists(half->state) &&
           selection_has_state(w->selection, trace_level(w->trace, half->state.level),
                               half->state.index);
}

/* An end on the edge of its call could be taken to lie in the neighbour, so it moves 1 ns in. */
static time_ns inside_slice(const struct writer *w, const struct link_half *half)
{
    if (!has_slice(w, half))
        return half->at;
    struct span span = selection_clip(w->selection, trace_state_span(w->trace, half->state));
    return span_length(span) < 2 ? span.from : CLAMP(half->at, span.from + 1, span.to - 1);
}

/* Readers drop a flow that does not run forwards, so its ends stay put where it would not. */
static time_ns flow_time(const struct writer *w, const struct link *link, enum side side)
{
    return inside_slice(w, &link->half[SEND]) < inside_slice(w, &link->half[RECEIVE])
               ? inside_slice(w, &link->half[side])
               : link->half[side].at;
}

static void add_message_arguments(struct writer *w, const struct link *link, enum side side)
{
    struct link_label label = trace_link_label(w->trace, link);
    begin_arguments(w);
    add_known_number(w, "tag", label.tag);
    add_known_number(w, "bytes", label.bytes);
    add_known_number(w, "inferred", label.inferred ? 1 : NO_NUMBER);
    if (state_exists(link->half[side].state)) {
        uint32_t call = trace_state_value(w->trace, link->half[side].state);
        json_string(&w->json, "call", trace_value(w->trace, call)->name);
    }
    json_end(&w->json);
}

/* Perfetto keeps no arguments of a flow, binds it to a stale slice where its call is not exported,
 * and from version 52 starts it at whichever slice began first. So each end has a slice of its own,
 * of no length. That is a B and E pair, which leaves the X events to the states. */
static void write_flow_end(struct writer *w, uint32_t id, enum side side)
{
    struct link link = trace_link(w->trace, id);
    struct link_label label = trace_link_label(w->trace, &link);
    uint32_t thread = thread_for(w, link.half[side].container, NO_ID);
    const char *type = trace_type(w->trace, label.type)->name;
    const char *name = side == SEND ? "message sent" : "message received";
    time_ns at = flow_time(w, &link, side);

    begin_event(w, "B");
    name_event(w, thread, name, type);
    add_time(w, at);
    add_message_arguments(w, &link, side);
    json_end(&w->json);

    begin_event(w, side == SEND ? "s" : "f");
    if (side == RECEIVE)
        json_string(&w->json, "bp", "e"); /* binds to the enclosing slice, not to the next */
    name_event(w, thread, trace_value(w->trace, label.value)->name, type);
    json_integer(&w->json, "id", pair_map_get(&w->flow_of, id, 0));
    add_time(w, at);
    if (side == SEND)
        add_message_arguments(w, &link, side);
    json_end(&w->json);

    begin_event(w, "E");
    name_event(w, thread, name, type);
    add_time(w, at);
    json_end(&w->json);
}

static int compare_ends(const void *left, const void *right)
{
    const struct flow_end *a = left;
    const struct flow_end *b = right;
    int order = state_compare(a->state, b->state);
    return order != 0           ? order
           : a->link != b->link ? COMPARE(a->link, b->link)
                                : COMPARE(a->side, b->side);
}

static void write_flow_ends(struct writer *w, struct state_ref state)
{
    size_t first = LOWER_BOUND(i, w->ends.count, state_compare(w->ends.at[i].state, state) < 0);
    for (; first < w->ends.count && state_equals(w->ends.at[first].state, state); first++)
        write_flow_end(w, w->ends.at[first].link, w->ends.at[first].side);
}

static void write_state(void *context, const struct state *state)
{
    struct writer *w = context;
    const struct value *value = trace_value(w->trace, state->value);
    begin_event(w, "X");
    name_event(w, thread_for(w, state->container, value->type), value->name,
               trace_type(w->trace, value->type)->name);
    add_time(w, state->span.from);
    json_decimal(&w->json, "dur", span_length(state->span), UNIT_US);
    begin_arguments(w);
    add_fields(w, state->opening);
    add_fields(w, state->closing);
    end_arguments_and_event(w);
    write_flow_ends(w, state->ref);
}

static void write_step(void *context, const struct variable *variable, struct step step,
                       struct span span)
{
    struct writer *w = context;
    const char *type = trace_type(w->trace, variable->type)->name;
    buffer_clear(&w->name);
    buffer_printf(&w->name, "%s: %s", trace_container(w->trace, variable->container)->label, type);
    begin_event(w, "C");
    name_event(w, NO_THREAD, buffer_text(&w->name), type);
    add_time(w, span.from);
    begin_arguments(w);
    json_real(&w->json, "value", step.value);
    end_arguments_and_event(w);
}

static void write_event(void *context, uint32_t container, struct event event)
{
    struct writer *w = context;
    begin_event(w, "i");
    json_string(&w->json, "s", "t"); /* its scope is the thread */
    name_event(w, thread_for(w, container, NO_ID), trace_value(w->trace, event.value)->name,
               trace_value_type_name(w->trace, event.value));
    add_time(w, event.at);
    begin_arguments(w);
    add_fields(w, event.fields);
    end_arguments_and_event(w);
}

/* These come before all states, or an end would be nested in a call that starts at its instant. */
static void write_unbound_ends(void *context, uint32_t id, const struct link *link)
{
    struct writer *w = context;
    for (enum side side = SEND; side <= RECEIVE && link_is_drawn(w->trace, link); side++)
        if (!has_slice(w, &link->half[side]))
            write_flow_end(w, id, side);
}

static void plan_flows(struct writer *w)
{
    uint32_t flows = 0;
    struct link link;
    for (uint32_t id = 0; selection_next_link(w->selection, &id, &link); id++) {
        if (!is_exported_arrow(w->selection, &link))
            continue;
        *pair_map_at(&w->flow_of, id, 0) = ++flows;
        for (enum side side = SEND; side <= RECEIVE; side++)
            if (has_slice(w, &link.half[side]))
                ARRAY_PUSH(w->ends, (struct flow_end){link.half[side].state, id, side});
    }
    ARRAY_SORT(w->ends, compare_ends);
}

static void add_lanes(struct writer *w)
{
    struct exported_lanes lanes = exported_lanes(w->selection);
    ARRAY_EACH (id, lanes.containers)
        add_lane(w, *id);
    ARRAY_FREE(lanes.containers);
}

static void begin_file(struct writer *w)
{
    json_begin_object(&w->json, NULL, JSON_DENSE);
    json_string(&w->json, "displayTimeUnit", "ns");
    json_begin_object(&w->json, "otherData", JSON_DENSE);
    json_string(&w->json, "time_origin", time_format_seconds(w->origin).text);
    json_string(&w->json, "simulated_on", w->trace->platform);
    json_end(&w->json);
    json_begin_array(&w->json, "traceEvents", JSON_DENSE_LINES);
    begin_metadata(w, NO_THREAD, "process_name");
    json_string(&w->json, "name", "trace");
    end_arguments_and_event(w);
}

static struct export_result write_trace_events(const struct selection *selection,
                                               struct export_options options, struct output *output)
{
    (void)options;
    struct span span = selection_clip(selection, selection->trace->span);
    struct writer w = {.selection = selection,
                       .trace = selection->trace,
                       .json.out = &output->text,
                       .origin = span.from < 0 || span.from > LATEST_EXACT ? span.from : 0};
    begin_file(&w);
    add_lanes(&w);
    plan_flows(&w);
    visit_records(&(struct record_visitor){.context = &w, .link = write_unbound_ends}, selection,
                  output);
    visit_records(
        &(struct record_visitor){
            .context = &w, .state = write_state, .step = write_step, .event = write_event},
        selection, output);
    json_end(&w.json);
    json_end(&w.json);
    pair_map_free(&w.thread_of);
    ARRAY_FREE(w.ends);
    pair_map_free(&w.flow_of);
    buffer_free(&w.name);
    return (struct export_result){0};
}

const struct export_format trace_events_export = {
    .name = "json",
    .extensions = {".json"},
    .title = "JSON for Perfetto",
    .write = write_trace_events,
};
