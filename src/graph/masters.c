/* Finds masters that serve their workers as they come. No trace says that a receive was from any
 * source. It shows where several ranks send to one alone, and that one takes them in no fixed
 * order. */
#include "graph/graph_internal.h"

/* Of a worker's messages, so many go to its master. */
static const double least_to_master = 0.9;

/* The order is not fixed if, this often, a worker is followed by another one than the last time. */
static const double least_reordered = 0.05;
enum { FEWEST_REORDERED = 3 };

struct sender {
    uint32_t favourite; /* the receiver that gets most of its messages */
    uint32_t sent, to_favourite;
    uint32_t workers;
    uint32_t followed_by; /* the worker that its master took next, plus one */
};

struct reply {
    uint32_t stage, link; /* the last stage before it is sent */
};

struct master_search {
    struct graph_builder *builder;
    struct run_graph *graph;
    struct sender *senders; /* by container */
    ARRAY(struct reply) replies;
    size_t next_reply;
};

static void find_favourites(struct master_search *s)
{
    struct pair_map sent_to = {0};
    ARRAY_EACH (channel, s->graph->channels) {
        struct sender *sender = &s->senders[channel->ends[SEND]];
        uint32_t *count = pair_map_at(&sent_to, channel->ends[SEND], channel->ends[RECEIVE]);
        *count = (*count == NO_ID ? 0 : *count) + channel->count;
        sender->sent += channel->count;
        sender->favourite =
            *count > sender->to_favourite ? channel->ends[RECEIVE] : sender->favourite;
        sender->to_favourite = MAX(sender->to_favourite, *count);
    }
    pair_map_free(&sent_to);
}

static uint32_t master_of(const struct master_search *s, uint32_t lane)
{
    const struct sender *sender = &s->senders[lane];
    return sender->sent > 0 && sender->favourite != lane &&
                   sender->to_favourite >= least_to_master * sender->sent
               ? sender->favourite
               : NO_ID;
}

static uint32_t sender_of(const struct master_search *s, uint32_t link)
{
    return trace_link(s->graph->trace, link).half[SEND].container;
}

/* The one message that a master's stage takes from a worker, or NO_ID. */
static uint32_t request_of(const struct master_search *s, uint32_t master, size_t stage)
{
    struct index_range range = graph_dependencies(s->graph, stage);
    const struct dependency *only =
        range.last - range.first == 1 ? &s->graph->dependencies.at[range.first] : NULL;
    return only && !only->is_cut && only->kind == ON_SENDER &&
                   master_of(s, sender_of(s, only->subject)) == master
               ? only->subject
               : NO_ID;
}

static bool takes_any_order(struct master_search *s, uint32_t master)
{
    struct index_range lane = graph_lane(s->graph, master);
    uint32_t before = NO_ID;
    size_t requests = 0;
    size_t reordered = 0;
    for (size_t stage = lane.first; stage < lane.last; stage++) {
        uint32_t request = request_of(s, master, stage);
        if (request == NO_ID || sender_of(s, request) == before)
            continue;
        enum operation operation = s->graph->stages.at[stage].operation;
        uint32_t worker = sender_of(s, request);
        uint32_t *next = &s->senders[before == NO_ID ? master : before].followed_by;
        reordered += operation == OP_WAITANY || operation == OP_TESTANY ||
                     (*next != 0 && *next != worker + 1);
        requests++;
        *next = worker + 1;
        before = worker;
    }
    return reordered >= FEWEST_REORDERED && (double)reordered >= least_reordered * (double)requests;
}

static struct posting post_of(const struct master_search *s, uint32_t link, enum side side)
{
    const struct message *message = &s->builder->messages[link];
    return graph_posting(s->builder, (struct point){message->post[side], message->posted[side]});
}

static int compare_replies(const void *left, const void *right)
{
    const struct reply *a = left;
    const struct reply *b = right;
    return a->stage != b->stage ? COMPARE(a->stage, b->stage) : COMPARE(a->link, b->link);
}

static void list_replies(struct master_search *s)
{
    for (uint32_t id = 0; id < trace_link_count(s->graph->trace); id++) {
        struct link link = trace_link(s->graph->trace, id);
        if (s->builder->messages[id].is_paired && s->senders[link.half[SEND].container].workers > 0)
            ARRAY_PUSH(s->replies, (struct reply){post_of(s, id, SEND).stage, id});
    }
    ARRAY_SORT(s->replies, compare_replies);
}

/* The only message that is sent during the stages, or NO_ID. They must come in rising order. */
static uint32_t reply_during(struct master_search *s, struct index_range stages)
{
    uint32_t reply = NO_ID;
    size_t count = 0;
    for (; s->next_reply < s->replies.count && s->replies.at[s->next_reply].stage < stages.last;
         s->next_reply++) {
        reply = s->replies.at[s->next_reply].link;
        count += s->replies.at[s->next_reply].stage >= stages.first;
    }
    return count == 1 ? reply : NO_ID;
}

/* False, adding nothing, unless the master answers this request and no other. */
static bool add_turn(struct master_search *s, uint32_t request, struct index_range stages,
                     uint32_t batch)
{
    uint32_t reply = reply_during(s, stages);
    if (reply == NO_ID ||
        trace_link(s->graph->trace, reply).half[RECEIVE].container != sender_of(s, request))
        return false;
    struct turn turn = {.links = {request, reply},
                        .master = {post_of(s, request, RECEIVE), post_of(s, reply, SEND)},
                        .worker = {post_of(s, request, SEND), post_of(s, reply, RECEIVE)},
                        .first_stage = (uint32_t)stages.first,
                        .batch = batch};
    if (turn.worker[LEG_REQUEST].stage == NO_ID)
        return false;
    s->graph->turn_of[request] = s->graph->turn_of[reply] = (uint32_t)s->graph->turns.count;
    ARRAY_PUSH(s->graph->turns, turn);
    return true;
}

static bool needs_only_receivers(const struct run_graph *graph, size_t stage)
{
    struct index_range range = graph_dependencies(graph, stage);
    while (range.first < range.last && graph->dependencies.at[range.first].kind == ON_RECEIVER)
        range.first++;
    return range.first == range.last;
}

/* A probe and its receive are one turn. Any other call that needs a partner ends the batch. */
static void add_turns(struct master_search *s, uint32_t master)
{
    struct index_range lane = graph_lane(s->graph, master);
    uint32_t batch = (uint32_t)s->graph->turns.count;
    for (struct index_range stages = {lane.first, lane.first}; stages.first < lane.last;
         stages.first = stages.last) {
        uint32_t request = request_of(s, master, stages.last++);
        while (stages.last < lane.last &&
               (needs_only_receivers(s->graph, stages.last) ||
                (request != NO_ID && request_of(s, master, stages.last) == request)))
            stages.last++;
        if (request == NO_ID || !add_turn(s, request, stages, batch))
            batch = (uint32_t)s->graph->turns.count;
    }
}

void graph_find_masters(struct graph_builder *b)
{
    uint32_t containers = trace_container_count(b->trace);
    struct master_search s = {
        .builder = b, .graph = b->graph, .senders = NEW(struct sender, containers)};
    bool has_master = false;
    find_favourites(&s);
    for (uint32_t id = 0; id < containers; id++)
        if (master_of(&s, id) != NO_ID)
            s.senders[master_of(&s, id)].workers++;
    for (uint32_t id = 0; id < containers; id++) {
        if (s.senders[id].workers < 2 || !takes_any_order(&s, id))
            s.senders[id].workers = 0;
        has_master |= s.senders[id].workers > 0;
    }
    if (has_master) {
        s.graph->master_of = memory_no_ids(containers);
        s.graph->turn_of = memory_no_ids(trace_link_count(b->trace));
        list_replies(&s);
    }
    for (uint32_t id = 0; has_master && id < containers; id++) {
        if (master_of(&s, id) != NO_ID && s.senders[master_of(&s, id)].workers > 0)
            s.graph->master_of[id] = master_of(&s, id);
        if (s.senders[id].workers > 0)
            add_turns(&s, id);
    }
    ARRAY_FREE(s.replies);
    memory_free(s.senders);
}
