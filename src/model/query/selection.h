/* What a filter keeps of a trace. Patterns run once per distinct name, when it is made. */
#pragma once

#include "base/numeric.h"
#include "model/iterations.h"
#include "model/notes.h"
#include "model/query/filter.h"
#include "model/query/places.h"
#include "model/trace.h"

enum presence {
    ABSENT,
    ANCESTOR, /* only there to hold a selected descendant */
    SELECTED,
};

struct selection {
    const struct trace *trace;
    const struct iterations *iterations;
    char *text; /* of the filter */
    struct filter filter;
    struct span window;
    uint8_t *containers;     /* an enum presence for each */
    uint64_t *op_matches;    /* for each value, a bit for each op term that finds it */
    uint64_t wanted, barred; /* the bits of the plain and of the negated op terms */
    uint8_t *labels;         /* for each link label, whether its tag and its size pass */
    uint64_t *peer_matches;  /* for each container, a bit for each peer term that covers it */
    uint64_t wanted_peers;   /* the bits of the plain ones */
    struct range durations;  /* that pass, if `plain_durations` */
    struct places places;    /* zeroed without site and comm terms */
    bool by_duration, plain_durations, by_message;
    bool by_state; /* states of one value can fare differently */
};

/* NULL if the text is not a valid filter. The trace must outlive the selection, and so must its
 * iterations, which may be NULL unless the filter has an iter: term. */
struct selection *selection_new(const struct trace *trace, const struct iterations *iterations,
                                const char *filter_text, struct filter_error *err);
struct selection *selection_of_everything(const struct trace *trace);

/* The two halves of selection_new, between which only its text may be read. The first is quick. The
 * second may read every state, and frees the selection if a pattern runs away. It takes NULL too.
 */
struct selection *selection_begin(const struct trace *trace, const struct iterations *iterations,
                                  const char *filter_text, struct filter_error *err);
struct selection *selection_finish(struct selection *selection, struct filter_error *err);

/* The same filter, for only the part of its window that lies in the span. NULL if there is none. */
struct selection *selection_within(const struct selection *wider, struct span span,
                                   struct filter_error *err);
void selection_free(struct selection *selection);

/* Whether neither a term nor a span leaves anything out, so that there is nothing to test. */
static inline bool selection_keeps_everything(const struct selection *selection)
{
    return selection->filter.terms.count == 0 && selection->window.from == TIME_MIN &&
           selection->window.to == TIME_MAX;
}

static inline bool selection_has_container(const struct selection *selection, uint32_t container)
{
    return container != NO_ID && selection->containers[container] == SELECTED;
}

static inline bool selection_has_value(const struct selection *selection, uint32_t value)
{
    return selection->op_matches[value] == selection->wanted;
}

/* A stretch of time must overlap the window; an instant may also lie on its edge. */
static inline bool selection_has_span(const struct selection *selection, struct span span)
{
    struct span window = selection->window;
    return span.from == span.to ? window.from <= span.from && span.from <= window.to
                                : span.to > window.from && span.from < window.to;
}

static inline struct span selection_clip(const struct selection *selection, struct span span)
{
    return span_clip(span, selection->window);
}

static inline bool selection_has_duration(const struct selection *selection, time_ns duration)
{
    return selection->plain_durations ? (selection->durations.lowest <= duration) &
                                            (duration <= selection->durations.highest)
                                      : filter_accepts(&selection->filter, TERM_DURATION, duration);
}

/* By the terms that tell the states of one value apart: duration, site and communicator. */
static inline bool selection_has_instance(const struct selection *selection,
                                          const struct level *level, size_t index)
{
    uint8_t *const *places = selection->places.of_state;
    return selection_has_duration(selection, span_length(level_span(level, index))) &&
           (!places || places[level->id][index] == PLACE_PASSES);
}

/* The level's states that lie in the window. */
struct index_range selection_window_states(const struct selection *selection,
                                           const struct level *level);
uint64_t selection_count_states(const struct selection *s, const struct level *level);
/* By value, instance and window. Its container is for the caller to check. */
bool selection_has_state(const struct selection *selection, const struct level *level,
                         size_t index);

/* A link to draw: it has an end in a selected container, and crosses the window. */
bool selection_touches_link(const struct selection *selection, const struct link *link);

/* Sets a bit for each link of a block that it touches and that is drawn. They start zeroed. */
void selection_mark_drawn_links(const struct selection *selection, size_t block_number,
                                uint64_t *bits);

/* A link to count or export: each end that it has is selected and inside the window. */
bool selection_has_link(const struct selection *selection, const struct link *link);

/* Finds the first such link from `*id` on, and passes over the blocks outside the window unread:
 * for (uint32_t id = 0; selection_next_link(selection, &id, &link); id++) */
bool selection_next_link(const struct selection *selection, uint32_t *id, struct link *link);

/* By its container too. False for NO_STATE. */
bool selection_has_call(const struct selection *selection, struct state_ref call);

/* Fills the buffer with a note of the trace that the selection would become. False if it has none.
 */
bool selection_note(struct buffer *out, const struct selection *selection, enum note note);
