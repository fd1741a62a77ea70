#include "predict/balance.h"

#include "base/quantile.h"
#include "base/search.h"

#include <math.h>

static uint32_t lane_of(const struct cover *cover, uint32_t rank)
{
    return cover->graph->facts->rank_lanes.at[rank];
}

static bool has_threads(const struct cover *cover, uint32_t lane)
{
    const struct timeline *line = &cover->graph->timelines[lane];
    return line->rank_computing.at != line->computing.at;
}

/* A thread's stages that share some time with the span. */
static struct index_range stages_during(const struct run_graph *graph, uint32_t id,
                                        struct span span)
{
    struct index_range lane = graph_lane(graph, id);
    const struct stage *stages = graph->stages.at + lane.first;
    size_t count = lane.last - lane.first;
    return (struct index_range){lane.first + LOWER_BOUND(i, count, stages[i].span.to <= span.from),
                                lane.first + LOWER_BOUND(i, count, stages[i].span.from < span.to)};
}

/* The rank computes while any of its threads does, and all of them are scaled alike. Returns the
 * load from before that. */
static double scale_threads(const struct cover *cover, struct stint stint, double factor)
{
    const struct run_graph *graph = cover->graph;
    uint32_t lane = lane_of(cover, stint.rank);
    struct span span = stint_span(graph, stint);
    double recorded = 0;
    double covered = 0;
    span.to = stint.closer < graph_lane(graph, lane).last ? graph->stages.at[stint.closer].span.to
                                                          : span.to;
    for (struct index_range at = graph_threads_of(graph->trace, lane); at.first < at.last;
         at.first++) {
        uint32_t id = trace_container_at(graph->trace, at.first);
        for (struct index_range own = stages_during(graph, id, span); own.first < own.last;
             own.first++) {
            const struct stage *stage = &graph->stages.at[own.first];
            if (stage->kind != STAGE_COMPUTING)
                continue;
            double part = (double)span_length(span_clip(stage->span, span));
            double time =
                cover_time(cover, id, own.first) * part / (double)span_length(stage->span);
            recorded += part;
            covered += time;
            cover->growth[own.first] += time * (factor - 1);
        }
    }
    return covered > 0 ? (double)interval_set_time(&graph->timelines[lane].rank_computing, span) *
                             covered / recorded
                       : 0;
}

static double load_of(const struct cover *cover, struct stint stint)
{
    uint32_t lane = lane_of(cover, stint.rank);
    if (has_threads(cover, lane))
        return scale_threads(cover, stint, 1);
    double load = 0;
    for (uint32_t stage = stint.opener; stage < stint.closer; stage++)
        load += cover_time(cover, lane, stage);
    return load;
}

static void set_load(const struct cover *cover, struct stint stint, double before, double after)
{
    uint32_t lane = lane_of(cover, stint.rank);
    if (before <= 0)
        cover->growth[stint.opener] += after;
    else if (has_threads(cover, lane))
        scale_threads(cover, stint, after / before);
    else
        for (uint32_t stage = stint.opener; stage < stint.closer; stage++)
            cover->growth[stage] += cover_time(cover, lane, stage) * (after / before - 1);
}

static void take_team_means(struct phase_loads *out, const struct teams *teams)
{
    struct load *loads = out->loads.at;
    double sums[2] = {0}; /* of the load and the ranks of the teams that do not serve */
    for (size_t first = 0, last = 0; first < out->loads.count; first = last) {
        uint32_t team = teams->team_of[loads[first].rank];
        double sum = 0;
        for (; last < out->loads.count && teams->team_of[loads[last].rank] == team; last++)
            sum += loads[last].own;
        for (size_t i = first; i < last; i++)
            loads[i].time = sum / (double)(last - first);
        sums[0] += teams->list.at[team].serves ? 0 : sum;
        sums[1] += teams->list.at[team].serves ? 0 : (double)(last - first);
    }
    size_t kept = 0;
    ARRAY_EACH (load, out->loads)
        if (!teams->list.at[teams->team_of[load->rank]].serves || load->time * sums[1] >= sums[0])
            loads[kept++] = *load;
    out->loads.count = kept;
}

static bool is_chosen(const struct cover *cover, uint32_t rank)
{
    return !cover->spans || selection_has_container(cover->change->selection, lane_of(cover, rank));
}

void phase_measure(struct phase_loads *out, const struct cover *cover, const struct phases *phases,
                   size_t phase)
{
    struct index_range range = phase_stints(phases, phase);
    out->loads.count = 0;
    out->mean = 0;
    for (uint32_t i = (uint32_t)range.first; i < range.last; i++) {
        struct stint stint = phases->stints.at[i];
        double load = load_of(cover, stint);
        if (is_chosen(cover, stint.rank))
            ARRAY_PUSH(out->loads, (struct load){i, stint.rank, load, load});
    }
    if (phases->kinds.at[phases->list.at[phase].kind].joins_teams)
        take_team_means(out, &phases->teams);
    ARRAY_EACH (load, out->loads)
        out->mean += load->time / (double)out->loads.count;
}

/* The median of the ranks that the change leaves out, or of all if it leaves out none. Teams are
 * compared only in the first case. */
static double usual_load(const struct cover *cover, const struct phases *phases, size_t phase,
                         const struct phase_loads *chosen)
{
    struct index_range range = phase_stints(phases, phase);
    struct cover whole = {cover->graph, NULL, cover->window, NULL, cover->growth};
    double *times = NEW(double, range.last - range.first);
    size_t count = 0;
    for (size_t i = range.first; i < range.last; i++)
        if (!is_chosen(cover, phases->stints.at[i].rank))
            times[count++] = load_of(&whole, phases->stints.at[i]);
    if (count == 0 && !phases->kinds.at[phases->list.at[phase].kind].joins_teams)
        ARRAY_EACH (load, chosen->loads)
            times[count++] = load->time;
    double usual = count > 0 ? quantile(times, count, 0.5) : INFINITY;
    memory_free(times);
    return usual;
}

/* What a rank may still differ by is jitter, which the teams' own phases have already kept. */
void balance_phases(const struct cover *cover, const struct phases *phases)
{
    struct phase_loads all = {0};
    for (size_t phase = 0; phase < phase_count(phases); phase++) {
        phase_measure(&all, cover, phases, phase);
        if (all.mean <= 0)
            continue;
        bool joins_teams = phases->kinds.at[phases->list.at[phase].kind].joins_teams;
        bool trims = cover->change->kind == CHANGE_TRIM;
        double slack = joins_teams ? 0 : cover->change->factor;
        double lowest = trims ? 0 : all.mean * (1 - slack);
        double highest = (trims ? usual_load(cover, phases, phase, &all) : all.mean) * (1 + slack);
        ARRAY_EACH (load, all.loads) {
            double time = CLAMP(load->time, lowest, highest);
            if (time != load->time)
                set_load(cover, phases->stints.at[load->stint], load->own,
                         load->time > 0 ? load->own * time / load->time : time);
        }
    }
    ARRAY_FREE(all.loads);
}
