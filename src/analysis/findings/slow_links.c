/* Ranks, or one pair of them, whose messages take far longer than others of their size. */
#include "analysis/findings/search.h"

struct pair_speed {
    const struct similar_messages *messages;
    uint32_t kind; /* equal for pairs that can be compared */
    double time, slowdown;
};

typedef ARRAY(struct pair_speed) pair_speeds;

static int compare_kinds(const void *left, const void *right)
{
    const struct pair_speed *a = left;
    const struct pair_speed *b = right;
    return a->kind != b->kind   ? COMPARE(a->kind, b->kind)
           : a->time != b->time ? COMPARE(a->time, b->time)
                                : COMPARE(a->messages, b->messages);
}

/* Messages within a host are compared only with each other, and those of unknown size with none. A
 * slow rank can be in half of the pairs of a few, so the usual time lies below the median. */
static pair_speeds compare_pairs(const struct search *s)
{
    pair_speeds pairs = {0};
    ARRAY_EACH (similar, s->graph->similar_messages) {
        bool is_local = graph_host_of(s->trace, similar->ends[SEND]) ==
                        graph_host_of(s->trace, similar->ends[RECEIVE]);
        if (similar->count >= FEWEST_REPEATS && similar->size_class > 0)
            ARRAY_PUSH(pairs, (struct pair_speed){similar, 2 * similar->size_class + is_local,
                                                  exp(similar->log_sum / similar->count), 0});
    }
    ARRAY_SORT(pairs, compare_kinds);
    for (size_t first = 0, last = 0; first < pairs.count; first = last) {
        while (last < pairs.count && pairs.at[last].kind == pairs.at[first].kind)
            last++;
        double usual = pairs.at[first + (size_t)(a_part * (double)(last - first - 1))].time;
        for (size_t i = first; i < last && last - first >= FEWEST_REPEATS; i++)
            pairs.at[i].slowdown = pairs.at[i].time / usual;
    }
    return pairs;
}

struct tally {
    double compared, slow;
};

static bool is_at_fault(struct tally tally)
{
    return tally.slow >= 2 && tally.slow >= nearly_all * tally.compared;
}

/* A rank is named if nearly all its pairs are slow, and some of them lead to a rank with fewer slow
 * ones. Returns the number of slow pairs. */
static size_t name_ranks(const struct search *s, struct finding *finding, const pair_speeds *pairs,
                         bool *is_named)
{
    struct tally *tallies = NEW(struct tally, trace_container_count(s->trace));
    size_t slow = 0;
    ARRAY_EACH (pair, *pairs) {
        slow += pair->slowdown >= least_slowdown;
        for (enum side side = SEND; side <= RECEIVE && pair->slowdown > 0; side++) {
            tallies[pair->messages->ends[side]].compared++;
            tallies[pair->messages->ends[side]].slow += pair->slowdown >= least_slowdown;
        }
    }
    ARRAY_EACH (pair, *pairs) {
        for (enum side side = SEND; side <= RECEIVE && pair->slowdown >= least_slowdown; side++) {
            uint32_t own = pair->messages->ends[side];
            if (!is_named[own] && is_at_fault(tallies[own]) &&
                tallies[own].slow > tallies[pair->messages->ends[side_opposite(side)]].slow) {
                is_named[own] = true;
                ARRAY_PUSH(finding->culprits, own);
            }
        }
    }
    memory_free(tallies);
    return slow;
}

static void place_at_slowest(const struct search *s, struct finding *finding, const uint32_t *ends)
{
    struct index_range lane = graph_lane(s->graph, ends[RECEIVE]);
    double longest = 0;
    for (size_t id = lane.first; id < lane.last; id++) {
        struct index_range range = graph_dependencies(s->graph, id);
        for (const struct dependency *each = s->graph->dependencies.at + range.first;
             each < s->graph->dependencies.at + range.last; each++) {
            if (each->kind == ON_SENDER && each->transfer > longest &&
                trace_link(s->trace, each->subject).half[SEND].container == ends[SEND]) {
                longest = each->transfer;
                place_at_stage(s, finding, (uint32_t)id);
            }
        }
    }
}

static void describe(const struct search *s, struct finding *finding,
                     const struct pair_speed *slowest, double slowdown)
{
    const uint32_t *ends = slowest->messages->ends;
    struct buffer terms = {0};
    finding->kind = FINDING_SLOW_LINK;
    place_at_slowest(s, finding, ends);
    if (finding->culprits.count > 0) {
        add_lane_term(&terms, s, "", &finding->culprits);
        buffer_add_text(&finding->text, "Messages to and from ");
        add_lanes(&finding->text, s, &finding->culprits);
    } else {
        add_lane_term(&terms, s, "", &(id_list){(uint32_t[]){ends[SEND]}, 1, 1});
        buffer_printf(&terms, " peer:%d", trace_container(s->trace, ends[RECEIVE])->rank);
        buffer_printf(&finding->text, "Messages between %s and %s",
                      trace_lane_label(s->trace, ends[SEND]),
                      trace_lane_label(s->trace, ends[RECEIVE]));
    }
    add_change(&finding->what_ifs, s, "network:%.3g%s", 1 / slowdown, buffer_text(&terms));
    buffer_free(&terms);
    buffer_printf(&finding->text,
                  " take %.*f times as long as others of their size (up to %s against %s). Check "
                  "that link, or run on other hosts.",
                  slowdown < 10, slowdown, duration_text(slowest->time).text,
                  duration_text(slowest->time / slowest->slowdown).text);
}

/* Many slow pairs are the network's own shape, and no fault. */
bool explain_slow_links(struct search *s, struct finding *finding)
{
    pair_speeds pairs = compare_pairs(s);
    bool *is_named = NEW(bool, trace_container_count(s->trace));
    bool is_found = name_ranks(s, finding, &pairs, is_named) <= 2 || finding->culprits.count > 0;
    const struct pair_speed *slowest = NULL;
    double time = 0;
    double usual_time = 0;
    ARRAY_EACH (pair, pairs) {
        const uint32_t *ends = pair->messages->ends;
        if (pair->slowdown < least_slowdown ||
            (finding->culprits.count > 0 && !is_named[ends[SEND]] && !is_named[ends[RECEIVE]]))
            continue;
        time += pair->messages->sum;
        usual_time += pair->messages->sum / pair->slowdown;
        slowest = !slowest || pair->time > slowest->time ? pair : slowest;
    }
    is_found &= slowest && (double)finding->culprits.count < a_part * (double)s->waits->ranks.count;
    if (is_found)
        describe(s, finding, slowest, time / usual_time);
    memory_free(is_named);
    ARRAY_FREE(pairs);
    return is_found;
}
