#include "model/query/places.h"

#include "base/pair_map.h"

#include "model/query/site.h"

#include <assert.h>

struct matching {
    const struct trace *trace;
    const struct filter *filter;
    struct filter_error *err;
    bool failed;
    uint8_t *of_communicator, of_no_communicator;
    struct buffer text;
};

/* `text` is NULL for what is unknown, which no pattern finds. */
static uint8_t match(struct matching *m, enum term_kind kind, const char *text)
{
    bool wanted = true;
    bool barred = false;
    ARRAY_EACH (term, m->filter->terms) {
        bool found = false;
        if (term->kind != kind || m->failed)
            continue;
        m->err->place = term->place;
        m->failed = text && !pattern_find(term->pattern, text, &found, &m->err->error);
        wanted &= found || term->negated;
        barred |= found && term->negated;
    }
    return kind == TERM_SITE
               ? (wanted ? SITE_WANTED : 0) | (barred ? SITE_BARRED : 0)
               : (wanted ? COMMUNICATOR_WANTED : 0) | (barred ? COMMUNICATOR_BARRED : 0);
}

static uint8_t communicator_bits(const struct matching *m, uint32_t communicator)
{
    return communicator == NO_ID ? m->of_no_communicator : m->of_communicator[communicator];
}

static uint8_t site_bits(struct matching *m, struct state_ref state)
{
    struct site site = site_of(m->trace, state);
    buffer_clear(&m->text);
    site_add_text(&m->text, site, SITE_WHOLE_PATH);
    return match(m, TERM_SITE, site_is_known(site) ? buffer_text(&m->text) : NULL);
}

/* States with one path and one stated site have the same site, unless each has its own line. */
static uint8_t *match_level(struct matching *m, uint32_t id)
{
    const struct level *level = trace_level(m->trace, id);
    uint8_t *bits = NEW(uint8_t, level_count(level));
    bool is_shared = !level->has_lines || !filter_has(m->filter, TERM_SITE);
    struct pair_map known = {0};
    for (uint32_t i = 0; i < level_count(level); i++) {
        struct state_ref state = {id, i};
        struct call_details details = trace_call_details(m->trace, state);
        uint32_t *site = pair_map_at(&known, level_state_path(level, i), details.site);
        if (*site == NO_ID || !is_shared)
            *site = site_bits(m, state);
        bits[i] = (uint8_t)(*site | communicator_bits(m, details.communicator));
    }
    pair_map_free(&known);
    return bits;
}

static void mark_request(struct places *places, struct request request, uint8_t bits)
{
    if (state_exists(request.post))
        places->of_state[request.post.level][request.post.index] |= bits;
    if (state_exists(request.completion))
        places->of_state[request.completion.level][request.completion.index] |= bits;
}

/* A Waitall or a Startall has no one communicator, and goes with each of its requests. */
static void mark_requests(const struct matching *m, struct places *places)
{
    const struct trace *trace = m->trace;
    struct request request;
    for (uint32_t link = 0; link < trace->links.count; link++)
        for (enum side side = SEND; side <= RECEIVE; side++)
            if (trace_stated_request(trace, link, side, &request))
                mark_request(places, request,
                             places->of_label[trace_link(trace, link).half[side].label]);
    for (uint32_t i = 0; i < trace_stated_collective_request_count(trace); i++) {
        request = trace_stated_collective_request(trace, i);
        mark_request(places, request,
                     communicator_bits(m, trace_call_details(trace, request.post).communicator));
    }
}

/* A state is kept if it shares time with one of the iterations on its own rank. One of no length
 * goes with the iteration that follows it. Set-up and tear-down count as iteration -1. */
static void mark_iterations(const struct matching *m, const struct iterations *iterations,
                            uint32_t id, uint8_t *bits)
{
    const struct level *level = trace_level(m->trace, id);
    const time_ns *edges = iteration_edges(iterations, trace_level_container(m->trace, id));
    size_t passed = 0;
    for (size_t i = 0; i < level_count(level); i++) {
        while (passed <= iterations->count && edges[passed] <= level_span(level, i).from)
            passed++;
        bool is_kept = false;
        for (size_t k = passed; !is_kept && k <= iterations->count + 1 &&
                                (k == passed || edges[k - 1] < level_span(level, i).to);
             k++)
            is_kept = filter_accepts(m->filter, TERM_ITERATION,
                                     k > iterations->count ? -1 : (int64_t)k - 1);
        bits[i] |= is_kept ? 0 : ITERATION_BARRED;
    }
}

bool places_iteration_window(const struct iterations *iterations, const struct filter *filter,
                             struct span *window)
{
    assert(iterations);
    size_t width = iterations->count + 1;
    *window = (struct span){TIME_MAX, TIME_MIN};
    if (iterations->count > 0 && filter_accepts(filter, TERM_ITERATION, -1))
        *window = (struct span){TIME_MIN, TIME_MAX};
    for (uint32_t k = 0; k < iterations->count; k++)
        for (size_t row = width;
             row < iterations->edges.count && filter_accepts(filter, TERM_ITERATION, k);
             row += width)
            *window = (struct span){MIN(window->from, iterations->edges.at[row + k]),
                                    MAX(window->to, iterations->edges.at[row + k + 1])};
    return window->from <= window->to;
}

bool places_match(struct places *places, const struct trace *trace,
                  const struct iterations *iterations, const struct filter *filter,
                  struct filter_error *err)
{
    struct matching m = {.trace = trace,
                         .filter = filter,
                         .err = err,
                         .of_communicator = NEW(uint8_t, trace_communicator_count(trace))};
    m.of_no_communicator = match(&m, TERM_COMMUNICATOR, NULL);
    for (uint32_t id = 0; id < trace_communicator_count(trace); id++)
        m.of_communicator[id] = match(&m, TERM_COMMUNICATOR, trace_communicator_name(trace, id));

    *places = (struct places){.of_state = NEW(uint8_t *, trace->levels.count),
                              .of_label = NEW(uint8_t, trace->labels.count)};
    for (size_t id = 0; id < trace->labels.count; id++)
        places->of_label[id] = communicator_bits(&m, trace->labels.at[id].communicator);
    places->of_no_site = match(&m, TERM_SITE, NULL);
    for (uint32_t id = 0; id < trace->levels.count; id++)
        places->of_state[id] = match_level(&m, id);
    for (uint32_t id = 0; id < trace->levels.count && filter_has(filter, TERM_ITERATION); id++)
        mark_iterations(&m, iterations, id, places->of_state[id]);
    if (filter_has(filter, TERM_COMMUNICATOR))
        mark_requests(&m, places);
    memory_free(m.of_communicator);
    buffer_free(&m.text);
    return !m.failed;
}

void places_free(struct places *places, const struct trace *trace)
{
    for (size_t id = 0; places->of_state && id < trace->levels.count; id++)
        memory_free(places->of_state[id]);
    memory_free(places->of_state);
    memory_free(places->of_label);
}

bool places_keep_link(const struct places *places, const struct link *link)
{
    unsigned bits = places->of_label[link->half[SEND].label] | places->of_no_site;
    for (enum side side = SEND; side <= RECEIVE; side++) {
        struct state_ref call = link->half[side].state;
        if (state_exists(call))
            bits |= places->of_state[call.level][call.index] &
                    (SITE_WANTED | SITE_BARRED | (side == SEND ? ITERATION_BARRED : 0));
    }
    return bits == PLACE_PASSES;
}
