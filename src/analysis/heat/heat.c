#include "analysis/heat/heat.h"

#include "analysis/diagnosis.h"
#include "base/parallel.h"

#include <stdio.h>

/* Up to so many lanes, a frame has the time to measure each cell. More have their totals kept, at
 * so many boundaries for all lanes together and within these bounds for each. */
enum {
    FEW_LANES = 96,
    FEWEST_STATES = 32,
    MOST_TOTALS = 1 << 22,
    FEWEST_CUTS = 256,
    MOST_CUTS = 4096
};

const char *show_word(enum show show)
{
    return (const char *const[SHOWS]){"auto",  "states",   "mpi",  "waiting",
                                      "blame", "function", "core", "counter"}[show];
}

uint32_t show_variable_type(const struct trace *trace, enum show show, uint32_t counter)
{
    bool *is_of_rank = NEW(bool, trace_type_count(trace));
    uint32_t found = NO_ID;
    for (uint32_t id = 0; id < trace_variable_count(trace); id++)
        is_of_rank[trace_variable(trace, id)->type] |=
            trace_container(trace, trace_variable(trace, id)->container)->rank != NO_RANK;
    for (uint32_t type = 0; type < trace_type_count(trace) && found == NO_ID; type++) {
        const char *name = trace_type(trace, type)->name;
        bool is_core = strcmp(name, ON_CORE_TYPE) == 0;
        bool is_counter = is_of_rank[type] && !is_core && strcmp(name, WITHOUT_CORE_TYPE) != 0;
        if (show == SHOW_CORE ? is_core && is_of_rank[type] : is_counter && counter-- == 0)
            found = type;
    }
    memory_free(is_of_rank);
    return found;
}

bool show_is_possible(const struct trace *trace, enum show show, uint32_t counter)
{
    if (show == SHOW_CORE || show == SHOW_COUNTER)
        return show_variable_type(trace, show, counter) != NO_ID;
    return show != SHOW_FUNCTION || trace_has_functions(trace);
}

const char *heat_title(const struct heat *heat)
{
    static const char *const titles[SHOWS] = {[SHOW_WAITING] = "waiting",
                                              [SHOW_BLAME] = "waiting caused",
                                              [SHOW_FUNCTION] = "computing",
                                              [SHOW_CORE] = ON_CORE_TYPE};
    if (heat->measure == SHOW_COUNTER && heat->lanes.count > 0)
        return trace_type(heat->selection->trace, heat->lanes.at[0].variable->type)->name;
    if (titles[heat->measure])
        return titles[heat->measure];
    return !heat->counts_all_states                  ? "in MPI"
           : heat->selection->filter.terms.count > 0 ? "in filtered states"
                                                     : "in a state";
}

struct number_text heat_format(const struct heat *heat, double share)
{
    struct number_text text = decimal_format_percent(share);
    if (heat->measure == SHOW_COUNTER)
        snprintf(text.text, sizeof text.text, "%.3g", share);
    return text;
}

/* A lane has its own variable, or that of its rank. One with neither is left out. */
static void add_variables(struct heat *heat)
{
    const struct trace *trace = heat->selection->trace;
    uint32_t type = show_variable_type(trace, heat->measure, heat->counter);
    size_t kept = 0;
    ARRAY_EACH (lane, heat->lanes) {
        for (uint32_t id = lane->container; id != ROOT && !lane->variable;
             id = trace_container(trace, id)->parent)
            ARRAY_EACH (variable, trace_container(trace, id)->variables)
                if (trace_variable(trace, *variable)->type == type)
                    lane->variable = trace_variable(trace, *variable);
        if (lane->variable)
            heat->lanes.at[kept++] = *lane;
    }
    heat->lanes.count = kept;
}

static void add_lanes(struct heat *heat, bool needs_calls)
{
    const struct trace *trace = heat->selection->trace;
    for (uint32_t position = 0; position < trace_container_count(trace); position++) {
        uint32_t id = trace_container_at(trace, position);
        uint32_t track = time_by_value_lane_track(heat->times, id);
        if (track != NO_ID &&
            (!needs_calls || container_has_calls(trace, trace_container(trace, id))))
            ARRAY_PUSH(heat->lanes,
                       (struct heat_lane){.container = id,
                                          .position = position,
                                          .track = track,
                                          .life = selection_clip(
                                              heat->selection, trace_container(trace, id)->life)});
    }
}

static void finish_ramp(void *lanes, size_t place)
{
    ramp_finish(&((struct heat_lane *)lanes)[place].waited);
}

/* A rank is blamed for the waits of all others, whether or not those are selected. */
static void add_waits(struct heat *heat, const struct waits *waits)
{
    uint32_t containers = trace_container_count(waits->trace);
    uint32_t *place_of = memory_no_ids(containers);
    for (uint32_t place = 0; place < heat->lanes.count; place++)
        place_of[heat->lanes.at[place].container] = place;
    for (uint32_t id = 0; id < containers; id++) {
        ARRAY_EACH (wait, waits->lanes[id].waits) {
            uint32_t owner = heat->measure == SHOW_WAITING ? id
                             : wait->kind == WAIT_THREAD   ? NO_ID
                                                           : wait->culprit;
            if (owner != NO_ID && place_of[owner] != NO_ID &&
                selection_wait_time(heat->selection, wait) > 0)
                ramp_add(&heat->lanes.at[place_of[owner]].waited,
                         selection_clip(heat->selection, wait->span),
                         heat->measure == SHOW_WAITING
                             ? 1
                             : wait->blamed / (double)MAX(waits->ranks.count - 1, 1));
        }
    }
    parallel_each(heat->lanes.count, waits->trace->state_count, finish_ramp, heat->lanes.at);
    memory_free(place_of);
}

static void choose_cuts(struct heat *heat, bool keeps_totals)
{
    const struct iterations *iterations = heat->waits ? &heat->waits->facts->iterations : NULL;
    struct span span = selection_clip(heat->selection, heat->selection->trace->span);
    size_t most = keeps_totals ? CLAMP(MOST_TOTALS / heat->lanes.count, (size_t)FEWEST_CUTS,
                                       (size_t)MOST_CUTS)
                               : SIZE_MAX;
    heat->cuts_are_iterations = iterations && iterations->count > 0;
    if (heat->cuts_are_iterations) {
        for (size_t k = 0; k <= iterations->count; k += 1 + iterations->count / most)
            if (iterations->edges.at[k] >= span.from && iterations->edges.at[k] <= span.to &&
                (heat->boundaries.count == 0 ||
                 iterations->edges.at[k] > ARRAY_LAST(heat->boundaries)))
                ARRAY_PUSH(heat->boundaries, iterations->edges.at[k]);
    } else if (keeps_totals && span_length(span) > (time_ns)most) {
        for (size_t k = 0; k <= most; k++)
            ARRAY_PUSH(heat->boundaries,
                       span.from + (time_ns)((long double)span_length(span) * k / most));
    }
}

struct lane_job {
    const struct heat *heat;
    heat_lane_work *work;
    void *context;
};

static void work_on_lane(void *context, struct time_by_value *times, size_t place)
{
    const struct lane_job *job = context;
    struct heat own = *job->heat;
    own.times = times;
    job->work(job->context, &own, place);
}

void heat_each_lane(const struct heat *heat, size_t cells, heat_lane_work *work, void *context)
{
    time_by_value_each(heat->times, heat->lanes.count, heat->lanes.count * cells, work_on_lane,
                       &(struct lane_job){heat, work, context});
}

static bool counts_value(const struct heat *heat, uint32_t value)
{
    enum value_role role = heat->measure == SHOW_FUNCTION ? VALUE_FUNCTION : VALUE_CALL;
    return (heat->counts_all_states && role == VALUE_CALL) ||
           trace_value(heat->selection->trace, value)->role == role;
}

static void keep_totals(void *counts, const struct heat *heat, size_t place)
{
    struct heat_lane *lane = &heat->lanes.at[place];
    const time_ns *edges = heat->boundaries.at;
    size_t count = heat->boundaries.count;
    time_ns *swept = NEW(time_ns, count);
    bool is_swept = !show_needs_waits(heat->measure) && !lane->variable &&
                    time_by_value_sweep(heat->times, lane->track, counts, edges, count, swept);
    double total = 0;
    lane->totals = NEW(float, count);
    for (size_t k = 1; k < count; k++) {
        total += is_swept ? (double)(swept[k] - swept[k - 1])
                          : heat_amount(heat, lane, (struct span){edges[k - 1], edges[k]});
        lane->totals[k] = (float)total;
    }
    memory_free(swept);
}

void heat_prepare_cells(struct heat *heat)
{
    const struct trace *trace = heat->selection->trace;
    /* Lanes with few states are as quick to measure anew. */
    bool keeps_totals =
        heat->lanes.count > FEW_LANES && trace->state_count / heat->lanes.count > FEWEST_STATES;
    choose_cuts(heat, keeps_totals);
    if (!keeps_totals || heat->boundaries.count == 0)
        return;
    bool *counts = NEW(bool, trace_value_count(trace));
    for (uint32_t value = 0; value < trace_value_count(trace); value++)
        counts[value] = counts_value(heat, value);
    heat_each_lane(heat, heat->boundaries.count, keep_totals, counts);
    memory_free(counts);
}

struct heat *heat_new(const struct selection *selection, struct time_by_value *times,
                      struct heat_request request)
{
    struct heat *heat = NEW(struct heat, 1);
    const struct waits *waits = request.waits;
    enum show measure = request.measure;
    *heat = (struct heat){.selection = selection,
                          .own_times = times ? NULL : time_by_value_new(selection),
                          .waits = waits,
                          .measure = measure,
                          .counter = request.counter};
    heat->times = times ? times : heat->own_times;
    add_lanes(heat, true);
    heat->counts_all_states = heat->lanes.count == 0 || filter_has(&selection->filter, TERM_OP);
    if (heat->lanes.count == 0)
        add_lanes(heat, false);
    if (measure == SHOW_CORE || measure == SHOW_COUNTER)
        add_variables(heat);
    struct time_by_value *of_whole_calls = measure == SHOW_MPI && !heat->counts_all_states
                                               ? time_by_value_of_whole_calls(selection)
                                               : NULL;
    if (of_whole_calls) {
        time_by_value_free(heat->own_times);
        heat->times = heat->own_times = of_whole_calls;
    }
    if (measure == SHOW_WAITING && selection_keeps_everything(selection))
        ARRAY_EACH (lane, heat->lanes)
            lane->waiting = &waits->lanes[lane->container].waiting;
    else if (show_needs_waits(measure))
        add_waits(heat, waits);
    return heat;
}

void heat_free(struct heat *heat)
{
    if (!heat)
        return;
    ARRAY_EACH (lane, heat->lanes) {
        ARRAY_FREE(lane->waited);
        memory_free(lane->totals);
    }
    time_by_value_free(heat->own_times);
    ARRAY_FREE(heat->lanes);
    ARRAY_FREE(heat->boundaries);
    memory_free(heat);
}

double heat_amount(const struct heat *heat, const struct heat_lane *lane, struct span span)
{
    if (lane->waiting)
        return (double)interval_set_time(lane->waiting, span);
    if (show_needs_waits(heat->measure))
        return ramp_amount(&lane->waited, span);
    const struct trace *trace = heat->selection->trace;
    double amount = 0;
    if (lane->variable)
        return trace_variable_mean(trace, lane->variable, span, &amount)
                   ? amount * (double)span_length(span)
                   : 0;
    time_by_value_add_track(heat->times, lane->track, span);
    struct shares shares = time_by_value_take(heat->times);
    ARRAY_EACH (share, shares)
        amount += counts_value(heat, share->value) ? share->time : 0;
    return amount;
}

uint32_t heat_function(const struct heat *heat, const struct heat_lane *lane, struct span span)
{
    struct share most = {NO_ID, 0};
    time_by_value_add_track(heat->times, lane->track, span);
    struct shares shares = time_by_value_take(heat->times);
    ARRAY_EACH (share, shares)
        if (trace_value(heat->selection->trace, share->value)->role == VALUE_FUNCTION &&
            share_compare(share, &most) < 0)
            most = *share;
    return most.value;
}

int heat_compare_scores(const void *left, const void *right, void *scores)
{
    uint32_t a = *(const uint32_t *)left;
    uint32_t b = *(const uint32_t *)right;
    int order = COMPARE(((const double *)scores)[b], ((const double *)scores)[a]);
    return order != 0 ? order : COMPARE(a, b);
}

static int compare_lanes(const void *left, const void *right, void *scores)
{
    const struct heat_lane *a = left;
    const struct heat_lane *b = right;
    return scores ? heat_compare_scores(&a->container, &b->container, scores)
                  : COMPARE(a->position, b->position);
}

void heat_sort(struct heat *heat, const double *scores)
{
    if (heat->lanes.count > 1)
        qsort_r(heat->lanes.at, heat->lanes.count, sizeof *heat->lanes.at, compare_lanes,
                (void *)scores);
}
