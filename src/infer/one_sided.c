/* Finds which one-sided call has to wait for which call of another rank. MPI requires that of Post
 * and Complete. A lock, and a target that makes no progress outside MPI, show only in the times. */
#include "infer/steps.h"

#include "base/search.h"
#include "model/query/call_walk.h"

/* An access to a passive target that is over in less than this did not wait for the target. */
enum { SHORTEST_WAIT_NS = 20000 };

struct timed_call {
    struct span span;
    struct state_ref call;
};

/* One rank's side of an epoch with another. */
struct epoch_call {
    int32_t origin, target;
    struct timed_call own;
    enum operation operation;
    bool is_exclusive;
    uint32_t window;
};

typedef ARRAY(struct epoch_call) epoch_calls;
typedef ARRAY(struct timed_call) timed_calls;

struct one_sided_search {
    const struct trace *trace;
    struct mpi_facts *facts;
    epoch_calls active;  /* Post, Start, Complete and Wait, once for each peer */
    epoch_calls passive; /* the calls under a lock */
    epoch_calls unlocks;
    epoch_calls bare; /* Post, Start, Complete and Wait whose peers the trace does not state */
};

static void add_signal(struct one_sided_search *s, struct timed_call from, struct timed_call to)
{
    if (from.span.from <= to.span.to)
        ARRAY_PUSH(s->facts->signals, (struct signal){from.call, to.call});
}

static void add_active(struct one_sided_search *s, struct epoch_call call, uint32_t group)
{
    bool is_origin = call.operation == OP_WIN_START || call.operation == OP_WIN_COMPLETE;
    int32_t own = call.origin;
    for (uint32_t i = 0; i < trace_communicator(s->trace, group).member_count; i++) {
        int32_t peer = trace_communicator_member(s->trace, group, i);
        call.origin = is_origin ? own : peer;
        call.target = is_origin ? peer : own;
        ARRAY_PUSH(s->active, call);
    }
}

/* `locks` is by window and target, and says whether the lock is exclusive. */
static void add_passive(struct one_sided_search *s, struct epoch_call call, struct pair_map *locks,
                        bool locks_alone)
{
    if (call.operation == OP_WIN_LOCK || call.operation == OP_WIN_LOCK_ALL)
        *pair_map_at(locks, call.window, (uint32_t)call.target) = locks_alone;
    uint32_t lock = pair_map_get(locks, call.window, (uint32_t)call.target);
    if (lock == NO_ID && pair_map_get(locks, call.window, (uint32_t)NO_RANK) == NO_ID)
        return;
    call.is_exclusive = lock == true;
    ARRAY_PUSH(s->passive, call);
    if (call.operation == OP_WIN_UNLOCK || call.operation == OP_WIN_UNLOCK_ALL) {
        pair_map_take(locks, call.window, (uint32_t)call.target);
        ARRAY_PUSH(s->unlocks, call);
    }
}

static void gather(struct one_sided_search *s, uint32_t container)
{
    struct pair_map locks = {0};
    struct call_walk walk = call_walk_begin(s->trace, container);
    while (call_walk_next(&walk)) {
        struct call_details details = trace_call_details(s->trace, walk.call);
        struct epoch_call call = {trace_container(s->trace, container)->rank,
                                  details.peer.rank,
                                  {walk.span, walk.call},
                                  walk.operation,
                                  false,
                                  details.communicator};
        if (details.communicator == NO_ID && walk.operation >= OP_WIN_POST &&
            walk.operation <= OP_WIN_WAIT)
            ARRAY_PUSH(s->bare, call);
        if (details.communicator == NO_ID || details.peer.role >= PEER_UNKNOWN)
            continue;
        if (details.peer.role != PEER_NONE)
            add_passive(s, call, &locks, details.peer.role == PEER_LOCKED_ALONE);
        else if (operations[walk.operation].is_one_sided)
            add_active(s, call, details.communicator);
    }
    call_walk_free(&walk);
    pair_map_free(&locks);
}

static int compare_pairs(const void *left, const void *right)
{
    const struct epoch_call *a = left;
    const struct epoch_call *b = right;
    return a->origin != b->origin                 ? COMPARE(a->origin, b->origin)
           : a->target != b->target               ? COMPARE(a->target, b->target)
           : a->own.span.from != b->own.span.from ? COMPARE(a->own.span.from, b->own.span.from)
                                                  : state_compare(a->own.call, b->own.call);
}

static const struct epoch_call *next_of(const struct epoch_call *after,
                                        const struct epoch_call *end, enum operation operation)
{
    while (after < end && after->operation != operation &&
           !(operation == OP_WIN_WAIT && after->operation == OP_WIN_TEST))
        after++;
    return after;
}

/* Between two ranks, the kth call of one operation goes with the kth of the other. A library may
 * let Start return before the Post, so only a Start during which the Post came is taken to need it.
 */
static void pair_up(struct one_sided_search *s, const struct epoch_call *first,
                    const struct epoch_call *end, enum operation from, enum operation to)
{
    const struct epoch_call *source = next_of(first, end, from);
    const struct epoch_call *waiter = next_of(first, end, to);
    for (; source < end && waiter < end;
         source = next_of(source + 1, end, from), waiter = next_of(waiter + 1, end, to))
        if (to != OP_WIN_START || source->own.span.from > waiter->own.span.from)
            add_signal(s, source->own, waiter->own);
}

static void find_active_signals(struct one_sided_search *s)
{
    ARRAY_SORT(s->active, compare_pairs);
    for (size_t first = 0, last = 0; first < s->active.count; first = last) {
        const struct epoch_call *calls = s->active.at;
        while (last < s->active.count && calls[last].origin == calls[first].origin &&
               calls[last].target == calls[first].target)
            last++;
        pair_up(s, calls + first, calls + last, OP_WIN_POST, OP_WIN_START);
        pair_up(s, calls + first, calls + last, OP_WIN_POST, OP_WIN_COMPLETE);
        pair_up(s, calls + first, calls + last, OP_WIN_COMPLETE, OP_WIN_WAIT);
    }
}

static int compare_starts(const void *left, const void *right)
{
    const struct epoch_call *a = left;
    const struct epoch_call *b = right;
    return a->own.span.from != b->own.span.from ? COMPARE(a->own.span.from, b->own.span.from)
                                                : state_compare(a->own.call, b->own.call);
}

/* A library may take a lock in any call under it. That call waits for the last unlock of a
 * conflicting lock that begins during it. Of two unlocks that overlap, the one that ends later is
 * the waiter. */
static void find_holder(struct one_sided_search *s, const struct epoch_call *call)
{
    size_t after =
        LOWER_BOUND(i, s->unlocks.count, s->unlocks.at[i].own.span.from < call->own.span.to);
    for (; after > 0 && s->unlocks.at[after - 1].own.span.from > call->own.span.from; after--) {
        const struct epoch_call *unlock = &s->unlocks.at[after - 1];
        if (unlock->window == call->window && unlock->origin != call->origin &&
            (unlock->is_exclusive || call->is_exclusive) &&
            (unlock->target == call->target || unlock->target == NO_RANK ||
             call->target == NO_RANK) &&
            (call->operation != unlock->operation || unlock->own.span.to <= call->own.span.to)) {
            add_signal(s, unlock->own, call->own);
            return;
        }
    }
}

/* The target was outside MPI from before the call until late in it, and the call ended soon after.
 */
static void find_progress(struct one_sided_search *s, const struct epoch_call *call,
                          const timed_calls *targets)
{
    size_t next = LOWER_BOUND(i, targets->count, targets->at[i].span.to <= call->own.span.from);
    if (next < targets->count && targets->at[next].span.from > span_middle(call->own.span))
        add_signal(s, targets->at[next], call->own);
}

static int compare_targets(const void *left, const void *right)
{
    int order = COMPARE(((const struct epoch_call *)left)->target,
                        ((const struct epoch_call *)right)->target);
    return order != 0 ? order : compare_starts(left, right);
}

static void find_passive_signals(struct one_sided_search *s)
{
    timed_calls targets = {0};
    ARRAY_SORT(s->unlocks, compare_starts);
    ARRAY_SORT(s->passive, compare_targets);
    ARRAY_EACH (call, s->passive)
        if (span_length(call->own.span) >= SHORTEST_WAIT_NS)
            find_holder(s, call);
    ARRAY_EACH (lane, s->facts->rank_lanes) {
        int32_t rank = trace_container(s->trace, *lane)->rank;
        size_t first = LOWER_BOUND(i, s->passive.count, s->passive.at[i].target < rank);
        struct call_walk walk = call_walk_begin(s->trace, *lane);
        targets.count = 0;
        while (first < s->passive.count && s->passive.at[first].target == rank &&
               call_walk_next(&walk))
            ARRAY_PUSH(targets, (struct timed_call){walk.span, walk.call});
        call_walk_free(&walk);
        for (; first < s->passive.count && s->passive.at[first].target == rank; first++)
            if (s->passive.at[first].origin != rank &&
                span_length(s->passive.at[first].own.span) >= SHORTEST_WAIT_NS)
                find_progress(s, &s->passive.at[first], &targets);
    }
    ARRAY_FREE(targets);
}

/* Without its peers, a call is taken to wait for the last call that began during it and can have
 * ended it. */
static void guess_active_signals(struct one_sided_search *s)
{
    ARRAY_SORT(s->bare, compare_starts);
    ARRAY_EACH (call, s->bare) {
        enum operation awaited = call->operation == OP_WIN_WAIT ? OP_WIN_COMPLETE : OP_WIN_POST;
        size_t after =
            LOWER_BOUND(i, s->bare.count, s->bare.at[i].own.span.from < call->own.span.to);
        while (after > 0 && s->bare.at[after - 1].own.span.from > call->own.span.from &&
               s->bare.at[after - 1].operation != awaited)
            after--;
        if (call->operation != OP_WIN_POST && after > 0 &&
            s->bare.at[after - 1].own.span.from > call->own.span.from)
            add_signal(s, s->bare.at[after - 1].own, call->own);
    }
}

static bool is_one_sided(enum operation operation)
{
    return operations[operation].is_one_sided;
}

void infer_one_sided(const struct trace *trace, struct mpi_facts *facts, struct watch *watch)
{
    struct one_sided_search s = {.trace = trace, .facts = facts};
    uint32_t count = trace_has_call(trace, is_one_sided) ? trace_container_count(trace) : 0;
    for (uint32_t id = 0; id < count && watch_report(watch, id, count); id++)
        gather(&s, id);
    find_active_signals(&s);
    guess_active_signals(&s);
    if (s.passive.count > 0)
        find_passive_signals(&s);
    ARRAY_FREE(s.active);
    ARRAY_FREE(s.bare);
    ARRAY_FREE(s.passive);
    ARRAY_FREE(s.unlocks);
}
