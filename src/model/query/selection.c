#include "model/query/selection.h"

#include "model/mpi.h"
#include "model/subset.h"

enum { TAG_PASSES = 1, SIZE_PASSES = 2 };

static bool match_values(struct selection *s, const struct term *term, uint64_t bit,
                         struct error *err)
{
    const struct trace *trace = s->trace;
    *(term->negated ? &s->barred : &s->wanted) |= bit;
    for (size_t id = 0; id < trace->values.count; id++) {
        const struct value *value = &trace->values.at[id];
        bool found = false;
        if (trace->types.at[value->type].kind != TYPE_STATE)
            continue;
        if (!pattern_find(term->pattern, value->short_name, &found, err) ||
            (!found && !pattern_find(term->pattern, value->name, &found, err)))
            return false;
        s->op_matches[id] |= found ? bit : 0;
    }
    return true;
}

/* A pattern finds a name, or a path that stands for one, and takes the descendants with it. */
static bool match_containers(struct selection *s, const struct term *term, struct error *err)
{
    const struct trace *trace = s->trace;
    size_t found_until = 0;
    for (size_t position = 0; position < trace->containers.count; position++) {
        const struct container *container = &trace->containers.at[trace->order[position]];
        bool found = position < found_until;
        if (!found && position > 0 &&
            (!pattern_find(term->pattern, container->name, &found, err) ||
             (!found && !pattern_find(term->pattern, container->label, &found, err))))
            return false;
        if (found)
            found_until = MAX(found_until, position + container->subtree);
        if (found == term->negated)
            s->containers[trace->order[position]] = ABSENT;
    }
    return true;
}

static int64_t rank_number(const struct trace *trace, uint32_t container)
{
    int32_t rank = trace->containers.at[container].rank;
    return rank == NO_RANK ? NO_NUMBER : rank;
}

static void match_peers(struct selection *s, const struct term *term, uint64_t bit)
{
    s->wanted_peers |= term->negated ? 0 : bit;
    for (uint32_t id = 0; id < s->trace->containers.count; id++)
        s->peer_matches[id] |= filter_term_covers(term, rank_number(s->trace, id)) ? bit : 0;
}

static void keep_ancestors(struct selection *s)
{
    const struct trace *trace = s->trace;
    for (size_t position = trace->containers.count; position-- > 1;) {
        uint32_t id = trace->order[position];
        uint8_t *parent = &s->containers[trace->containers.at[id].parent];
        if (s->containers[id] != ABSENT && *parent == ABSENT)
            *parent = ANCESTOR;
    }
    if (s->containers[ROOT] == ABSENT)
        s->containers[ROOT] = ANCESTOR;
}

/* Millions of durations are tested, and their terms nearly always come down to one range. */
static void merge_durations(struct selection *s)
{
    s->durations = (struct range){INT64_MIN, INT64_MAX};
    s->plain_durations = true;
    ARRAY_EACH (term, s->filter.terms) {
        if (term->kind != TERM_DURATION)
            continue;
        s->by_duration = true;
        s->plain_durations &= !term->negated && term->ranges.count == 1;
        s->durations = (struct range){MAX(s->durations.lowest, term->ranges.at[0].lowest),
                                      MIN(s->durations.highest, term->ranges.at[0].highest)};
    }
}

static void match_labels(struct selection *s)
{
    s->by_message = filter_has(&s->filter, TERM_PEER) || filter_has(&s->filter, TERM_TAG) ||
                    filter_has(&s->filter, TERM_SIZE);
    s->labels = NEW(uint8_t, s->trace->labels.count);
    for (size_t id = 0; s->by_message && id < s->trace->labels.count; id++) {
        const struct link_label *label = &s->trace->labels.at[id];
        s->labels[id] = (filter_accepts(&s->filter, TERM_TAG, label->tag) ? TAG_PASSES : 0) |
                        (filter_accepts(&s->filter, TERM_SIZE, label->bytes) ? SIZE_PASSES : 0);
    }
}

static bool narrow_to_iterations(struct selection *s, struct filter_error *err)
{
    struct span span;
    ARRAY_EACH (term, s->filter.terms)
        if (term->kind == TERM_ITERATION)
            err->place = term->place;
    if (!places_iteration_window(s->iterations, &s->filter, &span)) {
        uint32_t count = s->iterations->count;
        return count == 0 ? error_set(&err->error, "no iterations were found in this run")
                          : error_set(&err->error, "this run has iterations 0 to %u", count - 1);
    }
    s->window = span_intersection(s->window, span);
    return s->window.from <= s->window.to ||
           error_set(&err->error, "these iterations lie outside the window");
}

static bool is_by_place(const struct filter *filter)
{
    return filter_has(filter, TERM_SITE) || filter_has(filter, TERM_COMMUNICATOR) ||
           filter_has(filter, TERM_ITERATION);
}

static bool apply_filter(struct selection *s, struct filter_error *err)
{
    for (uint32_t id = 0; id < s->trace->containers.count; id++)
        if (filter_accepts(&s->filter, TERM_RANK, rank_number(s->trace, id)))
            s->containers[id] = SELECTED;
    for (size_t i = 0; i < s->filter.terms.count; i++) {
        const struct term *term = &s->filter.terms.at[i];
        err->place = term->place;
        if (term->kind == TERM_PEER)
            match_peers(s, term, UINT64_C(1) << i);
        if (term->kind == TERM_OP && !match_values(s, term, UINT64_C(1) << i, &err->error))
            return false;
        if (term->kind == TERM_CONTAINER && !match_containers(s, term, &err->error))
            return false;
    }
    keep_ancestors(s);
    s->window = filter_window(&s->filter);
    if (filter_has(&s->filter, TERM_ITERATION) && !narrow_to_iterations(s, err))
        return false;
    merge_durations(s);
    match_labels(s);
    s->by_state = s->by_duration || is_by_place(&s->filter);
    return true;
}

struct selection *selection_begin(const struct trace *trace, const struct iterations *iterations,
                                  const char *filter_text, struct filter_error *err)
{
    struct selection *selection = NEW(struct selection, 1);
    selection->trace = trace;
    selection->iterations = iterations;
    selection->text = memory_string(filter_text);
    selection->containers = NEW(uint8_t, trace->containers.count);
    selection->peer_matches = NEW(uint64_t, trace->containers.count);
    selection->op_matches = NEW(uint64_t, trace->values.count);
    if (filter_parse(&selection->filter, filter_text, err) && apply_filter(selection, err))
        return selection;
    selection_free(selection);
    return NULL;
}

struct selection *selection_finish(struct selection *s, struct filter_error *err)
{
    if (!s || !is_by_place(&s->filter) ||
        places_match(&s->places, s->trace, s->iterations, &s->filter, err))
        return s;
    selection_free(s);
    return NULL;
}

struct selection *selection_new(const struct trace *trace, const struct iterations *iterations,
                                const char *filter_text, struct filter_error *err)
{
    return selection_finish(selection_begin(trace, iterations, filter_text, err), err);
}

struct selection *selection_of_everything(const struct trace *trace)
{
    return selection_new(trace, NULL, "", &(struct filter_error){0});
}

struct selection *selection_within(const struct selection *wider, struct span span,
                                   struct filter_error *err)
{
    struct selection *selection = selection_new(wider->trace, wider->iterations, wider->text, err);
    if (!selection)
        return NULL;
    struct span *window = &selection->window;
    *window = span_intersection(*window, span);
    if (window->from <= window->to)
        return selection;
    err->place = (struct place){0};
    error_set(&err->error, "the window ends before it starts");
    selection_free(selection);
    return NULL;
}

void selection_free(struct selection *selection)
{
    if (!selection)
        return;
    filter_free(&selection->filter);
    memory_free(selection->containers);
    memory_free(selection->op_matches);
    memory_free(selection->labels);
    memory_free(selection->text);
    places_free(&selection->places, selection->trace);
    memory_free(selection->peer_matches);
    memory_free(selection);
}

static void add_edge(struct buffer *out, const char *name, time_ns at)
{
    filter_add_term(out, name, time_format_seconds(at).text);
}

/* Appends a filter that selects the same, window included. */
static void selection_describe(struct buffer *out, const struct selection *selection)
{
    struct span stated = filter_window(&selection->filter);
    buffer_add_text(out, selection->text);
    if (selection->window.from > stated.from)
        add_edge(out, "from", selection->window.from);
    if (selection->window.to < stated.to)
        add_edge(out, "to", selection->window.to);
}

struct index_range selection_window_states(const struct selection *selection,
                                           const struct level *level)
{
    struct index_range range = level_touching(level, selection->window);
    if (range.first < range.last && !selection_has_span(selection, level_span(level, range.first)))
        range.first++;
    if (range.first < range.last &&
        !selection_has_span(selection, level_span(level, range.last - 1)))
        range.last--;
    return range;
}

uint64_t selection_count_states(const struct selection *s, const struct level *level)
{
    struct index_range range = selection_window_states(s, level);
    uint64_t count = 0;
    if (!s->by_state && !(s->wanted | s->barred))
        return range.last - range.first;
    if (!s->by_state && range.last - range.first == level_count(level)) {
        ARRAY_EACH (path, level->paths)
            count += selection_has_value(s, path->value) ? path->count : 0;
        return count;
    }
    for (size_t i = range.first; i < range.last; i++)
        count += (unsigned)selection_has_value(s, level_value(level, i)) &
                 (!s->by_state || selection_has_instance(s, level, i));
    return count;
}

bool selection_has_state(const struct selection *selection, const struct level *level, size_t index)
{
    if (selection_keeps_everything(selection))
        return true;
    struct span span = level_span(level, index);
    return selection_has_value(selection, level_value(level, index)) &&
           selection_has_span(selection, span) && selection_has_instance(selection, level, index);
}

__attribute__((always_inline)) static inline bool has_operations(const struct selection *s,
                                                                 const struct link *link)
{
    uint64_t matches = 0;
    for (enum side side = SEND; side <= RECEIVE; side++)
        if (state_exists(link->half[side].state))
            matches |= s->op_matches[trace_state_value(s->trace, link->half[side].state)];
    return matches == s->wanted;
}

__attribute__((always_inline)) static inline bool has_peers(const struct selection *s,
                                                            const struct link *link)
{
    uint64_t matches = 0;
    for (enum side side = SEND; side <= RECEIVE; side++)
        if (link_has(link, side) &&
            selection_has_container(s, link->half[side_opposite(side)].container))
            matches |= s->peer_matches[link->half[side].container];
    return matches == s->wanted_peers;
}

/* The end's label counts for what the start's does not know. */
__attribute__((always_inline)) static inline bool has_envelope(const struct selection *s,
                                                               const struct link *link)
{
    const struct link_label *start = &s->trace->labels.at[link->half[SEND].label];
    return s->labels[link->half[start->tag == NO_NUMBER ? RECEIVE : SEND].label] & TAG_PASSES &&
           s->labels[link->half[start->bytes == NO_NUMBER ? RECEIVE : SEND].label] & SIZE_PASSES &&
           has_peers(s, link);
}

__attribute__((always_inline)) static inline bool passes_terms(const struct selection *s,
                                                               const struct link *link)
{
    return (!(s->wanted | s->barred) || has_operations(s, link)) &&
           (!s->by_message || has_envelope(s, link)) &&
           (!s->places.of_state || places_keep_link(&s->places, link));
}

__attribute__((always_inline)) static inline bool touches_link(const struct selection *selection,
                                                               const struct link *link)
{
    const struct link_half *half = link->half;
    return (selection_has_container(selection, half[SEND].container) ||
            selection_has_container(selection, half[RECEIVE].container)) &&
           link_span(link).to >= selection->window.from &&
           link_span(link).from <= selection->window.to && passes_terms(selection, link);
}

bool selection_touches_link(const struct selection *selection, const struct link *link)
{
    return touches_link(selection, link);
}

/* With the tests inlined, only the columns that they need are read. */
void selection_mark_drawn_links(const struct selection *selection, size_t block_number,
                                uint64_t *bits)
{
    enum { WORD = 64 };
    const struct trace *trace = selection->trace;
    if (!spans_meet(trace->links.summaries[block_number].reach, selection->window))
        return;
    const struct block *block = table_block(&trace->links, block_number);
    uint64_t words[BLOCK_ROWS / WORD] = {0};
    for (size_t row = 0; row < block->rows; row++) {
        struct link link = link_in(block, row);
        bool is_marked = link_is_drawn(trace, &link) && touches_link(selection, &link);
        words[row / WORD] |= (uint64_t)is_marked << row % WORD;
    }
    memcpy(bits, words, sizeof words);
}

bool selection_has_link(const struct selection *selection, const struct link *link)
{
    for (enum side side = SEND; side <= RECEIVE; side++) {
        const struct link_half *half = &link->half[side];
        if (link_has(link, side) &&
            (!selection_has_container(selection, half->container) ||
             !selection_has_span(selection, (struct span){half->at, half->at})))
            return false;
    }
    return passes_terms(selection, link);
}

bool selection_next_link(const struct selection *selection, uint32_t *id, struct link *link)
{
    const struct table *links = &selection->trace->links;
    for (; *id < links->count; ++*id) {
        if (!spans_meet(links->summaries[*id / BLOCK_ROWS].reach, selection->window)) {
            *id |= BLOCK_ROWS - 1;
            continue;
        }
        *link = trace_link(selection->trace, *id);
        if (selection_has_link(selection, link))
            return true;
    }
    return false;
}

bool selection_has_call(const struct selection *selection, struct state_ref call)
{
    const struct trace *trace = selection->trace;
    return state_exists(call) &&
           selection_has_container(selection, trace_level_container(trace, call.level)) &&
           selection_has_state(selection, trace_level(trace, call.level), call.index);
}

static void describe_subset(struct buffer *out, const struct selection *selection)
{
    const char *earlier = selection->trace->subset;
    if (earlier)
        buffer_add_text(out, earlier);
    if (selection_keeps_everything(selection) ||
        (earlier && strcmp(earlier, SUBSET_UNKNOWN_FILTER) == 0))
        return;
    buffer_add_text(out, earlier ? " " : "");
    selection_describe(out, selection);
}

/* A deadlock says by itself that the run is unfinished. */
bool selection_note(struct buffer *out, const struct selection *selection, enum note note)
{
    const struct trace *trace = selection->trace;
    buffer_clear(out);
    if (note == NOTE_SUBSET)
        describe_subset(out, selection);
    else if (trace_note(trace, note) &&
             !(note == NOTE_UNFINISHED && trace_note(trace, NOTE_DEADLOCK)))
        buffer_add_text(out, trace_note(trace, note));
    return out->length > 0;
}
