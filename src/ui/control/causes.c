#include "ui/control/causes.h"

#include "base/search.h"
#include "ui/control/jump.h"
#include "ui/control/navigate.h"
#include "ui/state/focus.h"

static bool can_tell_waits(struct pane *pane)
{
    if (!analysis_cache_need_waits(pane))
        return false;
    if (pane->document->run->analysis.waits->ranks.count == 0)
        pane_note(pane, "This trace has no MPI calls, so it cannot tell who waited for whom.");
    return pane->document->run->analysis.waits->ranks.count > 0;
}

/* The lane's longest on screen, or else its nearest. NULL if it never waits. */
static const struct wait *wait_to_start_from(const struct pane *pane, uint32_t container)
{
    const struct lane_waits *line = &pane->document->run->analysis.waits->lanes[container];
    if (line->waits.count == 0)
        return NULL;
    struct span longest =
        interval_set_longest(&line->waiting, viewport_span(pane->position.viewport));
    time_ns at = span_length(longest) > 0 ? longest.from : pane->position.cursor.at;
    size_t next = SEARCH_ARRAY(line->waiting, at);
    if (next == line->waits.count ||
        (next > 0 && at - line->waiting.at[next - 1].until < line->waiting.at[next].at - at))
        next--;
    return &line->waits.at[next];
}

static void go_to_wait(struct pane *pane, const struct wait *wait)
{
    jump_to_location(pane, wait_location(pane->trace, wait));
    pane_note(pane, "The cursor was on no wait, so it went to this one; w again follows it.");
}

static const struct wait *first_in_chain(const struct waits *waits, const struct wait *wait)
{
    while (wait->upstream != NO_ID)
        wait = wait_upstream(waits, wait);
    return wait;
}

static void follow(struct pane *pane, const struct wait *wait)
{
    const char *victim =
        trace_container(pane->trace, wait_location(pane->trace, wait).container)->label;
    const char *peer = trace_container(pane->trace, wait->peer)->label;
    jump_to_location(pane, wait_cause(pane->document->run->analysis.waits, wait));
    if (wait->upstream != NO_ID) {
        pane_note(pane, "%s was held up too. w goes on, W to the root cause, u back.", peer);
        return;
    }
    pane->root_cause = pane->position.cursor;
    pane_note(pane, "Root cause: this kept %s waiting %s. u goes back.", victim,
              time_format(span_length(wait->span)).text);
}

void causes_follow_wait(struct pane *pane, int to_root)
{
    if (!can_tell_waits(pane) || !pane_row(pane))
        return;
    const struct cursor *cursor = &pane->position.cursor;
    struct focus focus = focus_find(pane);
    const struct wait *wait =
        waits_in_call(pane->document->run->analysis.waits, focus.state, cursor->at);
    bool on_wait = wait != NULL;
    wait = on_wait ? wait : wait_to_start_from(pane, focus.container);
    if (cursor->container == pane->root_cause.container && cursor->at == pane->root_cause.at)
        pane_note(pane, "Root cause: nobody held %s up here. u goes back.",
                  trace_container(pane->trace, cursor->container)->label);
    else if (!wait)
        pane_note(pane, "This lane never waits for another.");
    else if (on_wait || to_root)
        follow(pane, to_root ? first_in_chain(pane->document->run->analysis.waits, wait) : wait);
    else
        go_to_wait(pane, wait);
    focus_free(&focus);
}

/* With many lanes, all of the path can lie off screen. */
static void reveal_path(struct pane *pane)
{
    const struct critical_path *path = &pane->analyses.path;
    uint32_t busiest = ROOT;
    for (uint32_t id = 0; id < path->containers; id++)
        if (interval_set_time(&path->on_path[id], path->span) >
            interval_set_time(&path->on_path[busiest], path->span))
            busiest = id;
    uint32_t row = pane->rows.row_of[busiest];
    if (row != NO_ID && ((int)row < pane->position.top || (int)row >= pane_end_row(pane))) {
        navigate_remember(pane);
        jump_to(pane, busiest, pane->position.cursor.at, NO_STATE, NO_ID);
    }
}

void causes_toggle_path(struct pane *pane, int unused)
{
    (void)unused;
    pane->shows_path = !pane->shows_path && can_tell_waits(pane);
    pane->show = pane->shows_path && pane->show != SHOW_STATES ? SHOW_AUTO : pane->show;
    if (pane->shows_path && analysis_cache_need_path(pane))
        reveal_path(pane);
}
