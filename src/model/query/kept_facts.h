/* The stated MPI facts that a selection holds whole, and that its export or subset therefore keeps.
 * Guesses are never kept: they are made again when the result is read. */
#pragma once

#include "model/mpi.h"
#include "model/query/selection.h"

typedef ARRAY(struct state_ref) state_list;

struct kept_facts {
    const struct selection *selection;
    state_list cut_calls; /* of collectives that lack some member's call; sorted */
};

/* It walks the calls up to the end of the window, but its memory follows what lies in the window.
 */
struct kept_facts kept_facts_make(const struct selection *selection);
void kept_facts_free(struct kept_facts *kept);

/* A call of a cut collective loses its communicator, or it would be counted with the wrong ones. */
struct call_details kept_details(const struct kept_facts *kept, struct state_ref call,
                                 struct call_details details);

/* False for an end of a message that is blocking, is not stated, or has a call left out. */
bool kept_request(const struct kept_facts *kept, uint32_t link, enum side side,
                  struct request *request);
bool kept_collective_request(const struct kept_facts *kept, uint32_t id, struct request *request);
