#include "export/trace_events.h"

#include "base/json.h"
#include "base/pair_map.h"
#include "export/record_visitor.h"

#include <math.h>

/* Past 11 days a double, as which these are read, no longer holds every nanosecond. */
#define LATEST_EXACT INT64_C(1000000000000000)

/* One end of a link. It is written right after its state: among slices that touch one instant,
 * readers bind a flow to the one that they saw last. */
struct flow_end {
    struct state_ref state;
    uint32_t link;
    enum side side;
};

struct writer {
    const struct selection *selection;
    const struct trace *trace;
    struct buffer *out;
    time_ns origin;
    struct pair_map
        thread_of; /* by container and state type; NO_ID for that gives the lane's own */
    uint32_t threads;
    uint32_t *flow_of;           /* by link: its number among the selected ones */
    ARRAY(struct flow_end) ends; /* of those whose state is selected, by state */
    struct buffer name;
};

static void add_microseconds(struct writer *w, const char *key, time_ns time)
{
    buffer_add_text(w->out, key);
    decimal_add(w->out, time, UNIT_US, UNIT_US);
}

/* `phase` is the members that say what kind of event it is. */
static void begin_event(struct writer *w, const char *phase, uint32_t thread, const char *name,
                        const char *category)
{
    buffer_add_text(w->out, ",\n{\"ph\":");
    buffer_add_text(w->out, phase);
    buffer_add_text(w->out, ",\"pid\":1,\"tid\":");
    decimal_add(w->out, thread, 0, 0);
    buffer_add_text(w->out, ",\"name\":");
    json_add_string(w->out, name);
    buffer_add_text(w->out, ",\"cat\":");
    json_add_string(w->out, category);
}

static void begin_argument(struct writer *w, const char *key)
{
    if (w->out->at[w->out->length - 1] != '{')
        buffer_add_byte(w->out, ',');
    json_add_string(w->out, key);
    buffer_add_byte(w->out, ':');
}

static void add_number_argument(struct writer *w, const char *key, int64_t number)
{
    if (number == NO_NUMBER)
        return;
    begin_argument(w, key);
    decimal_add(w->out, number, 0, 0);
}

static void add_fields(struct writer *w, uint32_t set)
{
    for (struct field f = fields_first(&w->trace->fields, set); f.value; fields_next(&f)) {
        begin_argument(w, f.column->name);
        json_add_string(w->out, f.value);
    }
}

static void add_thread(struct writer *w, uint32_t container, uint32_t type, const char *name)
{
    *pair_map_at(&w->thread_of, container, type) = ++w->threads;
    begin_event(w, "\"M\"", w->threads, "thread_name", "__metadata");
    buffer_add_text(w->out, ",\"args\":{\"name\":");
    json_add_string(w->out, name);
    buffer_add_text(w->out, "}}");
    begin_event(w, "\"M\"", w->threads, "thread_sort_index", "__metadata");
    buffer_printf(w->out, ",\"args\":{\"sort_index\":%u}}", w->threads);
}

/* A lane's further state types do not nest with its first, so each has a track of its own. */
static void add_lane(struct writer *w, uint32_t id)
{
    const struct container *container = &w->trace->containers.at[id];
    add_thread(w, id, NO_ID, container->label);
    for (size_t i = 1; i < container->tracks.count; i++) {
        uint32_t type = w->trace->tracks.at[container->tracks.at[i]].type;
        buffer_clear(&w->name);
        buffer_printf(&w->name, "%s: %s", container->label, w->trace->types.at[type].name);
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
           selection_has_state(w->selection, &w->trace->levels.at[half->state.level],
                               half->state.index);
}

/* An end on the edge of its slice could be bound to the neighbour, so it moves 1 ns in. */
static time_ns inside_slice(const struct writer *w, const struct link_half *half)
{
    if (!has_slice(w, half))
        return half->at;
    struct span span = selection_clip(
        w->selection, level_span(&w->trace->levels.at[half->state.level], half->state.index));
    return span_length(span) < 2 ? span.from : CLAMP(half->at, span.from + 1, span.to - 1);
}

/* Readers drop a flow that does not run forwards, so its ends stay put where it would not. */
static time_ns flow_time(const struct writer *w, const struct link *link, enum side side)
{
    return inside_slice(w, &link->half[SEND]) < inside_slice(w, &link->half[RECEIVE])
               ? inside_slice(w, &link->half[side])
               : link->half[side].at;
}

static void write_flow_end(struct writer *w, uint32_t id, enum side side)
{
    const struct link *link = &w->trace->links.at[id];
    const struct link_half *half = &link->half[side];
    struct link_label label = trace_link_label(w->trace, link);

    begin_event(w, side == SEND ? "\"s\"" : "\"f\",\"bp\":\"e\"",
                thread_for(w, half->container, NO_ID), w->trace->values.at[label.value].name,
                w->trace->types.at[label.type].name);
    buffer_add_text(w->out, ",\"id\":");
    decimal_add(w->out, w->flow_of[id], 0, 0);
    add_microseconds(w, ",\"ts\":", flow_time(w, link, side) - w->origin);
    if (side == SEND) {
        buffer_add_text(w->out, ",\"args\":{");
        add_number_argument(w, "tag", label.tag);
        add_number_argument(w, "bytes", label.bytes);
        add_number_argument(w, "inferred", label.inferred ? 1 : NO_NUMBER);
        buffer_add_byte(w->out, '}');
    }
    buffer_add_byte(w->out, '}');
}

static int compare_states(struct state_ref a, struct state_ref b)
{
    return a.level != b.level ? COMPARE(a.level, b.level) : COMPARE(a.index, b.index);
}

static int compare_ends(const void *left, const void *right)
{
    const struct flow_end *a = left;
    const struct flow_end *b = right;
    int order = compare_states(a->state, b->state);
    return order != 0           ? order
           : a->link != b->link ? COMPARE(a->link, b->link)
                                : COMPARE(a->side, b->side);
}

static void write_flow_ends(struct writer *w, struct state_ref state)
{
    size_t first = 0;
    for (size_t last = w->ends.count; first < last;) {
        size_t middle = first + (last - first) / 2;
        if (compare_states(w->ends.at[middle].state, state) < 0)
            first = middle + 1;
        else
            last = middle;
    }
    for (; first < w->ends.count && state_equals(w->ends.at[first].state, state); first++)
        write_flow_end(w, w->ends.at[first].link, w->ends.at[first].side);
}

static void write_state(void *context, const struct state *state)
{
    struct writer *w = context;
    const struct value *value = &w->trace->values.at[state->value];
    begin_event(w, "\"X\"", thread_for(w, state->container, value->type), value->name,
                w->trace->types.at[value->type].name);
    add_microseconds(w, ",\"ts\":", state->span.from - w->origin);
    add_microseconds(w, ",\"dur\":", span_length(state->span));
    buffer_add_text(w->out, ",\"args\":{");
    add_fields(w, state->opening);
    add_fields(w, state->closing);
    buffer_add_text(w->out, "}}");
    write_flow_ends(w, state->ref);
}

static void write_step(void *context, const struct variable *variable, const struct step *step,
                       struct span span)
{
    struct writer *w = context;
    const char *type = w->trace->types.at[variable->type].name;
    buffer_clear(&w->name);
    buffer_printf(&w->name, "%s: %s", w->trace->containers.at[variable->container].label, type);
    begin_event(w, "\"C\"", 0, buffer_text(&w->name), type);
    add_microseconds(w, ",\"ts\":", span.from - w->origin);
    buffer_printf(w->out, ",\"args\":{\"value\":%s}}",
                  isfinite(step->value) ? decimal_format_real(step->value).text : "null");
}

static void write_event(void *context, const struct container *container, const struct event *event)
{
    struct writer *w = context;
    begin_event(w, "\"i\",\"s\":\"t\"",
                thread_for(w, (uint32_t)(container - w->trace->containers.at), NO_ID),
                w->trace->values.at[event->value].name,
                trace_value_type_name(w->trace, event->value));
    add_microseconds(w, ",\"ts\":", event->at - w->origin);
    buffer_add_text(w->out, ",\"args\":{");
    add_fields(w, event->fields);
    buffer_add_text(w->out, "}}");
}

static void write_unbound_ends(void *context, const struct link *link)
{
    struct writer *w = context;
    for (enum side side = SEND; side <= RECEIVE && link_is_drawn(w->trace, link); side++)
        if (!has_slice(w, &link->half[side]))
            write_flow_end(w, (uint32_t)(link - w->trace->links.at), side);
}

static void plan_flows(struct writer *w)
{
    uint32_t flows = 0;
    for (uint32_t id = 0; id < w->trace->links.count; id++) {
        const struct link *link = &w->trace->links.at[id];
        if (!is_exported_arrow(w->selection, link))
            continue;
        w->flow_of[id] = ++flows;
        for (enum side side = SEND; side <= RECEIVE; side++)
            if (has_slice(w, &link->half[side]))
                ARRAY_PUSH(w->ends, (struct flow_end){link->half[side].state, id, side});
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

void trace_events_write(const struct selection *selection, struct output *output)
{
    struct span span = selection_clip(selection, selection->trace->span);
    struct writer w = {.selection = selection,
                       .trace = selection->trace,
                       .out = &output->text,
                       .flow_of = NEW(uint32_t, selection->trace->links.count),
                       .origin = span.from < 0 || span.from > LATEST_EXACT ? span.from : 0};
    buffer_printf(
        w.out,
        "{\"displayTimeUnit\":\"ns\",\"otherData\":{\"time_origin\":\"%s\",\"simulated_on\":",
        time_format_seconds(w.origin).text);
    json_add_string(w.out, w.trace->platform);
    buffer_add_text(w.out, "},\"traceEvents\":[\n{\"ph\":\"M\",\"pid\":1,\"tid\":0,\"name\":"
                           "\"process_name\",\"args\":{\"name\":\"trace\"}}");
    add_lanes(&w);
    plan_flows(&w);
    visit_records(&(struct record_visitor){&w, NULL, write_state, write_step, write_event,
                                           write_unbound_ends},
                  selection, output);
    buffer_add_text(w.out, "\n]}\n");
    pair_map_free(&w.thread_of);
    ARRAY_FREE(w.ends);
    free(w.flow_of);
    buffer_free(&w.name);
}
