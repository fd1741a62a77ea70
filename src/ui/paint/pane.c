#include "ui/paint/painters.h"

#include "ui/paint/sheet.h"
#include "ui/paint/wording.h"

enum { MOST_LISTED = 50 };

/* Leaves out the size if it is `size`, which has a line already. */
static void add_fields_except(struct sheet *sheet, const struct trace *trace, uint32_t set,
                              const char *size)
{
    for (struct field f = fields_first(&trace->fields, set); f.value; fields_next(&f))
        if (!size || strcmp(f.value, size) != 0 || !f.column->is_message_size)
            sheet_add(sheet, f.column->name, "%s", f.value);
}

static void add_fields(struct sheet *sheet, const struct trace *trace, uint32_t set)
{
    add_fields_except(sheet, trace, set, NULL);
}

static void add_state(struct sheet *sheet, const struct trace *trace, struct state_ref ref)
{
    struct state state = trace_state(trace, ref);
    sheet_add_heading(sheet, "%s (%s)", trace_value(trace, state.value)->name,
                      trace_value_type_name(trace, state.value));
    sheet_add(sheet, "start", "%s", time_format_exact(state.span.from).text);
    sheet_add(sheet, "end", "%s%s", time_format_exact(state.span.to).text,
              state.unfinished ? " (never closed)" : "");
    sheet_add(sheet, "duration", "%s", time_format_exact(state.span.to - state.span.from).text);
    add_fields(sheet, trace, state.opening);
    add_fields(sheet, trace, state.closing);
    for (int i = 0; i < MOST_LISTED && state_exists(ref = trace_state_parent(trace, ref)); i++)
        sheet_add(sheet, "inside", "%s", trace_value(trace, trace_state_value(trace, ref))->name);
}

static void add_wait(struct sheet *sheet, struct frame *frame)
{
    static const char *const titles[WAIT_KINDS] = {"Late sender", "Late receiver",
                                                   "Wait at a collective"};
    const struct wait *wait = frame->wait;
    sheet_add_heading(sheet, "%s (w follows it)", titles[wait->kind]);
    buffer_clear(&frame->text);
    wait_describe(&frame->text, frame->scene->waits, wait);
    sheet_add(sheet, "why", "%s", buffer_text(&frame->text));
    sheet_add(sheet, "until", "%s", time_format_exact(wait->span.to).text);
    if (wait->culprit != NO_ID && wait->owed >= 0.25F)
        sheet_add(sheet, "at fault", "%s, for %s of it",
                  trace_container(frame->trace, wait->culprit)->label,
                  decimal_format_percent(wait->owed).text);
}

static void add_half(struct sheet *sheet, const struct trace *trace, const struct link *link,
                     enum side side)
{
    const struct link_half *half = &link->half[side];
    const char *label = side == SEND ? "sent" : "received";
    if (!link_has(link, side))
        sheet_add(sheet, label, "not in the trace");
    else if (state_exists(half->state))
        sheet_add(sheet, label, "%s in %s", time_format_exact(half->at).text,
                  trace_value(trace, trace_state_value(trace, half->state))->short_name);
    else
        sheet_add(sheet, label, "%s", time_format_exact(half->at).text);
}

static void add_message(struct sheet *sheet, struct frame *frame)
{
    const struct trace *trace = frame->trace;
    const struct focus *focus = &frame->focus;
    struct link_end end = focus->messages.at[focus->current];
    struct link link = trace_link(trace, end.link);
    struct link_label label = trace_link_label(trace, &link);
    frame_text(frame, "%s ", label.role == LINK_MESSAGE ? "Message" : "Migration");
    wording_add_peer(&frame->text, trace, end);
    if (focus->messages.count > 1)
        buffer_printf(&frame->text, " (%zu/%zu, M: next)", focus->current + 1,
                      focus->messages.count);
    sheet_add_heading(sheet, "%s", buffer_text(&frame->text));
    add_half(sheet, trace, &link, SEND);
    add_half(sheet, trace, &link, RECEIVE);
    if (label.tag != NO_NUMBER)
        sheet_add(sheet, "tag", "%s", decimal_format(label.tag, 0, 0).text);
    if (label.bytes >= 0)
        sheet_add(sheet, "size", "%s", decimal_format_amount((uint64_t)label.bytes, "byte").text);
    sheet_add(sheet, "link", "%s %s%s", trace_value(trace, label.value)->name, link.key,
              label.inferred ? " (inferred)" : "");
    for (enum side side = SEND; side <= RECEIVE; side++)
        if (link_has(&link, side))
            add_fields_except(sheet, trace, trace_label(trace, link.half[side].label)->fields,
                              decimal_format(label.bytes, 0, 0).text);
}

/* What the container's other state types say at the same moment. */
static void add_other_states(struct sheet *sheet, const struct frame *frame)
{
    const struct trace *trace = frame->trace;
    struct state_ref own = frame->focus.state;
    ARRAY_EACH (id, trace_container(trace, frame->focus.container)->tracks) {
        const struct track *track = trace_track(trace, *id);
        struct state_ref state = seek_state_at(
            frame->scene->selection, (struct level_set){track->levels.at, track->levels.count},
            frame->view->position.cursor.at);
        if (state_exists(state) &&
            !(state_exists(own) && trace_level(trace, own.level)->track == *id))
            add_state(sheet, trace, state);
    }
}

static void add_events(struct sheet *sheet, const struct frame *frame)
{
    const struct trace *trace = frame->trace;
    struct index_range range = focus_events(frame->view, &frame->focus);
    for (size_t i = range.first; i < MIN(range.last, range.first + MOST_LISTED); i++) {
        struct event event = container_event(trace_container(trace, frame->focus.container), i);
        sheet_add_heading(sheet, "Event at %s", time_format_exact(event.at).text);
        sheet_add(sheet, trace_value_type_name(trace, event.value), "%s",
                  trace_value(trace, event.value)->name);
        add_fields(sheet, trace, event.fields);
    }
    if (range.last - range.first > MOST_LISTED)
        sheet_add_heading(sheet, "%s in all; zoom in for the rest",
                          decimal_format_amount(range.last - range.first, "event").text);
}

static void add_container(struct sheet *sheet, const struct frame *frame)
{
    const struct trace *trace = frame->trace;
    const struct container *container = trace_container(trace, frame->focus.container);
    time_ns at = frame->view->position.cursor.at;
    sheet_add_heading(sheet, "%s (%s)", container->label, trace_type(trace, container->type)->name);
    if (container->parent != NO_ID && container->parent != ROOT)
        sheet_add(sheet, "in", "%s", trace_container(trace, container->parent)->label);
    sheet_add(sheet, "cursor", "%s", time_format_exact(at).text);
    add_fields(sheet, trace, container->fields);
    ARRAY_EACH (id, container->variables) {
        const struct variable *variable = trace_variable(trace, *id);
        size_t index;
        if (trace_step_at(trace, variable, at, &index)) {
            struct step step = variable_step(variable, index);
            sheet_add(sheet, trace_type(trace, variable->type)->name, "%s",
                      decimal_format_real(step.value).text);
            add_fields(sheet, trace, step.fields);
        }
    }
}

static void add_group(struct sheet *sheet, struct frame *frame)
{
    struct span cell = focus_cell(frame->view);
    buffer_clear(&frame->text);
    row_add_label(&frame->text, frame->trace, frame->focus.row);
    sheet_add_heading(sheet, "All of %s, in this column", buffer_text(&frame->text));
    sheet_add(sheet, "from", "%s", time_format_exact(cell.from).text);
    sheet_add(sheet, "to", "%s", time_format_exact(cell.to).text);
    struct mix mix = row_mix(frame->scene, frame->focus.row, cell);
    scene_sort_mix(&mix);
    for (size_t i = 0; i < MIN(mix.shares.count, MOST_LISTED); i++)
        sheet_add(sheet, decimal_format_percent(mix.shares.at[i].time / mix.total).text, "%s",
                  trace_value(frame->trace, mix.shares.at[i].value)->name);
}

static void add_range(struct sheet *sheet, struct span range)
{
    sheet_add_heading(sheet, "Marked range");
    sheet_add(sheet, "from", "%s", time_format_exact(range.from).text);
    sheet_add(sheet, "to", "%s", time_format_exact(range.to).text);
}

static void gather(struct sheet *sheet, struct frame *frame)
{
    const struct focus *focus = &frame->focus;
    struct span range;
    if (view_range(frame->view, &range))
        add_range(sheet, range);
    if (focus_is_on_group(focus)) {
        add_group(sheet, frame);
        return;
    }
    if (state_exists(focus->state))
        add_state(sheet, frame->trace, focus->state);
    if (focus->messages.count > 0)
        add_message(sheet, frame);
    if (frame->wait)
        add_wait(sheet, frame);
    add_other_states(sheet, frame);
    add_events(sheet, frame);
    add_container(sheet, frame);
}

static int widest_label(const struct frame *frame, const struct sheet *sheet)
{
    int widest = 0;
    ARRAY_EACH (entry, sheet->entries)
        widest = MAX(widest, entry->label ? grid_text_width(frame->grid, entry->label) : 0);
    return widest;
}

void paint_pane(struct frame *frame)
{
    struct box pane = frame->layout->pane;
    if (pane.height < 2)
        return;
    struct sheet sheet = {.column_width = 38, .label_pen = frame->theme->quiet};
    gather(&sheet, frame);
    sheet.label_width = MIN(widest_label(frame, &sheet), 18) + 1;
    int pages =
        sheet_paint(frame, &sheet, (struct box){1, pane.y + 1, pane.width - 2, pane.height - 1});
    sheet_free(&sheet);

    struct box title = frame_line(frame, pane.y);
    frame_rule(frame, pane.y, "Details");
    if (pages > 1)
        grid_write_right(frame->grid, &title,
                         frame_text(frame, " page %d of %d: J K ", frame->view->page + 1, pages),
                         frame->theme->quiet);
}
