/* Says in which function some extra computing lies, by the trace's functions or samples. */
#include "analysis/findings/search.h"

#include "model/query/site.h"
#include "model/query/time_by_value.h"

struct function_sums function_sums_begin(const struct search *s)
{
    struct selection *everything = selection_of_everything(s->trace);
    return (struct function_sums){everything, time_by_value_new(everything),
                                  NEW(double, trace_value_count(s->trace))};
}

void function_sums_add(struct function_sums *sums, uint32_t container, struct span span,
                       double weight)
{
    uint32_t track = time_by_value_lane_track(sums->times, container);
    if (track != NO_ID)
        time_by_value_add_track(sums->times, track, span);
    struct shares shares = time_by_value_take(sums->times);
    ARRAY_EACH (share, shares)
        sums->by_value[share->value] += weight * share->time;
}

void function_sums_free(struct function_sums *sums)
{
    memory_free(sums->by_value);
    time_by_value_free(sums->times);
    selection_free(sums->everything);
}

void name_function(const struct search *s, struct finding *finding, struct function_sums *sums,
                   struct state_ref next_call)
{
    uint32_t function = NO_ID;
    double largest = 0;
    double all = 0;
    ARRAY_EACH (id, s->trace->used_values) {
        const struct value *value = trace_value(s->trace, *id);
        double excess = value->role == VALUE_FUNCTION ? fmax(sums->by_value[*id], 0) : 0;
        function = excess > largest ? *id : function;
        largest = fmax(largest, excess);
        all += excess;
        sums->by_value[*id] = 0;
    }
    bool is_around = function != NO_ID && function_encloses(s->trace, function, next_call) &&
                     site_stated_for(s->trace, next_call).file;
    if (state_exists(next_call))
        finding->site = site_of(s->trace, next_call);
    bool is_named = function != NO_ID && largest >= a_part * all && !is_around;
    if (is_named) {
        finding->site = site_of_work(s->trace, function);
        buffer_printf(&finding->text, ", %s in ", largest >= most * all ? "mostly" : "above all");
        site_add_text(&finding->text, finding->site, SITE_BRIEF);
    }
    if (state_exists(next_call)) {
        buffer_add_text(&finding->text, ", before ");
        if (is_named)
            buffer_add_text(&finding->text, call_name(s->trace, next_call));
        else
            add_call(&finding->text, s, next_call);
    }
    function_sums_free(sums);
}
