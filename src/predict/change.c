#include "predict/change.h"

#include "base/text.h"
#include "model/query/site.h"

#define TERM(kind) (1U << TERM_##kind)
#define PLACE_TERMS                                                                                \
    (TERM(RANK) | TERM(CONTAINER) | TERM(FROM) | TERM(TO) | TERM(ITERATION) | TERM(OP) |           \
     TERM(SITE) | TERM(DURATION))
#define MESSAGE_TERMS (TERM(TAG) | TERM(SIZE) | TERM(PEER) | TERM(COMMUNICATOR))

/* Past this a run would outlast the range of times. */
static const double largest_factor = 1e6;

static const struct {
    const char *name;
    bool has_factor;
    unsigned terms;
} kinds[] = {
    [CHANGE_SCALE] = {.name = "scale", .has_factor = true, .terms = PLACE_TERMS},
    [CHANGE_BALANCE] = {.name = "balance", .terms = PLACE_TERMS},
    [CHANGE_OVERLAP] = {.name = "overlap", .terms = PLACE_TERMS | MESSAGE_TERMS},
    [CHANGE_NETWORK] = {.name = "network",
                        .has_factor = true,
                        .terms = PLACE_TERMS | MESSAGE_TERMS},
};

static bool parse_head(struct run_change *change, struct slice head, struct error *err)
{
    struct slice factor = head;
    struct slice name = slice_take_until(&factor, ':');
    for (change->kind = 0; !slice_is(name, kinds[change->kind].name); change->kind++)
        if (change->kind + 1 == COUNT_OF(kinds))
            return error_set(err, "a change starts with scale:F, balance, overlap or network:F");
    if (!kinds[change->kind].has_factor)
        return name.length == head.length ||
               error_set(err, "%s takes no factor", kinds[change->kind].name);
    return (decimal_parse_real(factor, &change->factor) && change->factor >= 0 &&
            change->factor <= largest_factor) ||
           error_set(err, "expected a factor from 0 to 1e6, as in %s:0.5",
                     kinds[change->kind].name);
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

char *change_inverse(const char *text)
{
    struct run_change change;
    const char *terms;
    bool has_inverse = parse_text(&change, text, &terms, &(struct error){0}) &&
                       change.kind == CHANGE_SCALE && change.factor * largest_factor >= 1;
    filter_free(&change.filter);
    return has_inverse ? text_printf("scale:%.4g%s", 1 / change.factor, terms) : NULL;
}

static bool match_function(struct run_change *change, const struct value *value, uint8_t *match,
                           struct error *err)
{
    struct buffer site = {0};
    bool is_sound = true;
    site_add_text(&site,
                  (struct site){.function = value->name,
                                .file = value->source_file,
                                .line = value->source_line},
                  SITE_WHOLE_PATH);
    *match = FUNCTION_WANTED;
    ARRAY_EACH (term, change->filter.terms) {
        bool found = false;
        if (term->kind != TERM_OP && term->kind != TERM_SITE)
            continue;
        is_sound =
            is_sound &&
            pattern_find(term->pattern, term->kind == TERM_OP ? value->name : buffer_text(&site),
                         &found, err);
        *match = (uint8_t)(term->negated ? *match | (found ? FUNCTION_BARRED : 0)
                                         : *match & (found ? ~0 : ~FUNCTION_WANTED));
    }
    buffer_free(&site);
    return is_sound;
}

static bool match_functions(struct run_change *change, const struct trace *trace, struct error *err)
{
    bool is_found = false;
    change->functions = NEW(uint8_t, trace_value_count(trace));
    ARRAY_EACH (id, trace->used_values) {
        if (trace_value(trace, *id)->role != VALUE_CALL &&
            !match_function(change, trace_value(trace, *id), &change->functions[*id], err))
            return false;
        is_found |= change->functions[*id] & FUNCTION_WANTED;
    }
    return is_found || error_set(err, "the trace has no such function");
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

bool change_parse(struct run_change *change, const struct mpi_facts *facts, const char *text,
                  struct error *err)
{
    const char *terms;
    struct span window;
    bool is_valid = parse_text(change, text, &terms, err) && select_for(change, facts, terms, err);
    if (is_valid && filter_has(&change->filter, TERM_ITERATION) &&
        !places_iteration_window(&facts->iterations, &change->filter, &window))
        is_valid = error_set(err, "the run has no such iteration");
    if (is_valid && change_is_to_computing(change) &&
        (filter_has(&change->filter, TERM_OP) || filter_has(&change->filter, TERM_SITE)))
        is_valid = match_functions(change, facts->trace, err);
    if (!is_valid)
        change_free(change);
    return is_valid;
}

void change_free(struct run_change *change)
{
    filter_free(&change->filter);
    selection_free(change->selection);
    memory_free(change->functions);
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
                                   enum function_match match)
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
    if (change->functions && names_functions(&change->filter))
        interval_set_narrow(&spans, function_spans(change, container, FUNCTION_WANTED), true);
    if (change->functions)
        interval_set_narrow(&spans, function_spans(change, container, FUNCTION_BARRED), false);
    return spans;
}
