/* The MPI facts that an export keeps: those that the trace states, as far as the selection holds
 * them whole. Guesses are left out, and are made again when the export is read. */
#pragma once

#include "export/ordered/plan.h"
#include "model/mpi_facts.h"
#include "model/query/cut_collectives.h"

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

struct exported_facts {
    const struct selection *selection;
    ARRAY(struct call_mark) marks; /* by call */
    state_list cut_calls;
};

struct exported_facts exported_facts_make(const struct plan *plan);
void exported_facts_free(struct exported_facts *facts);

struct index_range exported_marks(const struct exported_facts *facts, struct state_ref call);

/* A call of a cut collective has no communicator, since it would be counted with the wrong ones. */
struct call_details exported_details(const struct exported_facts *facts, struct state_ref call);

/* False for an end of a message that is blocking, is not stated, or has a call left out. */
bool exported_request(const struct exported_facts *facts, uint32_t link, enum side side,
                      struct request *request);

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
