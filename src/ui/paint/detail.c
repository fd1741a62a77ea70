#include "ui/paint/painters.h"

#include "ui/paint/wording.h"

enum { MOST_SHARES = 4 };

static void add_message(struct buffer *out, const struct frame *frame)
{
    const struct focus *focus = &frame->focus;
    struct link_end end = focus->messages.at[focus->current];
    struct link link = trace_link(frame->trace, end.link);
    struct link_label label = trace_link_label(frame->trace, &link);
    wording_add_peer(out, frame->trace, end);
    if (label.tag != NO_NUMBER)
        buffer_printf(out, ", tag %s", decimal_format(label.tag, 0, 0).text);
    if (label.bytes != NO_NUMBER)
        buffer_printf(out, ", %s", decimal_format_bytes(label.bytes).text);
    if (label.inferred)
        buffer_add_text(out, ", inferred");
    if (link.half[RECEIVE].at < link.half[SEND].at)
        buffer_add_text(out, ", backwards in time");
    if (focus->messages.count > 1)
        buffer_printf(out, " (%zu/%zu%s)", focus->current + 1, focus->messages.count,
                      focus->more_messages ? "+" : "");
}

static void add_event(struct buffer *out, const struct frame *frame)
{
    struct index_range events = focus_events(frame->view, &frame->focus);
    if (events.first == events.last)
        return;
    struct event event =
        container_event(trace_container(frame->trace, frame->focus.container), events.first);
    buffer_printf(out, "%s◆ %s", out->length > 0 ? "  " : "",
                  trace_value(frame->trace, event.value)->name);
    if (events.last - events.first > 1)
        buffer_printf(out, " (+%zu)", events.last - events.first - 1);
}

static void add_shares(struct buffer *out, const struct frame *frame)
{
    struct mix mix = row_mix(frame->scene, frame->focus.row, focus_cell(frame->view));
    scene_sort_mix(&mix);
    for (size_t i = 0; i < MIN(mix.shares.count, MOST_SHARES); i++)
        buffer_printf(out, "%s%s %s", i > 0 ? ", " : "  ",
                      trace_value(frame->trace, mix.shares.at[i].value)->name,
                      decimal_format_percent(mix.shares.at[i].time / mix.total).text);
}

static void add_variable(struct buffer *out, const struct frame *frame)
{
    const struct variable *variable = trace_variable(frame->trace, frame->focus.row->item);
    size_t step;
    buffer_printf(out, "  %s", trace_type(frame->trace, variable->type)->name);
    if (trace_step_at(frame->trace, variable, frame->view->position.cursor.at, &step))
        buffer_printf(out, " = %g", variable_step(variable, step).value);
    buffer_printf(out, "  (%g to %g over the run)", variable->lowest, variable->highest);
}

static void describe_instant(struct buffer *out, const struct frame *frame)
{
    const struct row *row = frame->focus.row;
    time_ns at = frame->view->position.cursor.at;
    struct span life = trace_container(frame->trace, frame->focus.container)->life;
    enum time_unit unit = time_unit_for(at);
    buffer_printf(out, "at %s %s", time_format_in(at, unit, frame->viewport.cell / 2).text,
                  time_unit_name(unit));
    if (row->kind == ROW_VARIABLE)
        add_variable(out, frame);
    else if (row->kind == ROW_BIN || row->kind == ROW_FOLDED)
        add_shares(out, frame);
    else if (at < life.from || at > life.to)
        buffer_add_text(out, at < life.from ? "  not started yet" : "  ended");
    else if (focus_levels(frame->view).count > 0)
        buffer_printf(out, "  %s", wording_gap(frame->scene));
}

static const char *lane_name(struct frame *frame)
{
    const struct row *row = frame->focus.row;
    if (!focus_is_on_group(&frame->focus))
        return frame->focus.container == ROOT
                   ? ROOT_LABEL
                   : trace_container(frame->trace, frame->focus.container)->label;
    bool of_ranks = trace_container(frame->trace, row->container)->rank != NO_RANK;
    frame_text(frame, "%s", row->kind == ROW_BIN && of_ranks ? "ranks " : "");
    row_add_label(&frame->text, frame->trace, row);
    return buffer_text(&frame->text);
}

static void write_part(struct frame *frame, struct box *line, const char *text, int widest,
                       struct pen pen)
{
    struct box room = {line->x, line->y, MIN(widest, line->width), 1};
    grid_write_short(frame->grid, &room, text, pen);
    line->width -= room.x + 2 - line->x;
    line->x = room.x + 2;
}

/* Where room is short, the state's length stays and its start and end go. */
static void describe_state(struct buffer *out, const struct frame *frame, struct span span,
                           int room)
{
    wording_add_span(out, span);
    if (grid_text_width(frame->grid, buffer_text(out)) > room && span.to > span.from) {
        buffer_clear(out);
        buffer_add_text(out, time_format(span.to - span.from).text);
    }
}

/* Where there is room for only one, a message that the user picked goes before the wait. Returns
 * whether the wait was added. */
static bool add_wait(struct buffer *extra, struct frame *frame, int width)
{
    enum { ROOM_FOR_STATE = 36 };
    struct buffer wait = {0};
    wait_describe(&wait, frame->scene->waits, frame->wait);
    bool both_fit = grid_text_width(frame->grid, frame_text(frame, "%s  %s", buffer_text(extra),
                                                            wait.at)) <= width - ROOM_FOR_STATE;
    bool matters = span_length(frame->wait->span) >=
                   span_length(trace_state_span(frame->trace, frame->wait->call)) / 10;
    if (extra->length == 0 || (!both_fit && matters && frame->view->position.cursor.link == NO_ID))
        buffer_clear(extra);
    bool shown = extra->length == 0 || both_fit;
    if (shown)
        buffer_printf(extra, "%s%s", extra->length > 0 ? "  " : "", wait.at);
    buffer_free(&wait);
    return shown;
}

void paint_detail_line(struct frame *frame)
{
    struct box line = frame_line(frame, frame->layout->detail);
    struct buffer when = {0};
    struct buffer extra = {0};
    if (frame->focus.messages.count > 0)
        add_message(&extra, frame);
    bool tells_wait = frame->wait && add_wait(&extra, frame, line.width);
    int message_width = grid_text_width(frame->grid, buffer_text(&extra));
    add_event(&extra, frame);
    write_part(frame, &line, lane_name(frame), line.width / 3, frame->theme->accent);
    if (state_exists(frame->focus.state)) {
        struct state state = trace_state(frame->trace, frame->focus.state);
        write_part(frame, &line, trace_value(frame->trace, state.value)->name, line.width / 2,
                   frame->theme->title);
        describe_state(&when, frame, state.span, line.width - message_width - 2);
    } else {
        describe_instant(&when, frame);
    }
    if (!tells_wait ||
        grid_text_width(frame->grid, buffer_text(&when)) + 2 + message_width <= line.width)
        write_part(frame, &line, buffer_text(&when), line.width, PLAIN_PEN);
    write_part(frame, &line, buffer_text(&extra), line.width, PLAIN_PEN);
    buffer_free(&when);
    buffer_free(&extra);
}
