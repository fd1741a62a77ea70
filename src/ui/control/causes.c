#include "ui/control/causes.h"

#include "base/search.h"
#include "ui/control/jump.h"
#include "ui/control/navigate.h"
#include "ui/state/focus.h"

static bool can_tell_waits(struct view *view)
{
    if (!analysis_cache_need_waits(view))
        return false;
    if (view->analyses.waits->ranks.count == 0)
        view_note(view, false,
                  "This trace has no MPI calls, so it cannot tell who waited for whom.");
    return view->analyses.waits->ranks.count > 0;
}

/* The lane's longest on screen, or else its nearest. NULL if it never waits. */
static const struct wait *wait_to_start_from(const struct view *view, uint32_t container)
{
    const struct timeline *line = &view->analyses.waits->timelines[container];
    if (line->waits.count == 0)
        return NULL;
    struct span longest =
        interval_set_longest(&line->waiting, viewport_span(view->position.viewport));
    time_ns at = span_length(longest) > 0 ? longest.from : view->position.cursor.at;
    size_t next = SEARCH_ARRAY(line->waiting, at);
    if (next == line->waits.count ||
        (next > 0 && at - line->waiting.at[next - 1].until < line->waiting.at[next].at - at))
        next--;
    return &line->waits.at[next];
}

static void go_to_wait(struct view *view, const struct wait *wait)
{
    jump_to_location(view, wait_location(view->trace, wait));
    view_note(view, false,
              "The cursor was on no wait, so it went to this one; w again follows it.");
}

static const struct wait *first_in_chain(const struct waits *waits, const struct wait *wait)
{
    while (wait->upstream != NO_ID)
        wait = wait_upstream(waits, wait);
    return wait;
}

static void follow(struct view *view, const struct wait *wait)
{
    const char *victim =
        trace_container(view->trace, wait_location(view->trace, wait).container)->label;
    const char *peer = trace_container(view->trace, wait->peer)->label;
    jump_to_location(view, wait_cause(view->analyses.waits, wait));
    if (wait->upstream != NO_ID) {
        view_note(view, false, "%s was held up too. w goes on, W to the root cause, u back.", peer);
        return;
    }
    view->root_cause = view->position.cursor;
    view_note(view, false, "Root cause: this kept %s waiting %s. u goes back.", victim,
              time_format(span_length(wait->span)).text);
}

void causes_follow_wait(struct view *view, int to_root)
{
    if (!can_tell_waits(view) || !view_row(view))
        return;
    const struct cursor *cursor = &view->position.cursor;
    struct focus focus = focus_find(view);
    const struct wait *wait = waits_in_call(view->analyses.waits, focus.state, cursor->at);
    bool on_wait = wait != NULL;
    wait = on_wait ? wait : wait_to_start_from(view, focus.container);
    if (cursor->container == view->root_cause.container && cursor->at == view->root_cause.at)
        view_note(view, false, "Root cause: nobody held %s up here. u goes back.",
                  trace_container(view->trace, cursor->container)->label);
    else if (!wait)
        view_note(view, false, "This lane never waits for another.");
    else if (on_wait || to_root)
        follow(view, to_root ? first_in_chain(view->analyses.waits, wait) : wait);
    else
        go_to_wait(view, wait);
    focus_free(&focus);
}

/* With many lanes, all of the path can lie off screen. */
static void reveal_path(struct view *view)
{
    const rank_times *ranks = &view->analyses.diagnosis->on_path;
    if (ranks->count == 0)
        return;
    uint32_t busiest = ranks->at[0].container;
    uint32_t row = view->rows.row_of[busiest];
    if (row != NO_ID && ((int)row < view->position.top || (int)row >= view_end_row(view))) {
        navigate_remember(view);
        jump_to(view, busiest, view->position.cursor.at, NO_STATE, NO_ID);
    }
}

void causes_toggle_path(struct view *view, int unused)
{
    (void)unused;
    view->shows_path = !view->shows_path && can_tell_waits(view);
    if (view->shows_path && analysis_cache_need_diagnosis(view, false))
        reveal_path(view);
}
