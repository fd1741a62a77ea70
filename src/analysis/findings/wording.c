/* The parts that findings' sentences, places and changes are made of. */
#include "analysis/findings/search.h"

#include "model/query/site.h"

/* False, adding nothing, if one has no rank. */
static bool add_ranks(struct buffer *out, const struct trace *trace, const id_list *lanes)
{
    id_list ranks = {0};
    ARRAY_EACH (lane, *lanes)
        if (trace_container(trace, *lane)->rank != NO_RANK)
            ARRAY_PUSH(ranks, (uint32_t)trace_container(trace, *lane)->rank);
    bool all_have_ranks = ranks.count == lanes->count;
    ARRAY_SORT(ranks, compare_ids);
    if (all_have_ranks)
        add_number_list(out, &ranks);
    ARRAY_FREE(ranks);
    return all_have_ranks;
}

void add_lanes(struct buffer *out, const struct search *s, const id_list *lanes)
{
    const char *first = trace_lane_label(s->trace, lanes->at[0]);
    struct buffer ranks = {0};
    if (lanes->count == 1)
        buffer_add_text(out, first);
    else if (add_ranks(&ranks, s->trace, lanes) && ranks.length <= LONGEST_LIST)
        buffer_printf(out, "%s %s", out->length == 0 ? "Ranks" : "ranks", buffer_text(&ranks));
    else
        buffer_printf(out, "%s and %s", first,
                      decimal_format_amount(lanes->count - 1, "other rank").text);
    buffer_free(&ranks);
}

/* It frees the value. */
static void add_term(struct buffer *out, const char *sign, const char *name, struct buffer *value)
{
    struct buffer term = {0};
    filter_add_term(&term, name, buffer_text(value));
    buffer_printf(out, " %s%s", sign, buffer_text(&term));
    buffer_free(&term);
    buffer_free(value);
}

void add_lane_term(struct buffer *out, const struct search *s, const char *sign,
                   const id_list *lanes)
{
    struct buffer value = {0};
    bool by_rank = add_ranks(&value, s->trace, lanes);
    for (size_t i = 0; !by_rank && i < lanes->count; i++) {
        buffer_add_text(&value, i > 0 ? "|^" : "^");
        filter_add_literal(&value, trace_container(s->trace, lanes->at[i])->label);
        buffer_add_byte(&value, '$');
    }
    add_term(out, sign, by_rank ? "rank" : "container", &value);
}

/* A replay's line is that of one action. */
static struct site shared_site(const struct search *s, struct state_ref call)
{
    return site_has_own_line(s->trace, call) ? (struct site){0} : site_of(s->trace, call);
}

void add_call_terms(struct buffer *out, const struct search *s, struct state_ref call)
{
    struct site site = shared_site(s, call);
    struct buffer value = {0};
    filter_add_literal(&value, trace_value(s->trace, trace_state_value(s->trace, call))->name);
    add_term(out, "", "op", &value);
    if (!site.file)
        return;
    filter_add_literal(&value, basename(site.file));
    if (site.line > 0)
        buffer_printf(&value, ":%u", site.line);
    add_term(out, "", "site", &value);
}

/* A function that begins with the call, such as a sum over all ranks, is used in many places. */
static struct state_ref outermost_wrapper(const struct trace *trace, struct state_ref call)
{
    struct state_ref wrapper = call;
    for (struct state_ref parent = trace_state_parent(trace, call);
         state_exists(parent) && state_exists(trace_state_parent(trace, parent)) &&
         site_stated_for(trace, parent).file &&
         trace_state_span(trace, parent).from >= trace_state_span(trace, call).from;
         parent = trace_state_parent(trace, parent))
        wrapper = parent;
    return wrapper;
}

void add_call(struct buffer *out, const struct search *s, struct state_ref call)
{
    struct site site = site_of(s->trace, call);
    buffer_printf(out, "%s%s", call_name(s->trace, call), site_is_known(site) ? " at " : "");
    site_add_text(out, site, SITE_BRIEF);
    struct state_ref wrapper = outermost_wrapper(s->trace, call);
    if (state_equals(wrapper, call))
        return;
    site = site_stated_for(s->trace, wrapper);
    site.function =
        trace_value(s->trace, trace_state_value(s->trace, trace_state_parent(s->trace, wrapper)))
            ->name;
    buffer_add_text(out, ", called from ");
    site_add_text(out, site, SITE_BRIEF);
}

void add_change(change_texts *changes, const struct search *s, const char *format, ...)
{
    struct buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    buffer_add_text(&text, buffer_text(&s->account->window_terms));
    ARRAY_EACH (earlier, *changes) {
        if (strcmp(*earlier, text.at) == 0) {
            buffer_free(&text);
            return;
        }
    }
    ARRAY_PUSH(*changes, text.at);
}

void place_finding(const struct search *s, struct finding *finding, struct trace_location worst)
{
    struct span whole = s->trace->span;
    time_ns margin = span_length(worst.span);
    finding->worst = worst;
    finding->surroundings =
        (struct span){worst.span.from - MIN(margin, worst.span.from - whole.from),
                      worst.span.to + MIN(margin, whole.to - worst.span.to)};
    if (state_exists(worst.state))
        finding->site = site_of(s->trace, worst.state);
}
