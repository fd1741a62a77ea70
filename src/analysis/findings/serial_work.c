/* Faults in computing that need no iterations to show: a rank that all others wait for, one long
 * stall, and a rank that has more to do in all. */
#include "analysis/findings/search.h"

#include "base/quantile.h"

#include <math.h>

/* Of the other ranks' time, so much must go to waiting for one rank's computing. */
static const double least_held_up = 0.15;

/* A single sum can differ by this much by chance, or by so many standard errors of its steps. */
static const double least_excess = 0.3;
static const double standard_errors = 4;

/* A stall is so many times the longest step of a usual rank. */
static const double least_stall = 3;

/* More ranks than this do not stall by accident. */
enum { MOST_STALLS = 2 };

uint32_t find_bottleneck(struct fault_search *s, const id_list *lanes, double least_alone,
                         uint32_t only)
{
    if (lanes->count < 3) /* two ranks that take turns would both be one */
        return NO_ID;
    double *held_up = NEW(double, trace_container_count(s->trace));
    uint32_t most = lanes->at[0];
    ARRAY_EACH (lane, *lanes) {
        ARRAY_EACH (wait, s->waits->lanes[*lane].waits) {
            if (wait->kind == WAIT_THREAD)
                continue;
            uint32_t blamed = wait->culprit != NO_ID ? wait->culprit : wait->peer;
            held_up[blamed] +=
                (double)span_length(span_clip(wait->span, s->window)) / (double)(lanes->count - 1);
            most = held_up[blamed] > held_up[most] ? blamed : most;
        }
    }
    most = only != NO_ID ? only : most;
    const interval_set *computing = &s->waits->graph->timelines[most].rank_computing;
    double own = (double)interval_set_time(
        computing,
        (struct span){MAX(s->window.from, s->waits->graph->timelines[most].started), s->window.to});
    double alone = 0;
    ARRAY_EACH (lane, *lanes)
        if (*lane != most && held_up[most] >= least_held_up * s->elapsed)
            ARRAY_EACH (wait, s->waits->lanes[*lane].waits)
                if (wait->kind != WAIT_THREAD && (wait->peer == most || wait->culprit == most))
                    alone +=
                        (double)interval_set_time(computing, span_clip(wait->span, s->window)) /
                        (double)(lanes->count - 1);
    memory_free(held_up);
    struct span longest = interval_set_longest(computing, s->window);
    if (alone < least_held_up * s->elapsed || alone < least_alone * own ||
        2 * (double)span_length(longest) > own) /* the last is a stall */
        return NO_ID;

    struct finding *finding = suspect_add(s, FINDING_BOTTLENECK);
    struct buffer change = {0};
    ARRAY_PUSH(finding->culprits, most);
    finding->cost = alone;
    buffer_add_text(&change, "scale:0");
    add_lane_term(&change, s, "", &most, 1);
    buffer_add_text(&change, buffer_text(&s->window_terms));
    suspect_add_what_if(finding, &change);
    suspect_place_computing(s, finding, (struct trace_location){most, s->window, NO_STATE},
                            (struct trace_location){most, {0}, NO_STATE});
    add_culprits(&finding->text, s, finding);
    buffer_printf(&finding->text,
                  " is the bottleneck: the others spend %s of the run waiting while it computes",
                  decimal_format_percent(alone / s->elapsed).text);
    add_computing_place(&finding->text, s, finding);
    buffer_add_text(
        &finding->text,
        ". Move that work to the others, or let them get on meanwhile. The gain is for all of it.");
    return most;
}

struct lane_work {
    struct span part, longest;
    double time;
    double squares; /* of its steps */
};

struct uneven_work {
    struct fault_search *search;
    const id_list *lanes;
    struct lane_work *work; /* by place */
    const char *when;
    double least; /* excess that counts */
    double usual_time, usual_longest;
    size_t usual_place;
};

static struct lane_work measure(const interval_set *computing, struct span part)
{
    struct lane_work work = {.part = part,
                             .longest = interval_set_longest(computing, part),
                             .time = (double)interval_set_time(computing, part)};
    struct index_range range = interval_set_within(computing, part);
    for (size_t i = range.first; i < range.last; i++)
        work.squares +=
            pow((double)span_length(span_clip(interval_span(&computing->at[i]), part)), 2);
    return work;
}

static void add_fix(const struct uneven_work *u, struct finding *finding, double factor)
{
    struct buffer change = {0};
    buffer_printf(&change, "scale:%.3g", factor);
    add_lane_term(&change, u->search, "", finding->culprits.at, finding->culprits.count);
    if (finding->kind == FINDING_STALL || u->when[0] != '\0')
        buffer_printf(&change, " from:%s to:%s", time_format_seconds(finding->span.from).text,
                      time_format_seconds(finding->span.to).text);
    else
        buffer_add_text(&change, buffer_text(&u->search->window_terms));
    suspect_add_what_if(finding, &change);
}

static struct trace_location part_of(const struct uneven_work *u, size_t place)
{
    return (struct trace_location){u->lanes->at[place], u->work[place].part, NO_STATE};
}

/* Of the ranks that stall at one time. */
static void report_stall(const struct uneven_work *u, const uint32_t *places, size_t count)
{
    struct finding *finding = suspect_add(u->search, FINDING_STALL);
    double length = 0;
    finding->span = u->work[places[0]].longest;
    for (const uint32_t *place = places; place < places + count; place++) {
        struct span own = u->work[*place].longest;
        ARRAY_PUSH(finding->culprits, u->lanes->at[*place]);
        finding->span = span_union(finding->span, own);
        length += (double)span_length(own) / (double)count;
    }
    finding->cost = length - u->usual_longest;
    add_fix(u, finding, u->usual_longest / length);
    suspect_place_computing(u->search, finding, part_of(u, places[0]), part_of(u, u->usual_place));
    add_culprits(&finding->text, u->search, finding);
    buffer_printf(&finding->text,
                  " compute%s for %s at a stretch%s, where the others take %s at most",
                  count == 1 ? "s" : "", duration_text(length).text, u->when,
                  duration_text(u->usual_longest).text);
    add_computing_place(&finding->text, u->search, finding);
    buffer_add_text(&finding->text,
                    ". Look for input or output, or work that the other ranks do not share.");
}

static void report_stalls(const struct uneven_work *u, const id_list *places)
{
    if (places->count == 0 || places->count > MOST_STALLS)
        return;
    struct span first = u->work[places->at[0]].longest;
    struct span last = u->work[ARRAY_LAST(*places)].longest;
    size_t together =
        span_length(span_clip(first, last)) > MAX(span_length(first), span_length(last)) / 2
            ? places->count
            : 1;
    for (size_t i = 0; i < places->count; i += together)
        report_stall(u, places->at + i, together);
}

/* The first is the slowest. */
static void report_slow(const struct uneven_work *u, const id_list *places)
{
    struct finding *finding =
        suspect_add(u->search, u->when[0] != '\0' ? FINDING_SLOW_PHASE : FINDING_SLOW_RANKS);
    double time = 0;
    finding->span = u->work[places->at[0]].part;
    ARRAY_EACH (place, *places) {
        ARRAY_PUSH(finding->culprits, u->lanes->at[*place]);
        time += u->work[*place].time / (double)places->count;
    }
    finding->cost = time - u->usual_time;
    add_fix(u, finding, u->usual_time / time);
    suspect_place_computing(u->search, finding, part_of(u, places->at[0]),
                            part_of(u, u->usual_place));
    add_culprits(&finding->text, u->search, finding);
    buffer_printf(&finding->text, " compute%s for %s%s, against the others' %s",
                  places->count == 1 ? "s" : "", duration_text(time).text, u->when,
                  duration_text(u->usual_time).text);
    add_computing_place(&finding->text, u->search, finding);
    buffer_add_text(&finding->text, ". Share that work out more evenly.");
}

static void find_usual(struct uneven_work *u)
{
    double *values = NEW(double, u->lanes->count);
    for (size_t place = 0; place < u->lanes->count; place++)
        values[place] = (double)span_length(u->work[place].longest);
    u->usual_longest = quantile(values, u->lanes->count, 0.5);
    for (size_t place = 0; place < u->lanes->count; place++)
        values[place] = u->work[place].time;
    u->usual_time = quantile(values, u->lanes->count, 0.5);
    while (u->work[u->usual_place].time != u->usual_time)
        u->usual_place++;
    memory_free(values);
}

/* Steps of unequal length, such as a worker's tasks, vary by about half their own size. */
static bool is_slow(const struct uneven_work *u, size_t place)
{
    const struct lane_work *usual = &u->work[u->usual_place];
    bool has_steps = usual->time > 2 * (double)span_length(usual->longest);
    double chance = fmax(least_excess * usual->time,
                         has_steps ? standard_errors * sqrt(usual->squares) / 4 : 0);
    return u->work[place].time - usual->time > fmax(chance, u->least);
}

static struct uneven_work measure_all(struct fault_search *s, const id_list *lanes,
                                      struct run_part part)
{
    struct uneven_work u = {.search = s,
                            .lanes = lanes,
                            .work = NEW(struct lane_work, lanes->count),
                            .when = part.when,
                            .least = fmax(part.least_excess, LEAST_GAIN * s->elapsed)};
    for (size_t place = 0; place < lanes->count; place++)
        u.work[place] = measure(&s->waits->graph->timelines[lanes->at[place]].rank_computing,
                                part.span_of(s, lanes->at[place]));
    find_usual(&u);
    return u;
}

static bool has_stall(const struct uneven_work *u, size_t place)
{
    double longest = (double)span_length(u->work[place].longest);
    double stall = longest - u->usual_longest;
    return longest > least_stall * u->usual_longest && stall > u->least &&
           2 * stall >= u->work[place].time - u->usual_time;
}

void find_lone_stalls(struct fault_search *s, const id_list *lanes)
{
    struct uneven_work u = measure_all(s, lanes, (struct run_part){whole_run, "", 0});
    id_list stalled = {0};
    for (uint32_t place = 0; place < lanes->count; place++)
        if (has_stall(&u, place))
            ARRAY_PUSH(stalled, place);
    report_stalls(&u, &stalled);
    ARRAY_FREE(stalled);
    memory_free(u.work);
}

void find_uneven_work(struct fault_search *s, const id_list *lanes, struct run_part part,
                      uint32_t excused)
{
    struct uneven_work u = measure_all(s, lanes, part);
    id_list slow = {0};
    id_list stalled = {0};
    for (uint32_t place = 0; place < lanes->count; place++) {

        if (lanes->at[place] == excused)
            continue;
        if (has_stall(&u, place))
            ARRAY_PUSH(stalled, place);
        else if (is_slow(&u, place))
            ARRAY_PUSH(slow, place);
    }
    report_stalls(&u, &stalled);
    for (size_t i = 0; stalled.count > MOST_STALLS && i < stalled.count; i++)
        ARRAY_PUSH(slow, stalled.at[i]);
    ARRAY_EACH (place, slow) {
        uint32_t first = slow.at[0];
        if (u.work[*place].time > u.work[first].time) {
            slow.at[0] = *place;
            *place = first;
        }
    }
    if (slow.count > 0)
        report_slow(&u, &slow);
    ARRAY_FREE(stalled);
    ARRAY_FREE(slow);
    memory_free(u.work);
}
