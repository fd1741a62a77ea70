/* Sends that wait for their receivers. A slow rank and its victims receive late too, so these are
 * looked for in the run as it would be without the faults in computing. */
#include "analysis/findings/search.h"

#include "base/quantile.h"
#include "base/search.h"

#include <math.h>

/* A rank receives late by habit if senders wait through this much of its computing. It alone is at
 * fault if that is so many times what they wait through on a usual rank. */
static const double least_late_computing = 0.25;
static const double times_the_usual = 4;

/* In a chain all blocking sends but the last wait for the transfer of another. In pairs, none does.
 */
static const double least_chained = 0.15;

/* What a receiver did while it was waited for is looked for this far back. */
enum { MOST_STAGES_BACK = 8 };

struct lateness {
    const struct fault_search *search;
    const struct retiming *fixed;
    float *computing_waited; /* by the stage before a receive: how much computing a sender waited
                                through */
    double chained,
        sending; /* transfer times of blocking sends: those that were in the way, and all */
    struct state_ref *worst_send; /* by container: the call that waited longest for it */
    double *worst_wait;
    struct state_ref worst_in_chain;
    double longest_in_chain;
};

/* The receiver that the stage waits for beyond all else, or NULL. Sets for how long. */
static const struct dependency *late_receiver_of(const struct lateness *l, uint32_t id,
                                                 double *late)
{
    const struct run_graph *graph = l->search->graph;
    const double *shifts = l->fixed->shifts;
    const struct dependency *latest = NULL;
    double otherwise = -INFINITY;
    struct index_range range = graph_dependencies(graph, id);
    for (const struct dependency *each = graph->dependencies.at + range.first;
         each < graph->dependencies.at + range.last; each++) {
        if (each->is_cut || graph_turn_of(graph, each) != NO_ID)
            continue;
        if (each->own_source != NO_ID)
            otherwise = MAX(otherwise, shifts[each->own_source] - each->own_slack);
        if (each->kind != ON_RECEIVER)
            otherwise = MAX(otherwise, shifts[each->source] - each->slack);
        else if (!latest ||
                 shifts[each->source] - each->slack > shifts[latest->source] - latest->slack)
            latest = each;
    }
    if (!latest)
        return NULL;
    otherwise = MAX(otherwise, shifts[id - 1] - (double)span_length(graph->stages.at[id].span) +
                                   latest->transfer);
    *late = shifts[latest->source] - latest->slack - otherwise;
    return *late > 0 ? latest : NULL;
}

/* A real library sends a smaller message at once, whether or not its receive is posted. */
static bool is_large(const struct trace *trace, uint32_t link)
{
    enum { LARGEST_EAGER_BYTES = 16384 };
    return trace_label(trace, trace_link(trace, link).half[SEND].label)->bytes >
           LARGEST_EAGER_BYTES;
}

/* How long a large message lay ready before the stage's own rank posted the
 * receive, if the stage then waits for its transfer. Returns that dependency, or NULL. */
static const struct dependency *late_post_of(const struct lateness *l, uint32_t id, double *late)
{
    const struct run_graph *graph = l->search->graph;
    const double *shifts = l->fixed->shifts;
    struct index_range range = graph_dependencies(graph, id);
    for (const struct dependency *each = graph->dependencies.at + range.first;
         each < graph->dependencies.at + range.last; each++) {
        if (each->kind != ON_SENDER || each->is_cut || each->own_source == NO_ID ||
            graph_turn_of(graph, each) != NO_ID)
            continue;
        double by_post = shifts[each->own_source] - each->own_slack;
        *late = by_post - (shifts[each->source] - each->slack);
        if (*late > 0 && 2 * (shifts[id] - by_post) < each->transfer &&
            is_large(graph->trace, each->subject))
            return each;
    }
    return NULL;
}

/* 0 unless the stage is a blocking send that needs its receiver. */
static double blocking_transfer(const struct run_graph *graph, size_t id)
{
    struct index_range range = graph_dependencies(graph, id);
    bool is_send =
        range.first < range.last &&
        operations[trace_state_operation(graph->trace, graph->stages.at[id].call)].family ==
            FAMILY_SEND;
    return is_send ? graph->dependencies.at[range.first].transfer : 0;
}

/* In a pipeline a receive follows the send of the step before, and that is no chain. */
static bool is_inside_iteration(const struct fault_search *s, uint32_t lane, size_t send)
{
    if (s->iterations->count == 0)
        return true;
    const time_ns *edges = iteration_edges(s->iterations, lane);
    size_t next = search_column(edges, s->iterations->count + 1, s->graph->stages.at[send].span.to);
    return next > s->iterations->count || edges[next] > s->graph->stages.at[send].span.to;
}

/* `posted` is the last stage before the receive that the stage `waiting` is late for. */
static void explain(struct lateness *l, uint32_t waiting, uint32_t posted, double late)
{
    const struct run_graph *graph = l->search->graph;
    uint32_t lane = graph_container_of(graph, posted);
    double computing = 0;
    double left = late;
    for (uint32_t id = posted;
         left > 0 && graph->stages.at[id].kind != STAGE_START && posted - id < MOST_STAGES_BACK;
         id--) {
        double length = (double)span_length(graph->stages.at[id].span) + l->fixed->shifts[id] -
                        l->fixed->shifts[id - 1];
        computing += graph->stages.at[id].kind == STAGE_COMPUTING ? fmin(length, left) : 0;
        if (blocking_transfer(graph, waiting) > 0 && blocking_transfer(graph, id) > 0 &&
            id == posted && is_inside_iteration(l->search, lane, id)) {
            l->chained += fmin(blocking_transfer(graph, id), left);
            l->worst_in_chain =
                late > l->longest_in_chain ? graph->stages.at[waiting].call : l->worst_in_chain;
            l->longest_in_chain = fmax(late, l->longest_in_chain);
        }
        left -= length;
    }
    l->computing_waited[posted] = fmaxf(l->computing_waited[posted], (float)computing);
    if (computing > l->worst_wait[lane]) {
        l->worst_wait[lane] = computing;
        l->worst_send[lane] = graph->stages.at[waiting].call;
    }
}

static void add_fix(struct fault_search *s, struct finding *finding)
{
    struct buffer change = {0};
    buffer_add_text(&change, "overlap");
    if (finding->culprits.count > 0)
        add_lane_term(&change, s, "", finding->culprits.at, finding->culprits.count);
    buffer_add_text(&change, buffer_text(&s->window_terms));
    suspect_add_what_if(finding, &change);
}

static void report_chain(struct fault_search *s, const struct lateness *l)
{
    struct finding *finding = suspect_add(s, FINDING_CHAIN);
    add_fix(s, finding);
    suspect_place_call(s, finding, l->worst_in_chain);
    buffer_printf(&finding->text,
                  "Blocking sends take turns, in a chain: each rank receives only after its own "
                  "%s%s%s has ended. Post the receives first with Irecv, or use Sendrecv.",
                  call_name(s->trace, l->worst_in_chain), finding->site ? " at " : "",
                  finding->site ? finding->site : "");
}

/* `shares` says how much of each rank's computing is waited through. */
static void report_late_ranks(struct fault_search *s, const struct lateness *l,
                              const double *shares)
{
    size_t count = s->waits->ranks.count;
    double *copy = memcpy(NEW(double, count), shares, count * sizeof *shares);
    double least = fmax(least_late_computing, times_the_usual * quantile(copy, count, 0.5));
    size_t latest = 0;
    memory_free(copy);
    for (size_t place = 0; place < count; place++)
        latest = shares[place] > shares[latest] ? place : latest;
    if (shares[latest] < least_late_computing)
        return;
    struct finding *finding = suspect_add(s, FINDING_LATE_RECEIVES);
    for (size_t i = 0; i < count; i++)
        if (shares[(latest + i) % count] >= least)
            ARRAY_PUSH(finding->culprits, s->waits->ranks.at[(latest + i) % count]);
    uint32_t lane = s->waits->ranks.at[latest];
    add_fix(s, finding);
    suspect_place_call(s, finding, l->worst_send[lane]);
    if (finding->culprits.count > 0)
        add_culprits(&finding->text, s, finding);
    else
        buffer_add_text(&finding->text, "Many ranks");
    buffer_printf(
        &finding->text,
        " post%s receives only after computing, so messages lie ready for up to %s and hold up %s. "
        "Post them with Irecv before the work.",
        finding->culprits.count == 1 ? "s its" : " their", duration_text(l->worst_wait[lane]).text,
        call_name(s->trace, l->worst_send[lane]));
}

static double late_share(const struct lateness *l, uint32_t container)
{
    const struct run_graph *graph = l->search->graph;
    struct index_range lane = graph_lane(graph, container);
    double waited = 0;
    double computing = 0;
    for (size_t id = lane.first + 1; id < lane.last; id++) {
        const struct stage *stage = &graph->stages.at[id];
        waited += l->computing_waited[id];
        if (stage->kind == STAGE_COMPUTING &&
            span_length(span_clip(stage->span, l->search->window)) > 0)
            computing +=
                (double)span_length(stage->span) + l->fixed->shifts[id] - l->fixed->shifts[id - 1];
    }
    return waited > LEAST_GAIN * l->search->elapsed ? waited / fmax(computing, waited) : 0;
}

void find_late_receives(struct fault_search *s, const struct retiming *fixed)
{
    const struct run_graph *graph = s->graph;
    uint32_t containers = trace_container_count(s->trace);
    struct lateness l = {.search = s,
                         .fixed = fixed,
                         .computing_waited = NEW(float, graph_stage_count(graph)),
                         .worst_send = NEW(struct state_ref, containers),
                         .worst_wait = NEW(double, containers)};
    for (uint32_t id = 0; id < graph->first_meeting; id++) {
        const struct stage *stage = &graph->stages.at[id];
        double late = 0;
        if (!state_exists(stage->call) || stage->span.to < s->window.from ||
            stage->span.from > s->window.to)
            continue;
        const struct dependency *receiver = late_receiver_of(&l, id, &late);
        l.sending += blocking_transfer(graph, id);
        if (receiver)
            explain(&l, id, receiver->source, late);
        const struct dependency *own = late_post_of(&l, id, &late);
        if (own)
            explain(&l, id, own->own_source, late);
    }
    double *shares = NEW(double, s->waits->ranks.count);
    for (size_t place = 0; place < s->waits->ranks.count; place++)
        shares[place] = late_share(&l, s->waits->ranks.at[place]);
    if (l.chained > 0 && l.chained >= least_chained * l.sending)
        report_chain(s, &l);
    else
        report_late_ranks(s, &l, shares);
    memory_free(shares);
    memory_free(l.worst_wait);
    memory_free(l.worst_send);
    memory_free(l.computing_waited);
}
