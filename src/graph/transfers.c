/* Says how long each transfer took. That is measured only where the call was already waiting, and
 * this dependency came last. Elsewhere the trace gives an upper bound, and the transfer gets the
 * typical time of similar ones, but never more than that bound. */
#include "graph/graph_internal.h"

#include "base/pair_map.h"

#include <math.h>

/* A receive is posted a moment before the Wait that follows it at once. */
static const float nearly_all = 0.95F;

/* A transfer that began before its call holds that up only if the call has this much of its time,
 * and it is no more than so many times as long as similar ones. Otherwise the call's time is its
 * own.
 */
static const float least_in_call = 0.2F;
static const float most_of_typical = 2;

struct mean {
    double log_sum;
    uint32_t count;
};

struct statistics {
    struct graph_builder *builder;
    struct pair_map pair_of, messages_of, collectives_of;
    struct mean sizes[SIZE_CLASSES];
    ARRAY(struct mean) collectives;
    uint32_t *kind_of_link;    /* its similar messages */
    uint32_t measured_classes; /* no message of a larger class of size was measured */
};

static uint32_t add_similar_messages(struct statistics *stats, uint32_t id)
{
    struct run_graph *graph = stats->builder->graph;
    struct link link = trace_link(graph->trace, id);
    struct similar_messages fresh = {
        .ends = {link.half[SEND].container, link.half[RECEIVE].container},
        .size_class = stats->builder->messages[id].size_class};
    uint32_t *pair = pair_map_at(&stats->pair_of, fresh.ends[SEND], fresh.ends[RECEIVE]);
    *pair = *pair == NO_ID ? (uint32_t)stats->pair_of.used : *pair;
    uint32_t *index = pair_map_at(&stats->messages_of, *pair, fresh.size_class);
    if (*index == NO_ID) {
        *index = (uint32_t)graph->similar_messages.count;
        ARRAY_PUSH(graph->similar_messages, fresh);
    }
    return *index;
}

/* All signals count as one operation. */
static struct mean *similar_collectives(struct statistics *stats,
                                        const struct dependency *dependency)
{
    struct collective collective = dependency->kind == ON_SIGNAL
                                       ? (struct collective){0}
                                       : stats->builder->facts->collectives.at[dependency->subject];
    uint32_t *index =
        pair_map_at(&stats->collectives_of, collective.operation, collective.communicator);
    if (*index == NO_ID) {
        *index = (uint32_t)stats->collectives.count;
        ARRAY_PUSH(stats->collectives, (struct mean){0});
    }
    return &stats->collectives.at[*index];
}

/* The geometric mean, which a few slow ones do not carry away. Negative if none was measured. */
static float typical_transfer(struct statistics *stats, const struct dependency *dependency)
{
    struct mean mean;
    if (dependency_is_on_message(dependency)) {
        uint32_t index = stats->kind_of_link[dependency->subject];
        const struct similar_messages *similar = &stats->builder->graph->similar_messages.at[index];
        mean = similar->count > 0 ? (struct mean){similar->log_sum, similar->count}
                                  : stats->sizes[similar->size_class];
    } else {
        mean = *similar_collectives(stats, dependency);
    }
    return mean.count > 0 ? expf((float)(mean.log_sum / mean.count)) : -1;
}

/* Of two transfers that began together, the larger is taken to end last. The other keys only keep
 * the choice from depending on the order of the links in the file. */
static bool ends_later(const struct trace *trace, const struct dependency *a,
                       const struct dependency *b)
{
    if (a->transfer != b->transfer)
        return a->transfer < b->transfer;
    if (!dependency_is_on_message(a) || !dependency_is_on_message(b))
        return a->kind > b->kind;
    int64_t keys[2][5];
    for (int i = 0; i < 2; i++) {
        const struct dependency *each = i == 0 ? a : b;
        struct link link = trace_link(trace, each->subject);
        struct link_label label = trace_link_label(trace, &link);
        enum side peer = each->kind == ON_SENDER ? SEND : RECEIVE;
        memcpy(keys[i],
               (int64_t[]){label.bytes, each->kind == ON_SENDER, link.half[SEND].at,
                           trace_container(trace, link.half[peer].container)->position, label.tag},
               sizeof keys[i]);
    }
    size_t first = 0;
    while (first + 1 < COUNT_OF(keys[0]) && keys[0][first] == keys[1][first])
        first++;
    return keys[0][first] > keys[1][first];
}

/* The one that began last, of those that are not known from their other end to have ended sooner.
 * NULL if the stage has none. */
static struct dependency *last_to_end(const struct graph_builder *b, uint32_t stage)
{
    struct index_range range = graph_dependencies(b->graph, stage);
    struct dependency *last = NULL;
    bool last_ended_sooner = true;
    for (struct dependency *each = b->graph->dependencies.at + range.first;
         each < b->graph->dependencies.at + range.last; each++) {
        bool ended_sooner = dependency_is_on_message(each) &&
                            b->messages[each->subject].bound < least_in_call * each->transfer;
        if (!last || (ended_sooner != last_ended_sooner ? last_ended_sooner
                                                        : ends_later(b->trace, each, last))) {
            last = each;
            last_ended_sooner = ended_sooner;
        }
    }
    return last;
}

static bool was_waiting(const struct stage *stage, const struct dependency *last)
{
    return span_length(stage->span) > 0 &&
           nearly_all * last->transfer <= (float)span_length(stage->span);
}

/* A probe returns when the message begins to arrive, and says nothing of its transfer. */
static bool is_probe(const struct stage *stage)
{
    return stage->operation == OP_NONE || operations[stage->operation].family == FAMILY_PROBE;
}

static void measure(struct statistics *stats, uint32_t id)
{
    struct run_graph *graph = stats->builder->graph;
    const struct stage *stage = &graph->stages.at[id];
    const struct dependency *last = last_to_end(stats->builder, id);
    if (!last || last->transfer <= 0 || !was_waiting(stage, last) || is_probe(stage))
        return;
    double logarithm = logf(last->transfer);
    struct mean *mean;
    if (dependency_is_on_message(last)) {
        uint32_t index = stats->kind_of_link[last->subject];
        float *measured = &graph->transfers[last->subject];
        *measured = *measured < 0 ? last->transfer : MIN(*measured, last->transfer);
        struct similar_messages *similar = &graph->similar_messages.at[index];
        similar->log_sum += logarithm;
        similar->sum += last->transfer;
        similar->least =
            similar->count++ > 0 ? MIN(similar->least, last->transfer) : last->transfer;
        mean = &stats->sizes[similar->size_class];
        stats->measured_classes = MAX(stats->measured_classes, similar->size_class + 1);
    } else {
        mean = similar_collectives(stats, last);
    }
    mean->log_sum += logarithm;
    mean->count++;
}

static bool holds_up(struct statistics *stats, const struct stage *stage,
                     const struct dependency *last)
{
    if (last->transfer <= 0 && span_length(stage->span) > 0) /* its source may lie after it */
        return true;
    if (was_waiting(stage, last))
        return true;
    float typical = typical_transfer(stats, last);
    return span_length(stage->span) > 0 &&
           (float)span_length(stage->span) >= least_in_call * last->transfer &&
           (typical < 0 || last->transfer <= most_of_typical * typical);
}

static float likely_transfer(struct statistics *stats, const struct dependency *dependency,
                             float otherwise)
{
    const struct graph_builder *b = stats->builder;
    float measured =
        dependency_is_on_message(dependency) ? b->graph->transfers[dependency->subject] : -1;
    float typical = measured >= 0 ? measured : typical_transfer(stats, dependency);
    float bound = dependency_is_on_message(dependency)
                      ? MIN(b->messages[dependency->subject].bound, dependency->transfer)
                      : dependency->transfer;
    return MIN(bound, typical >= 0 ? typical : otherwise);
}

static void settle(struct statistics *stats, uint32_t id)
{
    struct run_graph *graph = stats->builder->graph;
    struct stage *stage = &graph->stages.at[id];
    struct dependency *last = last_to_end(stats->builder, id);
    last = last && !last->is_cut && holds_up(stats, stage, last) ? last : NULL;
    stage->kind = last ? STAGE_HELD_CALL : STAGE_CALL;
    struct index_range range = graph_dependencies(graph, id);
    for (struct dependency *each = graph->dependencies.at + range.first;
         each < graph->dependencies.at + range.last; each++) {
        if (each == last)
            continue;
        float transfer =
            is_probe(stage) ? 0 : likely_transfer(stats, each, last ? last->transfer : 0);
        each->slack += each->transfer - transfer;
        each->own_slack += each->transfer - transfer;
        each->transfer = transfer;
        each->is_hidden =
            !last && each->kind == ON_SENDER && !is_probe(stage) &&
            stats->builder->messages[each->subject].size_class >= stats->measured_classes;
        graph->guesses.hidden_transfers += each->is_hidden;
    }
}

void graph_settle_transfers(struct graph_builder *b)
{
    struct run_graph *graph = b->graph;
    struct statistics stats = {.builder = b,
                               .kind_of_link = memory_no_ids(trace_link_count(b->trace))};
    graph->transfers = NEW(float, trace_link_count(b->trace));
    for (uint32_t id = 0; id < trace_link_count(b->trace); id++) {
        struct link link = trace_link(b->trace, id);
        graph->transfers[id] = -1;
        if (link_is_paired(&link) && link_is_message(b->trace, &link))
            stats.kind_of_link[id] = add_similar_messages(&stats, id);
    }
    for (uint32_t id = 0; watch_loop(&b->watch, id, graph->first_meeting); id++)
        if (graph->stages.at[id].kind == STAGE_CALL && graph->stages.at[id].purpose != FOR_THREADS)
            measure(&stats, id);
    for (uint32_t id = 0; watch_loop(&b->watch, id, graph->first_meeting); id++) {
        struct stage *stage = &graph->stages.at[id];
        if (stage->purpose == FOR_THREADS && stage->first_dependency < stage[1].first_dependency)
            stage->kind = STAGE_HELD_CALL;
        else if (stage->kind == STAGE_CALL)
            settle(&stats, id);
    }
    pair_map_free(&stats.pair_of);
    pair_map_free(&stats.messages_of);
    pair_map_free(&stats.collectives_of);
    ARRAY_FREE(stats.collectives);
    memory_free(stats.kind_of_link);
}
