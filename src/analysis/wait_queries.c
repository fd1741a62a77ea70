/* Looks waits up, and puts them into words. */
#include "analysis/waits.h"

#include "base/search.h"

const char *wait_kind_name(enum wait_kind kind)
{
    static const char *const names[] = {"late_sender", "late_receiver", "collective", "thread"};
    return names[kind];
}

const char *wait_kind_title(enum wait_kind kind)
{
    static const char *const titles[MPI_WAIT_KINDS] = {"late senders", "late receivers",
                                                       "collectives"};
    return titles[kind];
}

/* The last wait of a barrier or the like that begins by the instant. */
static const struct wait *thread_wait_in(const struct waits *waits, struct state_ref state,
                                         time_ns at)
{
    if (!state_exists(state))
        return NULL;
    const struct lane_waits *lane = &waits->lanes[trace_level_container(waits->trace, state.level)];
    size_t next =
        SEARCH_ARRAY(lane->waiting, MIN(at, trace_state_span(waits->trace, state).to - 1) + 1);
    return next > 0 && state_equals(lane->waits.at[next - 1].call, state)
               ? &lane->waits.at[next - 1]
               : NULL;
}

const struct wait *waits_in_call(const struct waits *waits, struct state_ref state, time_ns at)
{
    struct state_ref call = trace_call_around(waits->trace, state);
    if (!state_exists(call) && state_exists(state) &&
        trace_value(waits->trace, trace_state_value(waits->trace, state))->role ==
            VALUE_COMPUTING &&
        trace_level(waits->trace, state.level)->depth + 1 ==
            trace_track(waits->trace, trace_level(waits->trace, state.level)->track)->levels.count)
        call = state; /* it may be SimGrid's probing */
    if (!state_exists(call))
        return thread_wait_in(waits, state, at);
    const struct lane_waits *line = &waits->lanes[trace_level_container(waits->trace, call.level)];
    struct index_range range =
        interval_set_within(&line->waiting, trace_state_span(waits->trace, call));
    while (range.first + 1 < range.last && line->waiting.at[range.first].until <= at)
        range.first++;
    return range.first < range.last ? &line->waits.at[range.first] : NULL;
}

struct trace_location wait_location(const struct trace *trace, const struct wait *wait)
{
    return (struct trace_location){trace_level_container(trace, wait->call.level), wait->span,
                                   wait->call};
}

const struct wait *wait_upstream(const struct waits *waits, const struct wait *wait)
{
    return wait->upstream == NO_ID ? NULL : &waits->lanes[wait->peer].waits.at[wait->upstream];
}

/* The innermost state of the container's first type that holds the instant. */
static struct state_ref state_at(const struct trace *trace, uint32_t container, time_ns at)
{
    struct state_ref innermost = NO_STATE;
    if (trace_container(trace, container)->tracks.count == 0)
        return innermost;
    ARRAY_EACH (id, trace_track(trace, trace_container(trace, container)->tracks.at[0])->levels) {
        const struct level *level = trace_level(trace, *id);
        struct index_range range = level_touching(level, (struct span){at, at});
        if (range.first == range.last || level_span(level, range.last - 1).to == at)
            break;
        innermost = (struct state_ref){*id, (uint32_t)range.last - 1};
    }
    return innermost;
}

struct trace_location waits_longest_computing(const struct waits *waits, uint32_t container,
                                              struct span span)
{
    span = interval_set_longest(&waits->graph->timelines[container].computing, span);
    return (struct trace_location){container, span,
                                   state_at(waits->trace, container, span_middle(span))};
}

struct trace_location waits_longest_rank_computing(const struct waits *waits, uint32_t lane,
                                                   struct span span)
{
    struct trace_location longest = waits_longest_computing(waits, lane, span);
    for (uint32_t id = 0;
         waits->facts->thread_waits.count > 0 && id < trace_container_count(waits->trace); id++) {
        if (waits->facts->containers[id].rank_lane != lane ||
            graph_lane(waits->graph, id).first == graph_lane(waits->graph, id).last)
            continue;
        struct trace_location own = waits_longest_computing(waits, id, span);
        longest = span_length(own.span) > span_length(longest.span) ? own : longest;
    }
    return longest;
}

/* The peer's last work within MPI before it came. */
static struct trace_location last_work(const struct waits *waits, const struct wait *wait)
{
    const struct timeline *peer = &waits->graph->timelines[wait->peer];
    struct span span = wait->span;
    struct index_range gaps = interval_set_within(&peer->computing, span);
    if (gaps.first < gaps.last && peer->computing.at[gaps.last - 1].until >= span.to)
        span.to = MAX(span.from + 1, peer->computing.at[gaps.last - 1].at);
    struct state_ref call =
        trace_call_around(waits->trace, state_at(waits->trace, wait->peer, span.to - 1));
    return (struct trace_location){
        wait->peer,
        state_exists(call) ? span_clip(trace_state_span(waits->trace, call), span) : span, call};
}

struct trace_location wait_cause(const struct waits *waits, const struct wait *wait)
{
    if (wait->upstream != NO_ID)
        return wait_location(waits->trace, wait_upstream(waits, wait));
    if (wait->tracer > wait->blamed + wait->busy + wait->serial) {
        struct span span =
            interval_set_longest(&waits->graph->timelines[wait->peer].tracer, wait->span);
        if (span_length(span) > 0)
            return (struct trace_location){wait->peer, span,
                                           state_at(waits->trace, wait->peer, span_middle(span))};
    }
    time_ns computed =
        interval_set_time(&waits->graph->timelines[wait->peer].computing, wait->span);
    if (computed > 0 &&
        (2 * computed >= span_length(wait->span) || wait->blamed >= wait->busy + wait->serial))
        return waits_longest_computing(waits, wait->peer, wait->span);
    return last_work(waits, wait);
}

void wait_describe(struct buffer *out, const struct waits *waits, const struct wait *wait)
{
    const struct trace *trace = waits->trace;
    const struct wait *upstream = wait_upstream(waits, wait);
    struct trace_location cause = wait_cause(waits, wait);
    enum value_role role = state_exists(cause.state)
                               ? trace_value(trace, trace_state_value(trace, cause.state))->role
                               : VALUE_COMPUTING;
    buffer_printf(out, "waited %s for %s, which ", time_format(span_length(wait->span)).text,
                  trace_container(trace, wait->peer)->label);
    if (upstream)
        buffer_printf(out, "waited for %s", trace_container(trace, upstream->peer)->label);
    else if (cause.span.to <= waits->graph->timelines[wait->peer].life.from)
        buffer_add_text(out, "had not started");
    else if (role == VALUE_COMPUTING)
        buffer_add_text(out, "was computing");
    else if (role == VALUE_FLUSH || role == VALUE_GAP)
        buffer_add_text(out, role == VALUE_FLUSH ? "was held up by the tracer"
                                                 : "was not being recorded");
    else
        buffer_printf(out, "was %sin %s", role == VALUE_FUNCTION ? "computing " : "",
                      call_name(trace, cause.state));
}
