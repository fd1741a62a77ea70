/* Sorts the messages into channels, so that the rules need not read a link again for its ends or
 * its size. */
#include "graph/graph_internal.h"

#include "base/pair_map.h"

struct channel_search {
    struct run_graph *graph;
    struct pair_map pair_of, size_of, channel_of, similar_of;
    uint32_t *size_of_label;
};

static uint32_t number_in(struct pair_map *map, uint32_t first, uint32_t second)
{
    uint32_t *number = pair_map_at(map, first, second);
    *number = *number == NO_ID ? (uint32_t)map->used - 1 : *number;
    return *number;
}

static uint32_t channel_for(struct channel_search *s, uint32_t sender, uint32_t receiver,
                            uint32_t label)
{
    struct run_graph *graph = s->graph;
    int64_t bytes = trace_label(graph->trace, label)->bytes;
    if (s->size_of_label[label] == NO_ID)
        s->size_of_label[label] =
            number_in(&s->size_of, (uint32_t)((uint64_t)bytes >> 32), (uint32_t)bytes);
    uint32_t pair = number_in(&s->pair_of, sender, receiver);
    uint32_t channel = number_in(&s->channel_of, pair, s->size_of_label[label]);
    if (channel < graph->channels.count)
        return channel;
    uint32_t similar = number_in(&s->similar_of, pair, graph_size_class(bytes));
    if (similar == graph->similar_messages.count)
        ARRAY_PUSH(graph->similar_messages,
                   (struct similar_messages){.ends = {sender, receiver},
                                             .size_class = graph_size_class(bytes)});
    ARRAY_PUSH(graph->channels, (struct message_channel){{sender, receiver}, bytes, 0, similar});
    return channel;
}

void graph_find_channels(struct graph_builder *b)
{
    struct run_graph *graph = b->graph;
    struct channel_search s = {.graph = graph,
                               .size_of_label = memory_no_ids(trace_label_count(b->trace))};
    graph->channel_of = NEW(uint32_t, trace_link_count(b->trace));
    for (uint32_t id = 0; watch_loop(&b->watch, id, trace_link_count(b->trace)); id++) {
        struct link link = trace_link(b->trace, id);
        graph->channel_of[id] = NO_ID;
        if (!link_is_paired(&link) || !link_is_message(b->trace, &link))
            continue;
        graph->channel_of[id] = channel_for(&s, link.half[SEND].container,
                                            link.half[RECEIVE].container, link.half[SEND].label);
        graph->channels.at[graph->channel_of[id]].count++;
    }
    pair_map_free(&s.pair_of);
    pair_map_free(&s.size_of);
    pair_map_free(&s.channel_of);
    pair_map_free(&s.similar_of);
    memory_free(s.size_of_label);
}
