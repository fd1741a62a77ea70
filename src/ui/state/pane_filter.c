/* Changes a pane's filter. */
#include "ui/state/pair.h"

static void adopt(struct pane *pane, struct filtered_trace filtered)
{
    bool shows_focus = pane_shows_focus(pane);
    bool zoomed = pane_is_zoomed(pane);
    analysis_cache_clear(&pane->analyses);
    heat_view_clear(&pane->heat);
    listing_free(&pane->source.listing);
    filtered_trace_free(&pane->filtered);
    lane_cache_clear(&pane->lanes);
    pane->filtered = filtered;
    pane->position.cursor.state = NO_STATE;
    pane->position.cursor.link = NO_ID;
    pane_lay_out(pane, zoomed);
    if (shows_focus)
        pane_show_focus(pane);
    if (pane->has_awaited)
        pane_return_to(pane, pane->awaited);
}

/* False if the filter has failed. */
static bool take(struct pane *pane, int wake)
{
    struct filtered_trace filtered;
    if (!backlog_take_filter(&pane->backlog, wake, &filtered))
        return true;
    if (filtered.selection)
        adopt(pane, filtered);
    return filtered.selection != NULL;
}

static void warn_of_failure(struct pane *pane)
{
    pane_warn(pane, "%s", pane->backlog.failure.error.message);
}

/* Tied panes must not be compared under different filters, so they take theirs together. */
static bool settle(struct pane *pane, bool waits)
{
    struct pane *tied = pair_tied(pane);
    int wake = waits ? -1 : pane->document->wake;
    if (tied) {
        bool is_ready = backlog_filter_is_ready(&tied->backlog, wake);
        if (!backlog_filter_is_ready(&pane->backlog, wake) || !is_ready)
            return true;
        if (!take(tied, wake))
            warn_of_failure(tied);
    }
    return take(pane, wake);
}

void pane_settle_filter(struct pane *pane, bool waits)
{
    if (!settle(pane, waits))
        warn_of_failure(pane);
}

/* Whether a map is shown by default depends on the filter, so one is made in case. */
static struct heat_request likely_heat(const struct pane *pane)
{
    const struct waits *waits = pane->document->run->analysis.waits;
    enum show show = pane->show == SHOW_AUTO && pane->filtered.has_ranks ? SHOW_MPI : pane->show;
    bool is_possible = show != SHOW_AUTO && (waits || !show_needs_waits(show)) &&
                       show_is_possible(pane->trace, show, pane->counter);
    return (struct heat_request){is_possible ? show : SHOW_STATES, pane->counter, waits};
}

static bool ask(struct pane *pane, const char *filter, struct filter_error *err)
{
    struct selection *selection = NULL;
    if (pane->backlog.filter && strcmp(filter, pane->backlog.filter) == 0)
        return true;
    if (strcmp(filter, pane->filtered.filter) != 0) {
        *err = (struct filter_error){0};
        selection = run_begin_selection(pane->document->run, filter, pane->document->progress, err);
        if (!selection)
            return false;
    }
    pane->has_awaited = false;
    backlog_ask_for_filter(&pane->backlog, selection, likely_heat(pane));
    return true;
}

bool pane_set_filter(struct pane *pane, const char *filter, struct filter_error *err)
{
    struct pane *tied = pair_tied(pane);
    if (!ask(pane, filter, err))
        return false;
    if (tied) /* pair_follow says so if the filter does not suit that run */
        ask(tied, filter, &(struct filter_error){0});
    /* Tied panes whose filters differ are brought into line before the next frame. */
    if (settle(pane, tied && strcmp(tied->filtered.filter, pane->filtered.filter) != 0))
        return true;
    *err = pane->backlog.failure;
    return false;
}

void pane_return_to(struct pane *pane, struct position position)
{
    pane->awaited = position;
    pane->has_awaited = pane->backlog.filter != NULL;
    if (pane->has_awaited)
        return;
    pane->position = position;
    pane_rearrange(pane);
}

void pane_clear_filter(struct pane *pane)
{
    history_add(pane->filter_history, pane->filtered.filter);
    pane_set_filter(pane, "", &(struct filter_error){0});
}
