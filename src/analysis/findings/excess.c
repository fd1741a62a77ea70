/* Says where some of the uneven work lies, and confines a change to it. */
#include "analysis/findings/loads.h"

#include "base/quantile.h"

/* Functions are looked up in about so many phases. */
enum { SAMPLES = 1024 };

/* More changes than this would be too long to type. */
enum { MOST_CHANGES = 6 };

double excess_in(const struct unevenness *u, struct excess excess, size_t phase)
{
    const struct phase_figures *own = &u->figures[phase];
    return excess.kinds[u->phases->list.at[phase].kind] &&
                   (!excess.ranks || excess.ranks[u->phases->stints.at[own->leader].rank])
               ? own->loss
               : 0;
}

double excess_by_chance(const struct unevenness *u, struct excess excess)
{
    struct octaves losses = {0};
    for (size_t id = 0; id < phase_count(u->phases); id++)
        octaves_add(&losses, excess_in(u, excess, id));
    return octaves_quantile(&losses, most_jitter) / 2;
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
    place_finding(
        s, finding,
        waits_longest_rank_computing(s->waits, search_lane(s, stint.rank),
                                     span_clip(stint_span(s->graph, stint), s->account->focus)));
    show_excess(s, finding, excess);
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
