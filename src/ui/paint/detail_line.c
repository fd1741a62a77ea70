#include "ui/paint/painters.h"

#include "model/query/site.h"
#include "ui/prepare/wording.h"

/* More shares than this would not fit on a line of 80 columns. */
enum { MOST_SHARES = 4 };

/* What the name of a lane, that of a state and its length take of the line. */
enum { ROOM_FOR_STATE = 36, ROOM_FOR_LENGTH = 10 };

/* A wait of less than a tenth of its call is not worth the place of the call's message. */
enum { PARTS_OF_CALL = 10 };

static void add_message(struct buffer *out, const struct surface *surface,
                        const struct time_line_frame *frame)
{
    const struct focus *focus = &frame->focus;
    struct link_end end = focus->messages.at[focus->current];
    struct link link = trace_link(surface->trace, end.link);
    struct link_label label = trace_link_label(surface->trace, &link);
    wording_add_peer(out, surface->trace, end);
    if (link_role_is_one_sided(label.role))
        buffer_printf(out, ", %s", trace_value(surface->trace, label.value)->name);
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

static void add_event(struct buffer *out, const struct surface *surface,
                      const struct time_line_frame *frame)
{
    struct index_range events = focus_events(surface->pane, &frame->focus);
    if (events.first == events.last)
        return;
    struct event event =
        container_event(trace_container(surface->trace, frame->focus.container), events.first);
    buffer_printf(out, "%s◆ %s", out->length > 0 ? "  " : "",
                  trace_value(surface->trace, event.value)->name);
    if (events.last - events.first > 1)
        buffer_printf(out, " (+%zu)", events.last - events.first - 1);
}

static void add_shares(struct buffer *out, const struct surface *surface,
                       const struct time_line_frame *frame)
{
    struct mix mix = frame->cursor_mix;
    for (size_t i = 0; i < MIN(mix.shares.count, MOST_SHARES); i++)
        buffer_printf(out, "%s%s %s", i > 0 ? ", " : "  ",
                      trace_value(surface->trace, mix.shares.at[i].value)->name,
                      decimal_format_percent(mix.shares.at[i].time / mix.total).text);
}

static void add_variable(struct buffer *out, const struct surface *surface,
                         const struct time_line_frame *frame)
{
    const struct variable *variable = trace_variable(surface->trace, frame->focus.row->item);
    size_t step;
    buffer_printf(out, "  %s", trace_type(surface->trace, variable->type)->name);
    if (trace_step_at(surface->trace, variable, surface->pane->position.cursor.at, &step))
        buffer_printf(out, " = %g", variable_step(variable, step).value);
    buffer_printf(out, "  (%g to %g over the run)", variable->lowest, variable->highest);
}

static void describe_instant(struct buffer *out, const struct surface *surface,
                             const struct time_line_frame *frame)
{
    const struct row *row = frame->focus.row;
    time_ns at = surface->pane->position.cursor.at;
    struct span life = trace_container(surface->trace, frame->focus.container)->life;
    enum time_unit unit = time_unit_for(at);
    buffer_printf(out, "at %s %s", time_format_in(at, unit, surface->viewport.cell / 2).text,
                  time_unit_name(unit));
    if (row->kind == ROW_VARIABLE)
        add_variable(out, surface, frame);
    else if (row_is_group(row))
        add_shares(out, surface, frame);
    else if (at < life.from || at > life.to)
        buffer_add_text(out, at < life.from ? "  not started yet" : "  ended");
    else if (focus_levels(surface->pane).count > 0)
        buffer_printf(out, "  %s", wording_gap(surface->filtered));
}

static const char *lane_name(struct surface *surface, const struct time_line_frame *frame)
{
    const struct row *row = frame->focus.row;
    if (!focus_is_on_group(&frame->focus))
        return frame->focus.container == ROOT
                   ? ROOT_LABEL
                   : trace_lane_label(surface->trace, frame->focus.container);
    bool of_ranks = trace_container(surface->trace, row->container)->rank != NO_RANK;
    surface_text(surface, "%s", row->kind == ROW_BIN && of_ranks ? "ranks " : "");
    row_add_label(&surface->text, surface->trace, row);
    return buffer_text(&surface->text);
}

static void write_part(struct surface *surface, struct box *line, const char *text, int widest,
                       struct pen pen)
{
    struct box room = {line->x, line->y, MIN(widest, line->width), 1};
    grid_write_short(surface->grid, &room, text, pen);
    line->width -= room.x + 2 - line->x;
    line->x = room.x + 2;
}

/* Where room is short, the state's length stays and its start and end go. */
static void describe_state(struct buffer *out, const struct surface *surface, struct span span,
                           int room)
{
    wording_add_span(out, span);
    if (grid_text_width(surface->grid, buffer_text(out)) > room && span.to > span.from) {
        buffer_clear(out);
        buffer_add_text(out, time_format(span.to - span.from).text);
    }
}

/* Where there is room for only one, a message that the user picked goes before the wait. Returns
 * whether the wait was added. */
static bool add_wait(struct buffer *extra, struct surface *surface,
                     const struct time_line_frame *frame, int width)
{
    struct buffer wait = {0};
    wait_describe(&wait, surface->document->run->analysis.waits, frame->wait);
    bool both_fit = grid_text_width(surface->grid,
                                    surface_text(surface, "%s  %s", buffer_text(extra), wait.at)) <=
                    width - ROOM_FOR_STATE;
    bool matters = span_length(frame->wait->span) >=
                   span_length(trace_state_span(surface->trace, frame->wait->call)) / PARTS_OF_CALL;
    if (extra->length == 0 ||
        (!both_fit && matters && surface->pane->position.cursor.link == NO_ID))
        buffer_clear(extra);
    bool shown = extra->length == 0 || both_fit;
    if (shown)
        buffer_printf(extra, "%s%s", extra->length > 0 ? "  " : "", wait.at);
    buffer_free(&wait);
    return shown;
}

/* "in solve (cg.c) on MPI_COMM_WORLD", or as much of that as there is room for. */
static void describe_place(struct buffer *out, const struct surface *surface,
                           const struct focus *focus, int room)
{
    const struct trace *trace = surface->trace;
    uint32_t communicator =
        focus->messages.count > 0
            ? trace_label(
                  trace,
                  trace_link(trace, focus->messages.at[focus->current].link).half[SEND].label)
                  ->communicator
            : trace_call_details(trace, focus->state).communicator;
    struct site whole = site_of(trace, focus->state);
    if (trace_value(trace, trace_state_value(trace, focus->state))->role == VALUE_FUNCTION)
        whole.function = NULL;
    struct site brief = whole.line > 0 ? (struct site){.file = whole.file, .line = whole.line}
                                       : (struct site){.function = whole.function};
    const struct {
        struct site site;
        uint32_t communicator;
    } choices[] = {
        {whole, communicator}, {brief, communicator}, {brief, NO_ID}, {{0}, communicator}};
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        if (site_is_known(choices[i].site))
            buffer_add_text(out, choices[i].site.function ? "in " : "at ");
        site_add_text(out, choices[i].site, SITE_BRIEF);
        if (choices[i].communicator != NO_ID)
            buffer_printf(out, "%son %s", out->length > 0 ? " " : "",
                          trace_communicator_name(trace, communicator));
        if (out->length > 0 &&
            grid_text_width_up_to(surface->grid, buffer_text(out), room + 1) <= room)
            return;
        buffer_clear(out);
    }
}

/* As in "↔ ranks 1,4", which also explains the marks in the margin. */
static void write_partners(struct surface *surface, struct box line, const struct arrows *arrows)
{
    id_list ranks = {0};
    ARRAY_EACH (partner, arrows->partners)
        if (trace_container(surface->trace, *partner)->rank != NO_RANK)
            ARRAY_PUSH(ranks, (uint32_t)trace_container(surface->trace, *partner)->rank);
    ARRAY_SORT(ranks, compare_ids);
    surface_text(surface, "%lc partner%s ", surface->theme->glyphs->partner,
                 ranks.count > 1 ? "s" : "");
    add_number_list(&surface->text, &ranks);
    if (ranks.count > 0 && arrows->hidden > 0)
        grid_write_right(surface->grid, &line, buffer_text(&surface->text), surface->theme->accent);
    ARRAY_FREE(ranks);
}

void paint_detail_line(struct surface *surface, const struct time_line_frame *frame)
{
    struct box line = surface_line(surface, surface->layout->detail);
    struct buffer when = {0};
    struct buffer extra = {0};
    struct buffer place = {0};
    if (frame->focus.messages.count > 0)
        add_message(&extra, surface, frame);
    bool tells_wait = frame->wait && add_wait(&extra, surface, frame, line.width);
    int message_width = grid_text_width(surface->grid, buffer_text(&extra));
    add_event(&extra, surface, frame);
    write_part(surface, &line, lane_name(surface, frame), line.width / 3, surface->theme->accent);
    if (state_exists(frame->focus.state)) {
        struct state state = trace_state(surface->trace, frame->focus.state);
        write_part(surface, &line, trace_value(surface->trace, state.value)->name, line.width / 2,
                   surface->theme->title);
        int room = line.width -
                   (extra.length > 0 ? grid_text_width(surface->grid, buffer_text(&extra)) + 2 : 0);
        describe_place(&place, surface, &frame->focus, room - ROOM_FOR_LENGTH);
        describe_state(
            &when, surface, state.span,
            line.width - message_width - 2 -
                (place.length > 0 ? grid_text_width(surface->grid, buffer_text(&place)) + 2 : 0));
    } else {
        describe_instant(&when, surface, frame);
    }
    if (!tells_wait ||
        grid_text_width(surface->grid, buffer_text(&when)) + 2 + message_width <= line.width)
        write_part(surface, &line, buffer_text(&when), line.width, PLAIN_PEN);
    if (extra.length > 0)
        write_part(surface, &line, buffer_text(&extra), line.width, PLAIN_PEN);
    if (place.length > 0)
        write_part(surface, &line, buffer_text(&place), line.width, surface->theme->quiet);
    write_partners(surface, line, &frame->arrows);
    buffer_free(&place);
    buffer_free(&when);
    buffer_free(&extra);
}
