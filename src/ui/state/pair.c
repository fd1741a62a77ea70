#include "ui/state/pair.h"

#include "base/search.h"

static const struct iterations *iterations_of(const struct pane *pane)
{
    const struct waits *waits = pane->document->run->analysis.waits;
    return waits && waits->facts->iterations.count > 0 ? &waits->facts->iterations : NULL;
}

/* The set-up is step 0 and the tear-down is the one after the iterations that both runs have. */
static struct span step_span(const struct pane *pane, size_t step, size_t shared)
{
    const time_ns *edges = iterations_of(pane)->edges.at;
    return (struct span){step == 0 ? pane->trace->span.from : edges[step - 1],
                         step > shared ? pane->trace->span.to : edges[step]};
}

static bool goes_by_iteration(const struct pane *pane)
{
    return pane->pair->tie == TIE_ITERATION && iterations_of(pane) &&
           iterations_of(pair_other(pane));
}

/* The step of `pane` that answers to the one in which the leader is at that moment. */
static struct span same_step(const struct pane *leader, const struct pane *pane, time_ns at)
{
    size_t shared = MIN(iterations_of(leader)->count, iterations_of(pair_other(leader))->count);
    return step_span(pane, search_column(iterations_of(leader)->edges.at, shared + 1, at + 1),
                     shared);
}

/* The moment of the follower's run that answers to one of the leader's. */
static time_ns same_moment(const struct pane *leader, const struct pane *follower, time_ns at)
{
    if (!goes_by_iteration(leader))
        return follower->filtered.extent.from +
               MIN(at - leader->filtered.extent.from, span_length(follower->filtered.extent));
    struct span own = same_step(leader, leader, at);
    struct span other = same_step(leader, follower, at);
    long double part = (long double)(at - own.from) / MAX(span_length(own), 1);
    return other.from + (time_ns)(CLAMP(part, 0, 1) * span_length(other));
}

/* By rank, and among a rank's threads by their order. Other lanes meet by their labels. */
static uint32_t same_lane(const struct pane *leader, const struct pane *follower)
{
    const struct container *own = trace_container(leader->trace, leader->position.cursor.container);
    uint32_t found = NO_ID;
    for (uint32_t position = 0; position < trace_container_count(follower->trace); position++) {
        uint32_t id = trace_container_at(follower->trace, position);
        const struct container *other = trace_container(follower->trace, id);
        if (other->rank != own->rank)
            continue;
        if (strcmp(other->label, own->label) == 0)
            return id;
        found = found == NO_ID && own->rank != NO_RANK && other->tracks.count > 0 ? id : found;
    }
    return found;
}

static void follow_looks(struct pane *leader, struct pane *follower)
{
    struct filter_error err;
    if (!leader->backlog.filter && !pane_set_filter(follower, leader->filtered.filter, &err))
        pane_warn(leader, "The other run keeps its filter: %s", err.error.message);
    if (follower->show != leader->show)
        pane_set_show(follower, leader->show);
    if (follower->arrangement.fit_all != leader->arrangement.fit_all) {
        follower->arrangement.fit_all = leader->arrangement.fit_all;
        pane_rearrange(follower);
    }
    follower->counter = leader->counter;
    follower->arrows = leader->arrows;
    follower->shows_path = leader->shows_path;
}

/* The moment that lies in the same column in both panes: the start of the cursor's iteration if
 * that is in view, or else the cursor. */
static time_ns anchor_of(const struct pane *leader)
{
    time_ns at = leader->position.cursor.at;
    time_ns start = goes_by_iteration(leader) ? same_step(leader, leader, at).from : at;
    return viewport_column(leader->position.viewport, start) >= 0 ? start : at;
}

static void follow_position(const struct pane *leader, struct pane *follower)
{
    struct viewport viewport = leader->position.viewport;
    struct cursor *cursor = &follower->position.cursor;
    time_ns at = same_moment(leader, follower, leader->position.cursor.at);
    uint32_t lane = same_lane(leader, follower);
    if (at != cursor->at || (lane != NO_ID && lane != cursor->container))
        *cursor = (struct cursor){
            at, lane != NO_ID ? lane : cursor->container, ROW_LANE, NO_ID, NO_STATE, NO_ID};
    viewport.first = floor_divide(same_moment(leader, follower, anchor_of(leader)), viewport.cell) -
                     viewport_column(viewport, anchor_of(leader));
    follower->position.viewport =
        pane_is_zoomed(leader) ? viewport : viewport_fit(follower->filtered.extent, viewport.width);
    follower->position.top =
        pane_row_index(follower) - (pane_row_index(leader) - leader->position.top);
    pane_reveal_cursor(follower);
    for (enum range_end end = 0; end < RANGE_ENDS; end++) {
        follower->marked[end] = leader->marked[end];
        follower->marks[end] =
            leader->marked[end] ? same_moment(leader, follower, leader->marks[end]) : 0;
    }
}

void pair_follow(struct pane *leader)
{
    struct pane *follower = pair_tied(leader);
    if (!follower)
        return;
    follow_looks(leader, follower);
    if (leader->layout.lanes.x != follower->layout.lanes.x ||
        span_length(leader->filtered.extent) != span_length(pane_extent(leader)) ||
        span_length(follower->filtered.extent) != span_length(pane_extent(follower))) {
        pane_rearrange(follower);
        pane_rearrange(leader);
    }
    follow_position(leader, follower);
}

/* True if it was made anew. One that the user has stopped stays NULL. */
static bool refresh(struct cached_comparison *cache, const struct diagnosis *const runs[RUNS],
                    const unsigned generations[RUNS], struct progress progress)
{
    if (cache->was_tried && memcmp(cache->generations, generations, sizeof cache->generations) == 0)
        return false;
    comparison_free(cache->comparison);
    *cache = (struct cached_comparison){comparison_new(runs[RUN_A], runs[RUN_B], progress),
                                        {generations[RUN_A], generations[RUN_B]},
                                        true};
    return true;
}

const struct comparison *pair_whole_comparison(struct run_pair *pair)
{
    const struct diagnosis *runs[RUNS];
    unsigned generations[RUNS];
    for (int run = RUN_A; run < RUNS; run++) {
        runs[run] = pair->panes[run]->document->run->analysis.diagnosis;
        generations[run] = pair->panes[run]->document->generation;
        if (!runs[run])
            return NULL;
    }
    refresh(&pair->whole, runs, generations, pair->panes[RUN_A]->document->progress);
    return pair->whole.comparison;
}

const struct comparison *pair_need_comparison(struct run_pair *pair)
{
    const struct diagnosis *runs[RUNS];
    unsigned generations[RUNS];
    for (int run = RUN_A; run < RUNS; run++) {
        if (!analysis_cache_need_diagnosis(pair->panes[run]))
            return NULL;
        runs[run] = pair->panes[run]->analyses.diagnosis;
        generations[run] = pair->panes[run]->analyses.diagnosis_generation;
    }
    struct pane *first = pair->panes[RUN_A];
    pair->generation +=
        refresh(&pair->filtered, runs, generations, first->document->progress) ? 1U : 0U;
    pair->filtered.was_tried =
        analysis_cache_unless_stopped(first, pair->filtered.comparison != NULL);
    return pair->filtered.comparison;
}

void pair_drop_comparisons(struct run_pair *pair)
{
    comparison_free(pair->whole.comparison);
    comparison_free(pair->filtered.comparison);
    pair->whole = pair->filtered = (struct cached_comparison){0};
}
