#include "analysis/findings/loads.h"

#include "base/quantile.h"
#include "predict/balance.h"

/* Jitter is measured, and functions are looked up, in about so many phases. */
enum { SAMPLES = 1024 };

/* More changes than this would be too long to type. */
enum { MOST_CHANGES = 6 };

/* A median absolute difference of two values, as the standard deviation of each. */
static const double deviations_in_difference = 1.048;

/* Sending first only moves a rank's work past a call, which makes nothing uneven. */
static void stretch_by_fixes(struct search *s)
{
    change_list changes = {0};
    ARRAY_EACH (fix, s->fixes)
        if (fix->kind != CHANGE_SEND_FIRST)
            ARRAY_PUSH(changes, *fix);
    retiming_stretch(s->retiming, changes.at, changes.count);
    ARRAY_FREE(changes);
}

static void measure_phases(struct search *s, struct unevenness *u)
{
    stretch_by_fixes(s);
    struct cover cover = {s->graph, NULL, s->account->focus, NULL, s->retiming->shifts};
    struct phase_loads all = {0};
    struct pair_map last_of = {0}; /* by kind and first rank */
    double *times = NEW(double, s->waits->ranks.count);
    for (size_t i = 0; i < u->phases->stints.count; i++)
        u->loads[i] = NAN;
    for (uint32_t id = 0; id < phase_count(u->phases); id++) {
        struct phase phase = u->phases->list.at[id];
        struct phase_figures *own = &u->figures[id];
        phase_measure(&all, &cover, u->phases, id);
        *own = (struct phase_figures){all.mean, 0, 0, all.loads.at[0].stint, NO_ID};
        for (size_t i = 0; i < all.loads.count; i++) {
            times[i] = u->loads[all.loads.at[i].stint] = (float)all.loads.at[i].time;
            own->leader = times[i] > u->loads[own->leader] ? all.loads.at[i].stint : own->leader;
        }
        own->median = quantile(times, all.loads.count, 0.5);
        uint32_t *last = pair_map_at(&last_of, phase.kind, u->phases->stints.at[phase.first_stint].rank);
        if (*last != NO_ID && all.mean > 0)
            u->figures[*last].next = id;
        *last = all.mean > 0 ? id : *last;
    }
    memory_free(times);
    pair_map_free(&last_of);
    ARRAY_FREE(all.loads);
}

typedef ARRAY(double) number_list;

/* The median, which one rank's delay does not move, unless most ranks are idle. */
static double usual_load(const struct phase_figures *figures)
{
    return figures->median > a_part * figures->mean ? figures->median : figures->mean;
}

/* A rank that hardly computes has no jitter to speak of, and the median one shows none. */
static void add_differences(number_list *differences, const struct unevenness *u, size_t id)
{
    enum { MOST_RANKS = 64 };
    const struct phase_figures *own = &u->figures[id];
    struct index_range range = phase_stints(u->phases, id);
    size_t offset = phase_stints(u->phases, own->next).first - range.first;
    for (size_t i = range.first; i < range.last; i += (range.last - range.first) / MOST_RANKS + 1) {
        double before = u->loads[i] / usual_load(own);
        double after = u->loads[i + offset] / usual_load(&u->figures[own->next]);
        if (before + after >= most && (before != 1 || after != 1 || range.last - range.first > 2 || own->mean == own->median))
            ARRAY_PUSH(*differences, 2 * fabs(after - before) / (before + after));
    }
}

static bool shows_jitter(const struct unevenness *u, size_t id)
{
    return u->figures[id].next != NO_ID && !u->phases->kinds.at[u->phases->list.at[id].kind].joins_teams;
}

/* Jitter is what changes from one time to the next on most ranks. Long phases count for more. The
 * largest of n values lies about the root of ln n deviations above their mean. */
static void measure_jitter(struct unevenness *u, size_t ranks)
{
    number_list differences = {0};
    double all = 0;
    double due = 0;
    size_t repeats = 0;
    for (size_t id = 0; id < phase_count(u->phases); id++)
        all += shows_jitter(u, id) ? u->figures[id].mean : 0;
    for (size_t id = 0; id < phase_count(u->phases); id++) {
        repeats += shows_jitter(u, id);
        for (due += shows_jitter(u, id) ? u->figures[id].mean / all * SAMPLES : 0; due >= 1; due--)
            add_differences(&differences, u, id);
    }
    u->deviation = deviations_in_difference * quantile(differences.at, differences.count, 0.5);
    u->jitter = u->deviation * sqrt(log((double)ranks));
    u->is_steady = u->jitter <= most_jitter;
    u->jitter = fmin(u->jitter, most_jitter);
    if (repeats < FEWEST_REPEATS) {
        u->deviation = most_jitter / least_deviations;
        u->jitter = 0;
    }
    ARRAY_FREE(differences);
}

const struct unevenness *search_unevenness(struct search *s)
{
    if (s->unevenness)
        return s->unevenness;
    const struct phases *phases = retiming_phases(s->retiming);
    struct unevenness *u = s->unevenness = NEW(struct unevenness, 1);
    *u = (struct unevenness){.phases = phases,
                             .loads = NEW(float, phases->stints.count),
                             .figures = NEW(struct phase_figures, phase_count(phases)),
                             .kind_losses = NEW(double, phases->kinds.count)};
    measure_phases(s, u);
    measure_jitter(u, s->waits->ranks.count);
    ARRAY_EACH (fix, s->fixes) /* what an earlier fix has left as jitter is no further fault */
        if (fix->kind == CHANGE_BALANCE || fix->kind == CHANGE_TRIM)
            u->jitter = fmax(u->jitter, fix->factor);
    for (size_t id = 0; id < phase_count(phases); id++) {
        struct phase_figures *own = &u->figures[id];
        own->loss = fmax(0, u->loads[own->leader] - phase_ceiling(u, id));
        u->kind_losses[phases->list.at[id].kind] += own->loss;
        u->loss += own->loss;
    }
    return u;
}

void unevenness_free(struct unevenness *unevenness)
{
    if (!unevenness)
        return;
    memory_free(unevenness->loads);
    memory_free(unevenness->figures);
    memory_free(unevenness->kind_losses);
    memory_free(unevenness);
}

double phase_ceiling(const struct unevenness *u, size_t phase)
{
    bool joins_teams = u->phases->kinds.at[u->phases->list.at[phase].kind].joins_teams;
    return u->figures[phase].mean * (1 + (joins_teams ? 0 : u->jitter));
}

double excess_in(const struct unevenness *u, struct excess excess, size_t phase)
{
    const struct phase_figures *own = &u->figures[phase];
    return excess.kinds[u->phases->list.at[phase].kind] &&
                   (!excess.ranks || excess.ranks[u->phases->stints.at[own->leader].rank])
               ? own->loss
               : 0;
}

static struct trace_location busiest_thread(const struct search *s, struct stint stint)
{
    struct span span = stint_span(s->graph, stint);
    return (struct trace_location){
        waits_longest_rank_computing(s->waits, search_lane(s, stint.rank), span).container, span,
        NO_STATE};
}

static void compare_functions(struct function_sums *sums, struct search *s, size_t phase,
                              double weight)
{
    const struct unevenness *u = s->unevenness;
    size_t usual = phase_stints(u->phases, phase).first;
    while (u->loads[usual] != u->figures[phase].median)
        usual++;
    struct trace_location slow = busiest_thread(s, u->phases->stints.at[u->figures[phase].leader]);
    struct trace_location other = busiest_thread(s, u->phases->stints.at[usual]);
    function_sums_add(sums, slow.container, slow.span, weight);
    if (u->figures[phase].median < u->figures[phase].mean)
        function_sums_add(sums, other.container, other.span, -weight);
}

/* The call after the computing gets its share of the loss. */
static void add_next_calls(call_sums *sums, struct pair_map *index_of, const struct search *s,
                           size_t phase, double loss)
{
    const struct unevenness *u = s->unevenness;
    struct stint stint = u->phases->stints.at[u->figures[phase].leader];
    size_t end = MIN(stint.closer, graph_lane(s->graph, search_lane(s, stint.rank)).last - 1);
    double load = u->loads[u->figures[phase].leader];
    double computing = 0;
    for (uint32_t id = stint.opener + 1; id <= end; id++) {
        const struct stage *stage = &s->graph->stages.at[id];
        computing += stage->kind == STAGE_COMPUTING ? (double)span_length(stage->span) : 0;
        if (stage->operation != OP_NONE && computing > 0) {
            call_sums_add(sums, index_of, s, id, loss * computing / load);
            computing = 0;
        }
    }
}

void place_excess(struct search *s, struct finding *finding, struct excess excess)
{
    const struct unevenness *u = search_unevenness(s);
    struct function_sums functions = function_sums_begin(s);
    struct pair_map index_of = {0};
    call_sums calls = {0};
    size_t worst = 0;
    double all = 0;
    double due = 0;
    for (size_t id = 0; id < phase_count(u->phases); id++) {
        all += excess_in(u, excess, id);
        worst = excess_in(u, excess, id) > excess_in(u, excess, worst) ? id : worst;
    }
    for (size_t id = 0; id < phase_count(u->phases); id++) {
        due += excess_in(u, excess, id);
        if (due == 0 || due < all / SAMPLES)
            continue;
        compare_functions(&functions, s, id, due / u->figures[id].loss);
        add_next_calls(&calls, &index_of, s, id, due);
        due = 0;
    }
    call_sums_finish(&calls, &index_of);
    struct stint stint = u->phases->stints.at[u->figures[worst].leader];
    place_finding(s, finding,
                  waits_longest_rank_computing(s->waits, search_lane(s, stint.rank),
                                               span_clip(stint_span(s->graph, stint), s->account->focus)));
    name_function(s, finding, &functions,
                  calls.count > 0 ? s->graph->stages.at[calls.at[0].stage].call : NO_STATE);
    ARRAY_FREE(calls);
}

void add_phase_changes(change_texts *changes, struct search *s, const bool *kinds, const char *name,
                       double jitter, const char *terms)
{
    const struct unevenness *u = search_unevenness(s);
    struct buffer head = {0};
    change_texts each = {0};
    double loss = 0;
    bool can_confine = true;
    buffer_add_text(&head, name);
    if (jitter >= least_gain / 10)
        buffer_printf(&head, ":%.2g", jitter);
    for (size_t kind = 0; kind < u->phases->kinds.count; kind++)
        loss += kinds[kind] ? u->kind_losses[kind] : 0;
    for (size_t kind = 0; kind < u->phases->kinds.count; kind++) {
        struct buffer call = {0};
        if (!kinds[kind] || u->kind_losses[kind] < least_gain * loss)
            continue;
        can_confine &= state_exists(u->phases->kinds.at[kind].closer);
        if (can_confine)
            add_call_terms(&call, s, u->phases->kinds.at[kind].closer);
        add_change(&each, s, "%s%s%s", buffer_text(&head), terms, buffer_text(&call));
        buffer_free(&call);
    }
    can_confine &= each.count > 0 && each.count <= MOST_CHANGES &&
                   u->loss - loss >= least_gain / 2 * s->length;
    if (!can_confine)
        add_change(changes, s, "%s%s", buffer_text(&head), terms);
    ARRAY_EACH (text, each) {
        if (can_confine)
            ARRAY_PUSH(*changes, *text);
        else
            memory_free(*text);
    }
    ARRAY_FREE(each);
    buffer_free(&head);
}
