/* Groups calls into collectives. MPI makes every member call them in the same order, so the k-th
 * call of one operation on each member of a communicator is one collective. A call that names no
 * communicator is taken to be on that of all ranks, unless the times prove otherwise. */
#include "infer/steps.h"

#include "base/pair_map.h"
#include "infer/groups.h"
#include "model/notes.h"
#include "model/query/call_walk.h"

/* One rank's calls within a series. */
struct member_calls {
    uint32_t lane; /* the container that stands for the rank */
    uint32_t first, count;
    bool has_threads; /* so its calls still have to be sorted by time */
};

/* All calls of one operation on one communicator. */
struct series {
    enum operation operation;
    uint32_t communicator, first_group;
    ARRAY(struct state_ref) calls;
    ARRAY(struct member_calls) members;
    bool is_grouped;
};

struct grouping {
    const struct trace *trace;
    struct mpi_facts *facts;
    ARRAY(struct series) series;
    struct pair_map series_of;         /* by operation and communicator */
    struct pair_map stated_request_of; /* by the level and index of its post */
    struct pair_map ranks_present;
    time_ns first_gap;
    uint32_t calling_ranks;
};

static struct series *series_for(struct grouping *g, enum operation operation,
                                 uint32_t communicator)
{
    uint32_t *id = pair_map_at(&g->series_of, operation, communicator);
    if (*id == NO_ID) {
        *id = (uint32_t)g->series.count;
        ARRAY_PUSH(g->series,
                   (struct series){.operation = operation, .communicator = communicator});
    }
    return &g->series.at[*id];
}

/* On a known communicator, a call on any thread counts as a call of its rank. */
static void add_calls(struct grouping *g, uint32_t lane, uint32_t thread)
{
    struct call_walk walk = call_walk_begin(g->trace, thread);
    while (call_walk_next(&walk)) {
        if (!operation_is_collective(walk.operation))
            continue;
        uint32_t communicator = trace_call_details(g->trace, walk.call).communicator;
        if (communicator == NO_ID && thread != lane)
            continue;
        struct series *series = series_for(g, walk.operation, communicator);
        if (series->members.count == 0 || ARRAY_LAST(series->members).lane != lane)
            ARRAY_PUSH(series->members,
                       (struct member_calls){.lane = lane, .first = (uint32_t)series->calls.count});
        ARRAY_LAST(series->members).count++;
        ARRAY_LAST(series->members).has_threads |= thread != lane;
        ARRAY_PUSH(series->calls, walk.call);
    }
    call_walk_free(&walk);
}

static void add_rank(struct grouping *g, uint32_t lane)
{
    const struct container *process = trace_container(g->trace, lane);
    g->calling_ranks += container_has_calls(g->trace, process);
    add_calls(g, lane, lane);
    if (process->rank == NO_RANK || trace_communicator_count(g->trace) == 0)
        return;
    while (trace_container(g->trace, process->parent)->rank == process->rank)
        process = trace_container(g->trace, process->parent);
    for (uint32_t i = 0; i < process->subtree; i++) {
        uint32_t thread = trace_container_at(g->trace, process->position + i);
        if (thread != lane && trace_container(g->trace, thread)->rank == process->rank)
            add_calls(g, lane, thread);
    }
}

static int compare_starts(const void *left, const void *right, void *grouping)
{
    const struct trace *trace = ((const struct grouping *)grouping)->trace;
    struct state_ref a = *(const struct state_ref *)left;
    struct state_ref b = *(const struct state_ref *)right;
    int order = COMPARE(trace_state_span(trace, a).from, trace_state_span(trace, b).from);
    return order != 0 ? order : state_compare(a, b);
}

/* When a tracer was first switched off, or TIME_MAX. */
static time_ns first_gap(const struct trace *trace)
{
    time_ns first = TIME_MAX;
    for (uint32_t id = 0; id < trace_level_count(trace); id++) {
        const struct level *level = trace_level(trace, id);
        bool has_gap = false;
        for (size_t path = 0; path < level_path_count(level); path++)
            has_gap |= trace_value(trace, level_path(level, path).value)->role == VALUE_GAP;
        for (size_t i = 0; has_gap && i < level_count(level); i++)
            if (trace_value(trace, level_value(level, i))->role == VALUE_GAP)
                first = MIN(first, level_span(level, i).from);
    }
    return first;
}

/* Puts the members in the order of the communicator. Returns false if a member that is in the trace
 * never makes the call. */
static bool order_members(const struct grouping *g, struct series *series)
{
    if (series->communicator == NO_ID)
        return series->members.count == g->calling_ranks;
    uint32_t count = trace_communicator(g->trace, series->communicator).member_count;
    struct pair_map place_of = {0};
    for (uint32_t i = 0; i < series->members.count; i++)
        *pair_map_at(&place_of,
                     (uint32_t)trace_container(g->trace, series->members.at[i].lane)->rank, 0) = i;
    __typeof__(series->members) ordered = {0};
    uint32_t present = 0;
    for (uint32_t i = 0; i < count; i++) {
        int32_t rank = trace_communicator_member(g->trace, series->communicator, i);
        uint32_t place = pair_map_get(&place_of, (uint32_t)rank, 0);
        present += pair_map_get(&g->ranks_present, (uint32_t)rank, 0) != NO_ID;
        if (place != NO_ID)
            ARRAY_PUSH(ordered, series->members.at[place]);
        if (i + 1 == trace_communicator(g->trace, series->communicator).first_group)
            series->first_group = (uint32_t)ordered.count;
    }
    pair_map_free(&place_of);
    ARRAY_FREE(series->members);
    series->members = ordered;
    return present > 0 && ordered.count == present;
}

static struct request request_of(const struct grouping *g, struct state_ref call,
                                 enum operation operation)
{
    if (!operations[operation].nonblocking)
        return (struct request){.post = call, .completion = call};
    uint32_t stated = pair_map_get(&g->stated_request_of, call.level, call.index);
    return stated != NO_ID ? trace_stated_collective_request(g->trace, stated)
                           : (struct request){.post = call, .completion = NO_STATE};
}

/* If the members made different numbers of calls, the missing calls are assumed to be the last
 * ones. That assumption is unsafe if a tracer was off meanwhile. */
static uint32_t count_rounds(const struct grouping *g, const struct series *series)
{
    uint32_t rounds = UINT32_MAX;
    ARRAY_EACH (member, series->members)
        rounds = MIN(rounds, member->count);
    if ((size_t)rounds * series->members.count == series->calls.count)
        return rounds;
    ARRAY_EACH (member, series->members)
        while (rounds > 0 &&
               trace_state_span(g->trace, series->calls.at[member->first + rounds - 1]).from >=
                   g->first_gap)
            rounds--;
    return rounds;
}

static void begin_collective(struct grouping *g, struct collective collective)
{
    collective.first_member = (uint32_t)g->facts->members.count;
    collective.root = NO_ID;
    ARRAY_PUSH(g->facts->collectives, collective);
}

static void add_member(struct grouping *g, struct state_ref call)
{
    struct collective *collective = &ARRAY_LAST(g->facts->collectives);
    ARRAY_PUSH(g->facts->members, request_of(g, call, collective->operation));
    collective->member_count++;
}

static struct span span_of_call(const struct grouping *g, const struct series *series,
                                uint32_t call)
{
    return trace_state_span(g->trace, series->calls.at[call]);
}

/* A subset can begin inside a collective, which only some members then have. A member's first call
 * is left out if it is over before another's begins, and its next call fits that one better. Only a
 * surplus of calls shows that where a member need not wait for the others. */
static void align_first_calls(const struct grouping *g, struct series *series)
{
    struct span latest = {TIME_MIN, TIME_MIN};
    uint32_t fewest = UINT32_MAX;
    ARRAY_EACH (member, series->members) {
        struct span first = span_of_call(g, series, member->first);
        latest = first.from > latest.from ? first : latest;
        fewest = MIN(fewest, member->count);
    }
    ARRAY_EACH (member, series->members) {
        while (member->count > (operation_holds_up_all(series->operation) ? 1 : fewest)) {
            time_ns left = span_of_call(g, series, member->first).to;
            if (left >= latest.from ||
                span_of_call(g, series, member->first + 1).to - latest.to >= latest.to - left)
                break;
            member->first++;
            member->count--;
        }
    }
}

static void group_series(struct grouping *g, struct series *series)
{
    ARRAY_EACH (member, series->members)
        if (member->has_threads)
            qsort_r(series->calls.at + member->first, member->count, sizeof *series->calls.at,
                    compare_starts, g);
    if (trace_note(g->trace, NOTE_SUBSET))
        align_first_calls(g, series);
    uint32_t rounds = order_members(g, series) ? count_rounds(g, series) : 0;
    for (uint32_t k = 0; k < rounds; k++) {
        begin_collective(g, (struct collective){.operation = series->operation,
                                                .communicator = series->communicator,
                                                .first_group = series->first_group});
        ARRAY_EACH (member, series->members)
            add_member(g, series->calls.at[member->first + k]);
    }
    /* A run that is cut short often lacks a Finalize. That hides too little waiting to report. */
    if (operations[series->operation].family != FAMILY_MAY_SYNCHRONISE)
        g->facts->ungrouped_calls += series->calls.count - rounds * series->members.count;
}

struct round_counts {
    uint32_t fewest, most; /* of a rank's calls */
    uint32_t refuted;      /* rounds in which a rank left before another came */
};

/* A round is refuted as one collective if a rank left before the last one came. To allow for clock
 * skew, it must have left earlier by more than the length of its call. */
static struct round_counts count_refuted(const struct grouping *g, const struct series *series)
{
    struct round_counts counts = {.fewest = UINT32_MAX};
    ARRAY_EACH (member, series->members) {
        counts.fewest = MIN(counts.fewest, member->count);
        counts.most = MAX(counts.most, member->count);
    }
    for (uint32_t k = 0; k < counts.fewest; k++) {
        time_ns last_came = TIME_MIN;
        time_ns first_left = TIME_MAX;
        ARRAY_EACH (member, series->members) {
            struct span span = trace_state_span(g->trace, series->calls.at[member->first + k]);
            last_came = MAX(last_came, span.from);
            first_left = MIN(first_left, span.to + MIN(span_length(span), TIME_MAX));
        }
        counts.refuted += first_left < last_came;
    }
    return counts;
}

/* A few refuted rounds can come from clock skew, so they do not refute the world communicator. */
static bool refutes_world(const struct grouping *g, const struct series *series,
                          struct round_counts counts)
{
    enum { PARTS_OF_ROUNDS = 10 };
    return series->members.count < g->calling_ranks || counts.most > counts.fewest + 1 ||
           (counts.refuted > 0 && counts.refuted * PARTS_OF_ROUNDS >= counts.fewest);
}

static void add_groups(struct grouping *g, struct series *series, const grouped_calls *calls,
                       bool are_doubtful)
{
    size_t in_part_of_world = 0;
    for (size_t first = 0, last = 0; first < calls->count; first = last) {
        while (last < calls->count && calls->at[last].group == calls->at[first].group)
            last++;
        if (last - first == 1) {
            g->facts->ungrouped_calls++;
            continue;
        }
        in_part_of_world += last - first < g->calling_ranks ? last - first : 0;
        begin_collective(g, (struct collective){.operation = series->operation,
                                                .communicator = NO_ID,
                                                .members_guessed = true,
                                                .members_doubtful = are_doubtful});
        for (size_t i = first; i < last; i++)
            add_member(g, calls->at[i].call);
    }
    /* A window truncates its first and last collective, which is no sign of other communicators. */
    g->facts->has_unnamed_communicators |=
        in_part_of_world > 2 * (size_t)g->calling_ranks || in_part_of_world == calls->count;
    series->is_grouped = true;
}

static bool has_messages_inside_collectives(const struct trace *trace)
{
    for (uint32_t id = 0; id < trace_link_count(trace); id++)
        if (operation_is_collective(
                trace_state_operation(trace, trace_link(trace, id).half[SEND].state)))
            return true;
    return false;
}

/* A replay runs every collective on all ranks. */
static void group_by_evidence(struct grouping *g, struct series *series, bool has_messages)
{
    struct operation_info info = operations[series->operation];
    if (series->communicator != NO_ID || g->trace->platform || info.nonblocking ||
        info.family == FAMILY_MAY_SYNCHRONISE)
        return;
    bool all_wait = info.family == FAMILY_ALL_TO_ALL;
    struct round_counts counts = all_wait ? count_refuted(g, series) : (struct round_counts){0};
    bool goes_by_times = all_wait && refutes_world(g, series, counts);
    bool may_recur = goes_by_times || counts.refuted > 0;
    grouped_calls calls = {0};
    ARRAY_EACH (member, series->members)
        for (uint32_t i = member->first;
             (may_recur || has_messages) && i < member->first + member->count; i++)
            ARRAY_PUSH(calls, (struct grouped_call){
                                  .call = series->calls.at[i],
                                  .span = trace_state_span(g->trace, series->calls.at[i]),
                                  .lane = member->lane,
                                  .group = NO_ID});
    if ((has_messages && group_by_messages(g->trace, &calls)) ||
        (may_recur && group_by_recurrence(g->trace, &calls))) {
        add_groups(g, series, &calls, false);
    } else if (goes_by_times) {
        group_by_times(g->trace, &calls);
        add_groups(g, series, &calls, true);
    }
    ARRAY_FREE(calls);
}

/* The times of a rooted collective cannot show its members, since one may leave before others come.
 */
static bool cannot_be_grouped(const struct grouping *g, const struct series *series)
{
    enum family family = operations[series->operation].family;
    return series->communicator == NO_ID && g->facts->has_unnamed_communicators &&
           family != FAMILY_ALL_TO_ALL && family != FAMILY_MAY_SYNCHRONISE;
}

void infer_collectives(const struct trace *trace, struct mpi_facts *facts, struct watch *watch)
{
    struct grouping g = {.trace = trace, .facts = facts, .first_gap = first_gap(trace)};
    for (uint32_t id = 0; id < trace_container_count(trace); id++)
        *pair_map_at(&g.ranks_present, (uint32_t)trace_container(trace, id)->rank, 0) = id;
    for (uint32_t i = 0; i < trace_stated_collective_request_count(trace); i++) {
        struct state_ref post = trace_stated_collective_request(trace, i).post;
        *pair_map_at(&g.stated_request_of, post.level, post.index) = i;
    }
    for (size_t i = 0;
         i < facts->rank_lanes.count && watch_report(watch, i, facts->rank_lanes.count); i++)
        add_rank(&g, facts->rank_lanes.at[i]);
    bool has_messages = g.series.count > 0 && trace_communicator_count(trace) == 0 &&
                        has_messages_inside_collectives(trace);
    ARRAY_EACH (series, g.series)
        if (watch_report(watch, 1, 1))
            group_by_evidence(&g, series, has_messages);
    ARRAY_EACH (series, g.series) {
        if (!series->is_grouped && cannot_be_grouped(&g, series))
            facts->ungrouped_calls += series->calls.count;
        else if (!series->is_grouped)
            group_series(&g, series);
        ARRAY_FREE(series->calls);
        ARRAY_FREE(series->members);
    }
    ARRAY_FREE(g.series);
    pair_map_free(&g.series_of);
    pair_map_free(&g.ranks_present);
    pair_map_free(&g.stated_request_of);
}
