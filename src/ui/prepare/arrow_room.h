/* Picks the arrows that can be followed, where there are too many to draw them all. */
#pragma once

#include "ui/prepare/arrows.h"

/* Whether most of the ordinary arrows would stay clear of each other. */
bool arrow_room_holds_most(const struct arrows *arrows, const struct pane *pane);

/* Drops each ordinary arrow that would touch another, and keeps those that ended the longest waits
 * first. Arrows from one send share their way. Returns how many are dropped. */
size_t arrow_room_thin_out(struct arrows *arrows, const struct pane *pane, bool only_after_waits);
