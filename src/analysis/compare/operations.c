/* Divides the time of both runs among operations that meet whatever their spelling. */
#include "analysis/compare/comparison_internal.h"

#include "base/text.h"
#include "model/query/time_by_value.h"

#include <assert.h>

#include <math.h>

struct divider {
    struct comparison *comparison;
    struct intern keys; /* their ids are indexes among the operations */
    struct buffer key;
    bool splits_computing; /* into the functions and other states that lie outside MPI */
};

static struct slice key_of(struct divider *d, char kind, const char *name)
{
    buffer_clear(&d->key);
    buffer_add_byte(&d->key, kind);
    text_add_lower_case(&d->key, name);
    return buffer_slice(&d->key);
}

static uint32_t index_for(struct divider *d, struct slice key, struct operation_change named)
{
    uint32_t index = intern_add(&d->keys, key);
    if (index == d->comparison->operations.count)
        ARRAY_PUSH(d->comparison->operations, named);
    return index;
}

static bool is_outside_mpi(const struct value *value)
{
    return value->role != VALUE_CALL && value->role != VALUE_COMPUTING && !value_is_tracer(value);
}

/* A run that names its functions can only be set against one that names them too. */
static bool share_a_function(struct divider *d)
{
    struct intern names = {0};
    bool is_shared = false;
    for (int run = RUN_A; run < RUNS; run++) {
        const struct trace *trace = comparison_trace(d->comparison, run);
        ARRAY_EACH (id, trace->used_values) {
            if (!is_outside_mpi(trace_value(trace, *id)))
                continue;
            struct slice key = key_of(d, 's', trace_value(trace, *id)->short_name);
            if (run == RUN_A)
                intern_add(&names, key);
            else
                is_shared |= intern_find(&names, key) != NO_ID;
        }
    }
    intern_free(&names);
    return is_shared;
}

static uint32_t index_of_rest(struct divider *d, bool has_calls)
{
    const char *name = has_calls ? "computing" : "(no state)";
    return index_for(d, key_of(d, 'r', name),
                     (struct operation_change){.name = name, .short_name = name});
}

static bool counts_as_computing(const struct divider *d, const struct value *value, bool has_calls)
{
    return has_calls &&
           (value->role == VALUE_COMPUTING || (is_outside_mpi(value) && !d->splits_computing));
}

static uint32_t index_of_value(struct divider *d, const struct value *value, bool has_calls)
{
    if (counts_as_computing(d, value, has_calls))
        return index_of_rest(d, true);
    bool is_call = value->role == VALUE_CALL;
    const char *name = is_call && operations[value->operation].name[0]
                           ? operations[value->operation].name
                           : value->short_name;
    return index_for(
        d, key_of(d, is_call ? 'c' : 's', name),
        (struct operation_change){.name = value->name, .short_name = name, .is_call = is_call});
}

struct run_divider {
    struct divider *divider;
    int run;
    const struct selection *selection;
    struct time_by_value *times;
    bool has_calls;
    uint32_t *index_of; /* by value */
};

static struct operation_change *operation_of(struct run_divider *r, uint32_t value)
{
    if (r->index_of[value] == NO_ID)
        r->index_of[value] =
            index_of_value(r->divider, trace_value(r->selection->trace, value), r->has_calls);
    assert(r->divider->comparison->operations.at);
    return &r->divider->comparison->operations.at[r->index_of[value]];
}

static void count_calls(struct run_divider *r, const struct level *level)
{
    struct index_range range = selection_window_states(r->selection, level);
    for (size_t i = range.first; i < range.last; i++) {
        const struct value *value = trace_value(r->selection->trace, level_value(level, i));
        if (selection_has_state(r->selection, level, i) &&
            (value->role == VALUE_COMPUTING ||
             !counts_as_computing(r->divider, value, r->has_calls)))
            operation_of(r, level_value(level, i))->calls[r->run]++;
    }
}

static void add_lane(struct run_divider *r, const struct container *lane, uint32_t track)
{
    const struct selection *selection = r->selection;
    struct span life = selection_clip(selection, lane->life);
    double rest = (double)span_length(life);
    ARRAY_EACH (level, trace_track(selection->trace, track)->levels)
        count_calls(r, trace_level(selection->trace, *level));
    time_by_value_add_track(r->times, track, life);
    struct shares shares = time_by_value_take(r->times);
    ARRAY_EACH (share, shares) {
        operation_of(r, share->value)->total[r->run] += share->time;
        rest -= share->time;
    }
    if (rest > 0 && !selection->by_state && !filter_has(&selection->filter, TERM_OP)) {
        uint32_t index = index_of_rest(r->divider, r->has_calls);
        assert(r->divider->comparison->operations.at);
        r->divider->comparison->operations.at[index].total[r->run] += rest;
    }
}

/* Threads that make no calls are left out, since they only idle while their rank is in MPI.
 * In a trace without calls, each type of state counts as a lane. */
static void add_run(struct divider *d, int run, struct watch *watch)
{
    const struct diagnosis *diagnosis = d->comparison->runs[run];
    const struct trace *trace = diagnosis->waits->trace;
    struct run_divider r = {.divider = d,
                            .run = run,
                            .selection = diagnosis->selection,
                            .times = time_by_value_of_whole_calls(diagnosis->selection),
                            .has_calls = diagnosis->waits->ranks.count > 0,
                            .index_of = memory_no_ids(trace_value_count(trace))};
    r.times = r.times ? r.times : time_by_value_new(r.selection);
    for (uint32_t id = 0;
         id < trace_container_count(trace) && watch_report(watch, id, trace_container_count(trace));
         id++) {
        const struct container *lane = trace_container(trace, id);
        size_t tracks = r.has_calls ? container_has_calls(trace, lane) : lane->tracks.count;
        for (size_t i = 0; i < tracks && selection_has_container(r.selection, id); i++) {
            d->comparison->lanes[run]++;
            add_lane(&r, lane, lane->tracks.at[i]);
        }
    }
    time_by_value_free(r.times);
    memory_free(r.index_of);
}

static int compare_changes(const void *left, const void *right, void *comparison)
{
    const struct operation_change *a = left;
    const struct operation_change *b = right;
    int order = COMPARE(fabs(comparison_mean_change(comparison, b)),
                        fabs(comparison_mean_change(comparison, a)));
    order = order != 0 ? order : COMPARE(b->total[RUN_A], a->total[RUN_A]);
    return order != 0 ? order : strcmp(a->name, b->name);
}

void compare_operations(struct comparison *comparison, struct watch *watch)
{
    struct divider d = {.comparison = comparison};
    d.splits_computing = share_a_function(&d);
    for (int run = RUN_A; run < RUNS; run++, watch->part++)
        add_run(&d, run, watch);
    if (comparison->operations.count > 1)
        qsort_r(comparison->operations.at, comparison->operations.count,
                sizeof *comparison->operations.at, compare_changes, comparison);
    intern_free(&d.keys);
    buffer_free(&d.key);
}
