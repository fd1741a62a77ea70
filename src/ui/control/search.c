#include "ui/control/search.h"

#include "ui/control/iterations.h"
#include "ui/control/jump.h"
#include "ui/control/navigate.h"

static struct bookmark find_state(const struct pane *pane, const bool *values, struct bookmark from,
                                  int direction)
{
    const struct trace *trace = pane->trace;
    ARRAY(uint32_t) levels = {0};
    for (uint32_t id = 0; id < trace_level_count(trace); id++)
        if (selection_has_container(pane->filtered.selection, trace_level_container(trace, id)))
            ARRAY_PUSH(levels, id);
    struct level_set all = {levels.at, levels.count};
    struct bookmark found = seek_next_state(pane->filtered.selection, all, from, direction, values);
    ARRAY_FREE(levels);
    return found;
}

static bool go_to_matching_state(struct pane *pane, const struct selection *matches, int direction)
{
    bool *values = NEW(bool, trace_value_count(pane->trace));
    for (uint32_t id = 0; id < trace_value_count(pane->trace); id++)
        values[id] = selection_has_value(matches, id);
    struct bookmark found =
        find_state(pane, values, jump_bookmark(pane, pane->position.cursor.state), direction);
    if (!state_exists(found.state)) {
        struct bookmark far_end = {direction > 0 ? TIME_MIN : TIME_MAX + 1, NO_STATE};
        found = find_state(pane, values, far_end, direction);
        if (state_exists(found.state))
            pane_note(pane, "The search went round from the %s.", direction > 0 ? "start" : "end");
    }
    memory_free(values);
    if (state_exists(found.state))
        jump_to(pane, trace_state(pane->trace, found.state).container, found.at, found.state,
                NO_ID);
    return state_exists(found.state);
}

static bool go_to_matching_lane(struct pane *pane, const struct selection *matches, int direction)
{
    int64_t count = (int64_t)trace_container_count(pane->trace);
    int64_t here = trace_container(pane->trace, pane->position.cursor.container)->position;
    for (int64_t step = 1; step <= count; step++) {
        uint32_t id =
            trace_container_at(pane->trace, (size_t)((here + direction * step + count) % count));
        if (selection_has_container(matches, id) && pane->rows.row_of[id] != NO_ID) {
            jump_to(pane, id, pane->position.cursor.at, NO_STATE, NO_ID);
            return true;
        }
    }
    return false;
}

typedef bool match_seeker(struct pane *pane, const struct selection *matches, int direction);

/* A search finds just what the same term would keep in a filter. */
static bool seek_term(struct pane *pane, const char *name, const char *value, match_seeker *seek,
                      int direction, struct error *err)
{
    struct buffer term = {0};
    struct filter_error failure;
    filter_add_term(&term, name, value);
    struct selection *matches = selection_new(pane->trace, NULL, buffer_text(&term), &failure);
    buffer_free(&term);
    if (!matches) {
        *err = failure.error;
        return false;
    }

    navigate_remember(pane);
    bool found = seek(pane, matches, direction);
    selection_free(matches);
    return found || error_set(err, "nothing shown matches '%s'", value);
}

/* For each value, whether it is an event's and the pattern finds it. */
static bool *match_events(const struct trace *trace, const char *text)
{
    struct error err;
    struct pattern *pattern = pattern_compile(slice_of(text), &err);
    bool *matches = NEW(bool, trace_value_count(trace));
    for (size_t id = 0; pattern && id < trace_value_count(trace); id++)
        if (trace_type(trace, trace_value(trace, id)->type)->kind == TYPE_EVENT)
            pattern_find(pattern, trace_value(trace, id)->name, &matches[id], &err);
    pattern_free(pattern);
    return matches;
}

/* Unsigned distances put the events behind the cursor last, so the search goes round. */
static bool go_to_matching_event(struct pane *pane, const char *text, int direction)
{
    bool *matches = match_events(pane->trace, text);
    uint32_t lane = NO_ID;
    uint64_t nearest = UINT64_MAX;
    time_ns at = 0;
    for (uint32_t id = 0; id < trace_container_count(pane->trace); id++) {
        const struct container *container = trace_container(pane->trace, id);
        for (size_t i = 0; i < container_event_count(container); i++) {
            struct event event = container_event(container, i);
            uint64_t distance = (uint64_t)(direction * (event.at - pane->position.cursor.at) - 1);
            if (matches[event.value] && distance <= nearest &&
                selection_has_container(pane->filtered.selection, id) &&
                selection_has_span(pane->filtered.selection, (struct span){event.at, event.at})) {
                nearest = distance;
                lane = id;
                at = event.at;
            }
        }
    }
    memory_free(matches);
    if (lane != NO_ID)
        jump_to(pane, lane, at, NO_STATE, NO_ID);
    return lane != NO_ID;
}

bool search_for_pattern(struct pane *pane, const char *pattern, int direction, struct error *err)
{
    return seek_term(pane, "op", pattern, go_to_matching_state, direction, err) ||
           go_to_matching_event(pane, pattern, direction) ||
           seek_term(pane, "container", pattern, go_to_matching_lane, direction, err);
}

static bool go_to_rank(struct pane *pane, int64_t rank)
{
    for (size_t position = 0; position < trace_container_count(pane->trace); position++) {
        uint32_t id = trace_container_at(pane->trace, position);
        if (trace_container(pane->trace, id)->rank == rank && pane->rows.row_of[id] != NO_ID) {
            navigate_remember(pane);
            pane->arrangement.fit_all &= pane->rows.list.at[pane->rows.row_of[id]].kind != ROW_BIN;
            jump_to(pane, id, pane->position.cursor.at, NO_STATE, NO_ID);
            pane_rearrange(pane);
            return true;
        }
    }
    return false;
}

static bool parse_rank(struct slice text, int64_t *rank)
{
    if (slice_skip(&text, "rank") || slice_skip(&text, "r"))
        text = slice_from(text, MIN(strspn(text.at, " :-"), text.length));
    return decimal_take_digits(&text, rank) && text.length == 0;
}

static bool parse_iteration(struct slice text, int64_t *number)
{
    if (!slice_skip(&text, "iteration") && !slice_skip(&text, "iter") && !slice_skip(&text, "i"))
        return false;
    text = slice_from(text, MIN(strspn(text.at, " :"), text.length));
    return decimal_take_digits(&text, number) && text.length == 0;
}

bool search_for_place(struct pane *pane, const char *text, struct error *err)
{
    int64_t rank;
    int64_t iteration;
    time_ns at;
    struct span extent = pane->filtered.extent;
    if (parse_rank(slice_trimmed(slice_of(text)), &rank))
        return go_to_rank(pane, rank) ||
               error_set(err, "no rank %lld is shown (a time needs a unit or a point, as in 2s)",
                         (long long)rank);
    if (parse_iteration(slice_trimmed(slice_of(text)), &iteration))
        return iterations_zoom_to(pane, iteration, err);
    if (!time_parse(slice_of(text), &at))
        return seek_term(pane, "container", text, go_to_matching_lane, 1, err);
    if (at < extent.from || at > extent.to)
        return error_set(err, "the trace runs from %s to %s", time_format_exact(extent.from).text,
                         time_format_exact(extent.to).text);
    navigate_remember(pane);
    navigate_to_time(pane, at);
    return true;
}
