#include "analysis/findings/advice.h"

/* Appends a sentence if the culprits are all the ranks of one host among several. */
static bool add_host(const struct search *s, struct finding *finding, const struct culprits *c)
{
    uint32_t host = graph_host_of(s->trace, finding->culprits.at[0]);
    bool is_host = host != ROOT && finding->culprits.count > 1;
    for (size_t rank = 0; rank < s->waits->ranks.count; rank++)
        is_host &= (graph_host_of(s->trace, search_lane(s, rank)) == host) == c->excess.ranks[rank];
    if (is_host)
        buffer_printf(&finding->text, " They are the ranks on %s.",
                      trace_container(s->trace, host)->label);
    return is_host;
}

/* Appends a sentence if nearly every rank has more than the one before it, or nearly every one
 * less.
 */
static bool add_gradient(const struct search *s, struct finding *finding, const struct culprits *c)
{
    size_t count = s->waits->ranks.count;
    double step = c->surplus[c->ranks.at[0]] / (double)count * a_part;
    double rises[2] = {0};
    for (size_t rank = 1; rank < count; rank++)
        rises[c->surplus[rank] > c->surplus[rank - 1]] +=
            fabs(c->surplus[rank] - c->surplus[rank - 1]) > step;
    bool is_gradient = count > (size_t)2 * FEWEST_REPEATS &&
                       fmax(rises[0], rises[1]) > nearly_all * (double)(count - 1);
    if (is_gradient)
        buffer_printf(&finding->text, " The work %s with the rank.",
                      rises[1] > rises[0] ? "rises" : "falls");
    return is_gradient;
}

static void add_idle_few(const struct search *s, struct finding *finding, const struct culprits *c)
{
    id_list idle = {0};
    for (size_t rank = 0; rank < s->waits->ranks.count; rank++)
        if (c->surplus[rank] < -c->surplus[c->ranks.at[0]] * most)
            ARRAY_PUSH(idle, search_lane(s, rank));
    if (2 * c->ranks.count > s->waits->ranks.count && idle.count > 0) {
        buffer_add_text(&finding->text, " That is because ");
        add_lanes(&finding->text, s, &idle);
        buffer_printf(&finding->text, " %s too little to do.", idle.count == 1 ? "has" : "have");
    }
    ARRAY_FREE(idle);
}

/* How much more of a variable's time the first rank has than the second. NAN if it is unknown. */
static double difference(const struct search *s, const uint32_t lanes[2], const char *name,
                         struct span span)
{
    return trace_variable_time(s->trace, lanes[0], name, span) -
           trace_variable_time(s->trace, lanes[1], name, span);
}

/* Instructions for each second of computing, in the phases in question. */
static double pace_of(const struct search *s, const struct culprits *c, uint32_t rank)
{
    const struct phases *phases = s->unevenness->phases;
    double instructions = 0;
    double time = 0;
    for (size_t id = 0; id < phase_count(phases) && !isnan(instructions); id++) {
        struct index_range range = phase_stints(phases, id);
        for (size_t i = range.first; excess_in(s->unevenness, c->excess, id) > 0 && i < range.last;
             i++) {
            struct stint stint = phases->stints.at[i];
            if (stint.rank != rank)
                continue;
            struct trace_location longest = waits_longest_rank_computing(
                s->waits, search_lane(s, rank), stint_span(s->graph, stint));
            time += (double)span_length(longest.span);
            if (span_length(longest.span) > 0)
                instructions += fmax(
                    trace_variable_time(s->trace, longest.container, "TOT_INS", longest.span),
                    trace_variable_time(s->trace, longest.container, "instructions", longest.span));
        }
    }
    return instructions / time;
}

/* Appends what to try if the trace shows that it is not more work, and returns whether it did. */
static bool add_cause(const struct search *s, struct finding *finding, const struct culprits *c,
                      bool *is_work)
{
    uint32_t worst = c->ranks.at[0];
    uint32_t usual = 0;
    for (uint32_t rank = 0; rank < s->waits->ranks.count; rank++)
        usual = c->excess.ranks[usual] ||
                        (!c->excess.ranks[rank] && fabs(c->surplus[rank]) < fabs(c->surplus[usual]))
                    ? rank
                    : usual;
    uint32_t lanes[] = {search_lane(s, worst), search_lane(s, usual)};
    double extra = c->surplus[worst] - c->surplus[usual];
    double starved = difference(s, lanes, WITHOUT_CORE_TYPE, finding->span);
    double asleep = -difference(s, lanes, ON_CORE_TYPE, finding->span) - starved;
    double slowness = pace_of(s, c, usual) / pace_of(s, c, worst);
    *is_work = slowness - 1 < most * extra / (c->mean + c->surplus[usual]);
    if (starved > most * extra)
        buffer_printf(
            &finding->text,
            " For %s of that, another process had its core. Give each rank a core of its own.",
            duration_text(fmin(starved, extra)).text);
    else if (asleep > most * extra)
        buffer_printf(&finding->text,
                      " For %s of that it was asleep, as in reading or writing a file. Spread that "
                      "over the ranks, or do it in the background.",
                      duration_text(fmin(asleep, extra)).text);
    else if (!isnan(slowness) && !*is_work)
        buffer_printf(&finding->text,
                      " That is no more work, since each instruction takes %.2g times as long. "
                      "Check the host, and where its memory lies.",
                      slowness);
    else
        return false;
    return true;
}

void add_advice(const struct search *s, struct finding *finding, const struct culprits *c)
{
    const struct teams *teams = &s->unevenness->phases->teams;
    const struct team *team = &teams->list.at[teams->team_of[c->ranks.at[0]]];
    bool is_host = add_host(s, finding, c);
    bool is_gradient = add_gradient(s, finding, c);
    bool is_work = false;
    if (!is_gradient)
        add_idle_few(s, finding, c);
    if (add_cause(s, finding, c, &is_work))
        return;
    if (is_work)
        buffer_add_text(&finding->text,
                        " The counters show that it is more work, and no slower host.");
    if (team->serves)
        buffer_add_text(
            &finding->text,
            " The others wait to be served. Move that work to them, or use more servers.");
    else if (team->size == c->ranks.count && team->size > 1)
        buffer_add_text(&finding->text,
                        " They run other code than the rest, so give that code more of the ranks.");
    else if (finding->kind != FINDING_SLOW_RANKS)
        buffer_add_text(&finding->text,
                        " Share that work out, or let the others get on meanwhile.");
    else if (is_work || is_gradient)
        buffer_add_text(&finding->text, " Share the work out evenly.");
    else
        buffer_printf(&finding->text, " %s",
                      is_host               ? "Check that host, or give it less work."
                      : c->ranks.count == 1 ? "Give it less work, or check its host."
                                            : "Share the work out evenly, or check their hosts.");
}
