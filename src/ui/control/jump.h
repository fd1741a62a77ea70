/* Taking the cursor to a state or a message. `direction` is -1 or 1. */
#pragma once

#include "ui/state/pane.h"

/* `state` may be NO_STATE and `link` NO_ID. */
void jump_to(struct pane *pane, uint32_t container, time_ns at, struct state_ref state,
             uint32_t link);

/* Clears a filter that hides the moment, since the user asked to see it. It waits for any change of
 * filter, since one that came after the jump would drop the selected state. */
void jump_uncover(struct pane *pane, uint32_t container, time_ns at);

/* Onto the time line, to the middle of the spot. `u` comes back. */
void jump_to_location(struct pane *pane, struct trace_location location);

/* The same, on a row of its own and zoomed to `surroundings`. */
void jump_and_zoom(struct pane *pane, struct trace_location location, struct span surroundings);

/* Where stepping goes on from: the state, or without one the cursor. */
struct bookmark jump_bookmark(const struct pane *pane, struct state_ref state);

void jump_to_state(struct pane *pane, int direction);

/* To the odd message that has an end exactly there, or else the last state that touches it. */
void jump_to_instant(struct pane *pane, uint32_t container, time_ns at);

/* Picks the message that has an end in the cursor's cell, if there is one. */
void jump_to_tip(struct pane *pane);

void jump_to_peer(struct pane *pane, int unused);
void jump_to_next_message(struct pane *pane, int unused);
