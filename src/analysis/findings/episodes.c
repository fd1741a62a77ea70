/* Finds the iterations in which a rank computes far longer than it usually does, and tells a stall
 * or a slow phase from an imbalance that moves. */
#include "analysis/findings/search.h"

#include <assert.h>
#include <math.h>

/* An iteration counts towards an episode by what it exceeds the drift. The episode is real once
 * that adds up to the threshold. Both are shares of a usual iteration, and grow with the noise. */
static const double least_drift = 0.05;
static const double least_threshold = 0.25;
static const double noises_in_threshold = 5;

/* So many episodes at different times, on several ranks, are one imbalance that moves. One that is
 * this many times their size is still a fault of its own. */
enum { FEWEST_MOVES = 4, TIMES_AS_LARGE = 6 };

/* So many episodes of one rank are a habit. */
enum { FEWEST_REPEATS = 3 };

/* Steps that vary by more than this hide all episodes. They are an imbalance themselves. */
static const double widest_jitter = 0.2;

struct episode {
    uint32_t place;
    struct index_range iterations; /* of the workload */
    double time, usual;
};

typedef ARRAY(struct episode) episode_list;

struct episode_search {
    struct fault_search *search;
    const struct workload *workload;
    const double *factors;
    uint32_t excused, recurring;
    double drift, threshold;
    double least_step; /* keeps a step of no length from making any excess look large */
    episode_list found;
};

static double usual_at(const struct episode_search *e, size_t place, size_t k)
{
    const struct workload *w = e->workload;
    /* While a pipeline fills or drains, most ranks have no work, so they are no yardstick. */
    bool is_idle_edge = (k == 0 || k + 1 == w->count) && w->reference[k] < e->least_step;
    return w->reference[is_idle_edge ? w->count / 2 : k] * e->factors[place];
}

static double time_at(const struct episode_search *e, size_t place, size_t k)
{
    return e->workload->times[place * e->workload->count + k];
}

static double rise_at(const struct episode_search *e, size_t place, size_t k)
{
    return (time_at(e, place, k) - usual_at(e, place, k)) /
               fmax(usual_at(e, place, k), e->least_step) -
           e->drift;
}

/* The ends that are far below the rest are jitter which happens to lie beside it. */
static struct index_range trimmed(const struct episode_search *e, size_t place,
                                  struct index_range range, double sum)
{
    enum { PARTS_OF_MEAN = 5 };
    double least = sum / (double)(range.last - range.first) / PARTS_OF_MEAN;
    while (rise_at(e, place, range.first) < least)
        range.first++;
    while (rise_at(e, place, range.last - 1) < least)
        range.last--;
    return range;
}

/* A phase goes on over one usual iteration, after a few slow ones in a row. */
static void scan_lane(struct episode_search *e, uint32_t place)
{
    enum { SHORTEST_PHASE = 3 };
    size_t count = e->workload->count;
    for (size_t first = 0, last = 0; first < count; first = last = MAX(last, first + 1)) {
        double sum = 0;
        for (size_t in_a_row = 0;
             last < count &&
             (rise_at(e, place, last) > 0 ||
              (in_a_row >= SHORTEST_PHASE && last + 1 < count && rise_at(e, place, last + 1) > 0));
             last++) {
            sum += rise_at(e, place, last);
            in_a_row = rise_at(e, place, last) > 0 ? in_a_row + 1 : 0;
        }
        if (sum <= e->threshold)
            continue;
        struct episode episode = {.place = place,
                                  .iterations =
                                      trimmed(e, place, (struct index_range){first, last}, sum)};
        for (size_t k = episode.iterations.first; k < episode.iterations.last; k++) {
            episode.time += time_at(e, place, k);
            episode.usual += usual_at(e, place, k);
        }
        ARRAY_PUSH(e->found, episode);
    }
}

static double excess_of(const struct episode *episode)
{
    return episode->time - episode->usual;
}

static int compare_excess(const void *left, const void *right)
{
    const struct episode *a = left;
    const struct episode *b = right;
    if (excess_of(a) != excess_of(b))
        return COMPARE(excess_of(b), excess_of(a));
    return a->place != b->place ? COMPARE(a->place, b->place)
                                : COMPARE(a->iterations.first, b->iterations.first);
}

static void sort_without_repeats(id_list *ids)
{
    size_t kept = 0;
    ARRAY_SORT(*ids, compare_ids);
    ARRAY_EACH (id, *ids)
        if (kept == 0 || ids->at[kept - 1] != *id)
            ids->at[kept++] = *id;
    ids->count = kept;
}

/* Ranks that are slow at much the same time share a cause, as do the times when one rank is. */
static bool are_simultaneous(const struct episode *a, const struct episode *b)
{
    size_t first = MAX(a->iterations.first, b->iterations.first);
    size_t last = MIN(a->iterations.last, b->iterations.last);
    size_t longer =
        MAX(a->iterations.last - a->iterations.first, b->iterations.last - b->iterations.first);
    return last > first && 4 * (last - first) >= 3 * longer;
}

static void place_at_worst(const struct episode_search *e, struct finding *finding,
                           const struct episode *episode)
{
    assert(episode);
    const struct workload *w = e->workload;
    size_t worst = episode->iterations.first;
    for (size_t k = worst; k < episode->iterations.last; k++)
        worst = rise_at(e, episode->place, k) > rise_at(e, episode->place, worst) ? k : worst;
    size_t usual = 0;
    while (time_at(e, usual, worst) != w->reference[worst])
        usual++;
    suspect_place_computing(e->search, finding,
                            workload_cell(e->search, w, episode->place, (uint32_t)worst),
                            workload_cell(e->search, w, usual, (uint32_t)worst));
}

/* The distance between the iterations if it is always the same, or else 0. */
static uint32_t period_of(const id_list *iterations)
{
    for (size_t i = 2; i < iterations->count; i++)
        if (iterations->at[i] - iterations->at[i - 1] != iterations->at[1] - iterations->at[0])
            return 0;
    return iterations->count >= FEWEST_REPEATS ? iterations->at[1] - iterations->at[0] : 0;
}

static void describe_episodes(const struct episode_search *e, struct finding *finding,
                              const id_list *iterations, struct episode sum)
{
    enum { LONGEST_LIST = 30 };
    struct buffer list = {0};
    struct buffer *text = &finding->text;
    const char *ending = finding->culprits.count == 1 ? "s" : "";
    add_number_list(&list, iterations);
    add_culprits(text, e->search, finding);
    if (finding->kind == FINDING_STALL)
        buffer_printf(text, " stall%s once, for %s, in iteration %s", ending,
                      duration_text(finding->cost).text, buffer_text(&list));
    else if (period_of(iterations) > 1)
        buffer_printf(text,
                      " compute%s %.1f times as long as usual in one iteration out of every %u",
                      ending, sum.time / fmax(sum.usual, e->least_step), period_of(iterations));
    else if (list.length <= LONGEST_LIST)
        buffer_printf(text, " compute%s %.1f times as long as usual in iterations %s", ending,
                      sum.time / fmax(sum.usual, e->least_step), buffer_text(&list));
    else
        buffer_printf(text, " compute%s %.1f times as long as usual in %s", ending,
                      sum.time / fmax(sum.usual, e->least_step),
                      decimal_format_amount(iterations->count, "iteration").text);
    add_computing_place(text, e->search, finding);
    buffer_add_text(
        text, finding->kind == FINDING_STALL
                  ? ". Look for input or output, paging, or another job on the host at that time."
              : period_of(iterations) > 1
                  ? ". Look for output or other work that recurs, and share it out or overlap it."
                  : ". Look for extra work, or a busy host, at that time.");
    buffer_free(&list);
}

/* Where one rank is slow again and again in stretches that are longer than all its others, those
 * are the fault, wherever they lie. False, adding nothing, if that is not so. */
static bool add_fix_by_length(struct episode_search *e, struct finding *finding,
                              const id_list *iterations, double excess)
{
    enum { SET_UP_AND_TEAR_DOWN = 2 };
    const double leeway = 0.85;
    const struct fault_search *s = e->search;
    uint32_t lane = finding->culprits.at[0];
    const interval_set *computing = &s->waits->graph->timelines[lane].rank_computing;
    double shortest = INFINITY;
    double time = 0;
    ARRAY_EACH (k, *iterations) {
        double length = (double)span_length(
            interval_set_longest(computing, iteration_span(s->iterations, lane, *k)));
        shortest = fmin(shortest, leeway * length);
        time += length;
    }
    size_t longer = 0;
    struct index_range range = interval_set_within(computing, s->window);
    for (size_t i = range.first; i < range.last; i++)
        longer += (double)span_length(interval_span(&computing->at[i])) > shortest;
    if (longer > iterations->count + SET_UP_AND_TEAR_DOWN || leeway * excess > time)
        return false;
    struct buffer change = {0};
    buffer_printf(&change, "scale:%.3g", fmax(0, 1 - excess / time));
    add_lane_term(&change, s, "", &lane, 1);
    add_duration_term(&change, ">", shortest);
    buffer_add_text(&change, buffer_text(&s->window_terms));
    suspect_add_what_if(finding, &change);
    e->recurring = lane;
    return true;
}

static void add_fix_by_iteration(const struct episode_search *e, struct finding *finding,
                                 const id_list *iterations, double factor)
{
    struct buffer change = {0};
    buffer_printf(&change, "scale:%.3g", factor);
    add_lane_term(&change, e->search, "", finding->culprits.at, finding->culprits.count);
    buffer_add_text(&change, " iter:");
    add_number_list(&change, iterations);
    suspect_add_what_if(finding, &change);
}

/* The first is the largest. */
static void report_episodes(struct episode_search *e, const episode_list *episodes)
{
    struct fault_search *s = e->search;
    const struct workload *w = e->workload;
    struct finding *finding = suspect_add(s, FINDING_SLOW_PHASE);
    struct episode sum = {0};
    id_list iterations = {0};
    finding->span = (struct span){TIME_MAX, TIME_MIN};
    ARRAY_EACH (episode, *episodes) {
        if (episode == episodes->at || episode->place != episodes->at[0].place)
            ARRAY_PUSH(finding->culprits, w->lanes.at[episode->place]);
        for (size_t k = episode->iterations.first; k < episode->iterations.last; k++) {
            struct span span = workload_cell(s, w, episode->place, (uint32_t)k).span;
            finding->span = span_union(finding->span, span);
            ARRAY_PUSH(iterations, w->first_iteration + (uint32_t)k);
        }
        sum.time += episode->time;
        sum.usual += episode->usual;
    }
    sort_without_repeats(&iterations);
    finding->kind = iterations.count == 1 ? FINDING_STALL : FINDING_SLOW_PHASE;
    finding->cost = excess_of(&sum) / (double)finding->culprits.count;
    if (finding->culprits.count > 1 || episodes->count < FEWEST_REPEATS ||
        !add_fix_by_length(e, finding, &iterations, excess_of(&sum)))
        add_fix_by_iteration(e, finding, &iterations, sum.usual / sum.time);
    place_at_worst(e, finding, episodes->at);
    describe_episodes(e, finding, &iterations, sum);
    ARRAY_EACH (iteration, iterations)
        ARRAY_PUSH(finding->iterations, *iteration);
    ARRAY_FREE(iterations);
}

/* Takes the largest episode out of the list, with those of other ranks at its time, or else with
 * those of its own rank. */
static episode_list take_related(episode_list *all)
{
    episode_list related = {0};
    struct episode largest = all->at[0];
    bool is_shared = false;
    ARRAY_EACH (each, *all)
        is_shared |= each->place != largest.place && are_simultaneous(each, &largest);
    size_t kept = 0;
    ARRAY_EACH (each, *all) {
        bool is_like = TIMES_AS_LARGE * excess_of(each) >= excess_of(&largest);
        if (is_like &&
            (is_shared ? are_simultaneous(each, &largest) : each->place == largest.place))
            ARRAY_PUSH(related, *each);
        else
            all->at[kept++] = *each;
    }
    all->count = kept;
    return related;
}

/* Whether the episodes begin at many times, and not always on the same ranks. */
static bool moves(const struct episode_search *e, const episode_list *episodes)
{
    id_list starts = {0};
    id_list places = {0};
    ARRAY_EACH (episode, *episodes) {
        ARRAY_PUSH(starts, (uint32_t)episode->iterations.first);
        ARRAY_PUSH(places, episode->place);
    }
    sort_without_repeats(&starts);
    sort_without_repeats(&places);
    bool does_move = starts.count >= FEWEST_MOVES &&
                     places.count >= MIN(e->workload->lanes.count, (size_t)FEWEST_MOVES - 1);
    ARRAY_FREE(starts);
    ARRAY_FREE(places);
    return does_move;
}

/* The other faults of these ranks would be shared out too. So they are taken away before the
 * balancing, and put back after it. */
static void add_balancing(const struct episode_search *e, struct finding *finding)
{
    struct fault_search *s = e->search;
    struct buffer change = {0};
    ARRAY(char *) inverses = {0};
    id_list lanes = {0};
    for (const struct finding *other = s->suspects.at; other < finding; other++) {
        bool is_of_these = false;
        ARRAY_EACH (lane, e->workload->lanes)
            is_of_these |= *lane == other->worst.container;
        ARRAY_EACH (what_if, other->what_ifs) {
            char *inverse = is_of_these ? change_inverse(*what_if) : NULL;
            if (inverse) {
                ARRAY_PUSH(finding->what_ifs, memory_string(*what_if));
                ARRAY_PUSH(inverses, inverse);
            }
        }
    }
    ARRAY_EACH (lane, e->workload->lanes)
        if (*lane != e->excused)
            ARRAY_PUSH(lanes, *lane);
    buffer_add_text(&change, "balance");
    if (lanes.count < s->waits->ranks.count)
        add_lane_term(&change, s, "", lanes.at, lanes.count);
    buffer_add_text(&change, buffer_text(&s->window_terms));
    suspect_add_what_if(finding, &change);
    ARRAY_EACH (inverse, inverses)
        ARRAY_PUSH(finding->what_ifs, *inverse);
    ARRAY_FREE(inverses);
    ARRAY_FREE(lanes);
}

static void report_moving(const struct episode_search *e, const episode_list *episodes)
{
    struct fault_search *s = e->search;
    const struct workload *w = e->workload;
    struct finding *finding = suspect_add(s, FINDING_MOVING_IMBALANCE);
    double longest = 0;
    double usual = 0;
    for (size_t k = 0; k < w->count; k++) {
        double most = 0;
        for (size_t place = 0; place < w->lanes.count; place++)
            if (w->lanes.at[place] != e->excused)
                most = fmax(most, time_at(e, place, k) / fmax(1, e->factors[place]));
        longest += most;
        usual += w->reference[k];
    }
    add_balancing(e, finding);
    finding->cost = longest - usual;
    place_at_worst(e, finding, episodes->at);
    buffer_printf(&finding->text,
                  "The imbalance moves from rank to rank: an iteration's slowest rank computes for "
                  "%s, and the usual one for %s",
                  duration_text(longest / w->count).text, duration_text(usual / w->count).text);
    add_computing_place(&finding->text, s, finding);
    buffer_add_text(&finding->text, ". No one rank is at fault. Share the work out anew as it "
                                    "changes, or synchronise less often.");
    if (finding->what_ifs.count > 1)
        buffer_add_text(&finding->text, " The gain leaves the other findings as they are.");
}

static void report_all(struct episode_search *e)
{
    enum { MOST_SUSPECTS = 4 };
    episode_list *found = &e->found;
    ARRAY_SORT(*found, compare_excess);
    for (int suspects = 0; found->count > 0 && suspects < MOST_SUSPECTS; suspects++) {
        if (excess_of(found->at) <
                TIMES_AS_LARGE *
                    excess_of(&found->at[MIN(found->count - 1,
                                             MAX(found->count / 2, (size_t)FEWEST_MOVES - 1))]) &&
            moves(e, found)) {
            report_moving(e, found);
            return;
        }
        episode_list related = take_related(found);
        report_episodes(e, &related);
        ARRAY_FREE(related);
    }
}

uint32_t find_episodes(struct fault_search *s, const struct workload *w, const double *factors,
                       double noise, uint32_t excused)
{
    enum { PARTS_OF_ITERATION = 20 };
    const time_ns *edges = s->iterations->edges.at + w->first_iteration;
    struct episode_search e = {.search = s,
                               .workload = w,
                               .factors = factors,
                               .excused = excused,
                               .recurring = NO_ID,
                               .drift = fmax(least_drift, noise),
                               .threshold = fmax(least_threshold, noises_in_threshold * noise),
                               .least_step = fmax(1, (double)(edges[w->count] - edges[0]) /
                                                         w->count / PARTS_OF_ITERATION)};
    for (uint32_t place = 0; place < w->lanes.count; place++)
        if (w->lanes.at[place] != excused)
            scan_lane(&e, place);
    if (e.found.count == 0 && noise > widest_jitter)
        report_moving(
            &e, &(episode_list){.at = &(struct episode){.iterations = {0, w->count}}, .count = 1});
    report_all(&e);
    ARRAY_FREE(e.found);
    return e.recurring;
}
