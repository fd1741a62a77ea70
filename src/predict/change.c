#include "predict/change.h"

#include "model/query/call_walk.h"
#include "model/query/site.h"

#define TERM(kind) (1U << TERM_##kind)
#define PLACE_TERMS                                                                                \
    (TERM(RANK) | TERM(CONTAINER) | TERM(FROM) | TERM(TO) | TERM(ITERATION) | TERM(OP) |           \
     TERM(SITE) | TERM(DURATION))
#define MESSAGE_TERMS (TERM(TAG) | TERM(SIZE) | TERM(PEER) | TERM(COMMUNICATOR))

/* Past this a run would outlast the range of times. */
static const double largest_factor = 1e6;

enum takes { NO_FACTOR, FACTOR, OPTIONAL_FACTOR, DIVISOR, DELAY };

static const struct {
    const char *name;
    enum takes takes;
    unsigned terms;
} kinds[] = {
    [CHANGE_SCALE] = {"scale", FACTOR, PLACE_TERMS},
    [CHANGE_BALANCE] = {"balance", OPTIONAL_FACTOR, PLACE_TERMS},
    [CHANGE_TRIM] = {"trim", OPTIONAL_FACTOR, PLACE_TERMS},
    [CHANGE_THREADS] = {"threads", NO_FACTOR, PLACE_TERMS},
    [CHANGE_SEND_FIRST] = {"send-first", NO_FACTOR, PLACE_TERMS},
    [CHANGE_OVERLAP] = {"overlap", NO_FACTOR, PLACE_TERMS | MESSAGE_TERMS},
    [CHANGE_ISEND] = {"isend", NO_FACTOR, PLACE_TERMS},
    [CHANGE_NETWORK] = {"network", FACTOR, PLACE_TERMS | MESSAGE_TERMS},
    [CHANGE_LATENCY] = {"latency", DELAY, PLACE_TERMS | MESSAGE_TERMS},
    [CHANGE_BANDWIDTH] = {"bandwidth", DIVISOR, PLACE_TERMS | MESSAGE_TERMS},
    [CHANGE_IO] = {"io", FACTOR, PLACE_TERMS | TERM(COMMUNICATOR)},
    [CHANGE_NO_BARRIER] = {"no-barrier", NO_FACTOR, PLACE_TERMS | TERM(COMMUNICATOR)},
};

/* The sign is required, or the time could be taken for the new latency. */
static bool parse_delay(struct run_change *change, struct slice text, struct error *err)
{
    time_ns delay;
    int sign = slice_skip(&text, "+") ? 1 : slice_skip(&text, "-") ? -1 : 0;
    if (sign == 0 || !time_parse(text, &delay) || delay < 0)
        return error_set(err, "expected the time to add or to take away, as in latency:+5us");
    change->delay = sign * (double)delay;
    return true;
}

static bool parse_head(struct run_change *change, struct slice head, struct error *err)
{
    struct slice factor = head;
    struct slice name = slice_take_until(&factor, ':');
    for (change->kind = 0; !slice_is(name, kinds[change->kind].name); change->kind++)
        if (change->kind + 1 == COUNT_OF(kinds))
            return error_set(err, "a change starts with " CHANGE_NAMES);
    enum takes takes = kinds[change->kind].takes;
    double largest = takes == FACTOR ? largest_factor : 1;
    if (takes == DELAY)
        return parse_delay(change, factor, err);
    if (takes == DIVISOR)
        return (decimal_parse_real(factor, &change->factor) &&
                change->factor >= 1 / largest_factor && change->factor <= largest_factor) ||
               error_set(err, "expected a factor from 1e-6 to 1e6, as in bandwidth:2");
    if (takes == NO_FACTOR || (takes == OPTIONAL_FACTOR && name.length == head.length))
        return name.length == head.length ||
               error_set(err, "%s takes no factor", kinds[change->kind].name);
    return (decimal_parse_real(factor, &change->factor) && change->factor >= 0 &&
            change->factor <= largest) ||
           error_set(err, "expected a factor from 0 to %s, as in %s:0.5",
                     takes == FACTOR ? "1e6" : "1", kinds[change->kind].name);
}

/* Sets `terms` to the filter's text. */
static bool parse_text(struct run_change *change, const char *text, const char **terms,
                       struct error *err)
{
    struct filter_error filter_err;
    text += strspn(text, " \t");
    *terms = text + strcspn(text, " \t");
    *change = (struct run_change){0};
    if (!parse_head(change, (struct slice){text, (size_t)(*terms - text)}, err))
        return false;
    if (!filter_parse(&change->filter, *terms, &filter_err))
        return error_set(err, "%s", filter_error_quote(&filter_err, *terms));
    ARRAY_EACH (term, change->filter.terms) {
        if (!(kinds[change->kind].terms & 1U << term->kind)) {
            error_set(err, "'%.*s' does not apply to %s", (int)term->place.length,
                      *terms + term->place.offset, kinds[change->kind].name);
            filter_free(&change->filter);
            return false;
        }
    }
    return true;
}

bool change_check(const char *text, struct error *err)
{
    struct run_change change;
    const char *terms;
    bool is_valid = parse_text(&change, text, &terms, err);
    filter_free(&change.filter);
    return is_valid;
}

bool change_names_call(const struct run_change *change, struct state_ref call)
{
    const struct trace *trace = change->selection->trace;
    return state_exists(call) &&
           site_match(&change->filter, trace_value(trace, trace_state_value(trace, call))->name,
                      site_of(trace, call), &(struct error){0}) == SITE_MATCH_WANTED;
}

static bool finds_a_call(const struct run_change *change, const struct mpi_facts *facts)
{
    bool is_found = false;
    struct pair_map tried = {0};
    for (size_t i = 0; i < facts->rank_lanes.count && !is_found; i++) {
        struct call_walk walk = call_walk_begin(facts->trace, facts->rank_lanes.at[i]);
        while (!is_found && call_walk_next(&walk)) {
            uint32_t *seen = pair_map_at(&tried, trace_state_value(facts->trace, walk.call),
                                         trace_call_details(facts->trace, walk.call).site);
            is_found = *seen != walk.call.level && change_names_call(change, walk.call);
            *seen = walk.call.level;
        }
        call_walk_free(&walk);
    }
    pair_map_free(&tried);
    return is_found;
}

static bool match_functions(struct run_change *change, const struct mpi_facts *facts,
                            struct error *err)
{
    const struct trace *trace = facts->trace;
    change->functions = NEW(uint8_t, trace_value_count(trace));
    change->names_calls = true;
    ARRAY_EACH (id, trace->used_values) {
        const struct value *value = trace_value(trace, *id);
        struct site site = {value->name, value->source_file, value->source_line};
        if (value->role != VALUE_CALL)
            change->functions[*id] = (uint8_t)site_match(&change->filter, value->name, site, err);
        if (change->functions[*id] & SITE_MATCH_FAILED)
            return false;
        change->names_calls &= !(change->functions[*id] & SITE_MATCH_WANTED);
    }
    return !change->names_calls || finds_a_call(change, facts) ||
           error_set(err, "the trace has no such function or call");
}

static bool select_for(struct run_change *change, const struct mpi_facts *facts, const char *terms,
                       struct error *err)
{
    const struct trace *trace = facts->trace;
    struct buffer text = {0};
    struct filter_error filter_err;
    ARRAY_EACH (term, change->filter.terms)
        if (!change_is_to_computing(change) || term->kind == TERM_RANK ||
            term->kind == TERM_CONTAINER)
            buffer_printf(&text, "%.*s ", (int)term->place.length, terms + term->place.offset);
    change->selection = selection_new(trace, &facts->iterations, buffer_text(&text), &filter_err);
    if (!change->selection)
        error_set(err, "%s", filter_error_quote(&filter_err, buffer_text(&text)));
    buffer_free(&text);
    for (uint32_t id = 0; change->selection && id < trace_container_count(trace); id++)
        if (selection_has_container(change->selection, id))
            return true;
    return change->selection && error_set(err, "the trace has no such rank");
}

static bool parse(struct run_change *change, const struct mpi_facts *facts, const char *text,
                  struct error *err)
{
    const char *terms;
    struct span window;
    if (!parse_text(change, text, &terms, err) || !select_for(change, facts, terms, err))
        return false;
    if (filter_has(&change->filter, TERM_ITERATION) &&
        !places_iteration_window(&facts->iterations, &change->filter, &window))
        return error_set(err, "the run has no such iteration");
    return !change_is_to_computing(change) ||
           !(filter_has(&change->filter, TERM_OP) || filter_has(&change->filter, TERM_SITE)) ||
           match_functions(change, facts, err);
}

bool changes_add(change_list *changes, const struct mpi_facts *facts, const char *const *texts,
                 size_t count, struct error *err)
{
    for (size_t i = 0; i < count; i++) {
        ARRAY_PUSH(*changes, (struct run_change){0});
        if (!parse(&ARRAY_LAST(*changes), facts, texts[i], err)) {
            changes_keep(changes, changes->count - 1);
            return error_prefix(err, "--what-if '%s': ", texts[i]);
        }
    }
    return true;
}

void changes_keep(change_list *changes, size_t count)
{
    while (changes->count > count) {
        struct run_change *change = &changes->at[--changes->count];
        filter_free(&change->filter);
        selection_free(change->selection);
        memory_free(change->functions);
    }
    if (count == 0)
        ARRAY_FREE(*changes);
}

static interval_set iteration_spans(const struct run_change *change, uint32_t container)
{
    const struct iterations *iterations = change->selection->iterations;
    const time_ns *edges = iteration_edges(iterations, container);
    interval_set spans = {0};
    for (uint32_t k = 0; k <= iterations->count + 1; k++)
        if (filter_accepts(&change->filter, TERM_ITERATION,
                           k > iterations->count ? -1 : (int64_t)k - 1))
            interval_set_add(&spans, (struct span){k > 0 ? edges[k - 1] : TIME_MIN,
                                                   k <= iterations->count ? edges[k] : TIME_MAX});
    return spans;
}

static interval_set function_spans(const struct run_change *change, uint32_t container,
                                   enum site_match match)
{
    const struct trace *trace = change->selection->trace;
    span_list spans = {0};
    ARRAY_EACH (track, trace_container(trace, container)->tracks) {
        ARRAY_EACH (id, trace_track(trace, *track)->levels) {
            const struct level *level = trace_level(trace, *id);
            for (size_t i = 0; i < level_count(level); i++)
                if (change->functions[level_value(level, i)] & match)
                    ARRAY_PUSH(spans, level_span(level, i));
        }
    }
    return interval_set_of(&spans);
}

static bool names_functions(const struct filter *filter)
{
    ARRAY_EACH (term, filter->terms)
        if ((term->kind == TERM_OP || term->kind == TERM_SITE) && !term->negated)
            return true;
    return false;
}

interval_set change_spans(const struct run_change *change, uint32_t container)
{
    interval_set spans = {0};
    if (!selection_has_container(change->selection, container))
        return spans;
    interval_set_add(&spans, filter_window(&change->filter));
    if (filter_has(&change->filter, TERM_ITERATION))
        interval_set_narrow(&spans, iteration_spans(change, container), true);
    if (!change->functions || change->names_calls)
        return spans;
    if (names_functions(&change->filter))
        interval_set_narrow(&spans, function_spans(change, container, SITE_MATCH_WANTED), true);
    interval_set_narrow(&spans, function_spans(change, container, SITE_MATCH_BARRED), false);
    return spans;
}
