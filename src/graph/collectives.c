/* The rule of collectives. A member depends on those that MPI requires it to hear from, and on any
 * other that it was seen to wait for. Where MPI's counts decide and are unknown, it depends on
 * those that came before it left. It never depends on one that came long after it left. */
#include "base/search.h"
#include "graph/graph_internal.h"

struct member {
    struct request request;
    struct point entry;
    struct span stay;     /* in the call that completes it; empty if that is unknown */
    uint32_t index;       /* in the collective */
    uint32_t needs;       /* how many of the peers, in their order */
    struct point meeting; /* of the peers up to this one, once some member needs that */
    bool closes_meeting;
};

typedef ARRAY(struct member) member_list;

/* A range of members. */
struct members {
    struct member *at;
    size_t count;
};

struct round {
    struct graph_builder *builder;
    struct collective collective;
    uint32_t id;
    member_list all;
};

static int compare_entries(const void *left, const void *right)
{
    const struct member *a = left;
    const struct member *b = right;
    return a->entry.at != b->entry.at ? COMPARE(a->entry.at, b->entry.at)
                                      : COMPARE(b->index, a->index);
}

static struct members by_entry(struct members members)
{
    qsort(members.at, members.count, sizeof *members.at, compare_entries);
    return members;
}

static bool is_completed(const struct member *member)
{
    return state_exists(member->request.completion);
}

/* Clocks may disagree a little, so a peer that MPI requires may seem to come just after the end. */
static bool can_have_met(const struct member *member, time_ns came)
{
    return is_completed(member) && came - member->stay.to <= span_length(member->stay);
}

/* `peers` are in the order of their entries. */
static uint32_t came_before(struct members peers, time_ns at)
{
    return (uint32_t)LOWER_BOUND(i, peers.count, peers.at[i].entry.at <= at);
}

/* Each meeting is that of the peers since the last one, and of that last one. */
static void add_meetings(struct graph_builder *b, struct members peers)
{
    struct point earlier = NO_POINT;
    const struct member *latest = peers.at;
    for (size_t first = 0, last = 0; last < peers.count; last++) {
        latest = peers.at[last].entry.at >= latest->entry.at ? &peers.at[last] : latest;
        if (!peers.at[last].closes_meeting)
            continue;
        struct point meeting =
            graph_add_meeting(b, (struct meeting){latest->entry.at, latest->request.post});
        struct edge edge = {meeting.slot, NO_ID, earlier, {NO_ID, meeting.at}, ON_ARRIVAL};
        if (earlier.slot != NO_ID)
            graph_add_edge(b, edge);
        for (; first <= last; first++) {
            edge.source = peers.at[first].entry;
            graph_add_edge(b, edge);
        }
        earlier = peers.at[last].meeting = meeting;
        peers.at[last].closes_meeting = false;
    }
}

/* Each waiter depends on as many of the first peers as it needs. */
static void depend(const struct round *r, struct members waiters, struct members peers)
{
    struct graph_builder *b = r->builder;
    for (size_t i = 0; i < waiters.count; i++)
        if (waiters.at[i].needs > 0)
            peers.at[waiters.at[i].needs - 1].closes_meeting = true;
    add_meetings(b, peers);
    for (struct member *member = waiters.at; member < waiters.at + waiters.count; member++) {
        if (member->needs > 0)
            graph_add_edge(b, (struct edge){graph_slot(b, member->request.completion), r->id,
                                            peers.at[member->needs - 1].meeting, member->entry,
                                            ON_COLLECTIVE});
        member->needs = 0;
    }
}

static void miss_partner(const struct round *r, const struct member *member)
{
    graph_mark(r->builder, graph_slot(r->builder, member->request.completion), SLOT_LACKS_PARTNER);
    r->builder->graph->guesses.unaligned +=
        is_completed(member) && operations[r->collective.operation].family == FAMILY_ALL_TO_ALL;
}

/* A member that receives nothing needs nobody, unless it is a barrier. */
static bool counts_decide(const struct round *r, const struct member *member)
{
    struct call_details details = trace_call_details(r->builder->trace, member->request.post);
    struct operation_info info = operations[r->collective.operation];
    return info.has_counts ||
           (details.has_sizes && details.bytes[RECEIVE] == 0 && !info.has_no_data);
}

/* `peers` are in the order of their entries. */
static void need_all(const struct round *r, struct members waiters, struct members peers)
{
    if (peers.count == 0)
        return;
    time_ns last_came = peers.at[peers.count - 1].entry.at;
    bool may_not_wait = operations[r->collective.operation].family == FAMILY_MAY_SYNCHRONISE;
    for (struct member *member = waiters.at; member < waiters.at + waiters.count; member++) {
        bool saw_all_come = is_completed(member) && last_came <= member->stay.to;
        if (!saw_all_come && operations[r->collective.operation].has_counts)
            graph_mark(r->builder, graph_slot(r->builder, member->request.completion),
                       SLOT_IS_PARTIAL);
        if (!saw_all_come && may_not_wait)
            member->needs = 0;
        else if (!saw_all_come && is_completed(member) && counts_decide(r, member))
            member->needs = came_before(peers, member->stay.to);
        else if (saw_all_come || can_have_met(member, last_came))
            member->needs = (uint32_t)peers.count;
        else
            miss_partner(r, member);
    }
    depend(r, waiters, peers);
}

/* The members are in the order of their ranks. */
static void need_lower_ranks(const struct round *r, struct members all)
{
    time_ns last_came = TIME_MIN;
    for (uint32_t i = 1; i < all.count; i++) {
        last_came = MAX(last_came, all.at[i - 1].entry.at);
        if (can_have_met(&all.at[i], last_came))
            all.at[i].needs = i;
        else
            miss_partner(r, &all.at[i]);
    }
    depend(r, all, all);
}

/* From when a member had all that MPI requires. */
static time_ns ready_at(const struct member *member, time_ns required)
{
    return MIN(MAX(member->stay.from, required), member->stay.to);
}

/* A library passes a broadcast or a reduction along a tree, a large one needs its receivers, and a
 * scan may exchange both ways. Such a wait shows where a member stays far longer than the quickest
 * does, and leaves soon after another comes. */
static void add_seen_waits(const struct round *r, struct members all, const struct member *root)
{
    enum family family = operations[r->collective.operation].family;
    time_ns required = family == FAMILY_FROM_ROOT && root ? root->entry.at : TIME_MIN;
    uint32_t root_index = root ? root->index : NO_ID;
    time_ns quickest = TIME_MAX;
    for (const struct member *member = all.at; member < all.at + all.count; member++)
        if (is_completed(member))
            quickest = MIN(quickest, member->stay.to - ready_at(member, required));
    by_entry(all);
    for (struct member *member = all.at; member < all.at + all.count; member++) {
        struct span ready = {ready_at(member, required), member->stay.to};
        uint32_t before = is_completed(member) ? came_before(all, ready.to - 1) : 0;
        struct member *peer = before > 0 ? &all.at[before - 1] : member;
        if (peer == member || peer->entry.at <= span_middle(ready) ||
            span_length(ready) / 2 <= quickest ||
            (family == FAMILY_TO_ROOT && member->index == root_index) ||
            (family == FAMILY_SCAN && peer->index < member->index))
            continue;
        if (r->collective.root_guessed && !r->collective.members_guessed) {
            r->builder->graph->guesses.unclear_time += (double)(peer->entry.at - ready.from);
        } else {
            member->needs = 1;
            depend(r, (struct members){member, 1}, (struct members){peer, 1});
        }
    }
}

/* On an intercommunicator, the root deals with the other group, and the rest of its own group takes
 * no part. */
static void add_rooted(struct round *r, struct members groups[2])
{
    struct member root = r->all.at[r->collective.root];
    struct members alone = {&root, 1};
    struct members others = groups[r->collective.root < groups[0].count && groups[1].count > 0];
    if (operations[r->collective.operation].family == FAMILY_TO_ROOT)
        need_all(r, alone, by_entry(others));
    for (size_t i = 0;
         operations[r->collective.operation].family == FAMILY_FROM_ROOT && i < others.count; i++) {
        struct member *member = &others.at[i];
        if (member->index == root.index)
            continue;
        if (can_have_met(member, root.entry.at))
            member->needs = 1;
        else if (!is_completed(member) || !counts_decide(r, member))
            miss_partner(r, member);
    }
    depend(r, others, alone);
    if (groups[1].count == 0)
        add_seen_waits(r, others, &root);
}

static void count_guesses(const struct round *r)
{
    struct guesses *guesses = &r->builder->graph->guesses;
    struct collective collective = r->collective;
    if (collective.communicator == NO_ID && !collective.members_guessed &&
        operations[collective.operation].family != FAMILY_MAY_SYNCHRONISE)
        guesses->collectives += collective.member_count;
    guesses->groups += collective.members_guessed;
    guesses->roots += collective.root_guessed;
    time_ns last_came = TIME_MIN;
    ARRAY_EACH (member, r->all)
        last_came = MAX(last_came, member->entry.at);
    ARRAY_EACH (member, r->all)
        if (collective.members_doubtful && r->builder->facts->has_unnamed_communicators)
            guesses->unclear_time += (double)(last_came - member->entry.at);
}

static void read_members(struct round *r)
{
    struct graph_builder *b = r->builder;
    r->all.count = 0;
    for (uint32_t i = 0; i < r->collective.member_count; i++) {
        struct member member = {.request = mpi_member(b->facts, r->collective, i), .index = i};
        member.entry = graph_point(b, member.request.post);
        if (is_completed(&member))
            member.stay = mpi_call_span(b->facts, member.request.completion);
        if (operations[r->collective.operation].family != FAMILY_MAY_SYNCHRONISE)
            graph_mark(b, graph_slot(b, member.request.completion), SLOT_SYNCHRONISES);
        if (r->collective.first_group > 0 && operation_is_rooted(r->collective.operation))
            graph_mark(b, graph_slot(b, member.request.completion), SLOT_IS_PARTIAL);
        ARRAY_PUSH(r->all, member);
    }
}

static void add_collective(struct round *r)
{
    size_t split =
        r->collective.first_group > 0 ? r->collective.first_group : r->collective.member_count;
    enum family family = operations[r->collective.operation].family;
    read_members(r);
    count_guesses(r);
    struct members all = {r->all.at, r->all.count};
    struct members groups[2] = {{all.at, split}, {all.at + split, all.count - split}};
    if (operation_is_rooted(r->collective.operation)) {
        add_rooted(r, groups);
    } else if (family == FAMILY_SCAN) {
        need_lower_ranks(r, all);
        add_seen_waits(r, all, NULL);
    } else if (groups[1].count > 0 && family == FAMILY_ALL_TO_ALL) {
        need_all(r, groups[0], by_entry(groups[1]));
        need_all(r, groups[1], by_entry(groups[0]));
    } else {
        need_all(r, all, by_entry(all));
    }
}

void graph_add_collectives(struct graph_builder *b, struct watch *watch)
{
    struct round r = {.builder = b};
    b->graph->guesses.unaligned = b->facts->ungrouped_calls;
    for (; watch_loop(watch, r.id, b->facts->collectives.count); r.id++) {
        r.collective = b->facts->collectives.at[r.id];
        if (r.collective.member_count > 0 &&
            (r.collective.root != NO_ID || !operation_is_rooted(r.collective.operation)))
            add_collective(&r);
    }
    ARRAY_FREE(r.all);
}
