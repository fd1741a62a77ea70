/* The parts that findings' sentences, places and changes are made of. */
#include "analysis/findings/search.h"

#include "model/query/call_walk.h"
#include "model/query/site.h"
#include "model/query/time_by_value.h"

#include <math.h>

/* A longer list of ranks would bury the rest of the sentence. */
enum { LONGEST_LIST = 40 };

struct finding *suspect_add(struct fault_search *s, enum finding_kind kind)
{
    ARRAY_PUSH(s->suspects, (struct finding){.kind = kind,
                                             .gain = NAN,
                                             .span = s->window,
                                             .surroundings = s->window,
                                             .worst = {.container = s->waits->ranks.at[0],
                                                       .span = s->window,
                                                       .state = NO_STATE}});
    return &ARRAY_LAST(s->suspects);
}

void add_number_list(struct buffer *out, const id_list *rising)
{
    for (size_t first = 0, last = 0; first < rising->count; first = ++last) {
        while (last + 1 < rising->count && rising->at[last + 1] - rising->at[last] <= 1)
            last++;
        buffer_printf(out, "%s%u", first > 0 ? "," : "", rising->at[first]);
        if (rising->at[last] > rising->at[first])
            buffer_printf(out, "-%u", rising->at[last]);
    }
}

/* False, adding nothing, if one has no rank. */
static bool add_ranks(struct buffer *out, const struct trace *trace, const uint32_t *lanes,
                      size_t count)
{
    id_list ranks = {0};
    for (size_t i = 0; i < count && trace_container(trace, lanes[i])->rank != NO_RANK; i++)
        ARRAY_PUSH(ranks, (uint32_t)trace_container(trace, lanes[i])->rank);
    bool all_have_ranks = ranks.count == count;
    ARRAY_SORT(ranks, compare_ids);
    if (all_have_ranks)
        add_number_list(out, &ranks);
    ARRAY_FREE(ranks);
    return all_have_ranks;
}

void add_culprits(struct buffer *out, const struct fault_search *s, const struct finding *finding)
{
    const char *worst = trace_lane_label(s->trace, finding->culprits.at[0]);
    struct buffer ranks = {0};
    if (finding->culprits.count == 1)
        buffer_add_text(out, worst);
    else if (add_ranks(&ranks, s->trace, finding->culprits.at, finding->culprits.count) &&
             ranks.length <= LONGEST_LIST)
        buffer_printf(out, "%s %s", out->length == 0 ? "Ranks" : "ranks", buffer_text(&ranks));
    else
        buffer_printf(out, "%s and %s", worst,
                      decimal_format_amount(finding->culprits.count - 1, "other rank").text);
    buffer_free(&ranks);
}

void add_lane_term(struct buffer *out, const struct fault_search *s, const char *sign,
                   const uint32_t *lanes, size_t count)
{
    struct buffer value = {0};
    struct buffer term = {0};
    bool by_rank = add_ranks(&value, s->trace, lanes, count);
    for (size_t i = 0; !by_rank && i < count; i++) {
        buffer_add_text(&value, i > 0 ? "|^" : "^");
        filter_add_literal(&value, trace_container(s->trace, lanes[i])->label);
        buffer_add_byte(&value, '$');
    }
    filter_add_term(&term, by_rank ? "rank" : "container", buffer_text(&value));
    buffer_printf(out, " %s%s", sign, buffer_text(&term));
    buffer_free(&term);
    buffer_free(&value);
}

void add_duration_term(struct buffer *out, const char *comparison, double time)
{
    enum time_unit unit = time_unit_for(llround(time));
    buffer_printf(out, " dur%s%.4g%s", comparison, time / (double)power_of_ten((int)unit),
                  time_unit_name(unit));
}

void suspect_add_what_if(struct finding *finding, struct buffer *text)
{
    ARRAY_PUSH(finding->what_ifs, text->at);
    *text = (struct buffer){0};
}

static void set_site(struct finding *finding, struct site site)
{
    struct buffer text = {0};
    site_add_text(&text, site, SITE_FILE_NAME);
    finding->site = text.at;
}

static void add_own_times(double *by_value, struct time_by_value *times,
                          struct trace_location where, double sign)
{
    uint32_t track = time_by_value_lane_track(times, where.container);
    if (track != NO_ID)
        time_by_value_add_track(times, track, where.span);
    struct shares shares = time_by_value_take(times);
    ARRAY_EACH (share, shares)
        by_value[share->value] += sign * share->time;
}

/* NULL unless one function accounts for most of the difference. */
static const struct value *function_at_fault(const struct fault_search *s,
                                             struct trace_location slow,
                                             struct trace_location usual)
{
    struct selection *everything = selection_of_everything(s->trace);
    struct time_by_value *times = time_by_value_new(everything);
    double *excess = NEW(double, trace_value_count(s->trace));
    add_own_times(excess, times, slow, 1);
    add_own_times(excess, times, usual, -1);
    uint32_t most = NO_ID;
    double all = 0;
    ARRAY_EACH (id, s->trace->used_values) {
        if (trace_value(s->trace, *id)->role != VALUE_FUNCTION || excess[*id] <= 0)
            continue;
        all += excess[*id];
        most = most == NO_ID || excess[*id] > excess[most] ? *id : most;
    }
    const struct value *function =
        most != NO_ID && 2 * excess[most] > all ? trace_value(s->trace, most) : NULL;
    memory_free(excess);
    time_by_value_free(times);
    selection_free(everything);
    return function;
}

/* The first that starts at or after the time. */
static struct state_ref call_after(const struct trace *trace, uint32_t container, time_ns at)
{
    struct state_ref found = NO_STATE;
    struct call_walk walk = call_walk_begin(trace, container);
    while (!state_exists(found) && call_walk_next(&walk))
        found = walk.span.from >= at ? walk.call : NO_STATE;
    call_walk_free(&walk);
    return found;
}

static void surround(const struct fault_search *s, struct finding *finding)
{
    time_ns margin = span_length(finding->worst.span);
    finding->worst.span = span_clip(finding->worst.span, s->window);
    finding->surroundings = (struct span){
        finding->worst.span.from - MIN(margin, finding->worst.span.from - s->window.from),
        finding->worst.span.to + MIN(margin, s->window.to - finding->worst.span.to)};
}

void suspect_place_computing(const struct fault_search *s, struct finding *finding,
                             struct trace_location slow, struct trace_location usual)
{
    finding->worst = waits_longest_rank_computing(s->waits, slow.container, slow.span);
    /* One iteration has too few samples to name a function, so all of the finding's time counts. */
    if (finding->kind != FINDING_MOVING_IMBALANCE && span_length(usual.span) > 0) {
        slow.span = span_union(slow.span, finding->span);
        usual.span = span_union(usual.span, finding->span);
    }
    const struct value *function = function_at_fault(s, slow, usual);
    struct state_ref call = call_after(s->trace, slow.container, finding->worst.span.to);
    if (function)
        set_site(finding, (struct site){.function = function->name,
                                        .file = function->source_file,
                                        .line = function->source_line});
    else if (state_exists(call))
        set_site(finding, site_of(s->trace, call));
    finding->is_site_a_function = function != NULL;
    surround(s, finding);
}

void add_computing_place(struct buffer *out, const struct fault_search *s,
                         const struct finding *finding)
{
    struct state_ref call = call_after(s->trace, finding->worst.container, finding->worst.span.to);
    /* Where a trace leaves out the calls of a loop, the next that it has is far away. */
    if (state_exists(call) && trace_state_span(s->trace, call).from - finding->worst.span.to >
                                  span_length(finding->worst.span))
        call = NO_STATE;
    if (finding->is_site_a_function)
        buffer_printf(out, ", mostly in %s", finding->site);
    else if (state_exists(call))
        buffer_printf(out, ", before %s%s%s", call_name(s->trace, call),
                      finding->site ? " at " : "", finding->site ? finding->site : "");
}

void suspect_place_call(const struct fault_search *s, struct finding *finding,
                        struct state_ref call)
{
    finding->worst = (struct trace_location){trace_level_container(s->trace, call.level),
                                             trace_state_span(s->trace, call), call};
    set_site(finding, site_of(s->trace, call));
    surround(s, finding);
}
