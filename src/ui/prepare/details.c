#include "ui/prepare/details.h"

#include "model/query/site.h"
#include "ui/prepare/wording.h"

/* Nobody pages through more events, shares or enclosing states than this. */
enum { MOST_LISTED = 50 };

/* A label leaves at least half of its column to the value. */
enum { WIDEST_LABEL = HALF_SCREEN_COLUMN / 2 - 1 };

/* A rank that explains less of a wait than this is not named as being at fault. */
static const float least_fault = 0.25F;

/* Leaves out the size if it is `size`, which has a line already. */
static void add_fields_except(struct key_value_list *list, const struct trace *trace, uint32_t set,
                              const char *size)
{
    for (struct field f = fields_first(&trace->fields, set); f.value; fields_next(&f))
        if (!size || strcmp(f.value, size) != 0 || !f.column->is_message_size)
            key_value_list_add(list, f.column->name, "%s", f.value);
}

static void add_fields(struct key_value_list *list, const struct trace *trace, uint32_t set)
{
    add_fields_except(list, trace, set, NULL);
}

static void add_communicator(struct key_value_list *list, const struct trace *trace, uint32_t id)
{
    if (id != NO_ID)
        key_value_list_add(
            list, "comm", "%s (%s)", trace_communicator_name(trace, id),
            decimal_format_amount(trace_communicator(trace, id).member_count, "rank").text);
}

/* A state with user fields has its site and root among those. */
static void add_facts(struct key_value_list *list, const struct trace *trace,
                      const struct state *state)
{
    struct call_details details = trace_call_details(trace, state->ref);
    struct site site = site_of(trace, state->ref);
    bool is_function = trace_value(trace, state->value)->role == VALUE_FUNCTION;
    struct buffer text = {0};
    site.function = NULL; /* it is in the heading, or among the enclosing states */
    site_add_text(&text, site, SITE_WHOLE_PATH);
    if (text.length > 0 && state->opening == NO_ID)
        key_value_list_add(list, is_function ? "source" : "site", "%s", buffer_text(&text));
    buffer_free(&text);
    add_communicator(list, trace, details.communicator);
    if (details.root != NO_RANK && state->opening == NO_ID)
        key_value_list_add(list, "root", "rank %d", details.root);
}

static void add_state(struct key_value_list *list, const struct trace *trace, struct state_ref ref)
{
    struct state state = trace_state(trace, ref);
    key_value_list_add_heading(list, "%s (%s)", trace_value(trace, state.value)->name,
                               trace_value_type_name(trace, state.value));
    key_value_list_add(list, "start", "%s", time_format_exact(state.span.from).text);
    key_value_list_add(list, "end", "%s%s", time_format_exact(state.span.to).text,
                       state.unfinished ? " (never closed)" : "");
    key_value_list_add(list, "duration", "%s",
                       time_format_exact(state.span.to - state.span.from).text);
    add_facts(list, trace, &state);
    add_fields(list, trace, state.opening);
    add_fields(list, trace, state.closing);
    for (int i = 0; i < MOST_LISTED && state_exists(ref = trace_state_parent(trace, ref)); i++)
        key_value_list_add(list, "inside", "%s",
                           trace_value(trace, trace_state_value(trace, ref))->name);
}

static void add_wait(struct key_value_list *list, const struct pane *pane,
                     const struct time_line_frame *frame)
{
    static const char *const titles[] = {[WAIT_LATE_SENDER] = "Late sender",
                                         [WAIT_LATE_RECEIVER] = "Late receiver",
                                         [WAIT_COLLECTIVE] = "Wait at a collective",
                                         [WAIT_THREAD] = "Wait for a thread"};
    const struct wait *wait = frame->wait;
    key_value_list_add_heading(list, "%s (w follows it)", titles[wait->kind]);
    struct buffer text = {0};
    wait_describe(&text, pane->document->run->analysis.waits, wait);
    key_value_list_add(list, "why", "%s", buffer_text(&text));
    buffer_free(&text);
    key_value_list_add(list, "until", "%s", time_format_exact(wait->span.to).text);
    if (wait->culprit != NO_ID && wait->blamed >= least_fault)
        key_value_list_add(list, "at fault", "%s, for %s of it",
                           trace_container(pane->trace, wait->culprit)->label,
                           decimal_format_percent(wait->blamed).text);
}

static void add_half(struct key_value_list *list, const struct trace *trace,
                     const struct link *link, enum side side)
{
    const struct link_half *half = &link->half[side];
    const char *label = side == SEND ? "sent" : "received";
    if (!link_has(link, side))
        key_value_list_add(list, label, "not in the trace");
    else if (state_exists(half->state))
        key_value_list_add(list, label, "%s in %s", time_format_exact(half->at).text,
                           trace_value(trace, trace_state_value(trace, half->state))->short_name);
    else
        key_value_list_add(list, label, "%s", time_format_exact(half->at).text);
}

static void add_message(struct key_value_list *list, const struct pane *pane,
                        const struct time_line_frame *frame)
{
    const struct trace *trace = pane->trace;
    const struct focus *focus = &frame->focus;
    struct link_end end = focus->messages.at[focus->current];
    struct link link = trace_link(trace, end.link);
    struct link_label label = trace_link_label(trace, &link);
    struct buffer text = {0};
    buffer_printf(&text, "%s ",
                  label.role == LINK_MESSAGE           ? "Message"
                  : link_role_is_one_sided(label.role) ? "Transfer"
                                                       : "Migration");
    wording_add_peer(&text, trace, end);
    if (focus->messages.count > 1)
        buffer_printf(&text, " (%zu/%zu, M: next)", focus->current + 1, focus->messages.count);
    key_value_list_add_heading(list, "%s", buffer_text(&text));
    buffer_free(&text);
    add_half(list, trace, &link, SEND);
    add_half(list, trace, &link, RECEIVE);
    if (label.tag != NO_NUMBER)
        key_value_list_add(list, "tag", "%s", decimal_format(label.tag, 0, 0).text);
    if (label.bytes >= 0)
        key_value_list_add(list, "size", "%s",
                           decimal_format_amount((uint64_t)label.bytes, "byte").text);
    if (!state_exists(focus->state) ||
        trace_call_details(trace, focus->state).communicator != label.communicator)
        add_communicator(list, trace, label.communicator);
    key_value_list_add(list, "link", "%s%s%s%s", trace_value(trace, label.value)->name,
                       link.key != NO_ID ? " " : "", trace_link_key(trace, &link),
                       label.inferred ? " (inferred)" : "");
    for (enum side side = SEND; side <= RECEIVE; side++)
        if (link_has(&link, side))
            add_fields_except(list, trace, trace_label(trace, link.half[side].label)->fields,
                              decimal_format(label.bytes, 0, 0).text);
}

/* What the container's other state types say at the same moment. */
static void add_other_states(struct key_value_list *list, const struct pane *pane,
                             const struct time_line_frame *frame)
{
    const struct trace *trace = pane->trace;
    struct state_ref own = frame->focus.state;
    ARRAY_EACH (id, trace_container(trace, frame->focus.container)->tracks) {
        const struct track *track = trace_track(trace, *id);
        struct state_ref state = seek_state_at(
            pane->filtered.selection, (struct level_set){track->levels.at, track->levels.count},
            pane->position.cursor.at);
        if (state_exists(state) &&
            !(state_exists(own) && trace_level(trace, own.level)->track == *id))
            add_state(list, trace, state);
    }
}

static void add_events(struct key_value_list *list, const struct pane *pane,
                       const struct time_line_frame *frame)
{
    const struct trace *trace = pane->trace;
    struct index_range range = focus_events(pane, &frame->focus);
    for (size_t i = range.first; i < MIN(range.last, range.first + MOST_LISTED); i++) {
        struct event event = container_event(trace_container(trace, frame->focus.container), i);
        key_value_list_add_heading(list, "Event at %s", time_format_exact(event.at).text);
        key_value_list_add(list, trace_value_type_name(trace, event.value), "%s",
                           trace_value(trace, event.value)->name);
        add_fields(list, trace, event.fields);
    }
    if (range.last - range.first > MOST_LISTED)
        key_value_list_add_heading(list, "%s in all; zoom in for the rest",
                                   decimal_format_amount(range.last - range.first, "event").text);
}

static void add_container(struct key_value_list *list, const struct pane *pane,
                          const struct time_line_frame *frame)
{
    const struct trace *trace = pane->trace;
    const struct container *container = trace_container(trace, frame->focus.container);
    time_ns at = pane->position.cursor.at;
    key_value_list_add_heading(list, "%s (%s)", container->label,
                               trace_type(trace, container->type)->name);
    if (container->parent != NO_ID && container->parent != ROOT)
        key_value_list_add(list, "in", "%s", trace_container(trace, container->parent)->label);
    key_value_list_add(list, "cursor", "%s", time_format_exact(at).text);
    add_fields(list, trace, container->fields);
    ARRAY_EACH (id, container->variables) {
        const struct variable *variable = trace_variable(trace, *id);
        size_t index;
        if (trace_step_at(trace, variable, at, &index)) {
            struct step step = variable_step(variable, index);
            key_value_list_add(list, trace_type(trace, variable->type)->name, "%s",
                               decimal_format_real(step.value).text);
            add_fields(list, trace, step.fields);
        }
    }
}

static void add_group(struct key_value_list *list, const struct pane *pane,
                      const struct time_line_frame *frame)
{
    struct span cell = focus_cell(pane);
    struct buffer text = {0};
    row_add_label(&text, pane->trace, frame->focus.row);
    key_value_list_add_heading(list, "All of %s, in this column", buffer_text(&text));
    buffer_free(&text);
    key_value_list_add(list, "from", "%s", time_format_exact(cell.from).text);
    key_value_list_add(list, "to", "%s", time_format_exact(cell.to).text);
    struct mix mix = frame->cursor_mix;
    for (size_t i = 0; i < MIN(mix.shares.count, MOST_LISTED); i++)
        key_value_list_add(list, decimal_format_percent(mix.shares.at[i].time / mix.total).text,
                           "%s", trace_value(pane->trace, mix.shares.at[i].value)->name);
}

static void add_range(struct key_value_list *list, struct span range)
{
    key_value_list_add_heading(list, "Marked range");
    key_value_list_add(list, "from", "%s", time_format_exact(range.from).text);
    key_value_list_add(list, "to", "%s", time_format_exact(range.to).text);
}

static void gather(struct key_value_list *list, const struct pane *pane,
                   const struct time_line_frame *frame)
{
    const struct focus *focus = &frame->focus;
    struct span range;
    if (pane_range(pane, &range))
        add_range(list, range);
    if (focus_is_on_group(focus)) {
        add_group(list, pane, frame);
        return;
    }
    if (state_exists(focus->state))
        add_state(list, pane->trace, focus->state);
    if (focus->messages.count > 0)
        add_message(list, pane, frame);
    if (frame->wait)
        add_wait(list, pane, frame);
    add_other_states(list, pane, frame);
    add_events(list, pane, frame);
    add_container(list, pane, frame);
}

static int widest_label(const struct key_value_list *list, const struct grid *ruler)
{
    int widest = 0;
    ARRAY_EACH (entry, list->entries)
        widest = MAX(widest, entry->label ? grid_text_width(ruler, entry->label) : 0);
    return widest;
}

struct key_value_list details_make(const struct pane *pane, const struct time_line_frame *frame)
{
    struct grid ruler = theme_ruler(pane->theme);
    struct box box = pane->layout.details;
    struct key_value_list list = {.column_width = HALF_SCREEN_COLUMN,
                                  .label_pen = pane->theme->quiet,
                                  .heading_pen = pane->theme->title};
    gather(&list, pane, frame);
    list.label_width = MIN(widest_label(&list, &ruler), WIDEST_LABEL) + 1;
    key_value_list_lay_out(&list, &ruler,
                           (struct box){1, box.y + 1, box.width - 2, box.height - 1});
    return list;
}
