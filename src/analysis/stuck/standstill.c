#include "analysis/stuck/standstill.h"

#include "model/notes.h"
#include "model/query/call_walk.h"

static bool holds_its_end(const struct trace *trace)
{
    const struct anomaly *anomalies = trace->anomalies;
    return !trace->partial && !trace->subset && !trace_note(trace, NOTE_DISTORTED) &&
           !clause_means_cut(slice_of(trace_note(trace, NOTE_UNFINISHED))) &&
           anomalies[ANOMALY_TRUNCATED].count + anomalies[ANOMALY_MISSING_FILE].count == 0;
}

/* A poll that completes nothing has no communicator, and is no progress. */
static struct standing stand_of_thread(struct standstill *s, uint32_t container)
{
    const struct container *thread = trace_container(s->trace, container);
    struct standing own = {.rank = thread->rank,
                           .container = container,
                           .call = NO_STATE,
                           .gathering = NO_ID,
                           .awaited = NO_ID};
    struct call_walk walk = call_walk_begin(s->trace, container);
    time_ns progress = thread->life.from;
    enum operation operation = OP_NONE;
    bool is_open = false;
    /* MPICH 5 can return from Abort, and the program then runs on until it is killed. */
    while (operation != OP_ABORT && call_walk_next(&walk)) {
        struct call_details details = trace_call_details(s->trace, walk.call);
        own.call = walk.call;
        own.peer = details.peer;
        operation = walk.operation;
        is_open = own.peer.role >= PEER_UNKNOWN ||
                  (operation == OP_FINALIZE && walk.span.to == thread->life.to);
        if (operation_polls(operation) && details.communicator == NO_ID)
            continue;
        progress = is_open ? walk.span.from : walk.span.to;
        if (!is_open && operation != OP_INIT && operation != OP_INIT_THREAD)
            s->patience = MAX(s->patience, PATIENCE_IN_CALLS * MIN(span_length(walk.span),
                                                                   TIME_MAX / PATIENCE_IN_CALLS));
    }
    call_walk_free(&walk);
    own.silence = (struct span){progress, thread->life.to};
    own.stance = operation == OP_FINALIZE || operation == OP_ABORT ? STANCE_FINISHED
                 : !is_open                                        ? STANCE_COMPUTING
                 : own.peer.role == PEER_UNKNOWN                   ? STANCE_IN_CALL
                                                                   : STANCE_WAITING;
    return own;
}

/* The thread that has come furthest stands for its rank, and any thread's call ends the rank's
 * silence. */
static void add_thread(struct standstill *s, uint32_t container)
{
    struct standing own = stand_of_thread(s, container);
    uint32_t *index = pair_map_at(&s->index_of, (uint32_t)own.rank, 0);
    if (*index == NO_ID) {
        *index = (uint32_t)s->ranks.count;
        ARRAY_PUSH(s->ranks, own);
        return;
    }
    struct standing *rank = &s->ranks.at[*index];
    struct span silence = {MAX(rank->silence.from, own.silence.from),
                           MAX(rank->silence.to, own.silence.to)};
    *rank = own.stance > rank->stance ? own : *rank;
    rank->silence = silence;
    rank->has_threads = true;
}

/* A simulation that deadlocks has proved that no rank will go on, however short its silence. */
static bool is_silent(const struct standstill *s, const struct standing *rank)
{
    return s->trace->anomalies[ANOMALY_DEADLOCK].count > 0 ||
           span_length(rank->silence) >= s->patience;
}

/* Nothing but the awaited rank can end such a wait, however short it is so far. A send may yet go
 * eagerly, and a poll may be given up. */
static bool is_bound(const struct standstill *s, const struct standing *rank)
{
    enum operation operation = trace_state_operation(s->trace, rank->call);
    bool needs_all =
        operation != OP_WAITANY && operation != OP_WAITSOME && !operation_polls(operation);
    return !rank->has_threads && needs_all &&
           (rank->gathering == NO_ID ? rank->peer.role == PEER_SENDER
                                     : operation_holds_up_all(operation));
}

static void add_culprit(struct standstill *s, uint32_t index)
{
    if (!s->ranks.at[index].is_culprit)
        ARRAY_PUSH(s->culprits, index);
    s->ranks.at[index].is_culprit = true;
}

/* A chain of waits is a cycle from where it meets itself. */
static void find_cycles(struct standstill *s)
{
    uint32_t *reached_from = memory_no_ids(s->ranks.count);
    struct standing *ranks = s->ranks.at;
    for (uint32_t start = 0; start < s->ranks.count; start++) {
        uint32_t i = start;
        for (; i != NO_ID && reached_from[i] == NO_ID; i = ranks[i].awaited)
            reached_from[i] = start;
        bool holds = true;
        for (; i != NO_ID && reached_from[i] == start && !ranks[i].is_in_cycle;
             i = ranks[i].awaited) {
            ranks[i].is_in_cycle = true;
            holds &= is_silent(s, &ranks[i]) || is_bound(s, &ranks[i]);
        }
        for (; holds && i != NO_ID && reached_from[i] == start && !ranks[i].is_culprit;
             i = ranks[i].awaited)
            add_culprit(s, i);
    }
    memory_free(reached_from);
}

static void judge_absentee(struct standstill *s, const struct standing *waiter, uint32_t index)
{
    const struct standing *absent = &s->ranks.at[index];
    bool has_waited = is_silent(s, waiter);
    bool has_died = absent->silence.to + LEAST_PATIENCE_NS / 2 < waiter->silence.to;
    if (absent->awaited == NO_ID &&
        (absent->stance == STANCE_FINISHED ? has_waited || is_bound(s, waiter)
                                           : has_waited && (has_died || is_silent(s, absent))))
        add_culprit(s, index);
}

static void find_absentees(struct standstill *s)
{
    bool *is_judged = NEW(bool, s->gatherings.count);
    ARRAY_EACH (rank, s->ranks) {
        if (rank->gathering == NO_ID && rank->awaited != NO_ID)
            judge_absentee(s, rank, rank->awaited);
        if (rank->gathering == NO_ID || is_judged[rank->gathering])
            continue;
        is_judged[rank->gathering] = is_silent(s, rank) || is_bound(s, rank);
        ARRAY_EACH (missing, s->gatherings.at[rank->gathering].missing)
            if (is_judged[rank->gathering])
                judge_absentee(s, rank, *missing);
    }
    memory_free(is_judged);
}

/* The ranks whose call is not the commonest one. With two calls that are as common, all of them. */
static void blame_disagreement(struct standstill *s)
{
    struct pair_map counts = {0};
    uint32_t most = 0;
    for (int pass = 0; pass < 2; pass++) {
        ARRAY_EACH (each, s->disagreement.calls) {
            uint32_t *count = pair_map_at(&counts, trace_state_operation(s->trace, each->call),
                                          (uint32_t)trace_call_details(s->trace, each->call).root);
            *count = *count == NO_ID ? 1 : *count + (pass == 0);
            most = MAX(most, *count);
            if (pass == 1 && (*count < most || 2 * (size_t)most <= s->disagreement.calls.count))
                add_culprit(s, each->rank);
        }
    }
    pair_map_free(&counts);
}

/* Where no chain of waits leads to anybody, all ranks may still have fallen silent. Those that are
 * outside MPI then hold the others up, or else those in calls whose peers are unknown. */
static void blame_the_silent(struct standstill *s)
{
    bool has_call = false;
    ARRAY_EACH (rank, s->ranks) {
        if (!is_silent(s, rank) && rank->stance != STANCE_FINISHED)
            return;
        has_call |= rank->stance != STANCE_COMPUTING;
    }
    for (enum stance stance = STANCE_COMPUTING;
         has_call && stance <= STANCE_WAITING && s->culprits.count == 0; stance++)
        for (uint32_t i = 0; i < s->ranks.count; i++)
            if (s->ranks.at[i].stance == stance && s->ranks.at[i].awaited == NO_ID)
                add_culprit(s, i);
}

static void find_culprits(struct standstill *s)
{
    for (uint32_t i = 0; i < s->ranks.count; i++)
        if (trace_state_operation(s->trace, s->ranks.at[i].call) == OP_ABORT)
            add_culprit(s, i);
    if (s->culprits.count == 0)
        blame_disagreement(s);
    if (s->culprits.count == 0) {
        find_cycles(s);
        find_absentees(s);
    }
    if (s->culprits.count == 0)
        blame_the_silent(s);
}

struct standstill standstill_find(const struct mpi_facts *facts)
{
    const struct trace *trace = facts->trace;
    struct standstill s = {.trace = trace, .patience = LEAST_PATIENCE_NS};
    if (trace_is_complete(trace) || !holds_its_end(trace))
        return s;
    for (size_t position = 0; position < trace_container_count(trace); position++) {
        const struct container *container =
            trace_container(trace, trace_container_at(trace, position));
        if (container->rank != NO_RANK && container_has_calls(trace, container))
            add_thread(&s, trace_container_at(trace, position));
    }
    ARRAY_EACH (rank, s.ranks)
        if (rank->stance == STANCE_WAITING)
            rank->awaited = pair_map_get(&s.index_of, (uint32_t)rank->peer.rank, 0);
    standstill_find_gatherings(&s, facts);
    find_culprits(&s);
    standstill_find_places(&s);
    return s;
}

void standstill_free(struct standstill *standstill)
{
    ARRAY_EACH (gathering, standstill->gatherings)
        ARRAY_FREE(gathering->missing);
    ARRAY_FREE(standstill->gatherings);
    ARRAY_EACH (place, standstill->places)
        ARRAY_FREE(*place);
    ARRAY_FREE(standstill->places);
    ARRAY_FREE(standstill->disagreement.calls);
    ARRAY_FREE(standstill->ranks);
    ARRAY_FREE(standstill->culprits);
    pair_map_free(&standstill->index_of);
}
