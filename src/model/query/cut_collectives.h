/* The collectives of which a selection has some members' calls, and only the lanes of others. Their
 * calls must lose their communicator in an export, or they would be counted with the wrong ones. */
#pragma once

#include "model/query/selection.h"

typedef ARRAY(struct state_ref) state_list;

/* Those calls, sorted by state_compare. It walks the calls up to the end of the window, but its
 * memory follows what lies in the window. */
state_list cut_collective_calls(const struct selection *selection);

bool state_list_has(const state_list *list, struct state_ref state);
