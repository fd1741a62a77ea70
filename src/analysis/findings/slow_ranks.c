/* Ranks that compute longer than the mean in some kinds of phase: always, at times, or alone. */
#include "analysis/findings/advice.h"
#include "analysis/findings/course.h"

static bool is_servers(const struct search *s, const struct culprits *c)
{
    const struct teams *teams = &s->unevenness->phases->teams;
    return teams->list.at[teams->team_of[c->ranks.at[0]]].serves;
}

static bool takes_tasks(const struct search *s, const struct culprits *c)
{
    return s->graph->turns.count > 0 &&
           s->graph->master_of[search_lane(s, c->ranks.at[0])] != NO_ID;
}

/* As in "rank-5 computes 1.4 times as long as the mean rank (210 ms against 150 ms), before Wait".
 */
static struct course describe(struct search *s, struct finding *finding, const struct culprits *c)
{
    struct course course = course_of(s, c->excess);
    id_list lanes = culprits_lanes(c, s);
    double factor = course.own / course.mean;
    bool is_alone = course.others < most_jitter * course.own &&
                    (double)lanes.count < a_part * (double)s->waits->ranks.count;
    finding->kind = is_alone || is_servers(s, c) ? FINDING_BOTTLENECK : FINDING_SLOW_RANKS;
    add_lanes(&finding->text, s, &lanes);
    buffer_add_text(&finding->text, lanes.count == 1 ? " computes" : " compute");
    if (is_alone)
        buffer_printf(&finding->text, " for %s while the others have hardly any work",
                      duration_text(course.own).text);
    else
        buffer_printf(&finding->text, "%s %.*f times as long as the mean rank (%s against %s)",
                      c->surplus[ARRAY_LAST(c->ranks)] < nearly_all * c->surplus[c->ranks.at[0]]
                          ? " up to"
                          : "",
                      factor < 1.25 ? 2 : 1, factor, duration_text(course.own).text,
                      duration_text(course.mean).text);
    add_when(finding, s, &course);
    place_excess(s, finding, c->excess);
    ARRAY_FREE(lanes);
    ARRAY_FREE(course.iterations);
    return course;
}

/* What the others lose by chance stays after the fix, as jitter does. */
static double jitter_left(const struct search *s, const struct culprits *c)
{
    return s->unevenness->is_steady ? fmin(s->unevenness->jitter + c->noise / c->mean, most_jitter)
                                    : 0;
}

/* A server that kept a share of the work would still be waited for. Workers that take tasks as they
 * come share them anew. */
static void add_server_fixes(struct search *s, struct finding *finding, const struct culprits *c)
{
    struct buffer own = {0};
    struct buffer others = {0};
    double computing[2] = {0}; /* of the others, and of the servers */
    for (size_t rank = 0; rank < s->waits->ranks.count; rank++)
        computing[c->excess.ranks[rank]] +=
            mean_thread_computing(s->graph, search_lane(s, rank), s->account->focus);
    add_lane_term(&own, s, "", &finding->culprits);
    add_lane_term(&others, s, "!", &finding->culprits);
    add_change(&finding->what_ifs, s, "scale:0%s", buffer_text(&own));
    add_change(&finding->removal, s, "scale:0%s", buffer_text(&own));
    add_change(&finding->what_ifs, s, "scale:%.3g%s", 1 + computing[1] / computing[0],
               buffer_text(&others));
    for (int i = 0; i < 2 && s->graph->turns.count > 0; i++)
        add_change(i == 0 ? &finding->what_ifs : &finding->removal, s, "balance%s",
                   buffer_text(&others));
    buffer_free(&own);
    buffer_free(&others);
}

static void add_fixes(struct search *s, struct finding *finding, const struct culprits *c)
{
    struct buffer terms = {0};
    if ((double)span_length(finding->span) < most * s->length &&
        s->unevenness->loss - c->loss + c->loss_without >= least_gain / 2 * s->length)
        buffer_printf(&terms, " from:%s to:%s", time_format_seconds(finding->span.from).text,
                      time_format_seconds(finding->span.to).text);
    add_phase_changes(&finding->what_ifs, s, c->excess.kinds, "balance", jitter_left(s, c),
                      buffer_text(&terms));
    add_lane_term(&terms, s, "", &finding->culprits);
    add_phase_changes(&finding->removal, s, c->excess.kinds, "trim", jitter_left(s, c),
                      buffer_text(&terms));
    buffer_free(&terms);
}

/* Those that have too much in the phases in which the culprits have too little, and the reverse. */
static struct culprits find_counterpart(struct search *s, const struct culprits *c)
{
    size_t kinds = s->unevenness->phases->kinds.count;
    bool *rest = NEW(bool, kinds);
    for (size_t kind = 0; kind < kinds; kind++)
        rest[kind] = !c->excess.kinds[kind];
    struct culprits other = culprits_find(s, rest);
    bool is_counterpart = other.loss >= a_part * c->loss;
    ARRAY_EACH (rank, other.ranks)
        is_counterpart &= c->surplus[*rank] < -a_part * other.surplus[*rank];
    ARRAY_EACH (rank, c->ranks)
        is_counterpart &= other.surplus[*rank] < -a_part * c->surplus[*rank];
    other.ranks.count = is_counterpart ? other.ranks.count : 0;
    memory_free(rest);
    return other;
}

/* They have one fault between them. False if one group follows the other in time: that is a load
 * which moves. */
static bool add_counterpart(struct search *s, struct finding *finding, struct culprits *c,
                            const struct culprits *other, const struct course *course)
{
    struct finding second = finding_new(FINDING_SLOW_RANKS, search_lane(s, 0), finding->span);
    buffer_add_text(&second.text, " In turn, ");
    struct course theirs = describe(s, &second, other);
    buffer_printf(&finding->text,
                  "%s. Share out each of these phases by itself, or run them at the same time.",
                  buffer_text(&second.text));
    finding_free(&second);
    for (size_t kind = 0; kind < s->unevenness->phases->kinds.count; kind++)
        c->excess.kinds[kind] |= other->excess.kinds[kind];
    add_phase_changes(&finding->what_ifs, s, c->excess.kinds, "balance", jitter_left(s, c), "");
    finding->span = span_union(finding->span, theirs.span);
    return fabs((course->late - course->early) / course->loss -
                (theirs.late - theirs.early) / theirs.loss) < 1;
}

static void blame(struct search *s, struct finding *finding, const struct culprits *c,
                  const struct course *course)
{
    finding->culprits = culprits_lanes(c, s);
    finding->excess = c->surplus[c->ranks.at[0]];
    if (finding->kind == FINDING_SLOW_RANKS && course->early < a_part * course->late)
        buffer_add_text(&finding->text, " That grows as the run goes on.");
    add_advice(s, finding, c);
    bool is_server = is_servers(s, c) && course->others > most_jitter * course->own;
    (is_server ? add_server_fixes : add_fixes)(s, finding, c);
    if (c->ranks.count > 1 && !culprits_stand_apart(c, s) && c->loss < most_jitter * s->length)
        finding->culprits.count = 0;
}

static bool explain(struct search *s, struct finding *finding, struct culprits *c)
{
    struct course course = describe(s, finding, c);
    struct culprits other = find_counterpart(s, c);
    bool is_found = true;
    buffer_add_byte(&finding->text, '.');
    finding->span = course.span;
    if (takes_tasks(s, c)) {
        finding->kind = FINDING_MOVING_IMBALANCE;
        buffer_add_text(&finding->text,
                        " The workers take tasks as they come, so it is the last tasks that are "
                        "too long. Hand out the longest first, or split them.");
        add_phase_changes(&finding->what_ifs, s, c->excess.kinds, "balance", 0, "");
    } else if (other.ranks.count > 0 && finding->kind != FINDING_STALL &&
               !course_is_outside_loop(&course)) {
        is_found = add_counterpart(s, finding, c, &other, &course);
    } else {
        blame(s, finding, c, &course);
    }
    culprits_free(&other);
    return is_found;
}

bool explain_slow_ranks(struct search *s, struct finding *finding)
{
    struct culprits c = culprits_find(s, NULL);
    bool is_found = c.ranks.count > 0 && explain(s, finding, &c);
    culprits_free(&c);
    return is_found;
}
