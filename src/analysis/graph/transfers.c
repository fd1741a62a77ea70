/* Says how long each transfer took. That is measured only where the call was already waiting, and
 * this dependency came last. Elsewhere the trace gives an upper bound, and the transfer gets the
 * smaller of that and what its likes took. */
#include "analysis/graph/graph_internal.h"

#include "base/pair_map.h"

#include <math.h>

/* A receive is posted a moment before the Wait that follows it at once. */
static const float nearly_all = 0.95F;

/* A transfer that began before its call holds that up only if the call has this much of its time,
 * and it is no more than so many times as long as its likes. Otherwise the call's time is its own.
 */
static const float least_in_call = 0.2F;
static const float most_of_likes = 2;

struct mean {
    double log_sum;
    uint32_t count;
};

struct likes {
    struct graph_builder *builder;
    struct pair_map pair_of, messages_of, collectives_of;
    struct mean sizes[SIZE_CLASSES];
    ARRAY(struct mean) collectives;
    uint32_t *kind_of_link; /* its like messages */
};

static uint32_t add_like_messages(struct likes *likes, uint32_t id)
{
    struct run_graph *graph = likes->builder->graph;
    struct link link = trace_link(graph->trace, id);
    struct like_messages fresh = {.ends = {link.half[SEND].container, link.half[RECEIVE].container},
                                  .size_class = graph_size_class(graph->trace, &link)};
    uint32_t *pair = pair_map_at(&likes->pair_of, fresh.ends[SEND], fresh.ends[RECEIVE]);
    *pair = *pair == NO_ID ? (uint32_t)likes->pair_of.used : *pair;
    uint32_t *place = pair_map_at(&likes->messages_of, *pair, fresh.size_class);
    if (*place == NO_ID) {
        *place = (uint32_t)graph->like_messages.count;
        ARRAY_PUSH(graph->like_messages, fresh);
    }
    return *place;
}

static struct mean *collectives_like(struct likes *likes, uint32_t id)
{
    struct collective collective =
        id == NO_ID ? (struct collective){0} : mpi_collective(likes->builder->facts, id);
    uint32_t *place =
        pair_map_at(&likes->collectives_of, collective.operation, collective.communicator);
    if (*place == NO_ID) {
        *place = (uint32_t)likes->collectives.count;
        ARRAY_PUSH(likes->collectives, (struct mean){0});
    }
    return &likes->collectives.at[*place];
}

/* The geometric mean, which a few slow ones do not carry away. Negative if none was measured. */
static float usual_transfer(struct likes *likes, const struct dependency *dependency)
{
    struct mean mean;
    if (dependency_is_on_message(dependency)) {
        uint32_t place = likes->kind_of_link[dependency->subject];
        const struct like_messages *like = &likes->builder->graph->like_messages.at[place];
        mean = like->count > 0 ? (struct mean){like->log_sum, like->count}
                               : likes->sizes[like->size_class];
    } else {
        mean = *collectives_like(likes, dependency->subject);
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
                            b->bounds[each->subject] < least_in_call * each->transfer;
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
static bool is_probe(const struct run_graph *graph, const struct stage *stage)
{
    enum operation operation = trace_state_operation(graph->trace, stage->call);
    return operation == OP_NONE || operations[operation].family == FAMILY_PROBE;
}

static void measure(struct likes *likes, uint32_t id)
{
    struct run_graph *graph = likes->builder->graph;
    const struct stage *stage = &graph->stages.at[id];
    const struct dependency *last = last_to_end(likes->builder, id);
    if (!last || last->transfer <= 0 || !was_waiting(stage, last) || is_probe(graph, stage))
        return;
    double logarithm = logf(last->transfer);
    struct mean *mean;
    if (dependency_is_on_message(last)) {
        uint32_t place = likes->kind_of_link[last->subject];
        float *measured = &graph->transfers[last->subject];
        *measured = *measured < 0 ? last->transfer : MIN(*measured, last->transfer);
        graph->like_messages.at[place].log_sum += logarithm;
        graph->like_messages.at[place].count++;
        mean = &likes->sizes[graph->like_messages.at[place].size_class];
    } else {
        mean = collectives_like(likes, last->subject);
    }
    mean->log_sum += logarithm;
    mean->count++;
}

static bool holds_up(struct likes *likes, const struct stage *stage, const struct dependency *last)
{
    if (last->transfer <= 0 && span_length(stage->span) > 0) /* its source may lie after it */
        return true;
    if (was_waiting(stage, last))
        return true;
    float usual = usual_transfer(likes, last);
    return span_length(stage->span) > 0 &&
           (float)span_length(stage->span) >= least_in_call * last->transfer &&
           (usual < 0 || last->transfer <= most_of_likes * usual);
}

static float likely_transfer(struct likes *likes, const struct dependency *dependency,
                             float otherwise)
{
    const struct graph_builder *b = likes->builder;
    float measured =
        dependency_is_on_message(dependency) ? b->graph->transfers[dependency->subject] : -1;
    float usual = measured >= 0 ? measured : usual_transfer(likes, dependency);
    float bound = dependency_is_on_message(dependency)
                      ? MIN(b->bounds[dependency->subject], dependency->transfer)
                      : dependency->transfer;
    return MIN(bound, usual >= 0 ? usual : otherwise);
}

static void settle(struct likes *likes, uint32_t id)
{
    struct run_graph *graph = likes->builder->graph;
    struct stage *stage = &graph->stages.at[id];
    struct dependency *last = last_to_end(likes->builder, id);
    last = last && holds_up(likes, stage, last) ? last : NULL;
    stage->kind = last ? STAGE_HELD_CALL : STAGE_CALL;
    struct index_range range = graph_dependencies(graph, id);
    for (struct dependency *each = graph->dependencies.at + range.first;
         each < graph->dependencies.at + range.last; each++) {
        if (each == last)
            continue;
        float transfer =
            is_probe(graph, stage) ? 0 : likely_transfer(likes, each, last ? last->transfer : 0);
        each->slack += each->transfer - transfer;
        each->own_slack += each->transfer - transfer;
        each->transfer = transfer;
    }
}

void graph_settle_transfers(struct graph_builder *b)
{
    struct run_graph *graph = b->graph;
    struct likes likes = {.builder = b, .kind_of_link = memory_no_ids(trace_link_count(b->trace))};
    graph->transfers = NEW(float, trace_link_count(b->trace));
    for (uint32_t id = 0; id < trace_link_count(b->trace); id++) {
        struct link link = trace_link(b->trace, id);
        graph->transfers[id] = -1;
        if (link_is_paired(&link) && link_is_message(b->trace, &link))
            likes.kind_of_link[id] = add_like_messages(&likes, id);
    }
    for (uint32_t id = 0; id < graph_stage_count(graph); id++)
        if (graph->stages.at[id].kind == STAGE_CALL)
            measure(&likes, id);
    for (uint32_t id = 0; id < graph_stage_count(graph); id++)
        if (graph->stages.at[id].kind == STAGE_CALL)
            settle(&likes, id);
    pair_map_free(&likes.pair_of);
    pair_map_free(&likes.messages_of);
    pair_map_free(&likes.collectives_of);
    ARRAY_FREE(likes.collectives);
    free(likes.kind_of_link);
}
