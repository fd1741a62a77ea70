/* Messages that lie ready while their receiver has not asked for them. */
#include "analysis/findings/search.h"

/* How long before the stage's receives were posted a large message was ready for one. Sets that
 * dependency. A master that takes its workers in turn is not late. */
static double lateness(const struct search *s, size_t stage, const struct dependency **latest)
{
    struct index_range range = graph_dependencies(s->graph, stage);
    double late = 0;
    for (const struct dependency *each = s->graph->dependencies.at + range.first;
         each < s->graph->dependencies.at + range.last; each++) {
        bool is_own = each->kind == ON_SENDER;
        double own = is_own ? each->slack - each->own_slack : each->own_slack - each->slack;
        if (!dependency_is_on_message(each) || own <= late || each->is_cut ||
            each->own_source == NO_ID || graph_turn_of(s->graph, each) != NO_ID ||
            (is_own && graph_bytes(s->graph, each) <= SMALL_BYTES))
            continue;
        late = own;
        *latest = each;
    }
    return late;
}

static double lateness_of(const struct search *s, size_t stage)
{
    const struct dependency *latest;
    return fmin(lateness(s, stage, &latest), (double)span_length(s->graph->stages.at[stage].span));
}

/* Adds, by container, the computing just before a receive that its message lay ready through.
 * Returns all the lateness. */
static double add_up_computing(const struct search *s, double *computing)
{
    double all = 0;
    for (uint32_t id = 0; id < s->graph->first_meeting; id++) {
        const struct dependency *latest = NULL;
        double late = lateness(s, id, &latest);
        if (!latest || !spans_meet(s->graph->stages.at[id].span, s->account->focus))
            continue;
        uint32_t post = latest->kind == ON_SENDER ? latest->own_source : latest->source;
        uint32_t receiver = graph_container_of(s->graph, post);
        time_ns posted = s->graph->stages.at[post].span.to;
        computing[receiver] +=
            (double)interval_set_time(&s->graph->timelines[receiver].computing,
                                      (struct span){posted - llround(late), posted});
        all += late;
    }
    return all;
}

/* Ranks are named if fixing them alone gains nearly as much. */
static void name_receivers(struct search *s, struct finding *finding, const double *computing)
{
    struct buffer term = {0};
    change_texts narrow = {0};
    uint32_t worst = search_lane(s, 0);
    ARRAY_EACH (lane, s->waits->ranks)
        worst = computing[*lane] > computing[worst] ? *lane : worst;
    ARRAY_PUSH(finding->culprits, worst);
    ARRAY_EACH (lane, s->waits->ranks)
        if (*lane != worst && computing[*lane] > a_part * computing[worst])
            ARRAY_PUSH(finding->culprits, *lane);
    add_lane_term(&term, s, "", &finding->culprits);
    add_change(&narrow, s, "overlap%s", buffer_text(&term));
    if (2 * finding->culprits.count <= s->waits->ranks.count &&
        search_try(s, &narrow) >= nearly_all * search_try(s, &finding->what_ifs)) {
        char *wide = finding->what_ifs.at[0];
        finding->what_ifs.at[0] = narrow.at[0];
        narrow.at[0] = wide;
    } else {
        finding->culprits.count = 0;
    }
    memory_free(narrow.at[0]);
    ARRAY_FREE(narrow);
    buffer_free(&term);
}

bool explain_late_receives(struct search *s, struct finding *finding)
{
    double *computing = NEW(double, trace_container_count(s->trace));
    double all = add_up_computing(s, computing);
    double during_computing = 0;
    ARRAY_EACH (lane, s->waits->ranks)
        during_computing += computing[*lane];
    bool is_found =
        all >= least_gain * s->length && place_at_calls(s, finding, lateness_of).time > 0;
    add_change(&finding->what_ifs, s, "overlap");
    is_found = is_found && search_try(s, &finding->what_ifs) >= least_gain * s->length;
    finding->kind = during_computing < most * all ? FINDING_CHAIN : FINDING_LATE_RECEIVES;
    if (is_found && finding->kind == FINDING_CHAIN) {
        add_change(&finding->what_ifs, s, "isend");
        buffer_add_text(&finding->text, "Transfers take turns, in a chain: ranks wait in ");
        add_call(&finding->text, s, finding->worst.state);
        buffer_add_text(&finding->text,
                        " for a partner that is still busy with other messages. Post them all with "
                        "Irecv and Isend before waiting, or use Sendrecv or a collective.");
    } else if (is_found) {
        name_receivers(s, finding, computing);
        if (finding->culprits.count > 0)
            add_lanes(&finding->text, s, &finding->culprits);
        else
            buffer_add_text(&finding->text, "Many ranks");
        buffer_printf(&finding->text,
                      " post%s receives only after computing, so messages lie ready and hold up ",
                      finding->culprits.count == 1 ? "s its" : " their");
        add_call(&finding->text, s, finding->worst.state);
        buffer_add_text(&finding->text, ". Post them with Irecv before the work.");
    }
    memory_free(computing);
    return is_found;
}
