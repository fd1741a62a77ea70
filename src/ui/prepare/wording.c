#include "ui/prepare/wording.h"

/* The ends of a span are given to a thousandth of its length, which has four digits itself. */
enum { STEPS_IN_SPAN = 1000 };

const char *wording_gap(const struct filtered_trace *filtered)
{
    const struct selection *selection = filtered->selection;
    if (selection->wanted || selection->barred || selection->by_state)
        return "filtered out";
    return filtered->has_calls ? "outside MPI" : "no state";
}

void wording_add_span(struct buffer *out, struct span span)
{
    time_ns length = span.to - span.from;
    if (length == 0) {
        buffer_printf(out, "at %s (no length)", time_format_exact(span.from).text);
        return;
    }
    enum time_unit unit = time_unit_for(MAX(llabs(span.from), llabs(span.to)));
    buffer_printf(out, "%s → %s %s (%s)",
                  time_format_in(span.from, unit, length / STEPS_IN_SPAN).text,
                  time_format_in(span.to, unit, length / STEPS_IN_SPAN).text, time_unit_name(unit),
                  time_format(length).text);
}

void wording_add_peer(struct buffer *out, const struct trace *trace, struct link_end end)
{
    uint32_t peer = trace_link(trace, end.link).half[side_opposite(end.side)].container;
    if (peer == NO_ID)
        buffer_add_text(out,
                        end.side == SEND ? "to an unknown receiver" : "from an unknown sender");
    else
        buffer_printf(out, "%s %s", end.side == SEND ? "to" : "from",
                      trace_container(trace, peer)->label);
}
