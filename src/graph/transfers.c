/* Says how long each transfer took. That is measured only where the call was already waiting, and
 * this dependency came last. Elsewhere the trace gives an upper bound, and the transfer gets the
 * typical time of similar ones, but never more than that bound. */
#include "graph/graph_internal.h"

#include "base/pair_map.h"
#include "base/parallel.h"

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
    struct pair_map collectives_of;
    struct mean sizes[SIZE_CLASSES];
    ARRAY(struct mean) collectives;
    float *typical; /* by similar messages, once all are measured */
    atomic_uint_fast64_t hidden;
    uint32_t measured_classes; /* no message of a larger class of size was measured */
};

static uint32_t similar_of(const struct run_graph *graph, const struct dependency *dependency)
{
    return graph->channels.at[graph->channel_of[dependency->subject]].similar;
}

/* All signals count as one operation. */
static struct collective collective_of(const struct statistics *stats,
                                       const struct dependency *dependency)
{
    return dependency->kind == ON_SIGNAL
               ? (struct collective){0}
               : stats->builder->facts->collectives.at[dependency->subject];
}

static struct mean *similar_collectives(struct statistics *stats,
                                        const struct dependency *dependency)
{
    struct collective collective = collective_of(stats, dependency);
    uint32_t *index =
        pair_map_at(&stats->collectives_of, collective.operation, collective.communicator);
    if (*index == NO_ID) {
        *index = (uint32_t)stats->collectives.count;
        ARRAY_PUSH(stats->collectives, (struct mean){0});
    }
    return &stats->collectives.at[*index];
}

/* A few slow ones do not carry it away. Negative if none was measured. */
static float geometric_mean(struct mean mean)
{
    return mean.count > 0 ? expf((float)(mean.log_sum / mean.count)) : -1;
}

static float typical_transfer(const struct statistics *stats, const struct dependency *dependency)
{
    if (dependency_is_on_message(dependency))
        return stats->typical[similar_of(stats->builder->graph, dependency)];
    struct collective collective = collective_of(stats, dependency);
    uint32_t index =
        pair_map_get(&stats->collectives_of, collective.operation, collective.communicator);
    return index == NO_ID ? -1 : geometric_mean(stats->collectives.at[index]);
}

static int64_t tag_of(const struct trace *trace, uint32_t id)
{
    struct link link = trace_link(trace, id);
    return trace_link_label(trace, &link).tag;
}

static uint32_t position_of_peer(const struct run_graph *graph, const struct dependency *dependency)
{
    const struct message_channel *channel =
        &graph->channels.at[graph->channel_of[dependency->subject]];
    return trace_container(graph->trace,
                           channel->ends[dependency->kind == ON_SENDER ? SEND : RECEIVE])
        ->position;
}

/* Of two transfers that began together, the larger is taken to end last. The other keys only keep
 * the choice from depending on the order of the links in the file. */
static bool ends_later(const struct graph_builder *builder, const struct dependency *a,
                       const struct dependency *b)
{
    const struct run_graph *graph = builder->graph;
    if (a->transfer != b->transfer)
        return a->transfer < b->transfer;
    if (!dependency_is_on_message(a) || !dependency_is_on_message(b))
        return a->kind > b->kind;
    int order = COMPARE(graph_bytes(graph, a), graph_bytes(graph, b));
    order = order ? order : COMPARE(b->kind, a->kind);
    order = order ? order
                  : COMPARE(builder->messages[a->subject].posted[SEND],
                            builder->messages[b->subject].posted[SEND]);
    order = order ? order : COMPARE(position_of_peer(graph, a), position_of_peer(graph, b));
    return order ? order > 0 : tag_of(graph->trace, a->subject) > tag_of(graph->trace, b->subject);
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
        if (!last ||
            (ended_sooner != last_ended_sooner ? last_ended_sooner : ends_later(b, each, last))) {
            last = each;
            last_ended_sooner = ended_sooner;
        }
    }
    return last;
}

/* The builder's counts of dependencies are done with, and now hold that one's place, from 1. */
static void note_last(struct statistics *stats, uint32_t id)
{
    const struct graph_builder *b = stats->builder;
    const struct dependency *last = last_to_end(b, id);
    b->filled[id] = last ? (uint32_t)(last - b->graph->dependencies.at) + 1 : 0;
}

static struct dependency *noted_last(const struct graph_builder *b, uint32_t id)
{
    return b->filled[id] > 0 ? &b->graph->dependencies.at[b->filled[id] - 1] : NULL;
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
    const struct dependency *last = noted_last(stats->builder, id);
    if (!last || last->transfer <= 0 || !was_waiting(stage, last) || is_probe(stage))
        return;
    double logarithm = logf(last->transfer);
    struct mean *mean;
    if (dependency_is_on_message(last)) {
        uint32_t index = similar_of(graph, last);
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

static bool holds_up(const struct statistics *stats, const struct stage *stage,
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

static float likely_transfer(const struct statistics *stats, const struct dependency *dependency,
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
    struct dependency *last = noted_last(stats->builder, id);
    if (stage->purpose == FOR_THREADS && last) {
        stage->kind = STAGE_HELD_CALL;
        return;
    }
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
        if (each->is_hidden)
            stats->hidden++;
    }
}

struct stage_pass {
    struct statistics *stats;
    void (*visit)(struct statistics *stats, uint32_t stage);
};

static void visit_stages(void *context, size_t first, size_t last)
{
    const struct stage_pass *pass = context;
    const struct run_graph *graph = pass->stats->builder->graph;
    for (size_t id = first; id < last; id++)
        if (graph->stages.at[id].kind == STAGE_CALL)
            pass->visit(pass->stats, (uint32_t)id);
}

static void visit_calls(struct stage_pass pass)
{
    struct graph_builder *b = pass.stats->builder;
    parallel_ranges(&b->watch, b->graph->first_meeting, visit_stages, &pass);
}

void graph_settle_transfers(struct graph_builder *b)
{
    struct run_graph *graph = b->graph;
    struct statistics stats = {.builder = b, .typical = NEW(float, graph->similar_messages.count)};
    graph->transfers = NEW(float, trace_link_count(b->trace));
    for (uint32_t id = 0; id < trace_link_count(b->trace); id++)
        graph->transfers[id] = -1;
    visit_calls((struct stage_pass){&stats, note_last});
    for (uint32_t id = 0; watch_loop(&b->watch, id, graph->first_meeting); id++)
        if (graph->stages.at[id].kind == STAGE_CALL && graph->stages.at[id].purpose != FOR_THREADS)
            measure(&stats, id);
    ARRAY_EACH (similar, graph->similar_messages)
        stats.typical[similar - graph->similar_messages.at] =
            geometric_mean(similar->count > 0 ? (struct mean){similar->log_sum, similar->count}
                                              : stats.sizes[similar->size_class]);
    visit_calls((struct stage_pass){&stats, settle});
    graph->guesses.hidden_transfers = stats.hidden;
    pair_map_free(&stats.collectives_of);
    ARRAY_FREE(stats.collectives);
    memory_free(stats.typical);
}
