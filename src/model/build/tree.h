/* Puts the containers in the order of their lanes. */
#pragma once

#include "model/trace.h"

/* Gives the trace some `order` in which parents come before their children. */
void tree_list_parents_first(struct trace *trace);

/* After that, and once ranks are set: derives the final `order`, and each container's inherited
 * rank, label, position, subtree and depth. */
void tree_arrange(struct trace *trace);

/* Counts the states, lists their values, and puts each container's tracks with calls first. */
void tree_list_states(struct trace *trace);
