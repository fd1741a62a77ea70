/* Links that are slower than their likes, and a run that is bound by transfer. */
#include "analysis/findings/search.h"

#include <math.h>

/* Contention alone can make a transfer twice as long as its likes. */
static const double least_slowdown = 3;

/* Of a rank's pairs, so many must be slow for its own link to be the cause. */
static const double most_pairs = 0.8;

enum { FEWEST_SAMPLES = 3, FEWEST_PAIRS_TO_COMPARE = 3 };

struct pair_speed {
    const struct similar_messages *messages;
    uint64_t kind; /* equal for pairs that can be compared */
    double time, slowdown;
    bool is_explained;
};

typedef ARRAY(struct pair_speed) pair_speeds;

static uint32_t host_of(const struct trace *trace, uint32_t id)
{
    int32_t rank = trace_container(trace, id)->rank;
    while (id != ROOT && trace_container(trace, id)->rank == rank)
        id = trace_container(trace, id)->parent;
    return id;
}

static int compare_kinds(const void *left, const void *right)
{
    const struct pair_speed *a = left;
    const struct pair_speed *b = right;
    return a->kind != b->kind   ? COMPARE(a->kind, b->kind)
           : a->time != b->time ? COMPARE(a->time, b->time)
                                : COMPARE(a->messages, b->messages);
}

/* Messages within a host are compared only with each other. Those of unknown size are like no
 * others. */
static pair_speeds compare_pairs(const struct fault_search *s)
{
    pair_speeds pairs = {0};
    ARRAY_EACH (like, s->graph->similar_messages)
        if (like->count >= FEWEST_SAMPLES && like->size_class > 0)
            ARRAY_PUSH(pairs,
                       (struct pair_speed){.messages = like,
                                           .time = exp(like->log_sum / like->count),
                                           .kind = 2 * like->size_class +
                                                   (host_of(s->trace, like->ends[SEND]) ==
                                                    host_of(s->trace, like->ends[RECEIVE]))});
    ARRAY_SORT(pairs, compare_kinds);
    for (size_t first = 0, last = 0; first < pairs.count; first = last) {
        while (last < pairs.count && pairs.at[last].kind == pairs.at[first].kind)
            last++;
        double usual = pairs.at[first + (last - first - 1) / 3]
                           .time; /* a slow rank can be in half the pairs of a few */
        for (size_t i = first; i < last && last - first >= FEWEST_PAIRS_TO_COMPARE; i++)
            pairs.at[i].slowdown = pairs.at[i].time / usual;
    }
    return pairs;
}

struct tally {
    uint32_t compared, slow, unexplained;
};

static void count_pairs(const pair_speeds *pairs, struct tally *tallies, size_t containers)
{
    memset(tallies, 0, containers * sizeof *tallies);
    ARRAY_EACH (pair, *pairs) {
        for (enum side side = SEND; side <= RECEIVE && pair->slowdown > 0; side++) {
            struct tally *tally = &tallies[pair->messages->ends[side]];
            tally->compared++;
            tally->slow += pair->slowdown >= least_slowdown;
            tally->unexplained += pair->slowdown >= least_slowdown && !pair->is_explained;
        }
    }
}

/* The rank that most slow pairs lead to, if nearly all its own are slow and no other is as likely.
 */
static uint32_t common_end(const struct fault_search *s, const pair_speeds *pairs,
                           struct tally *tallies)
{
    uint32_t best = NO_ID;
    count_pairs(pairs, tallies, trace_container_count(s->trace));
    for (uint32_t id = 0; id < trace_container_count(s->trace); id++)
        if (tallies[id].unexplained >= 2 && tallies[id].slow >= most_pairs * tallies[id].compared &&
            (best == NO_ID || tallies[id].unexplained > tallies[best].unexplained))
            best = id;
    uint32_t partner = NO_ID;
    ARRAY_EACH (pair, *pairs) {
        const uint32_t *ends = pair->messages->ends;
        if (pair->slowdown < least_slowdown || (ends[SEND] != best && ends[RECEIVE] != best))
            continue;
        uint32_t other = ends[ends[SEND] == best ? RECEIVE : SEND];
        if ((partner != NO_ID && partner != other) ||
            tallies[other].slow < most_pairs * tallies[other].compared)
            return best;
        partner = other;
    }
    return NO_ID;
}

static void place_at_slowest(struct fault_search *s, struct finding *finding,
                             const struct similar_messages *like)
{
    uint32_t slowest = NO_ID;
    for (uint32_t id = 0; id < trace_link_count(s->trace); id++) {
        struct link link = trace_link(s->trace, id);
        if (link.half[SEND].container == like->ends[SEND] &&
            link.half[RECEIVE].container == like->ends[RECEIVE] && s->graph->transfers[id] >= 0 &&
            (slowest == NO_ID || s->graph->transfers[id] > s->graph->transfers[slowest]))
            slowest = id;
    }
    suspect_place_call(s, finding,
                       mpi_message_request(s->waits->facts, slowest, RECEIVE).completion);
}

static bool is_blamed_already(const struct fault_search *s, uint32_t lane)
{
    ARRAY_EACH (finding, s->suspects)
        ARRAY_EACH (culprit, finding->culprits)
            if (*culprit == lane && finding->kind == FINDING_SLOW_RANKS)
                return true;
    return false;
}

/* With no culprits, it is about the one pair. */
static void report(struct fault_search *s, const id_list *culprits,
                   const struct pair_speed *slowest, double slowdown)
{
    struct finding *finding = suspect_add(s, FINDING_SLOW_LINK);
    const uint32_t *ends = slowest->messages->ends;
    struct buffer change = {0};
    ARRAY_EACH (culprit, *culprits)
        ARRAY_PUSH(finding->culprits, *culprit);
    buffer_printf(&change, "network:%.3g", 1 / slowdown);
    add_lane_term(&change, s, "", culprits->count > 0 ? culprits->at : ends,
                  MAX(culprits->count, 1));
    if (culprits->count == 0)
        buffer_printf(&change, " peer:%d", trace_container(s->trace, ends[RECEIVE])->rank);
    buffer_add_text(&change, buffer_text(&s->window_terms));
    suspect_add_what_if(finding, &change);
    place_at_slowest(s, finding, slowest->messages);
    buffer_add_text(&finding->text,
                    culprits->count > 0 ? "Messages to and from " : "Messages between ");
    if (culprits->count > 0)
        add_culprits(&finding->text, s, finding);
    else
        buffer_printf(&finding->text, "%s and %s", trace_container(s->trace, ends[SEND])->label,
                      trace_container(s->trace, ends[RECEIVE])->label);
    buffer_printf(&finding->text,
                  " take %.*f times as long as others of their size (up to %s against %s). Check "
                  "that link, or run on other hosts.",
                  slowdown < 10, slowdown, duration_text(slowest->time).text,
                  duration_text(slowest->time / slowest->slowdown).text);
}

/* Returns the slowest of the pairs that the rank explains, or `slowest` if that is slower. */
static const struct pair_speed *explain_pairs(pair_speeds *pairs, uint32_t lane,
                                              const struct pair_speed *slowest, double *log_sum,
                                              double *count)
{
    ARRAY_EACH (pair, *pairs) {
        if (pair->slowdown < least_slowdown ||
            (pair->messages->ends[SEND] != lane && pair->messages->ends[RECEIVE] != lane))
            continue;
        double weight = pair->is_explained ? 0 : pair->time * pair->messages->count;
        pair->is_explained = true;
        *log_sum += weight * log(pair->slowdown);
        *count += weight;
        slowest = !slowest || pair->time > slowest->time ? pair : slowest;
    }
    return slowest;
}

/* Where a library moves data only inside its calls, a slow rank's messages look slow too. */
void find_slow_links(struct fault_search *s)
{
    enum { MOST_CULPRITS = 64, PARTS_OF_RANKS = 4 };
    pair_speeds pairs = compare_pairs(s);
    struct tally *tallies = NEW(struct tally, trace_container_count(s->trace));
    const struct pair_speed *slowest = NULL;
    id_list culprits = {0};
    double log_sum = 0;
    double weight = 0;
    ARRAY_EACH (pair, pairs)
        pair->is_explained = pair->slowdown >= least_slowdown &&
                             (is_blamed_already(s, pair->messages->ends[SEND]) ||
                              is_blamed_already(s, pair->messages->ends[RECEIVE]));
    for (uint32_t lane;
         culprits.count < MOST_CULPRITS && (lane = common_end(s, &pairs, tallies)) != NO_ID;) {
        ARRAY_PUSH(culprits, lane);
        slowest = explain_pairs(&pairs, lane, slowest, &log_sum, &weight);
    }
    size_t left = 0;
    ARRAY_EACH (pair, pairs) {
        if (culprits.count == 0 && pair->slowdown >= least_slowdown && !pair->is_explained) {
            left++;
            slowest = !slowest || pair->slowdown > slowest->slowdown ? pair : slowest;
        }
    }
    /* Many slow pairs are the network's own shape, and no fault. */
    if (culprits.count > 0 && culprits.count * PARTS_OF_RANKS <= s->waits->ranks.count)
        report(s, &culprits, slowest, exp(log_sum / weight));
    else if (left > 0 && left <= 2 &&
             trace_container(s->trace, slowest->messages->ends[RECEIVE])->rank != NO_RANK)
        report(s, &culprits, slowest, slowest->slowdown);
    ARRAY_FREE(culprits);
    ARRAY_FREE(pairs);
    memory_free(tallies);
}

/* The time that a call took after its last partner had come. */
static double transfer_time(const struct run_graph *graph, size_t id)
{
    const struct stage *stage = &graph->stages.at[id];
    double time = stage->kind == STAGE_HELD_CALL ? 0 : (double)span_length(stage->span);
    struct index_range range = graph_dependencies(graph, id);
    for (size_t i = range.first; i < range.last; i++)
        time = fmax(time, graph->dependencies.at[i].transfer);
    return fmin(time, (double)span_length(stage->span));
}

void suspect_transfer(struct fault_search *s)
{
    const struct run_graph *graph = s->graph;
    double totals[OPERATION_COUNT] = {0};
    double longest[OPERATION_COUNT] = {0};
    struct state_ref calls[OPERATION_COUNT] = {0};
    enum operation most = OP_NONE;
    for (uint32_t id = 0; id < graph_stage_count(graph); id++) {
        const struct stage *stage = &graph->stages.at[id];
        enum operation operation = trace_state_operation(s->trace, stage->call);
        double time = operation != OP_NONE && span_length(span_clip(stage->span, s->window)) > 0
                          ? transfer_time(graph, id)
                          : 0;
        totals[operation] += time;
        calls[operation] = time > longest[operation] ? stage->call : calls[operation];
        longest[operation] = fmax(longest[operation], time);
        most = totals[operation] > totals[most] ? operation : most;
    }
    if (most == OP_NONE)
        return;
    struct finding *finding = suspect_add(s, FINDING_TRANSFER);
    struct buffer change = {0};
    buffer_printf(&change, "network:0%s", buffer_text(&s->window_terms));
    suspect_add_what_if(finding, &change);
    suspect_place_call(s, finding, calls[most]);
    buffer_printf(&finding->text,
                  "The run is bound by transfer, mostly in %s, where a rank spends %s after its "
                  "partners have come. Send less or in fewer messages, or compute meanwhile. The "
                  "gain is for an instant network.",
                  call_name(s->trace, calls[most]),
                  duration_text(totals[most] / (double)s->waits->ranks.count).text);
}
