/* Traces each wait to the rank at fault. Both ranks are compared since they were last in step: what
 * its peer computed more is the peer's own doing, and the rest goes to whatever held the peer up in
 * turn. */
#include "analysis/waits.h"

enum tracing { UNTRACED, ON_STACK, TRACED };

/* Only the latest waits of a peer are examined, to bound the cost. */
enum { MOST_UPSTREAM = 16 };

/* A wait points to an upstream wait only if that explains at least a third of it. */
enum { MINOR_PART = 3 };

struct wait_ref {
    uint32_t container, index;
};

struct delay {
    struct wait *wait;
    uint32_t victim;
    uint32_t victim_rank; /* the lane of the waiting rank; NO_ID in a wait for a thread, which its
                             own rank can cause */
    const struct lane_waits *peer;
    const struct timeline *own_time, *peer_time;
    struct span since; /* from the last synchronisation of the two to the end of this wait */
    struct index_range upstream; /* the peer's waits in that time */
    bool has_more_upstream;
};

static uint32_t rank_lane_of(const struct waits *waits, uint32_t container)
{
    uint32_t lane = waits->facts->containers[container].rank_lane;
    return lane == NO_ID ? container : lane;
}

/* If the peer waited for the victim meanwhile, the two were synchronised when that wait ended. */
static void skip_to_last_meeting(struct delay *d)
{
    for (size_t i = d->upstream.last; i > d->upstream.first && d->upstream.last - i < MOST_UPSTREAM;
         i--) {
        const struct wait *wait = &d->peer->waits.at[i - 1];
        if (wait->peer == d->victim && wait->span.to <= d->wait->span.from) {
            d->since.from = wait->span.to;
            d->upstream.first = i;
            return;
        }
    }
}

static struct delay delay_of(const struct waits *waits, struct wait_ref ref)
{
    const struct lane_waits *own = &waits->lanes[ref.container];
    const struct timeline *own_time = &waits->graph->timelines[ref.container];
    struct wait *wait = &own->waits.at[ref.index];
    struct delay d = {
        .wait = wait,
        .victim = ref.container,
        .victim_rank = wait->kind == WAIT_THREAD ? NO_ID : rank_lane_of(waits, ref.container),
        .own_time = own_time,
        .peer_time = &waits->graph->timelines[wait->peer],
        .peer = &waits->lanes[wait->peer],
        .since = {ref.index > 0 ? wait[-1].span.to : own_time->life.from, wait->span.to}};
    d.upstream = interval_set_within(&d.peer->waiting, d.since);
    if (d.upstream.first < d.upstream.last &&
        d.peer->waiting.at[d.upstream.last - 1].until > d.since.to)
        d.upstream.last--; /* it outlasts this wait, so it did not cause it */
    skip_to_last_meeting(&d);
    d.has_more_upstream = d.upstream.last - d.upstream.first > MOST_UPSTREAM;
    if (d.has_more_upstream)
        d.upstream.first = d.upstream.last - MOST_UPSTREAM;
    return d;
}

/* The blocking send that a late receiver had to finish before it could receive, or NO_STATE. */
static struct state_ref send_in_the_way(const struct waits *waits, const struct wait *wait)
{
    enum { MOST_SKIPPED = 4 }; /* the stages to skip: computing, and very short calls */
    struct state_ref call = wait->cause;
    for (int i = 0; wait->kind == WAIT_LATE_RECEIVER && i < MOST_SKIPPED && call.index-- > 0; i++)
        if (operation_is_blocking_send(trace_state_operation(waits->trace, call)))
            return trace_state_span(waits->trace, call).to > wait->span.from ? call : NO_STATE;
    return NO_STATE;
}

/* The time that this blocking send spent in transfer. */
static time_ns time_in_the_way(const struct waits *waits, const struct delay *d)
{
    struct state_ref send = send_in_the_way(waits, d->wait);
    if (!state_exists(send))
        return 0;
    struct span sending = span_clip(trace_state_span(waits->trace, send), d->wait->span);

    return span_length(sending) - interval_set_time(&d->peer->waiting, sending);
}

static double overlap(const struct delay *d, const struct wait *upstream)
{
    return (double)span_length(span_clip(upstream->span, d->since));
}

/* The part of the upstream waits that is blamed on one culprit. */
static double blamed_on(const struct delay *d, uint32_t culprit)
{
    double blamed = 0;
    for (const struct wait *w = d->peer->waits.at + d->upstream.first;
         w < d->peer->waits.at + d->upstream.last; w++)
        blamed += w->culprit == culprit && w->tracing == TRACED ? overlap(d, w) * w->blamed : 0;
    return culprit == NO_ID || culprit == d->victim_rank ? 0 : blamed;
}

struct inheritance {
    double waited, serial, tracer, blamed;
    uint32_t longest, main_cause; /* among the peer's waits */
};

static struct inheritance inherit(const struct delay *d)
{
    struct inheritance all = {.longest = NO_ID, .main_cause = NO_ID};
    double longest = 0;
    for (size_t i = d->upstream.last; i-- > d->upstream.first;) {
        const struct wait *upstream = &d->peer->waits.at[i];
        all.waited += overlap(d, upstream);
        if (upstream->tracing != TRACED) /* skewed clocks can make a cycle of waits */
            continue;
        all.serial += overlap(d, upstream) * upstream->serial;
        all.tracer += overlap(d, upstream) * upstream->tracer;
        if (overlap(d, upstream) > longest && upstream->peer != d->victim) {
            longest = overlap(d, upstream);
            all.longest = (uint32_t)i;
        }
        double blamed = blamed_on(d, upstream->culprit);
        if (blamed > all.blamed) {
            all.blamed = blamed;
            all.main_cause = (uint32_t)i;
        }
    }
    return all;
}

static double excess_of(const interval_set *peer, const interval_set *own, struct span span)
{
    return peer->count == 0
               ? 0
               : (double)(interval_set_time(peer, span) - interval_set_time(own, span));
}

static void trace_cause(const struct waits *waits, const struct delay *d)
{
    struct wait *wait = d->wait;
    double length = (double)span_length(wait->span);
    double serial = (double)time_in_the_way(waits, d);
    double tracer =
        CLAMP(excess_of(&d->peer_time->tracer, &d->own_time->tracer, d->since), 0, length - serial);
    double excess = excess_of(&d->peer_time->computing, &d->own_time->computing, d->since);
    double direct = CLAMP(excess, 0, length - serial - tracer);
    double rest = length - serial - tracer - direct;
    struct inheritance all = inherit(d);
    double inherited = d->has_more_upstream ? rest : MIN(rest, all.waited);
    double scale = all.waited > 0 ? inherited / all.waited : 0;
    if (all.blamed * scale > direct) {
        wait->culprit = d->peer->waits.at[all.main_cause].culprit;
        wait->blamed = (float)(all.blamed * scale / length);
    } else if (direct > 0) {
        wait->culprit = rank_lane_of(waits, wait->peer);
        wait->blamed = (float)(direct / length);
    }
    if (all.blamed * scale > direct && 2 * wait->blamed * length >= inherited)
        wait->upstream = all.main_cause;
    else if (inherited > direct && inherited * MINOR_PART >= length)
        wait->upstream = all.longest;
    wait->serial = (float)((serial + all.serial * scale) / length);
    wait->tracer = (float)((tracer + all.tracer * scale) / length);
    wait->busy = (float)((rest - inherited) / length);
    wait->tracing = TRACED;
}

static uint32_t first_untraced(const struct delay *d)
{
    for (size_t i = d->upstream.first; i < d->upstream.last; i++)
        if (d->peer->waits.at[i].tracing == UNTRACED)
            return (uint32_t)i;
    return NO_ID;
}

typedef ARRAY(struct delay) delay_stack;

static void trace_with_upstream(const struct waits *waits, struct wait_ref start,
                                delay_stack *stack)
{
    ARRAY_PUSH(*stack, delay_of(waits, start));
    while (stack->count > 0) {
        const struct delay *d = &ARRAY_LAST(*stack);
        struct wait_ref next = {d->wait->peer, first_untraced(d)};
        d->wait->tracing = ON_STACK;
        if (next.index != NO_ID) {
            ARRAY_PUSH(*stack, delay_of(waits, next));
        } else {
            trace_cause(waits, d);
            stack->count--;
        }
    }
}

void waits_find_causes(struct waits *waits, struct watch *watch)
{
    delay_stack stack = {0};
    uint32_t containers = trace_container_count(waits->trace);
    size_t total = 0;
    for (uint32_t id = 0; id < containers; id++)
        total += waits->lanes[id].waits.count;

    /* All lanes advance together, so that the waits which cause each other are in the cache. */
    enum { WAITS_PER_TURN = 16 };
    size_t turns = total / MAX(containers, 1) / WAITS_PER_TURN + 1;
    for (size_t turn = 0, done = 0; turn < turns && !watch->is_stopped; turn++) {
        for (uint32_t id = 0; id < containers && !watch->is_stopped; id++) {
            size_t count = waits->lanes[id].waits.count;
            for (size_t i = count * turn / turns;
                 i < count * (turn + 1) / turns && watch_loop(watch, done++, total); i++)
                if (waits->lanes[id].waits.at[i].tracing == UNTRACED)
                    trace_with_upstream(waits, (struct wait_ref){id, (uint32_t)i}, &stack);
        }
    }
    ARRAY_FREE(stack);
}
