/* Finds the time inside MPI that looks like computing: loops of Test or Iprobe, the probing that
 * SimGrid writes as computing states, and the calls that it leaves out. */
#include "infer/steps.h"

#include "base/parallel.h"
#include "model/query/call_walk.h"

/* A loop that does nothing but poll spends less than this between two calls, tracer included. */
enum { LONGEST_PAUSE_NS = 20000 };

/* For a probe that finds nothing, SimGrid records this much computing, and a multiple of it for
 * each further failure. */
enum { SIMGRID_PROBE_NS = 100000 };

typedef ARRAY(struct hidden_call) hidden_call_list;

struct hidden_call_search {
    const struct trace *trace;
    struct mpi_facts *facts;
    struct pair_map successes; /* the Tests that complete something */
    bool has_polls, has_computing;
    int64_t largest_charge;
    hidden_call_list *found; /* by container */
};

static void note_success(struct hidden_call_search *s, struct state_ref call)
{
    if (operation_polls(trace_state_operation(s->trace, call)))
        *pair_map_at(&s->successes, call.level, call.index) = 0;
}

static void list_successes(struct hidden_call_search *s)
{
    for (uint32_t id = 0; id < trace_link_count(s->trace); id++)
        for (enum side side = SEND; side <= RECEIVE; side++)
            note_success(s, mpi_message_request(s->facts, id, side).completion);
    for (uint32_t id = 0; id < s->facts->collectives.count; id++) {
        struct collective collective = s->facts->collectives.at[id];
        for (uint32_t i = 0; i < collective.member_count; i++)
            note_success(s, mpi_member(s->facts, collective, i).completion);
    }
}

static void find_polling(const struct hidden_call_search *s, uint32_t container,
                         hidden_call_list *found)
{
    struct call_walk walk = call_walk_begin(s->trace, container);
    struct hidden_call loop = {.last = NO_STATE};
    size_t polls = 0;
    for (bool has_call = true; has_call;) {
        has_call = call_walk_next(&walk);
        bool is_poll = has_call && operation_polls(walk.operation);
        bool goes_on = is_poll && polls > 0 && walk.span.from - loop.span.to <= LONGEST_PAUSE_NS &&
                       pair_map_get(&s->successes, loop.last.level, loop.last.index) == NO_ID;
        if (!goes_on && polls > 1)
            ARRAY_PUSH(*found, loop);
        polls = goes_on ? polls + 1 : is_poll;
        loop.span = (struct span){goes_on ? loop.span.from : walk.span.from, walk.span.to};
        loop.last = walk.call;
    }
    call_walk_free(&walk);
}

static enum value_role role_at(const struct trace *trace, const struct level *level, size_t index)
{
    return trace_value(trace, level_value(level, index))->role;
}

/* How many failed probes a computing state stands for, or 0 if its length is no multiple of their
 * cost. It allows for times that were rounded to microseconds. */
static int64_t probes_in(time_ns length)
{
    enum { ROUNDING_NS = 1001 };
    int64_t count = (length + SIMGRID_PROBE_NS / 2) / SIMGRID_PROBE_NS;
    return llabs(length - count * SIMGRID_PROBE_NS) <= ROUNDING_NS ? count : 0;
}

/* The computing states before a receive that can be the cost of failed probes, if no such cost
 * exceeds `most`. */
struct probing {
    struct span span;
    int64_t largest; /* the largest cost that follows a smaller one */
    bool has_first;  /* it starts with the cost of one probe, and then a larger cost */
};

static struct probing probing_before(const struct trace *trace, const struct level *level,
                                     size_t receive, int64_t most)
{
    if (operations[trace_value(trace, level_value(level, receive))->operation].family !=
        FAMILY_RECEIVE)
        return (struct probing){0};
    time_ns from = level_span(level, receive).from;
    struct probing found = {.span = {from, from}};
    int64_t next = 0;
    for (size_t i = receive; i-- > 0 && role_at(trace, level, i) == VALUE_COMPUTING &&
                             level_span(level, i).to == from;) {
        int64_t charges = probes_in(span_length(level_span(level, i)));
        if (charges > most ||
            (charges == 0 && span_length(level_span(level, i)) > LONGEST_PAUSE_NS))
            break;
        from = level_span(level, i).from;
        if (charges == 0)
            continue;
        found.span.from = from;
        found.largest = charges < next ? MAX(found.largest, next) : found.largest;
        found.has_first |= charges == 1 && next > 1;
        next = charges;
    }
    return found;
}

/* If the producer records all computing as states, a gap between states is an unrecorded call. */
static void find_simgrid_calls(const struct hidden_call_search *s, const struct level *level,
                               hidden_call_list *found)
{
    const struct trace *trace = s->trace;
    bool gaps_are_calls = !trace->subset; /* the gaps of a subset are what was left out */
    uint32_t container = trace_level_container(trace, level->id);
    struct span life = trace_container(trace, container)->life;
    for (size_t i = 0; i <= level_count(level); i++) {
        struct span gap = {i > 0 ? level_span(level, i - 1).to : life.from,
                           i < level_count(level) ? level_span(level, i).from : life.to};
        struct span probing = i < level_count(level) && s->largest_charge > 0
                                  ? probing_before(trace, level, i, s->largest_charge).span
                                  : (struct span){0};
        if (span_length(probing) > 0)
            ARRAY_PUSH(*found,
                       (struct hidden_call){.span = probing, .last = {level->id, (uint32_t)i - 1}});
        else if (gaps_are_calls && span_length(gap) > 0)
            ARRAY_PUSH(*found, (struct hidden_call){.span = gap, .last = NO_STATE});
    }
}

static bool level_has(const struct trace *trace, const struct level *level, enum value_role role)
{
    for (size_t path = 0; path < level_path_count(level); path++)
        if (trace_value(trace, level_path(level, path).value)->role == role)
            return true;
    return false;
}

/* The container's outermost level of states, or NULL if it makes no calls. */
static const struct level *outer_level(const struct trace *trace, uint32_t id)
{
    const struct container *container = trace_container(trace, id);
    return container_has_calls(trace, container)
               ? trace_level(trace, trace_track(trace, container->tracks.at[0])->levels.at[0])
               : NULL;
}

static bool has_computing_beside_calls(const struct trace *trace)
{
    for (uint32_t id = 0; id < trace_container_count(trace); id++) {
        const struct level *level = outer_level(trace, id);
        if (level && level_has(trace, level, VALUE_COMPUTING) &&
            level_has(trace, level, VALUE_CALL))
            return true;
    }
    return false;
}

/* SimGrid counts failed probes for all ranks together, so one rank's costs can start at any
 * multiple. The largest cost that follows a smaller one is used as the limit between probing and
 * real work. Returns 0 if there is none. */
static int64_t largest_charge(const struct trace *trace)
{
    int64_t largest = 0;
    bool is_proven = false;
    for (uint32_t id = 0; id < trace_container_count(trace); id++) {
        const struct level *level = outer_level(trace, id);
        for (size_t i = 0; level && i < level_count(level); i++) {
            struct probing probing = probing_before(trace, level, i, INT64_MAX);
            largest = MAX(largest, probing.largest);
            is_proven |= probing.has_first;
        }
    }
    return is_proven ? largest : 0;
}

static int compare_starts(const void *left, const void *right)
{
    const struct hidden_call *a = left;
    const struct hidden_call *b = right;
    return a->span.from != b->span.from ? COMPARE(a->span.from, b->span.from)
                                        : COMPARE(b->span.to, a->span.to);
}

static void search_container(void *context, size_t id)
{
    const struct hidden_call_search *s = context;
    const struct level *level = outer_level(s->trace, (uint32_t)id);
    if (s->has_polls)
        find_polling(s, (uint32_t)id, &s->found[id]);
    if (s->has_computing && level)
        find_simgrid_calls(s, level, &s->found[id]);
    ARRAY_SORT_IF_NEEDED(s->found[id], compare_starts);
}

void infer_hidden_calls(const struct trace *trace, struct mpi_facts *facts, struct watch *watch)
{
    struct hidden_call_search s = {.trace = trace,
                                   .facts = facts,
                                   .has_polls = trace_has_call(trace, operation_polls),
                                   .has_computing =
                                       !trace->has_plain_gaps && has_computing_beside_calls(trace),
                                   .found = NEW(hidden_call_list, trace_container_count(trace))};
    s.largest_charge = s.has_computing ? largest_charge(trace) : 0;
    if (s.has_polls)
        list_successes(&s);
    parallel_watch_each(watch, trace_container_count(trace), trace->state_count, search_container,
                        &s);
    for (uint32_t id = 0; id < trace_container_count(trace); id++) {
        size_t first = facts->hidden_calls.count;
        time_ns free_from = TIME_MIN;
        ARRAY_EACH (call, s.found[id]) {
            if (call->span.from >= free_from && span_length(call->span) > 0) {
                ARRAY_PUSH(facts->hidden_calls, *call);
                free_from = call->span.to;
            }
        }
        facts->containers[id].hidden_calls = (struct index_range){first, facts->hidden_calls.count};
        ARRAY_FREE(s.found[id]);
    }
    memory_free(s.found);
    pair_map_free(&s.successes);
}
