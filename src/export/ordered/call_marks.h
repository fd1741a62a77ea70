/* Which requests each call of an export posts and completes. */
#pragma once

#include "export/ordered/plan.h"
#include "model/mpi.h"
#include "model/query/kept_facts.h"

enum call_mark_kind {
    POSTS_RECEIVE, /* for these two, `id` is the link */
    COMPLETES_SEND,
    POSTS_COLLECTIVE, /* for these, it is the stated request of a collective */
    COMPLETES_COLLECTIVE,
};

struct call_mark {
    struct state_ref call;
    enum call_mark_kind kind;
    uint32_t id;
};

struct call_marks {
    struct kept_facts kept;
    ARRAY(struct call_mark) marks; /* by call */
};

struct call_marks call_marks_make(const struct plan *plan);
void call_marks_free(struct call_marks *marks);
struct index_range call_marks_of(const struct call_marks *marks, struct state_ref call);

static inline struct call_details exported_details(const struct call_marks *marks,
                                                   struct state_ref call)
{
    return kept_details(&marks->kept, call, trace_call_details(marks->kept.selection->trace, call));
}

/* These numbers differ for all requests of a trace. */
static inline uint64_t message_request_number(uint32_t link, enum side side)
{
    return 3 * (uint64_t)link + side;
}

static inline uint64_t mark_request_number(struct call_mark mark)
{
    return mark.kind >= POSTS_COLLECTIVE
               ? 3 * (uint64_t)mark.id + 2
               : message_request_number(mark.id, mark.kind == POSTS_RECEIVE ? RECEIVE : SEND);
}
